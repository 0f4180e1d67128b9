// A model as one SELECT. The rules for ensembles are those of model/format.ts.

import { type Notice, UsageError } from "../../base/errors";
import { sum } from "../../base/numbers";
import { type Decision, decisionOf } from "../../model/decisions/decision";
import { type Link, savedCombining } from "../../model/ensembles";
import type { SavedEnsemble, SavedMetaEnsemble, SavedModel, SavedNode } from "../../model/format/schema";
import { codeHeading, sharesRows } from "../about";
import { classOf, endsOf, outputsOf } from "../branches";
import type { ExportChoices, Exported } from "../formats";
import { inputsOf, stackedInputs } from "../inputs";
import { joinLines, spaced } from "../lines";
import { quote } from "../names";
import { unshared } from "../plain";
import { Conditions } from "./conditions";
import { dialects } from "./dialects";
import { joined, nested, type Sql, sql, stacked } from "./expression";
import { prepareInputs } from "./inputs";
import { ROWS, SqlQuery } from "./query";
import { SqlTerms } from "./terms";
import { SqlTree, whereDecided, whereLargest } from "./tree";

/** PostgreSQL's EXP fails, where others give zero or infinity, a little beyond this. */
const MAX_EXPONENT = 700;

function exponential(exponent: Sql): Sql {
  return sql`CASE WHEN ${exponent} < -${String(MAX_EXPONENT)} THEN 0 ELSE EXP(${exponent}) END`;
}

function logistic(score: Sql): Sql {
  const limits = sql`WHEN ${score} < -${String(MAX_EXPONENT)} THEN 0 WHEN ${score} > ${String(MAX_EXPONENT)} THEN 1`;
  return sql`CASE ${limits} ELSE 1 / (1 + EXP(-${score})) END`;
}

export function exportSql(model: SavedModel, choices: ExportChoices): Exported {
  const { dialect = "standard", table = ROWS, details, plain } = choices;
  if (table.split(".").includes("")) {
    throw new UsageError(`"${table}" is not a table's name. Give NAME or SCHEMA.NAME, without quotes.`);
  }
  const columns = [...model.columns, ...(model.reading?.columns ?? [])].map(({ name }) => name);
  const query = new SqlQuery(dialects[dialect], table, [model.target, ...columns]);
  const inputs = inputsOf(model);
  const terms = new SqlTerms(model, query);
  const conditions = new Conditions(inputs, prepareInputs(inputs, query, terms), query);
  const select = query.select(new SqlPredictor(model, conditions, query, details).prediction());
  const cautions = cautionsAbout(terms);
  const comment = [...codeHeading(model, plain), "", ...expectations(conditions, query), ...cautions];
  // Spark substitutes variables even in a comment.
  const lines = spaced([comment.map((text) => ({ text: `-- ${text.replaceAll("${", "$\\{")}`.trimEnd() })), select]);
  return {
    ...joinLines(lines, { indent: "  ", beforeNote: "  -- " }, model),
    notices: [
      ...spacingNotices(conditions),
      ...cautions.map((message): Notice => ({ kind: "derived-in-sql", level: "info", message })),
    ],
  };
}

/** Where a derived column depends on the database's settings, since the engines share no way round them. */
function cautionsAbout({ readsDates, usesCollation }: SqlTerms): string[] {
  return [
    ...(readsDates ? ["Derived columns read a date from its ISO text, so the session's time zone must be UTC."] : []),
    ...(usesCollation
      ? ["Outside SQLite, the order of texts and the case of non-ASCII letters follow the collation."]
      : []),
  ];
}

/** No SQL that both engines run can tidy a level as the reader does. */
function spacingNotices({ spacedLevel }: Conditions): Notice[] {
  if (!spacedLevel) return [];
  const message = `SQL compares levels such as ${quote(spacedLevel)} exactly. One that is spaced differently is a new level there, though not to the model.`;
  return [{ kind: "exact-levels", level: "info", message }];
}

function expectations({ inputs, allowsForSingles, spacedLevel }: Conditions, { dialect }: SqlQuery): string[] {
  const hasDates = [...inputs.values()].some(({ kind }) => kind === "date");
  return [
    `For ${dialect.engines}. Numbers must be in numeric columns, and missing values must be NULL.`,
    ...(hasDates
      ? ["Dates may be dates, timestamps or text such as 2024-01-31 09:30. Those with no time zone are taken as UTC."]
      : []),
    ...(spacedLevel ? ["Levels are compared exactly, spacing included."] : []),
    ...(allowsForSingles
      ? [`${dialect.asStoredForm} rounds a number as its column would, should that be single precision.`]
      : []),
  ];
}

