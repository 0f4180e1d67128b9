// Where SQL engines differ. `standard` is what SQLite and PostgreSQL both run.
import { InputError } from "../../base/errors";
import type { SqlDialect } from "../formats";
import { quote } from "../names";
import { joined, nested, type Sql, type SqlPart, sql, stacked } from "./expression";

export interface Dialect {
  engines: string;
  name(text: string): string;
  text(text: string): string;
  /** A literal for arithmetic, which must not be done in decimals. */
  real(value: number): string;
  doubleType: string;
  textType: string;
  /** The function that counts a text's characters. */
  length: string;
  /** NULL if either is. */
  concat(a: SqlPart, b: SqlPart): Sql;
  /** The part of a text that a regular expression matches. Absent where the engines share no such function. */
  matching?(text: Sql, pattern: string): Sql;
  /** `number` as `column` would hold it, which in a single-precision column is not the number itself. */
  asStored(number: number, column: string): string;
  /** What the query's comment calls that. */
  asStoredForm: string;
  /** Absent where the engines share no type for moments. `literal` is given ISO text in UTC. */
  timestamps?: { of(value: string): string; literal(moment: string): string };
  /** Makes the query's time zone UTC, whatever the session's is. */
  utcHint?: string;
  /** A category's column, where the engine would otherwise ignore letter case. */
  exactText?(column: string): string;
  /** These keep a step from being merged into the next, and so being worked out again at each use. */
  fence: { afterAs: string; hint: string };
  /** The lowest value at which the votes, summed in order of value, reach `half`. */
  votedMedian(ballots: { value: Sql; vote: string }[], half: string): Sql;
}

function backticks(text: string): string {
  return `\`${text.replaceAll("`", "``")}\``;
}

function withExponent(value: number): string {
  return Number.isInteger(value) && Math.abs(value) < 1e9 ? String(value) : String(value).replace(/^[^e]*$/, "$&e0");
}

function singleIf(condition: string, number: number): string {
  return `IF(${condition}, ${withExponent(Math.fround(number))}, ${withExponent(number)})`;
}

/** Spark reads a date, or text that names no zone, in the session's zone. */
function sparkTimestamp(value: string): string {
  const text = `CAST(${value} AS STRING)`;
  const hasZone = `TYPEOF(${value}) = 'timestamp' OR ${text} RLIKE ':.*[-+Z]'`;
  const inUtc = `CONCAT(${text}, SUBSTR('0001-01-01 00:00:00', LENGTH(${text}) + 1), 'Z')`;
  return `IF(${hasZone}, CAST(${value} AS TIMESTAMP), CAST(${inUtc} AS TIMESTAMP))`;
}

const BACKSLASHED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\0": "\\0", "\\": "\\\\" };

function inBlock(before: string, inner: Sql, after: string): Sql {
  return stacked([before, nested(inner), after]);
}

/** `rows` has the columns `column1` for the value and `column2` for the vote. */
function medianOfRows(rows: Sql, half: string, doubleType: string): Sql {
  const select = `SELECT column1, SUM(CAST(column2 AS ${doubleType})) OVER (ORDER BY column1) AS reached FROM (`;
  const running = inBlock(select, rows, ") AS ballots");
  return inBlock("(SELECT MIN(column1) FROM (", running, `) AS running WHERE reached >= ${half})`);
}

