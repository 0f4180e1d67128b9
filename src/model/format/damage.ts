// A fault in a model's file, and the small checks that find one.
import { countOf } from "../../base/text";

/** A fault in a saved model. The message is a clause that starts with where the fault is. */
export class Damage extends Error {}

export function checkDistinct(names: readonly string[], path: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new Damage(`${path} lists ${JSON.stringify(name)} twice`);
    seen.add(name);
  }
}

export function checkLength(list: readonly unknown[] | undefined, length: number, path: string, each: string): void {
  if (list?.length === length) return;
  const found = list ? `has ${countOf(list.length, "entry", "entries")}` : "is missing";
  throw new Damage(`${path} ${found}, and must have ${length}, one for each ${each}`);
}

export function checkFinite(values: readonly (number | undefined)[], path: string, least: number = -Infinity): void {
  for (const value of values) {
    if (value === undefined) throw new Damage(`${path} is missing`);
    if (!Number.isFinite(value) || value < least) throw new Damage(`${path} cannot be ${value}`);
  }
}
