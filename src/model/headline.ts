// What a person asks first about a node: `69% Churn, 15% of rows`.
import { extent } from "d3-array";
import { sum } from "../base/numbers";
import { countOf } from "../base/text";
import { type Decision, decideCounts, decideNode, decisionOf } from "./decisions/decision";
import { classOfInterest } from "./decisions/interest";
import type { SavedModel, SavedNode, SavedSplit } from "./format/schema";
import { sizeOf, takesGaps, weightOf } from "./nodes";
import type { Criterion } from "./options";
import type { RawScore } from "./views";
import { classLabel, formatMeasure, formatPercent, formatShare, isForGapsAlone, valueName } from "./words";

/** What must be known of a whole tree to speak of one node. */
export interface TreeFacts {
  nodes: readonly SavedNode[];
  target: string;
  /** Empty where the nodes predict numbers. */
  classes: readonly string[];
  criterion: Criterion;
  /** The tree is one of gradient boosting's: it learned from residuals, not from the target. */
  isCorrection?: boolean;
  /** In another library's booster: what the nodes' values add to. */
  rawScore?: RawScore;
  /** The library that fitted it, if we did not. */
  library?: string;
  /** The columns in which a zero counts as missing. */
  zeroColumns: ReadonlySet<string>;
  /** The class whose rate is given: one of two, or one of more that the user named. */
  interest?: number;
  decision?: Decision;
  /** Counts and values are of the rows' weights. */
  isWeighted: boolean;
  /** How far apart the numbers predicted lie, which decides how many digits tell them apart. */
  spread: number;
}

/** The weight of rows that were shared out differs from their number only by rounding, and a cover is no row weight. */
export function hasOwnWeight({ rows, weight, cover }: SavedNode): boolean {
  return rows !== undefined && weight !== undefined && cover === undefined && Math.abs(weight - rows) > 1e-9 * rows;
}

export function treeFacts(
  model: SavedModel & Pick<TreeFacts, "isCorrection" | "rawScore">,
  criterion: Criterion,
): TreeFacts {
  const { nodes, target, isCorrection, rawScore } = model;
  const [low = 0, high = 0] = extent(nodes, ({ value }) => value);
  const classCount = nodes[0]?.counts?.length ?? 0;
  const hasInterest = classCount === 2 || (classCount > 2 && (model.decision ?? model.options?.positive) !== undefined);
  return {
    nodes,
    target,
    // The trees that boost a classifier predict numbers.
    classes: (nodes[0]?.counts && model.classes) || [],
    criterion,
    isCorrection,
    rawScore,
    zeroColumns: new Set(model.columns.flatMap(({ name, zeroIsMissing }) => (zeroIsMissing ? name : []))),
    library: model.origin?.library,
    interest: hasInterest ? classOfInterest(model) : undefined,
    decision: decisionOf(model),
    // With an exposure, a node's weight is that.
    isWeighted: model.exposure ? model.options?.weights !== undefined : nodes.some(hasOwnWeight),
    spread: high - low,
  };
}

/** A class as it reads after a share. `Yes` or `1` says nothing alone, so the target's name stands in: `69% Churn`. */
export function classPhrase({ target, classes }: Pick<TreeFacts, "target" | "classes">, index: number): string {
  const label = classes[index];
  if (classes.length === 2 && !/^(y|target|label|class|outcome|column ?\d+)$/i.test(target)) {
    const [yes, no] = [/^(yes|y|true|t|1)$/i, /^(no|n|false|f|0)$/i];
    if (yes.test(label) && no.test(classes[1 - index])) return target;
    if (no.test(label) && yes.test(classes[1 - index])) return `not ${target}`;
  }
  return classLabel(label);
}

export interface Rate {
  /** The class of interest, or among more than two the class predicted. */
  index: number;
  /** Of the rows; of their weight where `isOfWeight` says that no more is known. */
  share: number;
  isOfWeight: boolean;
  /** Of the weight, where both shares are known. */
  weighted?: number;
}

export function predictedClass({ decision }: TreeFacts, node: SavedNode): number {
  return decideNode(node, decision);
}

export function rateOf(tree: TreeFacts, node: SavedNode): Rate | undefined {
  const { counts, rowCounts } = node;
  if (!counts) return undefined;
  const index = tree.interest ?? predictedClass(tree, node);
  const shareIn = (all: number[]): number => all[index] / (sum(all) || 1);
  if (!rowCounts) return { index, share: shareIn(counts), isOfWeight: tree.isWeighted };
  return { index, share: shareIn(rowCounts), isOfWeight: false, weighted: shareIn(counts) };
}

