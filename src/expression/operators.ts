// SQL's operators and keywords, as terms.
import { alike, as, type Operand, textLiteral } from "./operands";
import { apply, applyAll, constant, constantOf, lowerAscii, type Operation, type Term } from "./terms";

export const DAY = 86_400_000;

export type Build = (args: Operand[]) => Term;

export function onNumbers(op: Operation): Build {
  return (args) => apply(op, ...args.map((arg) => as("number", arg)));
}

function comparison(op: Operation): Build {
  return (args) => applyAll(op, alike(args));
}

function logic(op: Operation): Build {
  return (args) =>
    applyAll(
      op,
      args.map((arg) => as("boolean", arg)),
    );
}

/** One date less another is the days between them. */
function minus(args: Operand[]): Term {
  if (args.length === 1) {
    const value = constantOf(args[0].term);
    return typeof value === "number" && args[0].term.type === "number" ? constant(-value) : onNumbers("negate")(args);
  }
  if (args.every(({ term }) => term.type !== "date")) return onNumbers("subtract")(args);
  const [later, earlier] = args.map((arg) => apply("milliseconds", as("date", arg)));
  return apply("divide", apply("subtract", later, earlier), constant(DAY));
}

/** Equality that is never NULL. `IS TRUE` and `IS FALSE` take any number for a condition. */
function is([left, right]: Operand[]): Term {
  const no = constant(0, "boolean");
  const value = constantOf(right.term);
  if (right.term.op === "constant" && value === undefined) return apply("isNull", left.term);
  if (right.term.op === "constant" && right.term.type === "boolean") {
    const truth = as("boolean", left);
    return apply("coalesce", value ? truth : apply("not", truth), no);
  }
  const [a, b] = alike([left, right]);
  return apply("coalesce", apply("equal", a, b), apply("and", apply("isNull", a), apply("isNull", b)));
}

function isIn(args: Operand[]): Term {
  const [value, ...listed] = alike(args);
  if (listed.length === 0) return constant(0, "boolean");
  if (listed.every((item) => constantOf(item) !== undefined)) return applyAll("isIn", [value, ...listed]);
  return applyAll(
    "or",
    listed.map((item) => apply("equal", value, item)),
  );
}

/** `args` are pairs of a condition and a result, then the result if none holds. */
export function choose(args: Operand[]): Term {
  const isResult = (at: number): boolean => at % 2 === 1 || at === args.length - 1;
  const results = alike(args.filter((_, at) => isResult(at)));
  return applyAll(
    "choose",
    args.map((arg, at) => (isResult(at) ? results[at >> 1] : as("boolean", arg))),
  );
}

function chooseByValue([subject, ...args]: Operand[]): Term {
  const isCompared = (at: number): boolean => at % 2 === 0 && at < args.length - 1;
  return choose(args.map((arg, at) => (isCompared(at) ? { ...arg, term: comparison("equal")([subject, arg]) } : arg)));
}

function toNumber([arg]: Operand[]): Term {
  return arg.term.type === "text" ? apply("leadingNumber", arg.term) : as("number", arg);
}

const toInteger: Build = (args) => apply("trunc", toNumber(args));

export const operators: Record<string, Build> = {
  "+": (args) => (args.length === 1 ? as("number", args[0]) : onNumbers("add")(args)),
  "-": minus,
  "*": onNumbers("multiply"),
  "/": onNumbers("divide"),
  "%": onNumbers("remainder"),
  "||": (args) => apply("concat", ...args.map((arg) => as("text", arg))),
  "=": comparison("equal"),
  "<>": comparison("notEqual"),
  "<": comparison("less"),
  "<=": comparison("lessOrEqual"),
  ">": comparison("greater"),
  ">=": comparison("greaterOrEqual"),
  and: logic("and"),
  or: logic("or"),
  not: logic("not"),
  is,
  in: isIn,
  like: ([text, pattern]) =>
    apply("like", apply("lower", as("text", text)), constant(lowerAscii(textLiteral(pattern)))),
  between: (args) => {
    const [value, low, high] = alike(args);
    return apply("and", apply("greaterOrEqual", value, low), apply("lessOrEqual", value, high));
  },
  case: choose,
  "case of": chooseByValue,
  "cast as integer": toInteger,
  "cast as int": toInteger,
  "cast as bigint": toInteger,
  "cast as real": toNumber,
  "cast as float": toNumber,
  "cast as double": toNumber,
  "cast as numeric": toNumber,
};
