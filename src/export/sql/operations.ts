// An expression's operations in SQL that every dialect runs. Numbers are doubles, and a date is its ISO text in UTC.
// What SQLite answers with NULL, other engines refuse, so each function is kept within its domain.
import { DAY } from "../../expression/operators";
import { constantOf, type Operation, type Term } from "../../expression/terms";
import type { Dialect } from "./dialects";
import { joined, type Sql, type SqlPart, sql } from "./expression";

export interface Operands {
  dialect: Dialect;
  terms: Term[];
  /** An operand with a type of its own, and one that may be a bare literal. */
  typed(at: number): Sql;
  bare(at: number): Sql;
  /** A value in a form that is cheap to spell many times. */
  shared(value: Sql): Sql;
}

type Write = (operands: Operands) => Sql;

/** Beyond these, PostgreSQL's EXP fails. */
const [LEAST_EXPONENT, MOST_EXPONENT] = ["-745", "709"];
/** SQLite gives a function at most 127 arguments, and nests a chain of operators. */
const MAX_LISTED = 100;
const DIGITS = "'0123456789'";

function listed(parts: readonly SqlPart[], between: string): Sql {
  return joined(parts.flatMap((part, at) => (at > 0 ? [between, part] : [part])));
}

/** Any number of operands, of an operation that may be bracketed in any way. */
function associative(name: string, between: string): Write {
  return ({ terms, typed }) => {
    const parts = terms.map((_, at) => typed(at));
    while (parts.length > MAX_LISTED) parts.push(sql`${name}(${listed(parts.splice(-MAX_LISTED), between)})`);
    return sql`${name}(${listed(parts, between)})`;
  };
}

/** One typed operand decides the type of both. */
function pair({ terms, typed, bare }: Operands): [Sql, Sql] {
  return [constantOf(terms[1]) === undefined ? bare(0) : typed(0), bare(1)];
}

const infix =
  (sign: string): Write =>
  (operands) =>
    sql`(${listed(pair(operands), ` ${sign} `)})`;

const named =
  (name: string): Write =>
  ({ terms, typed }) =>
    sql`${name}(${listed(
      terms.map((_, at) => typed(at)),
      ", ",
    )})`;

/** For an operation that spells its one operand more than once. */
const ofShared =
  (write: (x: Sql, operands: Operands) => Sql): Write =>
  (operands) =>
    write(operands.shared(operands.typed(0)), operands);

const truncated = (x: Sql): Sql => sql`(SIGN(${x}) * FLOOR(ABS(${x})))`;

function field(date: Sql, start: number, length: number, { doubleType }: Dialect): Sql {
  return sql`CAST(SUBSTR(${date}, ${`${start}, ${length}`}) AS ${doubleType})`;
}

const ofDate =
  (start: number, length: number = 2): Write =>
  ({ typed, dialect }) =>
    field(typed(0), start, length, dialect);

/** Days since 1970. Years are counted from March, so that a leap day ends its year. */
function days(date: Sql, { dialect, shared }: Operands): Sql {
  const months = shared(sql`(${field(date, 1, 4, dialect)} * 12 + ${field(date, 6, 2, dialect)} - 3)`);
  const years = sql`FLOOR(${months} / 12)`;
  const leapDays = sql`FLOOR(${months} / 48) - FLOOR(${months} / 1200) + FLOOR(${months} / 4800)`;
  const inYear = sql`FLOOR(((${months} - 12 * ${years}) * 153 + 2) / 5) + ${field(date, 9, 2, dialect)}`;
  return sql`(365 * ${years} + ${leapDays} + ${inYear} - 719469)`;
}

/** With no regular expression that SQLite and PostgreSQL share, each part of a number is trimmed off in turn. */
function leadingNumber({ typed, shared, dialect }: Operands): Sql {
  const { doubleType, matching } = dialect;
  const text = shared(sql`LTRIM(${typed(0)})`);
  const orZero = (isNumber: Sql, start: Sql): Sql =>
    sql`CASE WHEN ${isNumber} THEN CAST(${start} AS ${doubleType}) WHEN ${text} IS NOT NULL THEN 0 END`;
  if (matching) {
    const start = shared(matching(text, "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"));
    return orZero(sql`${start} <> ''`, start);
  }
  const after = (whole: Sql, marks: string): Sql =>
    shared(sql`SUBSTR(${whole}, CASE WHEN SUBSTR(${whole}, 1, 1) IN (${marks}) THEN 2 ELSE 1 END)`);
  const hasDigit = (whole: Sql): Sql => sql`LTRIM(${whole}, ${DIGITS}) <> ${whole}`;
  const unsigned = after(text, "'+', '-'");
  const fraction = after(sql`LTRIM(${unsigned}, ${DIGITS})`, "'.'");
  const tail = shared(sql`LTRIM(${fraction}, ${DIGITS})`);
  const exponent = after(sql`SUBSTR(${tail}, 2)`, "'+', '-'");
  const hasExponent = sql`SUBSTR(${tail}, 1, 1) IN ('e', 'E') AND ${hasDigit(exponent)}`;
  const rest = sql`CASE WHEN ${hasExponent} THEN LTRIM(${exponent}, ${DIGITS}) ELSE ${tail} END`;
  const start = sql`SUBSTR(${text}, 1, LENGTH(${text}) - LENGTH(${rest}))`;
  return orZero(sql`${hasDigit(unsigned)} OR ${hasDigit(fraction)}`, start);
}

