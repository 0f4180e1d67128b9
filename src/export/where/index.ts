// A node's rows as a condition to use elsewhere: for SQL's WHERE, or as a filter in pandas.
import type { SavedModel } from "../../model/format/schema";
import { inputsOf } from "../inputs";
import { quote } from "../names";
import { Conditions } from "../sql/conditions";
import { dialects } from "../sql/dialects";
import type { Sql } from "../sql/expression";
import { prepareInputs } from "../sql/inputs";
import { SqlQuery } from "../sql/query";
import { SqlTerms } from "../sql/terms";
import { type IsClean, PandasMask, pandasFilter } from "./pandas";
import { Steps } from "./steps";

/** SQLite nests a chain of ANDs, and allows an expression to be 1,000 deep. */
const MAX_CHAIN = 200;

/** What a condition can leave out if it need only be right for one table. */
export interface KnownTable {
  /** By node: how many of its split's rules for a gap some row needs. */
  gapNeeds: ArrayLike<number>;
  isClean: IsClean;
}

/** A condition stands in someone else's query, so it has no table's name and no working columns. */
class InlineQuery extends SqlQuery {
  override column(name: string): string {
    return this.dialect.name(name);
  }

  override define(_name: string, value: Sql): Sql {
    return value;
  }
}

function allOf(terms: string[]): string {
  const left = [...terms];
  while (left.length > MAX_CHAIN) left.push(`(${left.splice(0, MAX_CHAIN).join(" AND ")})`);
  return left.join(" AND ") || "1 = 1";
}

/** Without `table`, a condition picks in any table just the rows that the tree sends to its node. */
export class NodeConditions {
  private readonly steps: Steps;
  private readonly conditions: Conditions;
  private readonly mask: PandasMask;

  constructor(model: SavedModel, { table }: { table?: KnownTable; isUnfiltered?: boolean } = {}) {
    const inputs = inputsOf(model);
    const dialect = table ? { ...dialects.standard, asStored: String } : dialects.standard;
    const columns = [...model.columns, ...(model.reading?.columns ?? [])].map(({ name }) => name);
    const query = new InlineQuery(dialect, "", [model.target, ...columns]);
    const dayFirst = new Set(
      model.reading?.columns?.flatMap(({ name, dateOrder }) => (dateOrder === "dmy" ? name : [])),
    );
    this.steps = new Steps(model.nodes, inputs, table?.gapNeeds);
    this.conditions = new Conditions(inputs, prepareInputs(inputs, query, new SqlTerms(model, query)), query);
    this.mask = new PandasMask(table?.isClean ?? (() => false), dayFirst, (column) => `df[${quote(column)}]`);
  }

  sql(node: number, stops?: boolean): string {
    const terms = this.steps.to(node, stops).map((step) => {
      const takes = this.conditions.takes(step);
      return typeof takes === "string" ? takes : `COALESCE(${takes.join(", ")})`;
    });
    return allOf(terms);
  }

  pandas(node: number, stops?: boolean): string {
    const steps = this.steps.to(node, stops);
    return pandasFilter(this.mask.terms(steps), steps);
  }
}
