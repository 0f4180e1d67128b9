// A branch's tests in SQL, where a comparison with NULL is already the "unknown" that a missing value gives.
import type { Branch, Test } from "../branches";
import type { ExportedColumn, ExportedColumns, Value } from "../inputs";
import { type Sql, sql } from "./expression";
import { isBooleanName, ROWS, type SqlQuery } from "./query";

/** Any start of an ISO date is completed by the rest of this. */
const EARLIEST_MOMENT = "0001-01-01 00:00:00.000";
const TIME_START = "yyyy-mm-dd ".length;
/** SQLite gives a function at most 127. */
const MAX_ARGUMENTS = 100;

/** The value to compare for each of the table's inputs: its column, or a working column if it needs tidying. */
export function prepareInputs(inputs: ExportedColumns, query: SqlQuery): Map<string, Sql> {
  const { name, text, textType, timestampType, exactText } = query.dialect;
  const prepare = (input: ExportedColumn): Sql => {
    const { kind, markers, isTimeOfDay, hasLevels } = input;
    const column = `${ROWS}.${name(input.column)}`;
    const asText = (value: string): string => `CAST(${value} AS ${textType})`;
    let value = kind === "text" && exactText ? exactText(column) : column;
    if (kind === "number") {
      for (const marker of markers.map(Number).filter(Number.isFinite)) value = `NULLIF(${value}, ${marker})`;
    } else if (markers.length > 0) {
      const spelled = kind === "text" && exactText ? value : asText(column);
      value = `CASE WHEN ${spelled} NOT IN (${markers.map(text).join(", ")}) THEN ${value} END`;
    }
    if (kind === "flag") {
      // SQLite and MySQL store a boolean as a number.
      value = `CASE ${asText(value)} WHEN '1' THEN 'true' WHEN '0' THEN 'false' ELSE LOWER(${asText(value)}) END`;
    } else if (kind === "date" && timestampType) {
      value = `CAST(${isTimeOfDay ? `CONCAT('1970-01-01 ', ${value})` : value} AS ${timestampType})`;
    } else if (kind === "date") {
      // Thresholds are spelled to the millisecond, so a shorter spelling of the same moment never sorts after them.
      const full = EARLIEST_MOMENT.slice(isTimeOfDay ? TIME_START : 0);
      value = `SUBSTR(RTRIM(REPLACE(${asText(value)}, 'T', ' '), 'Z'), 1, ${full.length})`;
      if (hasLevels) value = `${value} || SUBSTR('${full}', LENGTH(${value}) + 1)`;
    }
    const isReady = value === column && !isBooleanName(input.column);
    return isReady ? sql`${column}` : query.define(`input ${input.column}`, sql`${value}`, false);
  };
  return new Map(Array.from(inputs, ([column, input]) => [column, prepare(input)]));
}

/** Our reader makes every line end a line feed, where a database keeps what the file had. */
function withEitherLineEnd(level: Value): Value[] {
  return typeof level === "string" && /(?<!\r)\n/.test(level) ? [level, level.replace(/\r?\n/g, "\r\n")] : [level];
}

export class Conditions {
  /** How many steps must come before any of them. */
  readonly after: number;

  constructor(
    readonly inputs: ExportedColumns,
    private readonly values: ReadonlyMap<string, Sql>,
    private readonly query: SqlQuery,
  ) {
    this.after = [...values.values()].reduce((most, { after }) => Math.max(most, after), 0);
  }

  private valueFor({ column }: ExportedColumn): string {
    return (this.values.get(column) as Sql).lines[0].text;
  }

  private literal({ kind, isTimeOfDay }: ExportedColumn, value: Value): string {
    const { text, timestampType } = this.query.dialect;
    if (typeof value === "string") return text(value);
    if (kind !== "date") return String(value);
    const moment = new Date(value).toISOString().replace("T", " ").slice(0, -1);
    return timestampType ? `TIMESTAMP '${moment}'` : `'${moment.slice(isTimeOfDay ? TIME_START : 0)}'`;
  }

  private isIn(input: ExportedColumn, levels: readonly Value[], negated: boolean = false): string {
    const value = this.valueFor(input);
    // No list may be empty. This has the answers that one would give.
    if (levels.length === 0) return `${value} ${negated ? "=" : "<>"} ${value}`;
    const spellings = levels.flatMap(withEitherLineEnd);
    const listed = spellings.map((level) => this.literal(input, level)).join(", ");
    if (spellings.length === 1) return `${value} ${negated ? "<>" : "="} ${listed}`;
    return `${value} ${negated ? "NOT IN" : "IN"} (${listed})`;
  }

  /** True, false or NULL. */
  private test(test: Test): string {
    const { input } = test;
    if ("threshold" in test) {
      return `${this.valueFor(input)} ${test.kind === "atMost" ? "<=" : ">"} ${this.literal(input, test.threshold)}`;
    }
    if (test.kind !== "among") return this.isIn(input, test.levels, test.kind === "noneOf");
    const { yes, no } = this.query;
    return `CASE WHEN ${this.isIn(input, test.levels)} THEN ${yes} WHEN ${this.isIn(input, test.others)} THEN ${no} END`;
  }

  /** The arguments of a COALESCE that gives the first known answer. */
  private answers(tests: readonly Test[]): string[] {
    const answers = tests.map((test) => this.test(test));
    while (answers.length > MAX_ARGUMENTS) answers.push(`COALESCE(${answers.splice(-MAX_ARGUMENTS).join(", ")})`);
    return answers;
  }

  private firstKnown(tests: readonly Test[]): string {
    return tests.length > 1 ? `COALESCE(${this.answers(tests).join(", ")})` : this.test(tests[0]);
  }

  /** Whether a row that is not shared out takes a branch. NULL counts as no. A list is a COALESCE's arguments. */
  takes({ tests, otherwise }: Branch): string | string[] {
    if (tests.length > 1) return [...this.answers(tests), ...(otherwise === true ? [this.query.yes] : [])];
    const [test] = tests;
    const value = this.valueFor(test.input);
    const isEmpty = "levels" in test && test.levels.length === 0;
    if (test.kind === "noneOf" && isEmpty) return `${value} IS NOT NULL`;
    if (otherwise !== true) return test.kind === "among" ? this.isIn(test.input, test.levels) : this.test(test);
    if (test.kind === "oneOf" && isEmpty) return `${value} IS NULL`;
    return `(${test.kind === "among" ? this.isIn(test.input, test.others, true) : this.test(test)} OR ${value} IS NULL)`;
  }

  /** Whether nothing places the row, given any one of a split's branches. */
  isUnplaced({ tests }: Branch): string {
    const isByValue = tests.length === 1 && tests[0].kind !== "among";
    return `${isByValue ? this.valueFor(tests[0].input) : this.firstKnown(tests)} IS NULL`;
  }

  /** How much of a row takes a branch: all, none, or its fraction. */
  portion({ tests, otherwise }: Branch): string {
    const { yes, no, dialect } = this.query;
    return `CASE ${this.firstKnown(tests)} WHEN ${yes} THEN 1 WHEN ${no} THEN 0 ELSE ${dialect.real(Number(otherwise))} END`;
  }
}
