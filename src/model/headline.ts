// What a person asks first about a node: `69% Churn, 15% of rows`.
import { extent } from "d3-array";
import { sum } from "../base/numbers";
import { type Decision, decideCounts, decideNode, decisionOf } from "./decisions/decision";
import { classOfInterest } from "./decisions/interest";
import type { SavedModel, SavedNode } from "./format/schema";
import type { Criterion } from "./options";
import { formatMeasure, formatPercent, formatShare, valueName } from "./words";

/** What must be known of a whole tree to speak of one node. */
export interface TreeFacts {
  nodes: readonly SavedNode[];
  target: string;
  /** Empty where the nodes predict numbers. */
  classes: readonly string[];
  criterion: Criterion;
  /** The tree is one of gradient boosting's: it learned from residuals, not from the target. */
  isCorrection?: boolean;
  /** The class whose rate is given: one of two, or one of more that the user named. */
  interest?: number;
  decision?: Decision;
  /** Counts and values are of the rows' weights. */
  isWeighted: boolean;
  /** How far apart the numbers predicted lie, which decides how many digits tell them apart. */
  spread: number;
}

export function treeFacts(model: SavedModel & Pick<TreeFacts, "isCorrection">, criterion: Criterion): TreeFacts {
  const { nodes, target, isCorrection } = model;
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
    interest: hasInterest ? classOfInterest(model) : undefined,
    decision: decisionOf(model),
    // With an exposure, a node's weight is that.
    isWeighted: model.exposure
      ? model.options?.weights !== undefined
      : nodes.some(({ weight, rows }) => weight !== undefined && Math.abs(weight - rows) > 1e-9 * rows),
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
  return /^-?[\d.]+$/.test(label) ? `class ${label}` : label;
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

/** Residuals average to zero but for rounding, which must not show as `-1.81e-17`. */
export function formatValue({ value = 0, impurity }: Pick<SavedNode, "value" | "impurity">, spread?: number): string {
  return formatMeasure(Math.abs(value) < 1e-12 * Math.min(impurity, Math.sqrt(impurity)) ? 0 : value, spread);
}

/** What a group's rows showed, which a leaf's prediction can differ from. */
export function formatMean(group: Pick<SavedNode, "value" | "observed" | "impurity">, spread?: number): string {
  return formatValue({ value: group.observed ?? group.value, impurity: group.impurity }, spread);
}

export function shareOfRows({ nodes }: TreeFacts, { rows }: SavedNode): number {
  return rows / (nodes[0].rows || 1);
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
  const rows = node === tree.nodes[0] ? "all rows" : `${formatShare(shareOfRows(tree, node))} of rows`;
  const rate = rateOf(tree, node);
  if (!rate) {
    const name = `${tree.isWeighted ? "weighted " : ""}${valueName(tree)}`;
    if (node.split) return [`${name} ${formatMean(node, tree.spread)}, ${rows}`];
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
