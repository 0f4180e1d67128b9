// A model's derived columns, and any other expression over its table, as SQL.
import { isNull, type Operation, type Term, type ValueType } from "../../expression/terms";
import type { SavedModel } from "../../model/format/schema";
import { formulasBehind, sourceColumn } from "../formulas";
import { asSql, type Sql, sql } from "./expression";
import { EARLIEST_MOMENT, withoutMarkers } from "./inputs";
import { operations } from "./operations";
import type { SqlQuery } from "./query";

/** A longer operand that is needed more than once becomes a working column. */
const LONGEST_REPEATED = 60;
const BY_COLLATION: Operation[] = ["less", "lessOrEqual", "greater", "greaterOrEqual", "lower", "upper"];

export class SqlTerms {
  private readonly columns = new Map<string, Sql>();
  /** What the terms written so far depend on, for the query's comment. */
  readsDates = false;
  usesCollation = false;

  constructor(
    private readonly model: SavedModel,
    private readonly query: SqlQuery,
  ) {}

  /** One of the model's derived columns. It becomes a working column, after those that it needs. */
  derived(column: string): Sql {
    for (const { name, term } of this.columns.has(column) ? [] : formulasBehind(this.model, [column])) {
      if (this.columns.has(name)) continue;
      const value = term.type === "text" ? sql`NULLIF(TRIM(${this.of(term)}), '')` : this.of(term);
      this.columns.set(name, this.query.define(`derived ${name}`, value));
    }
    return this.columns.get(column) as Sql;
  }

  of(term: Term): Sql {
    if (term.op === "column") return this.column(term.name, term.type);
    if (term.op === "constant") return asSql(this.literal(term, true));
    const { op, args } = term;
    this.usesCollation ||= args[0].type === "text" && BY_COLLATION.includes(op);
    const bare = (arg: Term): Sql => (arg.op === "constant" ? asSql(this.literal(arg, false)) : this.of(arg));
    return operations[op]({
      dialect: this.query.dialect,
      terms: args,
      typed: (at) => this.of(args[at]),
      bare: (at) => bare(args[at]),
      shared: (value) => this.shared("operand", value),
    });
  }

  private shared(name: string, value: Sql): Sql {
    return value.lines[0].text.length > LONGEST_REPEATED ? this.query.define(name, value) : value;
  }

  private literal({ type, value }: Term & { op: "constant" }, isTyped: boolean): string {
    const { dialect, yes, no } = this.query;
    if (type === "boolean") return isNull(value) ? "(NULL = 1)" : value ? yes : no;
    if (isNull(value)) return `CAST(NULL AS ${type === "number" ? dialect.doubleType : dialect.textType})`;
    if (typeof value === "string") return dialect.exactText?.(dialect.text(value)) ?? dialect.text(value);
    if (type === "date") return `'${new Date(value).toISOString().replace("T", " ").slice(0, -1)}'`;
    return isTyped ? this.query.double(value) : dialect.real(value);
  }

  private column(name: string, type: ValueType): Sql {
    if (this.model.derived?.some((formula) => formula.name === name)) return this.derived(name);
    if (!this.columns.has(name)) this.columns.set(name, this.shared(`source ${name}`, this.source(name, type)));
    return this.columns.get(name) as Sql;
  }

  private source(name: string, type: ValueType): Sql {
    const { query } = this;
    const { doubleType, textType, concat, length } = query.dialect;
    const value = withoutMarkers(sourceColumn(this.model, name, type), query.column(name), query);
    if (type === "number") return sql`CAST(${value} AS ${doubleType})`;
    // A cast would undo a dialect's exact comparison, which has made text of the value already.
    const text = type === "text" && query.dialect.exactText ? value : `CAST(${value} AS ${textType})`;
    if (type === "text") return sql`NULLIF(TRIM(${text}), '')`;
    if (type === "boolean") {
      // SQLite and MySQL store a boolean as a number.
      const words = `WHEN 'true' THEN ${query.yes} WHEN '1' THEN ${query.yes} WHEN 'false' THEN ${query.no} WHEN '0' THEN ${query.no}`;
      return sql`CASE LOWER(${text}) ${words} END`;
    }
    this.readsDates = query.readsDates = true;
    const zoneless = ["Z", "+00:00", "+00"].reduce((whole, zone) => `REPLACE(${whole}, '${zone}', '')`, text);
    const given = this.shared(`text ${name}`, sql`NULLIF(REPLACE(${zoneless}, 'T', ' '), '')`);
    const dated = sql`CASE WHEN ${given} LIKE '__:%' THEN ${concat("'1970-01-01 '", given)} ELSE ${given} END`;
    const rest = sql`SUBSTR('${EARLIEST_MOMENT}', ${length}(${dated}) + 1)`;
    return sql`SUBSTR(${concat(dated, rest)}, 1, ${String(EARLIEST_MOMENT.length)})`;
  }
}
