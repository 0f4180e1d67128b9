// Results as lines of text.

import { countOf, formatCount, listSome } from "../base/text";
import { criterionOf } from "../model/algorithms";
import { outcomeWords, plainText, ruleWords } from "../model/decisions/decision-words";
import type { SavedModel, SavedNode, Scores } from "../model/format/schema";
import { answerOf, boosterFacts, headlineOf, sizeText, type TreeFacts, treeFacts } from "../model/headline";
import { formatScore, metrics } from "../model/metrics";
import { treeDepth } from "../model/nodes";
import type { Metric } from "../model/options";
import type { Comparison, Ranking } from "../model/views";
import {
  condition,
  evaluationName,
  formatMeasure,
  formatPercent,
  gainName,
  modelNames,
  splitTitle,
  stopReasons,
  thinLevelsNote,
} from "../model/words";
import { aligned } from "./terminal";

const LEVELS_SHOWN = 8;
/** Deeper nodes give their depth as a number, so that the text grows no faster than the tree. */
const MAX_INDENT = 30;

function nodeFacts(tree: TreeFacts, node: SavedNode, criterion: string): string {
  const { impurity, counts, rowCounts = counts, split, stop } = node;
  const byClass = rowCounts?.map((count) => Number(count.toFixed(2)));
  const areWeights = tree.isWeighted && !node.rowCounts;
  const details = [
    sizeText(node) + (byClass ? ` ${areWeights ? "weighing " : ""}[${listSome(byClass, LEVELS_SHOWN)}]` : ""),
    impurity !== undefined && `${criterion} ${formatMeasure(impurity)}`,
    split?.gain !== undefined && `gain ${formatMeasure(split.gain)}`,
    ...boosterFacts(tree, node),
    split?.gainRatio !== undefined && `gain ratio ${formatMeasure(split.gainRatio)}`,
    stop && stopReasons[stop].short,
  ];
  // The root's line begins with "all rows" already.
  const [first, weighted] = headlineOf(tree, node);
  const headline = node === tree.nodes[0] ? first.replace(/(^|, )all rows$/, "") : first;
  return [headline, weighted, details.filter(Boolean).join(", ")].filter(Boolean).join("; ");
}

export function* treeLines(model: SavedModel): Iterable<string> {
  const { nodes, columns, options, task } = model;
  const tree = treeFacts(model, criterionOf(options, task));
  const types = new Map(columns.map(({ name, type }) => [name, type]));
  const stack = [{ id: 0, depth: 0, label: "all rows", stem: "", below: "" }];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { id, depth, label, stem, below } = top;
    const { split, children = [] } = nodes[id];
    const answer = split ? "" : ` → ${answerOf(tree, nodes[id])}`;
    yield `${stem}${depth > MAX_INDENT ? `(depth ${depth}) ` : ""}${label}${answer}  (${nodeFacts(tree, nodes[id], options?.criterion ?? "impurity")})`;
    for (let branch = children.length - 1; split && branch >= 0; branch--) {
      const isLast = branch === children.length - 1;
      stack.push({
        id: children[branch],
        depth: depth + 1,
        label: condition(split, branch, types.get(split.column), LEVELS_SHOWN),
        stem: below + (isLast ? "└─ " : "├─ "),
        below: depth < MAX_INDENT ? below + (isLast ? "   " : "│  ") : below,
      });
    }
  }
}

/** A column for each set of scores. A loss that few people read is listed only where it is the model's metric. */
export function scoreLines(columns: [title: string, scores: Scores][], chosen?: Metric): string[] {
  const rows = (Object.keys(metrics) as Metric[])
    .filter((metric) => metric === chosen || (metric !== "log-loss" && metric !== "deviance"))
    .map((metric) => [
      metrics[metric].name,
      ...columns.map(([, scores]) => {
        const score = scores[metrics[metric].field];
        return score === undefined ? "" : formatScore(metric, score);
      }),
    ])
    .filter(([, ...cells]) => cells.some(Boolean));
  return aligned([["", ...columns.map(([title]) => title)], ...rows]);
}

