// What an export says about its model.
import { sum } from "../base/numbers";
import { capitalized, countOf, listSome } from "../base/text";
import { type Decision, decideNode } from "../model/decisions/decision";
import type { SavedModel, SavedNode } from "../model/format/schema";
import { hasOwnWeight, sizeText } from "../model/headline";
import { metricOf, metrics, namedScore, usualMetric } from "../model/metrics";
import { countLeaves, fallbackOf, savedTrees, savedTreesWithTop, treeDepth } from "../model/nodes";
import { modelName, originSentence, roundedBy } from "../model/origin";
import { evaluationName, formatPercent, modelNames } from "../model/words";
import { quote } from "./names";

/** A library's words come from a file, and stand unquoted in comments, so only what a name needs is kept. */
export function bareWords(words: string): string {
  return words.replace(/[^\w .:+-]/g, "?");
}

/** `CART tree, 3 leaves, depth 2`, `Random forest, 100 trees`. */
export function modelTitle(model: SavedModel): string {
  const { ensemble, options, nodes, origin } = model;
  if (ensemble) return ensembleTitle(model, ensemble.method, savedTreesWithTop(model).length);
  const own = `${options?.algorithm ? modelNames[options.algorithm] : "Decision"} tree`;
  return `${origin ? bareWords(modelName(origin, "cart")) : own}, ${countOf(countLeaves(nodes), "leaf", "leaves")}, depth ${treeDepth(nodes)}`;
}

export function ensembleTitle({ origin }: SavedModel, method: keyof typeof modelNames, trees: number): string {
  return `${bareWords(modelName(origin, method))}, ${countOf(trees, "tree")}`;
}

export function sourceName({ source }: SavedModel): string | undefined {
  return source?.path?.split("/").pop();
}

/** `AUC 0.826, accuracy 79% (5-fold cross-validation).` The model's own metric leads. `spell` may quote a column. */
export function scoreSentence(model: SavedModel, spell?: (column: string) => string): string | undefined {
  const { evaluation, task } = model;
  if (!evaluation) return undefined;
  const scores = [...new Set([metricOf(model), usualMetric(task)])].flatMap((metric) => {
    const score = evaluation[metrics[metric].field];
    return score === undefined ? [] : namedScore(metric, score);
  });
  if (scores.length === 0) return undefined;
  const caveat = evaluation.excludesEdits ? ", before the edits by hand" : "";
  return `${capitalized(scores.join(", "))} (${evaluationName(evaluation, spell)}${caveat}).`;
}

/** Which rows a model learned from, and how its derived columns are made. `spell` is given the user's text. */
export function queryNotes({ options, derived = [] }: SavedModel, spell: (text: string) => string = String): string[] {
  const where = options?.where?.trim();
  return [
    ...(where ? [`It learned only from rows where ${spell(where)}.`] : []),
    ...derived.map(({ name, expression }) => `${spell(name)} is computed as ${spell(expression)}.`),
  ];
}

/** The opening lines of exported text. The user's text is quoted, and is in neither of the first two lines. */
export function heading(model: SavedModel): string[] {
  const { target, training } = model;
  const lines = ["Exported from Decision Tree Explorer.", "", `Predicts ${quote(target)}: ${modelTitle(model)}.`];
  if (model.origin) lines.push(originSentence(model.origin, bareWords));
  if (model.exposure !== undefined) {
    lines.push(`The prediction is a rate: multiply it by ${quote(model.exposure)} for the expected count.`);
  }
  if (model.decision) {
    const { positive, cutoff } = model.decision;
    lines.push(`It answers ${quote(positive)} where the probability of that is at least ${cutoff}.`);
  }
  const source = sourceName(model);
  if (training) lines.push(`Trained on ${countOf(training.rows, "row")}${source ? ` of ${quote(source)}` : ""}.`);
  lines.push(...queryNotes(model, quote));
  const zeros = model.columns.flatMap(({ name, zeroIsMissing }) => (zeroIsMissing ? quote(name) : []));
  if (zeros.length > 0) lines.push(`A zero counts as a missing value in ${listSome(zeros, 20)}.`);
  const score = scoreSentence(model, quote);
  if (score) lines.push(score);
  return lines;
}

/** What the plain form does with a gap. */
export function plainNote({ options, reading }: SavedModel): string[] {
  if (options?.missing === "learned" || !reading) {
    return ["Plain form: a row that lacks a split's value takes the branch that the model keeps for gaps."];
  }
  return [
    "Plain form: a row that lacks a split's value takes the branch that most training rows took.",
    "The full model, which the scores are for, may answer such a row differently.",
  ];
}

/** The heading, and why code may look unlike the drawing. */
export function codeHeading(model: SavedModel, isPlain?: boolean): string[] {
  const lines = [...heading(model), ...(isPlain ? plainNote(model) : [])];
  if (model.precision)
    lines.push(`The thresholds allow for ${bareWords(roundedBy(model))}'s rounding of every input to float32.`);
  if (savedTrees(model).some(sharesRows)) {
    lines.push("A row that lacks a split's value goes down every branch, and their answers are mixed.");
  }
  return lines;
}

export function sharesRows(nodes: readonly SavedNode[]): boolean {
  return nodes.some((node) => node.split && fallbackOf(nodes, node) === "all");
}

/** `54 rows, 90.7%`: the training rows behind a prediction, and the share that it gets right. Weighted shares say so. */
export function support(node: SavedNode, decision?: Decision): string {
  const { counts, rowCounts } = node;
  if (!counts) return sizeText(node);
  const shareIn = (all: number[]): string => formatPercent(all[decideNode(node, decision)] / (sum(all) || 1));
  const real = rowCounts ? `, ${shareIn(rowCounts)}` : "";
  const isWeighted = rowCounts || hasOwnWeight(node);
  return `${sizeText(node)}${real}, ${shareIn(counts)}${isWeighted ? " weighted" : ""}`;
}
