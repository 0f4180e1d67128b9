// An operation's operands, and the few ways in which one type may stand for another.
import { Fault, type Span } from "./syntax";
import { apply, constant, constantOf, isNull, type Term, type ValueType } from "./terms";

/** A checked part of an expression, and where it was written. */
export interface Operand extends Span {
  term: Term;
}

const typeWords: Record<ValueType, string> = {
  number: "a number",
  text: "text",
  date: "a date",
  boolean: "a condition",
};

const ISO_MOMENT = /^(?:(\d{4}-\d\d-\d\d)[T ]?)?(\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?Z?$/;

/** A time with no date is on 1970-01-01, which is where the reader puts it. */
function readMoment(text: string): number {
  const [found, day = "1970-01-01", time = "00:00"] = ISO_MOMENT.exec(text) ?? [];
  const moment = found ? Date.parse(`${day}T${time}Z`) : NaN;
  return !Number.isNaN(moment) && new Date(moment).toISOString().startsWith(day) ? moment : NaN;
}

/** A quoted value that stands for another type: `'2015-01-31'`, `'98178'` or `'true'`. */
function readLiteral(text: string, type: ValueType): number {
  if (type === "date") return readMoment(text);
  if (type === "boolean") return /^(?:true|false)$/i.test(text) ? +(text.length === 4) : NaN;
  return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

function isNullConstant(term: Term): boolean {
  return term.op === "constant" && isNull(term.value);
}

export function as(type: ValueType, operand: Operand): Term {
  const { term } = operand;
  if (term.type === type) return term;
  if (isNullConstant(term)) return constant(NaN, type);
  if (type === "number" && term.type === "boolean") return apply("indicator", term);
  if (type === "boolean" && term.type === "number") return apply("notEqual", term, constant(0));
  const text = constantOf(term);
  const value = typeof text === "string" ? readLiteral(text, type) : NaN;
  if (!isNull(value)) return constant(value, type);
  const what = term.op === "column" ? `"${term.name}" holds` : "This is";
  const isLiteral = term.op === "constant";
  const hint =
    type === "date" && (isLiteral || term.type === "number")
      ? " Write a date as '2015-01-31'."
      : type === "text" && isLiteral
        ? " Write text in single quotes."
        : "";
  throw new Fault(`${what} ${typeWords[term.type]}, where ${typeWords[type]} is needed.${hint}`, operand);
}

/** Operands that are compared or chosen among, in one type. A literal gives way to a column or a formula. */
export function alike(operands: readonly Operand[]): Term[] {
  const terms = operands.map(({ term }) => term).filter((term) => !isNullConstant(term));
  const { type = "number" } = terms.find(({ op }) => op !== "constant") ?? terms[0] ?? {};
  const isCounted = type === "boolean" && terms.some((term) => term.type === "number");
  return operands.map((operand) => as(isCounted ? "number" : type, operand));
}

export function textLiteral(operand: Operand): string {
  const text = constantOf(operand.term);
  if (typeof text === "string") return text;
  throw new Fault("This must be text in single quotes.", operand);
}

export function wholeLiteral(operand: Operand, least: number, most: number): number {
  const value = constantOf(as("number", operand));
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Fault(`This must be a whole number from ${least} to ${most}.`, operand);
}
