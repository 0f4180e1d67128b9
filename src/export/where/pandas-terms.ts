// An expression as a pandas Series. pandas' nullable types treat a gap as SQL does NULL, in arithmetic and in logic.
import { constantOf, likeExpression, type Operation, type Term, type ValueType } from "../../expression/terms";
import { quote } from "../names";

const DTYPES: Record<ValueType, string> = {
  number: "Float64",
  // With pyarrow installed, plain "string" compares to Arrow's booleans, which fail beside these at a gap.
  text: "string[python]",
  boolean: "boolean",
  date: "datetime64[ms, UTC]",
};

const EPOCH = 'pd.Timestamp(0, tz="UTC")';

export function asType(series: string, type: ValueType): string {
  return `${series}.astype("${DTYPES[type]}")`;
}

function scalar(term: Term): string {
  const value = constantOf(term);
  if (value === undefined) return "None";
  if (typeof value === "string") return quote(value);
  if (term.type === "date") return `pd.Timestamp(${quote(new Date(value).toISOString())})`;
  if (term.type === "boolean") return value ? "True" : "False";
  return Number.isFinite(value) ? String(value) : `float("${value}")`;
}

/** `series` has the operands as Series, and `plain` has constants as they are. */
type Write = (series: string[], plain: string[], args: Term[]) => string;

const infix =
  (sign: string): Write =>
  ([first], [, ...rest]) =>
    `(${[first, ...rest].join(` ${sign} `)})`;

const suffix =
  (text: string): Write =>
  ([x]) =>
    x + text;

const numpy =
  (name: string, domain?: string): Write =>
  ([x]) =>
    `np.${name}(${x}${domain ? `.where(lambda x: x ${domain})` : ""})`;

const ofDate =
  (field: string): Write =>
  ([date]) =>
    asType(`${date}.dt.${field}`, "number");

const milliseconds = (date: string): string => asType(`((${date} - ${EPOCH}) / pd.Timedelta(1, "ms"))`, "number");

/** Dates have no nullable comparison of their own. */
function comparison(sign: string): Write {
  return (series, plain, args) => {
    if (args[0].type !== "date") return infix(sign)(series, plain, args);
    return `(${series.map(milliseconds).join(` ${sign} `)})`;
  };
}

/** SQLite changes the case of ASCII letters only. */
function letterCase(letters: string, method: string): Write {
  return suffix(`.str.replace("[${letters}]+", lambda found: found[0].${method}(), regex=True)`);
}

const writers: Record<Operation, Write> = {
  add: infix("+"),
  subtract: infix("-"),
  multiply: infix("*"),
  divide: ([a, b], [, divisor], args) => `(${a} / ${constantOf(args[1]) ? divisor : `${b}.where(lambda x: x != 0)`})`,
  remainder: ([a, b]) => `np.fmod(np.trunc(${a}), np.trunc(${b}).where(lambda x: x != 0))`,
  negate: ([x]) => `(-${x})`,
  abs: suffix(".abs()"),
  floor: numpy("floor"),
  ceil: numpy("ceil"),
  trunc: numpy("trunc"),
  round: suffix(".pipe(lambda x: np.sign(x) * np.floor(x.abs() + 0.5))"),
  sqrt: numpy("sqrt", ">= 0"),
  exp: numpy("exp"),
  ln: numpy("log", "> 0"),
  log10: numpy("log10", "> 0"),
  // pandas takes a gap to the power of 0, and 1 to the power of a gap, for 1.
  power: ([a, b]) => `(lambda x, y: (x ** y).mask(x.isna() | y.isna()))(${a}, ${b})`,
  indicator: ([x]) => asType(x, "number"),
  milliseconds: ([date]) => milliseconds(date),
  year: ofDate("year"),
  month: ofDate("month"),
  day: ofDate("day"),
  weekday: ([date]) => `((${asType(`${date}.dt.dayofweek`, "number")} + 1) % 7)`,
  hour: ofDate("hour"),
  minute: ofDate("minute"),
  leadingNumber: suffix(
    String.raw`.pipe(lambda x: x.str.extract(r"^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")[0].astype("Float64").fillna(0).mask(x.isna()))`,
  ),
  length: ([text]) => asType(`${text}.str.len()`, "number"),
  lower: letterCase("A-Z", "lower"),
  upper: letterCase("a-z", "upper"),
  trim: suffix('.str.strip(" ")'),
  concat: infix("+"),
  replace: (series) => {
    const replaced = "(x.replace(old, new) if old else x) if all(map(pd.notna, (x, old, new))) else None";
    return `pd.Series([${replaced} for x, old, new in zip(${series.join(", ")})], df.index, "${DTYPES.text}")`;
  },
  substring: ([text], _, args) => {
    const [, start, length] = args.map(constantOf) as number[];
    return `${text}.str.slice(${start - 1}, ${start - 1 + length})`;
  },
  padded: ([number], [, digits]) => `${asType(`${number}.astype("Int64")`, "text")}.str.zfill(${digits})`,
  equal: comparison("=="),
  notEqual: comparison("!="),
  less: comparison("<"),
  lessOrEqual: comparison("<="),
  greater: comparison(">"),
  greaterOrEqual: comparison(">="),
  isIn: ([x], [, ...listed]) => `${x}.pipe(lambda x: x.isin([${listed.join(", ")}]).astype("boolean").mask(x.isna()))`,
  like: ([text], _, [, pattern]) =>
    `${text}.str.fullmatch(${quote(`(?s)${likeExpression(constantOf(pattern) as string)}`)})`,
  isNull: ([x]) => asType(`${x}.isna()`, "boolean"),
  not: ([truth]) => `(~${truth})`,
  and: infix("&"),
  or: infix("|"),
  coalesce: ([first], [, ...rest]) => first + rest.map((other) => `.fillna(${other})`).join(""),
  choose: (series, plain) => {
    let chosen = series[series.length - 1];
    for (let at = series.length - 3; at >= 0; at -= 2) chosen += `.mask(${series[at]}.fillna(False), ${plain[at + 1]})`;
    return chosen;
  },
};

/** `column` gives a column as a Series of its type's nullable kind. */
export function pandasTerm(term: Term, column: (name: string, type: ValueType) => string): string {
  if (term.op === "column") return column(term.name, term.type);
  if (term.op === "constant") return `pd.Series(${scalar(term)}, df.index, "${DTYPES[term.type]}")`;
  const series = term.args.map((arg) => pandasTerm(arg, column));
  const plain = term.args.map((arg, at) => (constantOf(arg) === undefined ? series[at] : scalar(arg)));
  return writers[term.op](series, plain, term.args);
}