class SqlPredictor {
  private readonly classes: string[];
  private readonly labels: string[];
  private readonly decision?: Decision;

  constructor(
    private readonly model: SavedModel,
    private readonly conditions: Conditions,
    private readonly query: SqlQuery,
    private readonly details: boolean = false,
  ) {
    this.classes = model.classes ?? [];
    this.labels = this.classes.map(query.dialect.text);
    this.decision = decisionOf(model);
  }

  prediction(): Sql {
    const { model, conditions, query, classes, labels, decision } = this;
    const { ensemble } = model;
    if (!ensemble && this.details) return this.detailedTree(model.nodes);
    if (!ensemble) return this.answerOf(new SqlTree(model.nodes, conditions, query, "tree", true, decision));
    if ("parts" in ensemble && ensemble.method === "stack") return this.stack(ensemble);
    const outputs = "parts" in ensemble ? this.blend(ensemble) : this.ensemble(ensemble);
    return classes.length > 0
      ? whereDecided(this.defineOutputs("probability", outputs), labels, query, decision)
      : outputs[0];
  }

  /** Makes columns of the leaf and the probabilities. The tree is spelled once, unless it shares rows out. */
  private detailedTree(nodes: readonly SavedNode[]): Sql {
    const { conditions, query, classes, labels, decision } = this;
    const leaf = query.define("leaf", new SqlTree(unshared(nodes), conditions, query, "tree", true, decision).leaf());
    if (sharesRows(nodes)) {
      const tree = new SqlTree(nodes, conditions, query, "tree");
      return classes.length > 0
        ? whereDecided(this.defineProbabilities(tree), labels, query, decision)
        : tree.output(0);
    }
    const ends = endsOf(nodes);
    const byLeaf = (resultAt: (id: number) => string): Sql =>
      stacked([sql`CASE ${leaf}`, nested(stacked(ends.map((id) => `WHEN ${id} THEN ${resultAt(id)}`))), "END"]);
    const outputs = new Map(ends.map((id) => [id, outputsOf(nodes[id]).map(query.dialect.real)]));
    const output = (at: number): Sql => byLeaf((id) => (outputs.get(id) as string[])[at]);
    if (classes.length === 0) return output(0);
    this.defineProbabilities({ output });
    return byLeaf((id) => labels[classOf(nodes[id], decision)]);
  }

  private defineProbabilities(tree: Pick<SqlTree, "output">): Sql[] {
    return this.defineOutputs(
      "probability",
      this.classes.map((_, at) => tree.output(at)),
    );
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
    const values = new Map(names.map((name, at) => [name, { value: outputs[at] }]));
    const conditions = new Conditions(stackedInputs(top, names), values, this.query);
    const tree = new SqlTree(top, conditions, this.query, "top", false, this.decision);
    if (this.details) this.defineProbabilities(tree);
    return this.answerOf(tree);
  }

  /** Class shares, or one number. */
  private ensemble(ensemble: SavedEnsemble): Sql[] {
    const { method, trees: saved, initial = [], learningRate = 1, linkScale = 1 } = ensemble;
    const { query, classes } = this;
    const { real, votedMedian } = query.dialect;
    const trees = saved.map(({ nodes }, at) => new SqlTree(nodes, this.conditions, query, `${method} tree ${at + 1}`));
    const { aggregation, link } = savedCombining(ensemble, classes.length);
    if (aggregation === "sum") {
      const scores = initial.map((start, score) => {
        const own = trees.filter((_, at) => at % initial.length === score);
        const steps = own.map((tree) => sql`${query.double(learningRate)} * ${tree.output(0)}`);
        const total = query.sum(method, steps, start);
        return linkScale === 1 ? total : stacked([sql`${query.double(linkScale)} * (`, nested(total), ")"]);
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

  /** Gradient boosting's scores as its outputs. */
  private link(link: Link, scores: Sql[]): Sql[] {
    const { query } = this;
    if (link === "log") return scores.map(exponential);
    if (link === "square-root") return scores.map((score) => sql`${score} * ABS(${score})`);
    if (link === "logit" || link === "one-vs-rest") return scores.map(logistic);
    if (link === "logistic") {
      const second = query.define("boosting logistic", logistic(scores[0]));
      return [sql`1 - ${second}`, second];
    }
    const largest = query.define("boosting largest", whereLargest(scores, scores));
    const powers = this.defineOutputs(
      "boosting power",
      scores.map((score) => exponential(sql`${score} - ${largest}`)),
    );
    const total = joined(powers.flatMap((power, at) => (at > 0 ? [" + ", power] : [power])));
    return powers.map((power) => sql`${power} / (${total})`);
  }
}
