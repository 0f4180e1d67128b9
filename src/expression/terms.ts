// An expression once it is checked: a tree of a few typed operations, which the evaluator and every export implement.

export type ValueType = "number" | "text" | "date" | "boolean";

/** A condition is 1 or 0, a date is milliseconds since 1970 in UTC, and NaN is SQL's NULL of any type. */
export type Value = number | string;

/** Each operation, with the type that it gives; null where that is the type of its operands. */
const results = {
  add: "number",
  subtract: "number",
  multiply: "number",
  divide: "number",
  remainder: "number",
  negate: "number",
  abs: "number",
  floor: "number",
  ceil: "number",
  trunc: "number",
  round: "number",
  sqrt: "number",
  exp: "number",
  ln: "number",
  log10: "number",
  power: "number",
  /** A condition as 1 or 0. */
  indicator: "number",
  /** The number that a text starts with, or else 0. */
  leadingNumber: "number",
  length: "number",
  milliseconds: "number",
  year: "number",
  month: "number",
  day: "number",
  weekday: "number",
  hour: "number",
  minute: "number",
  lower: "text",
  upper: "text",
  trim: "text",
  concat: "text",
  replace: "text",
  /** The text, and as constants the first character, counted from 1, and how many. */
  substring: "text",
  /** A whole number of at least 0, and as a constant the digits to pad it to. */
  padded: "text",
  equal: "boolean",
  notEqual: "boolean",
  less: "boolean",
  lessOrEqual: "boolean",
  greater: "boolean",
  greaterOrEqual: "boolean",
  /** A value, then constants that are not NULL. */
  isIn: "boolean",
  /** A text, and a constant pattern, both in lower case. */
  like: "boolean",
  isNull: "boolean",
  not: "boolean",
  and: "boolean",
  or: "boolean",
  coalesce: null,
  /** Pairs of a condition and a result, then the result if none holds. */
  choose: null,
} as const satisfies Record<string, ValueType | null>;

export type Operation = keyof typeof results;

/** `size` counts a shared operand at each use, as evaluating and exporting do. */
export type Term = { type: ValueType; size: number; depth: number } & (
  | { op: "constant"; value: Value }
  | { op: "column"; name: string }
  | { op: Operation; args: Term[] }
);

export function constant(value: Value, type: ValueType = typeof value === "string" ? "text" : "number"): Term {
  return { op: "constant", value, type, size: 1, depth: 1 };
}

export function columnTerm(name: string, type: ValueType): Term {
  return { op: "column", name, type, size: 1, depth: 1 };
}

export function applyAll(op: Operation, args: Term[]): Term {
  const type = results[op] ?? args[args.length - 1].type;
  const size = args.reduce((total, arg) => total + arg.size, 1);
  return { op, args, type, size, depth: 1 + args.reduce((deepest, arg) => Math.max(deepest, arg.depth), 0) };
}

export function apply(op: Operation, ...args: Term[]): Term {
  return applyAll(op, args);
}

export function isNull(value: Value): boolean {
  return Number.isNaN(value);
}

/** The value of a term that is a constant other than NULL. */
export function constantOf(term: Term): Value | undefined {
  return term.op === "constant" && !isNull(term.value) ? term.value : undefined;
}

/** The names of the columns that a term reads, in order of appearance. */
export function columnsIn(term: Term, names: Set<string> = new Set()): Set<string> {
  if (term.op === "column") names.add(term.name);
  else if (term.op !== "constant") for (const arg of term.args) columnsIn(arg, names);
  return names;
}

export function operationsIn(term: Term, found: Set<Operation> = new Set()): Set<Operation> {
  if (term.op === "column" || term.op === "constant") return found;
  for (const arg of term.args) operationsIn(arg, found);
  return found.add(term.op);
}

/** SQLite changes the case of ASCII letters only. */
export function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/**
 * A LIKE pattern as a regular expression that means the same in JavaScript and Python. Each piece between two `%` takes
 * its first match and keeps it, through a lookahead, so that no pattern makes the search go back over the text.
 */
export function likeExpression(pattern: string): string {
  const pieces = pattern.split("%").map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("_", "."));
  const middle = pieces.slice(1, -1).map((piece, at) => `(?=(.*?${piece}))(?:\\${at + 1})`);
  return pieces.length > 1 ? `${pieces[0]}${middle.join("")}.*${pieces[pieces.length - 1]}` : pieces[0];
}
