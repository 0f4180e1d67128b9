// XGBoost's JSON, which writes NaN and Infinity bare, and access to its fields that names any which is amiss.
import { countOf } from "../../base/text";
import { Damage } from "../../model/format/damage";
import { placeOfFault } from "../../model/format/parse";
import { excerpt } from "../refusals";

/** Strings are matched only to pass over them. */
const NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity/g;

export function parseJson(text: string): unknown {
  const valid = /NaN|Infinity/.test(text)
    ? text.replace(NOT_FINITE, (token) => (token === "NaN" ? "null" : token === "Infinity" ? "1e999" : token))
    : text;
  try {
    return JSON.parse(valid);
  } catch {
    throw new Damage(placeOfFault(valid).cause);
  }
}

/** A value in the document, with the way to it. */
export class Field {
  constructor(
    private readonly value: unknown,
    private readonly path: string = "",
  ) {}

  get isThere(): boolean {
    return this.value !== undefined;
  }

  fault(cause: string): Damage {
    return new Damage(`${this.path} ${this.isThere ? cause : "is missing"}`);
  }

  get(key: string): Field {
    const { value, path } = this;
    const child = typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
    return new Field(child, path ? `${path}.${key}` : key);
  }

  text(): string {
    if (typeof this.value !== "string") throw this.fault(`must be text, not ${excerpt(this.value)}`);
    return this.value;
  }

  /** Parameters are written as text. */
  count(absent?: number): number {
    if (!this.isThere && absent !== undefined) return absent;
    const text = this.text();
    if (!/^\d{1,9}$/.test(text)) throw this.fault(`must be a whole number, not ${excerpt(text)}`);
    return Number(text);
  }

  items(): Field[] {
    return this.list().map((item, at) => new Field(item, `${this.path}[${at}]`));
  }

  /** A null stands for NaN, and XGBoost 1 wrote its flags as true and false. */
  numbers(length?: number): number[] {
    const list = this.list();
    if (length !== undefined && list.length !== length) {
      throw this.fault(`has ${countOf(list.length, "value")}, and must have ${length}`);
    }
    if (list.every((item) => typeof item === "number")) return list;
    return list.map((item) => {
      if (item === null) return NaN;
      if (typeof item === "number" || typeof item === "boolean") return Number(item);
      throw this.fault(`has ${excerpt(item)} in place of a number`);
    });
  }

  /** Whole numbers from 0 up to, and not including, `limit`. */
  indexes(limit: number, length?: number): number[] {
    const values = this.numbers(length);
    const wrong = values.find((value) => !isIndex(value, limit));
    if (wrong !== undefined) throw this.fault(`has ${wrong}, which is no whole number from 0 to ${limit - 1}`);
    return values;
  }

  private list(): unknown[] {
    if (!Array.isArray(this.value)) throw this.fault(`must be a list, not ${excerpt(this.value)}`);
    return this.value;
  }
}

export function isIndex(value: number, limit: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < limit;
}