export const dialects: Record<SqlDialect, Dialect> = {
  standard: {
    engines: "SQLite and PostgreSQL",
    name: (text) => `"${text.replaceAll('"', '""')}"`,
    // The two share no escape for a line break, and SQLite's shell drops a carriage return that ends a line.
    text: (text) => `'${text.replaceAll("'", "''").replaceAll("\r\n", "\r' || '\n")}'`,
    real: String,
    doubleType: "DOUBLE PRECISION",
    textType: "TEXT",
    length: "LENGTH",
    concat: (a, b) => sql`(${a} || ${b})`,
    // PostgreSQL gives all the arguments the column's type, if that is a floating-point one.
    asStored: (number, column) => `COALESCE(${number}, ${column})`,
    asStoredForm: "COALESCE(number, column)",
    fence: { afterAs: "MATERIALIZED ", hint: "" },
    votedMedian: (ballots, half) => {
      const rows = ballots.map(({ value, vote }) => sql`(${value}, ${vote})`);
      return medianOfRows(stacked(["VALUES", stacked(rows, ",")]), half, "DOUBLE PRECISION");
    },
  },
  mysql: {
    engines: "MySQL",
    name: backticks,
    text: (text) => `'${text.replace(/[\n\r\0\\']/g, (character) => BACKSLASHED[character] ?? "''")}'`,
    real: withExponent,
    doubleType: "DOUBLE",
    textType: "CHAR",
    length: "CHAR_LENGTH",
    concat: (a, b) => sql`CONCAT(${a}, ${b})`,
    matching: (text, pattern) => sql`REGEXP_SUBSTR(${text}, '${pattern}')`,
    // Only a FLOAT differs from its own text.
    asStored: (number, column) => singleIf(`CAST(CONCAT(${column}) AS DOUBLE) <> ${column}`, number),
    asStoredForm: "IF(..., single, number)",
    timestamps: {
      // MySQL reads an offset, but not ISO's Z.
      of: (value) => `CAST(REPLACE(${value}, 'Z', '') AS DATETIME(6))`,
      literal: (moment) => `TIMESTAMP '${moment}'`,
    },
    utcHint: "SET_VAR(time_zone = '+00:00')",
    exactText: (column) => `CONVERT(${column} USING utf8mb4) COLLATE utf8mb4_bin`,
    fence: { afterAs: "", hint: "NO_MERGE()" },
    votedMedian: (ballots, half) => {
      const rows = ballots.map(({ value, vote }) => sql`SELECT ${value} AS column1, ${vote} AS column2`);
      return medianOfRows(stacked(rows, " UNION ALL"), half, "DOUBLE");
    },
  },
  spark: {
    engines: "Spark",
    // Spark replaces a dollar sign and braces with a variable, even inside quotes. Only text can escape that.
    name: (text) => {
      if (!text.includes("${")) return backticks(text);
      throw new InputError(`Spark would read part of the name ${quote(text)} as a variable. Rename it without "\${".`);
    },
    text: (text) =>
      `'${text.replace(/[\n\r\0\\']|(?<=\$)\{/g, (character) => BACKSLASHED[character] ?? `\\${character}`)}'`,
    real: withExponent,
    doubleType: "DOUBLE",
    textType: "STRING",
    length: "LENGTH",
    concat: (a, b) => sql`CONCAT(${a}, ${b})`,
    matching: (text, pattern) => sql`REGEXP_EXTRACT(${text}, '${pattern}', 0)`,
    asStored: (number, column) => singleIf(`TYPEOF(${column}) = 'float'`, number),
    asStoredForm: "IF(..., single, number)",
    timestamps: { of: sparkTimestamp, literal: (moment) => `TIMESTAMP '${moment}Z'` },
    fence: { afterAs: "", hint: "" },
    votedMedian: (ballots, half) => {
      const pair = (value: Sql | string, vote: string): Sql =>
        joined(["NAMED_STRUCT('value', CAST(", value, ` AS DOUBLE), 'vote', CAST(${vote} AS DOUBLE))`]);
      const pairs = ballots.map(({ value, vote }) => pair(value, vote));
      const next = sql`(done, ballot) -> IF(done.vote >= ${half}, done, ${pair("ballot.value", "done.vote + ballot.vote")})`;
      const sorted = inBlock("ARRAY_SORT(ARRAY(", stacked(pairs, ","), "))");
      return inBlock("AGGREGATE(", stacked([sorted, pair("0", "0"), next], ","), ").value");
    },
  },
};
