// What a node's box and the edge into it say, and how large that makes the box.
import { sum } from "d3-array";
import type { ColumnType } from "../base/reading";
import { countOf, formatCount } from "../base/text";
import { criterionOf } from "../model/algorithms";
import { decideClass } from "../model/decision";
import type { SavedModel, SavedNode, SavedSplit } from "../model/format/schema";
import { leavesBelow, parentsOf } from "../model/nodes";
import type { Criterion } from "../model/options";
import type { Group } from "../model/views";
import {
  branchLabel,
  formatMeasure,
  formatPercent,
  predictionOf,
  splitTitle,
  stopReasons,
  valueName,
} from "../model/words";
import { domainOf } from "./chart";
import { LABEL_SIZE } from "./marks";
import { fitText, textWidth } from "./text";

/** A tree with what its drawing needs to know about the whole. */
export interface Scene {
  nodes: readonly SavedNode[];
  parents: Int32Array;
  classes: readonly string[];
  types: Map<string, ColumnType>;
  criterion: Criterion;
  /** The tree is one of gradient boosting's: it learned from residuals, not from the target. */
  isCorrection?: boolean;
  heldOut?: readonly Group[];
  /** The lowest and highest number predicted. */
  range: [number, number];
  /** Each node's text, once it is measured. That is most of a layout's work, and folding does not change it. */
  texts: Map<number, NodeText>;
  /** How many leaves are below each node; 0 at a leaf. */
  leafCounts: Int32Array;
}

export function sceneOf(
  model: SavedModel & Pick<Scene, "isCorrection">,
  criterion?: Criterion,
  heldOut?: readonly Group[],
): Scene {
  const { nodes, options, isCorrection } = model;

  const hasClasses = nodes[0]?.counts !== undefined;
  return {
    nodes,
    parents: parentsOf(nodes),
    // The trees that boost a classifier predict numbers.
    classes: (hasClasses && model.classes) || [],
    types: new Map(model.columns.map(({ name, type }) => [name, type])),
    criterion: criterion ?? criterionOf(options, hasClasses ? "classification" : "regression"),
    isCorrection,
    heldOut,
    range: domainOf(nodes.map((node) => node.value ?? 0)),
    texts: new Map(),
    leafCounts: leavesBelow(nodes),
  };
}

export const TITLE_SIZE = 12;
export const LINE_HEIGHT = 14;
export const PADDING = 7;
/** The room that a leaf's mark, or a hand-made split's, takes before the title. */
export const MARK_WIDTH = 14;
export const EDGE_LABEL_HEIGHT = 19;
const MAX_TEXT_WIDTH = 230;
const MAX_EDGE_WIDTH = 150;
const MAX_LEVELS = 3;
/** With more classes than this a box names the commonest, in place of every count. */
const MAX_COUNTS = 5;

export interface NodeText {
  title: string;
  lines: string[];
  /** Empty for the root. */
  edge: string;
  edgeWidth: number;
  width: number;
  height: number;
}

/** Residuals average to zero but for rounding, which must not show as `-1.81e-17`. */
export function formatMean({ value = 0, impurity }: Group): string {
  return formatMeasure(Math.abs(value) < 1e-12 * Math.min(impurity, Math.sqrt(impurity)) ? 0 : value);
}

/** A count of rows, or their weight, which may be far below one. */
export function formatWeight(weight: number): string {
  return weight < 1 ? String(Number(weight.toPrecision(2))) : formatCount(weight);
}

function formatCounts(counts: readonly number[]): string {
  // A thousands separator would read as another class.
  return `[${counts.map((count) => formatWeight(count).replaceAll(",", "")).join(", ")}]`;
}

/** A group's class mix or mean, in a few characters. */
export function mixOf(group: Group, scene: Pick<Scene, "classes" | "criterion" | "isCorrection">): string {
  const { counts } = group;
  if (!counts) return `${valueName(scene)} ${formatMean(group)}`;
  if (counts.length <= MAX_COUNTS) return formatCounts(counts);
  const top = decideClass(counts);
  return `${formatPercent(counts[top] / (sum(counts) || 1))} ${scene.classes[top]}`;
}

function linesOf(scene: Scene, id: number): string[] {
  const node = scene.nodes[id];
  const { split, stop } = node;
  const outcome = split ? `gain ${formatMeasure(split.gain)}` : stop && stopReasons[stop].short;
  const lines = [`${scene.criterion} ${formatMeasure(node.impurity)}${outcome ? ` · ${outcome}` : ""}`];
  if (split?.gainRatio !== undefined) lines.push(`gain ratio ${formatMeasure(split.gainRatio)}`);
  if (split?.splitInformation !== undefined) lines.push(`split information ${formatMeasure(split.splitInformation)}`);
  const rows = countOf(node.rows, "row");
  lines.push(node.counts || split ? `${rows} · ${mixOf(node, scene)}` : rows);
  const held = scene.heldOut?.[id];
  if (held) lines.push(`${formatCount(held.rows)} held out${held.rows ? ` · ${mixOf(held, scene)}` : ""}`);
  return lines;
}

function edgeOf({ nodes, parents, types }: Scene, id: number, maxLevels?: number): string {
  const { split, children } = nodes[parents[id]] ?? {};
  return split && children ? branchLabel(split, children.indexOf(id), types.get(split.column), maxLevels) : "";
}

/** A long name is shortened before the threshold is. */
function fittedTitle(split: SavedSplit, type: ColumnType | undefined, width: number): string {
  const rest = splitTitle(split, type, MAX_LEVELS).slice(split.column.length);
  const column = fitText(
    split.column,
    Math.max(width * 0.4, width - textWidth(rest, TITLE_SIZE, true)),
    TITLE_SIZE,
    true,
  );
  return column + fitText(rest, width - textWidth(column, TITLE_SIZE, true) + 0.01, TITLE_SIZE, true);
}

export function nodeText(scene: Scene, id: number): NodeText {
  const node = scene.nodes[id];
  const { split } = node;
  const indent = !split || split.manual ? MARK_WIDTH : 0;
  const title = split
    ? fittedTitle(split, scene.types.get(split.column), MAX_TEXT_WIDTH - indent)
    : fitText(predictionOf(node, scene.classes), MAX_EDGE_WIDTH, TITLE_SIZE, true);
  const lines = linesOf(scene, id).map((line) => fitText(line, MAX_TEXT_WIDTH, LABEL_SIZE));
  const edge = fitText(edgeOf(scene, id, MAX_LEVELS), MAX_EDGE_WIDTH, LABEL_SIZE);
  let widest = indent + textWidth(title, TITLE_SIZE, true);
  for (const line of lines) widest = Math.max(widest, textWidth(line, LABEL_SIZE));
  return {
    title,
    lines,
    edge,
    edgeWidth: Math.ceil(textWidth(edge, LABEL_SIZE)),
    width: Math.ceil(widest) + 2 * PADDING,
    height: 34 + lines.length * LINE_HEIGHT,
  };
}

/** Everything that a box and its edge say, unshortened, for a tooltip or a screen reader. */
export function describeNode(scene: Scene, id: number): string[] {
  const node = scene.nodes[id];
  const { split } = node;
  const parent = scene.nodes[scene.parents[id]]?.split;
  return [
    split ? splitTitle(split, scene.types.get(split.column), 30) : `Predicts ${predictionOf(node, scene.classes)}`,
    ...(split?.manual ? ["split by hand"] : []),
    ...linesOf(scene, id),
    ...(parent ? [`reached by ${parent.column}: ${edgeOf(scene, id, 30)}`] : []),
  ];
}
