// A branch's tests in SQL, where a comparison with NULL is already the "unknown" that a missing value gives.
import type { Branch, Test } from "../branches";
import type { ExportedColumn, ExportedColumns, Value } from "../inputs";
import type { Sql } from "./expression";
import { movesInSingle, type SqlInput, TIME_START } from "./inputs";
import type { SqlQuery } from "./query";

/** SQLite gives a function at most 127. */
const MAX_ARGUMENTS = 100;

/** Our reader makes every line end a line feed, where a database keeps what the file had. */
function withEitherLineEnd(level: Value): Value[] {
  return typeof level === "string" && /(?<!\r)\n/.test(level) ? [level, level.replace(/\r?\n/g, "\r\n")] : [level];
}

function textOf({ lines }: Sql): string {
  return lines[0].text;
}

export class Conditions {
  /** How many steps must come before any of them. */
  readonly after: number;
  /** What the conditions written so far hold, for the query's comment. */
  allowsForSingles = false;
  spacedLevel?: string;

  constructor(
    readonly inputs: ExportedColumns,
    private readonly values: ReadonlyMap<string, SqlInput>,
    private readonly query: SqlQuery,
  ) {
    this.after = [...values.values()].reduce((most, { value, isoText }) => Math.max(most, (isoText ?? value).after), 0);
  }

  private valueFor({ column }: ExportedColumn): string {
    return textOf((this.values.get(column) as SqlInput).value);
  }

  /** `write` spells a comparison, given the value and a way to spell what it is compared with. */
  private compare(
    input: ExportedColumn,
    isThreshold: boolean,
    write: (value: string, literal: (value: Value) => string) => string,
  ): string {
    const { text, timestamps, asStored } = this.query.dialect;
    const prepared = this.values.get(input.column) as SqlInput;
    const value = textOf(prepared.value);
    if (input.kind !== "date") {
      return write(value, (given) => {
        if (typeof given === "string") {
          if (/\s/.test(given)) this.spacedLevel ??= given;
          return text(given);
        }
        // A threshold that single precision rounds down still has the same values on each side.
        if (!movesInSingle(input, given) || (isThreshold && Math.fround(given) < given)) return String(given);
        this.allowsForSingles = true;
        return asStored(given, value);
      });
    }
    const moment = (given: Value): string => new Date(given).toISOString().replace("T", " ").slice(0, -1);
    // A date is read to the millisecond, so a threshold takes in all of its last one.
    const rest = isThreshold ? "999" : "";
    if (timestamps) return write(value, (given) => timestamps.literal(moment(given) + rest));
    const asText = (column: string): string =>
      write(column, (given) => `'${moment(given).slice(input.isTimeOfDay ? TIME_START : 0)}'`);
    if (!prepared.isoText) return asText(value);
    return `COALESCE(${asText(textOf(prepared.isoText))}, ${write(value, (given) => `'${moment(given)}${rest}+00'`)})`;
  }

  private isIn(input: ExportedColumn, levels: readonly Value[], negated: boolean = false): string {
    // No list may be empty. This has the answers that one would give.
    if (levels.length === 0) return `${this.valueFor(input)} ${negated ? "=" : "<>"} ${this.valueFor(input)}`;
    const spellings = levels.flatMap(withEitherLineEnd);
    return this.compare(input, false, (value, literal) => {
      const listed = spellings.map(literal).join(", ");
      if (spellings.length === 1) return `${value} ${negated ? "<>" : "="} ${listed}`;
      return `${value} ${negated ? "NOT IN" : "IN"} (${listed})`;
    });
  }

  /** True, false or NULL. */
  private test(test: Test): string {
    const { input } = test;
    if ("threshold" in test) {
      const operator = test.kind === "atMost" ? "<=" : ">";
      return this.compare(input, true, (value, literal) => `${value} ${operator} ${literal(test.threshold)}`);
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
    if (test.kind === "noneOf" && isEmpty) return otherwise === true ? "1 = 1" : `${value} IS NOT NULL`;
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