/** Residuals average to zero but for rounding, which must not show as `-1.81e-17`. With no impurity, `spread` judges. */
export function formatValue({ value = 0, impurity }: Pick<SavedNode, "value" | "impurity">, spread?: number): string {
  if (impurity === undefined)
    return value && Math.abs(value) < 1e-5 * (spread ?? 0) ? "≈ 0" : formatMeasure(value, spread);
  return formatMeasure(Math.abs(value) < 1e-12 * Math.min(impurity, Math.sqrt(impurity)) ? 0 : value, spread);
}

/** What a group's rows showed, which a leaf's prediction can differ from. */
export function formatMean(group: Pick<SavedNode, "value" | "observed" | "impurity">, spread?: number): string {
  return formatValue({ value: group.observed ?? group.value, impurity: group.impurity }, spread);
}

/** A node's share of what `sizeName` names. */
export function shareOfRows({ nodes }: Pick<TreeFacts, "nodes">, node: SavedNode): number {
  return sizeOf(node) / (sizeOf(nodes[0]) || 1);
}

/** What a node's size is counted in. */
export function sizeName({ rows, cover }: SavedNode): "rows" | "cover" | "weight" {
  return rows !== undefined ? "rows" : cover !== undefined ? "cover" : "weight";
}

/** `54 rows`, or where none were counted `cover 13.50`. */
export function sizeText(node: SavedNode): string {
  const { rows, cover = weightOf(node) } = node;
  return rows === undefined ? `${sizeName(node)} ${formatMeasure(cover)}` : countOf(rows, "row");
}

/** A booster's gain is not a fall in impurity, so it carries its library's name. */
export function lossReductionName({ library }: Pick<TreeFacts, "library">): string {
  return library ? `${library} gain` : "loss reduction";
}

/** What another library's booster recorded of a node, but for what `sizeText` says: `LightGBM gain 512.3`, `cover 97.40`. */
export function boosterFacts(tree: Pick<TreeFacts, "library">, { rows, cover, split }: SavedNode): string[] {
  return [
    ...(split?.lossReduction === undefined ? [] : [`${lossReductionName(tree)} ${formatMeasure(split.lossReduction)}`]),
    ...(cover === undefined || rows === undefined ? [] : [`cover ${formatMeasure(cover)}`]),
  ];
}

/** ` or missing` on the branch that a booster keeps for gaps, as its own library draws it. Empty on any other. */
export function gapsNote({ zeroColumns }: TreeFacts, split: SavedSplit | undefined, branch: number): string {
  if (!split || !takesGaps(split, branch) || isForGapsAlone(split, branch)) return "";
  if (zeroColumns.has(split.column)) return ", 0 or missing";
  // Without a comma, `not Dream or missing` would deny both.
  return split.categories ? ", or missing" : " or missing";
}

/** The class, or the number, that a node predicts. */
export function answerOf(tree: TreeFacts, node: SavedNode): string {
  return node.counts ? tree.classes[predictedClass(tree, node)] : formatValue(node, tree.spread);
}

/**
 * `69% Churn, 15% of rows` or `mean 540k, 15% of rows`, and then what weights make of it, or an estimate that
 * decides otherwise. A leaf's number is left to its title. `shortened` may shorten the class's name.
 */
export function headlineOf(
  tree: TreeFacts,
  node: SavedNode,
  shortened: (name: string) => string = (name) => name,
): [string] | [string, aside: string] {
  const rows = node === tree.nodes[0] ? "all rows" : `${formatShare(shareOfRows(tree, node))} of ${sizeName(node)}`;
  const rate = rateOf(tree, node);
  if (!rate) {
    const name = `${tree.isWeighted ? "weighted " : ""}${valueName(tree)}`;
    if (node.split) return [`${name} ${formatMean(node, tree.spread)}, ${rows}`];
    if (tree.rawScore) return [`${valueName(tree)}, ${rows}`];
    return [tree.isWeighted && !tree.isCorrection ? `${name} of ${rows}` : rows];
  }
  const name = shortened(classPhrase(tree, rate.index));
  if (rate.weighted === undefined) {
    const line = `${formatShare(rate.share)} ${name}${rate.isOfWeight ? " (weighted)" : ""}, ${rows}`;
    const { counts = [], probabilities } = node;
    const isOverruled = probabilities && predictedClass(tree, node) !== decideCounts(counts, tree.decision);
    return isOverruled ? [line, `${formatShare(probabilities[rate.index])} expected`] : [line];
  }
  return [`${formatPercent(rate.share)} ${name}, ${rows}`, `${formatPercent(rate.weighted)} weighted`];
}
