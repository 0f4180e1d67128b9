// A node's rows as a condition to use elsewhere: for SQL's WHERE, or as a filter in pandas.
import { termOfFormula } from "../../expression/check";
import { FILTER_NAME } from "../../expression/formulas";
import type { Term } from "../../expression/terms";
import type { SavedModel } from "../../model/format/schema";
import { inputsOf } from "../inputs";
import { Conditions } from "../sql/conditions";
import { dialects } from "../sql/dialects";
import type { Sql } from "../sql/expression";
import { prepareInputs } from "../sql/inputs";
import { SqlQuery } from "../sql/query";
import { SqlTerms } from "../sql/terms";
import { checkLength } from "./length";
import { type IsClean, PandasMask, pandasFilter } from "./pandas";
import { type Place, type Step, Steps } from "./steps";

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
    checkLength(value.lines[0].text);
    return value;
  }
}

function chained(terms: string[], operator: string): string {
  const left = [...terms];
  while (left.length > MAX_CHAIN) left.push(`(${left.splice(0, MAX_CHAIN).join(operator)})`);
  return left.join(operator);
}

function allOf(terms: string[]): string {
  return chained(terms, " AND ") || "1 = 1";
}

function anyOf(ways: string[][]): string {
  const each = ways.map((terms) => `(${allOf(terms)})`);
  return each.length > 0 ? `(${chained(each, "\n  OR ")})` : "1 = 0";
}

/**
 * Without `table`, a condition picks in any table just the rows that pass the model's filter and that the tree sends to
 * its node.
 */
export class NodeConditions {
  private readonly steps: Steps;
  private readonly conditions: Conditions;
  private readonly sqlTerms: SqlTerms;
  private readonly mask: PandasMask;
  private readonly filter: Term[];

  constructor(saved: SavedModel, table?: KnownTable) {
    const { derived = [], selection = [] } = saved;
    const others = selection.filter(({ name }) => !derived.some((formula) => formula.name === name));
    const model = { ...saved, derived: [...derived, ...others] };
    const inputs = inputsOf(model);
    const dialect = table ? { ...dialects.standard, asStored: String } : dialects.standard;
    const columns = [...model.columns, ...(model.reading?.columns ?? [])].map(({ name }) => name);
    const query = new InlineQuery(dialect, "", [model.target, ...columns]);
    this.steps = new Steps(model.nodes, inputs, table?.gapNeeds);
    this.sqlTerms = new SqlTerms(model, query);
    this.conditions = new Conditions(inputs, prepareInputs(inputs, query, this.sqlTerms), query);
    this.mask = new PandasMask(model, table?.isClean ?? (() => false));
    this.filter = selection.filter(({ name }) => name === FILTER_NAME).map(termOfFormula);
  }

  sql(node: number, stops?: boolean): string {
    return this.sqlOfAny([{ node, stops }]);
  }

  pandas(node: number, stops?: boolean): string {
    return this.pandasOfAny([{ node, stops }]);
  }

  sqlOfAny(places: readonly Place[]): string {
    const takes = (step: Step): string => {
      const answers = this.conditions.takes(step);
      return typeof answers === "string" ? answers : `COALESCE(${answers.join(", ")})`;
    };
    const ways = places.map(({ node, stops }) => this.steps.to(node, stops).map(takes));
    const terms = ways.length === 1 ? ways[0] : [anyOf(ways)];
    return allOf([...this.filter.map((term) => this.sqlTerms.of(term).lines[0].text), ...terms]);
  }

  pandasOfAny(places: readonly Place[]): string {
    const ways = places.map(({ node, stops }) => this.steps.to(node, stops));
    const filter = this.filter.map((term) => this.mask.holds(term));
    return pandasFilter(
      filter,
      ways.map((steps) => this.mask.terms(steps)),
      ways.flat(),
    );
  }
}
