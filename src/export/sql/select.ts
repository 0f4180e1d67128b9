// A model as one SELECT. The rules for ensembles are those of model/format.ts.

import { UsageError } from "../../base/errors";
import { sum } from "../../base/numbers";
import { combiningOf, type Link } from "../../model/ensembles";
import type { SavedEnsemble, SavedMetaEnsemble, SavedModel } from "../../model/format/schema";
import { codeHeading } from "../about";
import type { ExportChoices, Exported } from "../formats";
import { type ExportedColumns, inputsOf, stackedInputs } from "../inputs";
import { joinLines, spaced } from "../lines";
import { Conditions, prepareInputs } from "./conditions";
import { dialects } from "./dialects";
import { joined, nested, type Sql, sql, stacked } from "./expression";
import { ROWS, SqlQuery } from "./query";
import { SqlTree, whereLargest } from "./tree";

/** PostgreSQL's EXP fails, where others give zero or infinity, a little beyond this. */
const MAX_EXPONENT = 700;

export function exportSql(model: SavedModel, { dialect = "standard", table = ROWS }: ExportChoices): Exported {
  if (table.split(".").includes("")) {
    throw new UsageError(`"${table}" is not a table's name. Give NAME or SCHEMA.NAME, without quotes.`);
  }
  const columns = [...model.columns, ...(model.reading?.columns ?? [])].map(({ name }) => name);
  const query = new SqlQuery(dialects[dialect], table, [model.target, ...columns]);
  const inputs = inputsOf(model);
  const conditions = new Conditions(inputs, prepareInputs(inputs, query), query);
  const select = query.select(new SqlPredictor(model, conditions, query).prediction());
  const comment = [...codeHeading(model), "", ...expectations(inputs, query)];
  // Spark substitutes variables even in a comment.
  const lines = spaced([comment.map((text) => ({ text: `-- ${text.replaceAll("${", "$\\{")}`.trimEnd() })), select]);
  return joinLines(lines, { indent: "  ", beforeNote: "  -- " }, model.nodes);
}

function expectations(inputs: ExportedColumns, { dialect }: SqlQuery): string[] {
  const hasDates = [...inputs.values()].some(({ kind }) => kind === "date");
  return [
    `For ${dialect.engines}. Numbers must be in numeric columns, and missing values must be NULL.`,
    ...(hasDates ? ["Dates must be in UTC, as dates, timestamps or ISO text."] : []),
  ];
}

class SqlPredictor {
  private readonly classes: string[];
  private readonly labels: string[];

  constructor(
    private readonly model: SavedModel,
    private readonly conditions: Conditions,
    private readonly query: SqlQuery,
  ) {
    this.classes = model.classes ?? [];
    this.labels = this.classes.map(query.dialect.text);
  }

  prediction(): Sql {
    const { model, conditions, query, classes, labels } = this;
    const { ensemble } = model;
    if (!ensemble) return this.answerOf(new SqlTree(model.nodes, conditions, query, "tree", true));
    if ("parts" in ensemble && ensemble.method === "stack") return this.stack(ensemble);
    const outputs = "parts" in ensemble ? this.blend(ensemble) : this.ensemble(ensemble);
    return classes.length > 0 ? whereLargest(this.defineOutputs("probability", outputs), labels) : outputs[0];
  }

  private answerOf(tree: SqlTree): Sql {
    return this.classes.length > 0 ? tree.byClass(this.labels, this.classes) : tree.output(0);
  }

  private defineOutputs(name: string, outputs: readonly Sql[]): Sql[] {
    const isByClass = outputs.length === this.classes.length;
    return outputs.map((output, at) => this.query.define(`${name} ${isByClass ? this.classes[at] : ""}`, output));
  }

  private blend({ parts, weights = [] }: SavedMetaEnsemble): Sql[] {
    const outputs = parts.map((part) => this.defineOutputs(part.method, this.ensemble(part)));
    return outputs[0].map((_, at) => {
      const terms = outputs.map((ofPart, part) => sql`${this.query.double(weights[part])} * ${ofPart[at]}`);
      return this.query.sum("blend", terms);
    });
  }

  private stack({ parts, inputs: names = [], top = [] }: SavedMetaEnsemble): Sql {
    const outputs = parts.flatMap((part) => this.defineOutputs(part.method, this.ensemble(part)));
    const values = new Map(names.map((name, at) => [name, outputs[at]]));
    const conditions = new Conditions(stackedInputs(top, names), values, this.query);
    return this.answerOf(new SqlTree(top, conditions, this.query, "top"));
  }

  /** Class shares, or one number. */
  private ensemble({ method, trees: saved, initial = [], learningRate = 1 }: SavedEnsemble): Sql[] {
    const { query, classes } = this;
    const { real, votedMedian } = query.dialect;
    const trees = saved.map(({ nodes }, at) => new SqlTree(nodes, this.conditions, query, `${method} tree ${at + 1}`));
    const { aggregation, link } = combiningOf(method, classes.length);
    if (aggregation === "sum") {
      const scores = initial.map((start, score) => {
        const own = trees.filter((_, at) => at % initial.length === score);
        const steps = own.map((tree) => sql`${query.double(learningRate)} * ${tree.output(0)}`);
        return query.sum(method, steps, start);
      });
      return link === "identity" ? scores : this.link(link, this.defineOutputs("boosting score", scores));
    }
    const votes = saved.map(({ vote = 1 }) => vote);
    const total = sum(votes);
    if (aggregation === "median") {
      const ballots = trees.map((tree, at) => ({ value: tree.output(0), vote: real(votes[at]) }));
      return [votedMedian(ballots, real(total / 2))];
    }
    return Array.from({ length: Math.max(1, classes.length) }, (_, output) => {
      const terms = trees.map((tree, at) => {
        if (aggregation === "mean") return tree.output(output);
        return tree.byClass(
          classes.map((_label, label) => (label === output ? real(votes[at]) : "0")),
          classes,
        );
      });
      const telling = terms.filter(({ lines }) => lines[0].text !== "0");
      return stacked(["(", nested(query.sum(method, telling)), `) / ${real(total)}`]);
    });
  }

  /** Gradient boosting's scores as class shares: the logistic function of one, or the softmax of several. */
  private link(link: Link, scores: Sql[]): Sql[] {
    const { query } = this;
    if (link === "logistic") {
      const [score] = scores;
      const limits = sql`WHEN ${score} < -${String(MAX_EXPONENT)} THEN 0 WHEN ${score} > ${String(MAX_EXPONENT)} THEN 1`;
      const second = query.define("boosting logistic", sql`CASE ${limits} ELSE 1 / (1 + EXP(-${score})) END`);
      return [sql`1 - ${second}`, second];
    }
    const largest = query.define("boosting largest", whereLargest(scores, scores));
    const powers = this.defineOutputs(
      "boosting power",
      scores.map((score) => {
        const exponent = sql`${score} - ${largest}`;
        return sql`CASE WHEN ${exponent} < -${String(MAX_EXPONENT)} THEN 0 ELSE EXP(${exponent}) END`;
      }),
    );
    const total = joined(powers.flatMap((power, at) => (at > 0 ? [" + ", power] : [power])));
    return powers.map((power) => sql`${power} / (${total})`);
  }
}
