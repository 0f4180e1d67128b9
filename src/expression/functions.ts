// SQL's functions, as terms. Those that SQLite has mean what they do there.
import type { FunctionName } from "./function-names";
import { alike, as, type Operand, textLiteral, wholeLiteral } from "./operands";
import { type Build, choose, DAY, onNumbers } from "./operators";
import { Fault } from "./syntax";
import { apply, applyAll, constant, type Operation, type Term } from "./terms";

const JULIAN_DAY_OF_1970 = 2_440_587.5;
const LONGEST_TEXT = 1_000_000_000;

const onDate =
  (op: Operation): Build =>
  ([date]) =>
    apply(op, as("date", date));

const onTexts =
  (op: Operation): Build =>
  (args) =>
    apply(op, ...args.map((arg) => as("text", arg)));

const coalesce: Build = (args) => applyAll("coalesce", alike(args));

/** NULL if any operand is. */
function extreme(wins: Operation, loses: Operation): Build {
  return (args) => {
    const terms = alike(args);
    const ofRange = (from: number, to: number): Term => {
      if (to - from === 1) return terms[from];
      const [a, b] = [ofRange(from, (from + to) >> 1), ofRange((from + to) >> 1, to)];
      return apply("choose", apply(wins, a, b), a, apply(loses, a, b), b, constant(NaN, a.type));
    };
    return ofRange(0, terms.length);
  };
}

function logarithm(args: Operand[]): Term {
  if (args.length === 1) return onNumbers("log10")(args);
  const [base, x] = args.map((arg) => as("number", arg));
  const ofBase = apply("choose", apply("greater", base, constant(1)), apply("ln", base), constant(NaN));
  return apply("divide", apply("ln", x), ofBase);
}

function round([x, digits]: Operand[]): Term {
  if (!digits) return onNumbers("round")([x]);
  const scale = constant(10 ** wholeLiteral(digits, 0, 15));
  return apply("divide", apply("round", apply("multiply", as("number", x), scale)), scale);
}

function sign([arg]: Operand[]): Term {
  const side = (op: Operation): Term => apply("indicator", apply(op, as("number", arg), constant(0)));
  return apply("subtract", side("greater"), side("less"));
}

const DATE_FIELDS: Record<string, [Operation, digits: number]> = {
  "%Y": ["year", 4],
  "%m": ["month", 2],
  "%d": ["day", 2],
  "%w": ["weekday", 1],
  "%H": ["hour", 2],
  "%M": ["minute", 2],
};

function strftime([format, date]: Operand[]): Term {
  const pieces = textLiteral(format).match(/%.?|[^%]+/gs) ?? [];
  const fields = pieces.filter((piece) => piece.startsWith("%"));
  if (fields.length === 0 || !fields.every((field) => field in DATE_FIELDS)) {
    throw new Fault(`A format is made of ${Object.keys(DATE_FIELDS).join(", ")} and text between them.`, format);
  }
  const terms = pieces.map((piece) => {
    if (!piece.startsWith("%")) return constant(piece);
    const [op, digits] = DATE_FIELDS[piece];
    return apply("padded", onDate(op)([date]), constant(digits));
  });
  return terms.reduce((left, right) => apply("concat", left, right));
}

export const functions: Record<FunctionName, Build> = {
  abs: onNumbers("abs"),
  ceil: onNumbers("ceil"),
  floor: onNumbers("floor"),
  trunc: onNumbers("trunc"),
  round,
  sign,
  sqrt: onNumbers("sqrt"),
  exp: onNumbers("exp"),
  power: onNumbers("power"),
  ln: onNumbers("ln"),
  log: logarithm,
  log10: onNumbers("log10"),
  log2: (args) => apply("divide", onNumbers("ln")(args), constant(Math.LN2)),
  min: extreme("lessOrEqual", "greater"),
  max: extreme("greaterOrEqual", "less"),
  coalesce,
  ifnull: coalesce,
  iif: choose,
  nullif: (args) => {
    const [a, b] = alike(args);
    return apply("choose", apply("equal", a, b), constant(NaN, a.type), a);
  },
  length: onTexts("length"),
  lower: onTexts("lower"),
  upper: onTexts("upper"),
  trim: onTexts("trim"),
  replace: onTexts("replace"),
  substr: ([text, start, length]) =>
    apply(
      "substring",
      as("text", text),
      constant(wholeLiteral(start, 1, LONGEST_TEXT)),
      constant(length ? wholeLiteral(length, 0, LONGEST_TEXT) : LONGEST_TEXT),
    ),
  year: onDate("year"),
  quarter: (args) => apply("ceil", apply("divide", onDate("month")(args), constant(3))),
  month: onDate("month"),
  day: onDate("day"),
  weekday: onDate("weekday"),
  hour: onDate("hour"),
  minute: onDate("minute"),
  julianday: (args) =>
    apply("divide", apply("add", onDate("milliseconds")(args), constant(JULIAN_DAY_OF_1970 * DAY)), constant(DAY)),
  strftime,
};