function classLines({ classes = [], evaluation, training }: SavedModel): string[] {
  const { precision = [], recall = [], confusion } = evaluation ?? training ?? {};
  if (!confusion || classes.length > 20) return [];
  const share = (value: number | null): string => (value === null ? "-" : formatPercent(value));
  const rows = classes.map((label, at) => [
    label,
    share(precision[at]),
    share(recall[at]),
    ...confusion[at].map(formatCount),
  ]);
  const title = `actual (${evaluation ? "held out" : "training"})`;
  return ["", ...aligned([[title, "precision", "recall", ...classes.map((label) => `as ${label}`)], ...rows])];
}

function importanceLines({ importances = {}, evaluation }: SavedModel): string[] {
  const shuffled = new Map(Object.entries(evaluation?.metricImportances ?? evaluation?.permutationImportances ?? {}));
  const rows = Object.entries(importances)
    .filter(([, share]) => share > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 10)
    .map(([name, share]) => [
      name,
      formatPercent(share),
      shuffled.has(name) ? formatMeasure(shuffled.get(name) ?? 0) : "",
    ]);
  return rows.length > 0
    ? ["", ...aligned([["importance", "by gain", shuffled.size > 0 ? "by permutation" : ""], ...rows])]
    : [];
}

export function* modelLines(model: SavedModel, size: { trees: number; leaves: number }): Iterable<string> {
  const { options: { ensemble = "none", algorithm = "cart" } = {}, nodes, training, evaluation, classes } = model;
  const leaves = countOf(size.leaves, "leaf", "leaves");
  const shape =
    ensemble === "none" ? `${leaves}, depth ${treeDepth(nodes)}` : `${countOf(size.trees, "tree")}, ${leaves}`;
  const target = classes ? `${model.target} [${listSome(classes, LEVELS_SHOWN)}]` : model.target;
  yield `${modelNames[ensemble === "none" ? algorithm : ensemble]} for ${target}: ${shape}`;
  if (nodes.length > 0) {
    yield "";
    yield* treeLines(model);
  }
  const columns: [string, Scores][] = training ? [["training", training]] : [];
  if (evaluation) columns.push([evaluationName(evaluation), evaluation], ["baseline", evaluation.baseline]);
  yield* ["", ...scoreLines(columns, model.metric), ...classLines(model)];
  if (model.decision) yield* ["", ...[ruleWords(model), outcomeWords(model)].map(plainText)];
  yield* importanceLines(model);
}

export function rankingLines({ target, criterion, node, splits, unsplittable }: Ranking): string[] {
  const hasRatio = splits.some(({ gainRatio }) => gainRatio !== undefined);
  const rows = splits.map((split) => [
    `${split.rank}${split.tied ? "=" : ""}`,
    splitTitle(split, split.type, LEVELS_SHOWN),
    formatMeasure(split.gain),
    ...(hasRatio ? [formatMeasure(split.gainRatio ?? 0) + (split.belowAverage ? " (gain below average)" : "")] : []),
    formatMeasure(split.after),
    listSome(
      split.branches.map((branch) => formatCount(branch.rows)),
      LEVELS_SHOWN,
    ).replaceAll(", ", " | "),
  ]);
  return [
    `${target}: ${countOf(node.rows, "row")}, ${criterion} ${formatMeasure(node.impurity)}`,
    "",
    ...aligned([
      ["rank", "best split", gainName(...splits), ...(hasRatio ? ["gain ratio"] : []), `${criterion} after`, "rows"],
      ...rows,
    ]),
    ...splits.flatMap(({ column, thinLevels }) =>
      thinLevels ? ["", `${column}: ${thinLevelsNote(thinLevels)}.`] : [],
    ),
    ...(unsplittable.length > 0 ? ["", `No split is possible on ${listSome(unsplittable, 20)}.`] : []),
  ];
}

export function comparisonLines({ target, metric, method, contenders, verdict = "" }: Comparison): string[] {
  const format = (score: number): string => formatScore(metric, score);
  const rows = contenders.flatMap(({ label, result }) => {
    if (!result) return [];
    const { score, standardError, trees, leaves, ms } = result;
    return [
      [label, format(score), format(standardError), formatCount(trees), formatCount(leaves), `${formatCount(ms)} ms`],
    ];
  });
  return [
    `${target}, scored on ${evaluationName(method)}`,
    "",
    ...aligned([["model", metrics[metric].name, "standard error", "trees", "leaves", "time"], ...rows]),
    ...contenders.flatMap(({ label, skipped }) => (skipped ? [`${label} was left out. ${skipped}`] : [])),
    "",
    verdict,
  ];
}