export const operations: Record<Operation, Write> = {
  add: infix("+"),
  subtract: infix("-"),
  multiply: infix("*"),
  divide: (operands) => {
    const { terms, typed, bare } = operands;
    return constantOf(terms[1]) ? infix("/")(operands) : sql`(${bare(0)} / NULLIF(${typed(1)}, 0))`;
  },
  remainder: ({ typed, shared }) => {
    const [a, b] = [0, 1].map((at) => shared(truncated(shared(typed(at)))));
    return sql`(${a} - ${b} * ${truncated(sql`${a} / NULLIF(${b}, 0)`)})`;
  },
  negate: ({ typed }) => sql`(0 - ${typed(0)})`,
  abs: named("ABS"),
  floor: named("FLOOR"),
  ceil: named("CEIL"),
  trunc: ofShared(truncated),
  round: ofShared((x) => sql`(SIGN(${x}) * FLOOR(ABS(${x}) + 0.5))`),
  sqrt: ofShared((x) => sql`SQRT(CASE WHEN ${x} >= 0 THEN ${x} END)`),
  exp: ofShared((x) => {
    const limits = sql`WHEN ${x} < ${LEAST_EXPONENT} THEN ${LEAST_EXPONENT} WHEN ${x} > ${MOST_EXPONENT} THEN ${MOST_EXPONENT}`;
    return sql`EXP(CASE ${limits} ELSE ${x} END)`;
  }),
  ln: ofShared((x) => sql`LN(CASE WHEN ${x} > 0 THEN ${x} END)`),
  log10: ofShared((x) => sql`LOG10(CASE WHEN ${x} > 0 THEN ${x} END)`),
  power: ofShared((a, { typed, shared }) => {
    const b = shared(typed(1));
    const isDefined = sql`${a} > 0 OR ${a} = 0 AND ${b} >= 0 OR ${a} < 0 AND ${b} = FLOOR(${b})`;
    return sql`POWER(CASE WHEN ${isDefined} THEN ${a} END, ${b})`;
  }),
  indicator: ({ typed, dialect }) =>
    sql`CAST(CASE ${typed(0)} WHEN 1 = 1 THEN 1 WHEN 1 = 0 THEN 0 END AS ${dialect.doubleType})`,
  milliseconds: ofShared((date, operands) => {
    const { dialect, terms } = operands;
    const known = constantOf(terms[0]);
    if (known !== undefined) return sql`CAST(${dialect.real(known as number)} AS ${dialect.doubleType})`;
    const part = (start: number, length: number, unit: number): Sql =>
      sql`${field(date, start, length, dialect)} * ${String(unit)}`;
    const time = listed([part(12, 2, 3_600_000), part(15, 2, 60_000), part(18, 2, 1000), part(21, 3, 1)], " + ");
    return sql`(${days(date, operands)} * ${String(DAY)} + ${time})`;
  }),
  year: ofDate(1, 4),
  month: ofDate(6),
  day: ofDate(9),
  hour: ofDate(12),
  minute: ofDate(15),
  weekday: ofShared((date, operands) => {
    // 1970 began on a Thursday.
    const sinceSunday = operands.shared(sql`(${days(date, operands)} + 4)`);
    return sql`(${sinceSunday} - 7 * FLOOR(${sinceSunday} / 7))`;
  }),
  leadingNumber,
  length: ({ typed, dialect }) => sql`CAST(${dialect.length}(${typed(0)}) AS ${dialect.doubleType})`,
  lower: named("LOWER"),
  upper: named("UPPER"),
  trim: named("TRIM"),
  concat: ({ typed, dialect }) => dialect.concat(typed(0), typed(1)),
  replace: named("REPLACE"),
  substring: ({ typed, terms }) => sql`SUBSTR(${typed(0)}, ${terms.slice(1).map(constantOf).join(", ")})`,
  padded: ({ typed, terms, dialect }) => {
    const withLeadingOne = sql`${typed(0)} + ${String(10 ** Number(constantOf(terms[1])))}`;
    return sql`SUBSTR(CAST(${withLeadingOne} AS ${dialect.textType}), 2, ${String(constantOf(terms[1]))})`;
  },
  equal: infix("="),
  notEqual: infix("<>"),
  less: infix("<"),
  lessOrEqual: infix("<="),
  greater: infix(">"),
  greaterOrEqual: infix(">="),
  isIn: ({ typed, bare, terms }) => {
    const values = terms.slice(1).map((_, at) => bare(at + 1));
    return sql`(${typed(0)} IN (${listed(values, ", ")}))`;
  },
  // Left to itself, every engine but SQLite takes a backslash for the escape.
  like: ({ typed, terms, dialect }) =>
    sql`(${typed(0)} LIKE ${dialect.text(String(constantOf(terms[1])).replaceAll("!", "!!"))} ESCAPE '!')`,
  isNull: ({ typed }) => sql`(${typed(0)} IS NULL)`,
  not: ({ typed }) => sql`(NOT ${typed(0)})`,
  and: associative("", " AND "),
  or: associative("", " OR "),
  coalesce: associative("COALESCE", ", "),
  choose: ({ typed, terms }) => {
    const word = (at: number): string => (at === terms.length - 1 ? "ELSE" : at % 2 ? "THEN" : "WHEN");
    return joined(["CASE", ...terms.map((_, at) => sql` ${word(at)} ${typed(at)}`), " END"]);
  },
};
