// The query that holds the expressions. SQL has no variables, so a value that is used more than once becomes a column
// of an earlier step.

import { encodeUtf8 } from "../../base/text";
import { type Line, tooLarge } from "../lines";
import { Names, wordsOf } from "../names";
import type { Dialect } from "./dialects";
import { asSql, nested, type Sql, type SqlPart, sql, stacked } from "./expression";

/** What every step calls the rows it reads. Unqualified, SQLite would take an absent column's name for text. */
export const ROWS = "data";
/** PostgreSQL allows 1,664 in all. */
const MAX_COLUMNS = 1000;
/** PostgreSQL cuts a name at 63, and a number may yet be added. */
const MAX_NAME_BYTES = 50;
/** SQLite allows an expression to be 1,000 deep, and a sum of trees may hold a sum of products. */
export const MAX_TERMS = 200;

/** In SQLite a column named `true` or `false` hides that literal, and loses its name on passing through a step. */
export function isBooleanName(name: string): boolean {
  return /^(?:true|false)$/i.test(name);
}

export class SqlQuery {
  private readonly steps: { columns: Sql[]; isCostly: boolean }[] = [];
  private readonly names: Names;
  private columnCount = 0;
  readsDates = false;
  /** The boolean literals. */
  readonly yes: string;
  readonly no: string;

  /** `columns` are those that the table is known to have. */
  constructor(
    readonly dialect: Dialect,
    private readonly table: string,
    columns: readonly string[],
  ) {
    this.names = new Names([...columns, table].map((name) => name.toLowerCase()));
    [this.yes, this.no] = columns.some(isBooleanName) ? ["(1 = 1)", "(1 = 0)"] : ["TRUE", "FALSE"];
  }

  private claim(wanted: string): string {
    let words = wordsOf(wanted).join("_");
    while (encodeUtf8(words).length > MAX_NAME_BYTES) words = words.slice(0, -1);
    const name = this.names.claim(words);
    return /^\w+$/.test(name) ? name : this.dialect.name(name);
  }

  /** One of the table's own columns. */
  column(name: string): string {
    return `${ROWS}.${this.dialect.name(name)}`;
  }

  /** Makes a value a column, in the first step that can work it out. `name` must be more than an SQL keyword. */
  define(name: string, value: Sql, isCostly: boolean = true): Sql {
    if (++this.columnCount > MAX_COLUMNS) throw tooLarge("its SQL would need more than 1,000 working columns");
    const column = this.claim(name);
    this.steps[value.after] ??= { columns: [], isCostly };
    this.steps[value.after].columns.push(sql`${value} AS ${column}`);
    this.steps[value.after].isCostly ||= isCostly;
    return { lines: [{ text: `${ROWS}.${column}` }], after: value.after + 1 };
  }

  /** A number that makes the arithmetic around it binary. PostgreSQL would do it in decimals, SQLite in integers. */
  double(value: number): string {
    return `CAST(${this.dialect.real(value)} AS ${this.dialect.doubleType})`;
  }

  /** Adds from left to right, as model/predict.ts does, so that even a tie comes out the same. */
  sum(name: string, terms: readonly Sql[], start: number = 0): Sql {
    let total: SqlPart = this.double(start);
    for (let from = 0; from < terms.length; from += MAX_TERMS) {
      if (from > 0) total = this.define(`${name} so far`, total as Sql);
      total = stacked([total, ...terms.slice(from, from + MAX_TERMS).map((term) => sql`+ ${term}`)]);
    }
    return asSql(total);
  }

  /** The table's columns, the working columns, and last the prediction. */
  select(prediction: Sql): Line[] {
    const { fence, utcHint } = this.dialect;
    let source = this.table === ROWS ? ROWS : `${this.table.split(".").map(this.dialect.name).join(".")} AS ${ROWS}`;
    let isFenced = false;
    const select = (columns: Sql[], hint?: string): Sql => {
      const hints = [isFenced && fence.hint, hint].filter(Boolean).join(" ");
      const selected = nested(stacked([`${ROWS}.*`, ...columns], ","));
      return stacked([hints ? `SELECT /*+ ${hints} */` : "SELECT", selected, `FROM ${source}`]);
    };
    const steps = this.steps.map(({ columns, isCostly }, at) => {
      const name = this.claim(`step ${at + 1}`);
      const step = stacked([`${name} AS ${isCostly ? fence.afterAs : ""}(`, nested(select(columns)), ")"]);
      source = `${name} AS ${ROWS}`;
      isFenced = isCostly;
      return step;
    });
    const last = sql`${select([sql`${prediction} AS ${this.claim("prediction")}`], this.readsDates ? utcHint : undefined)};`;
    return (steps.length > 0 ? stacked([sql`WITH ${stacked(steps, ",")}`, last]) : last).lines;
  }
}
