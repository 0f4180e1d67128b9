// What a node's box and the edge into it say, and how large that makes the box.
import { sum } from "d3-array";
import { shorten } from "../base/shorten";
import { capitalized, countOf, formatCount } from "../base/text";
import { decideClass } from "../model/decisions/decision";
import type { SavedNode, SavedSplit } from "../model/format/schema";
import type { TreeOnTable } from "../model/given";
import { answerOf, boosterFacts, formatMean, gapsNote, headlineOf, sizeText } from "../model/headline";
import { type Branch, shortLabel, withSeparators } from "../model/short-conditions";
import type { Group } from "../model/views";
import { branchLabel, formatMeasure, formatPercent, splitTitle, stopReasons, valueName } from "../model/words";
import { LABEL_SIZE } from "./marks";
import type { NodeText, Scene } from "./scene";
import { fitText, oneLine, rulerOf, textWidth } from "./text";

export type { Scene };

export const TITLE_SIZE = 12;
export const LINE_HEIGHT = 14;
export const PADDING = 7;
/** The room that a leaf's mark, or a hand-made split's, takes before the title. */
export const MARK_WIDTH = 14;
export const EDGE_LABEL_HEIGHT = 19;
/** Two boxes of this width stand side by side in a panel of 500 px. */
const MAX_TEXT_WIDTH = 205;
const MAX_EDGE_WIDTH = 150;
const MAX_LEVELS = 3;
const MAX_CLASS_WIDTH = 90;
/** With more classes than this a box names the commonest, in place of every count. */
const MAX_COUNTS = 5;

/** A count of rows, or their weight, which may be far below one. */
export function formatWeight(weight: number): string {
  return weight < 1 ? String(Number(weight.toPrecision(2))) : formatCount(weight);
}

function formatCounts(counts: readonly number[]): string {
  // A thousands separator would read as another class.
  return `[${counts.map((count) => formatWeight(count).replaceAll(",", "")).join(", ")}]`;
}

/** A group's class mix or mean, in a few characters. */
export function mixOf(
  group: Pick<SavedNode, keyof Group>,
  scene: Pick<Scene, "classes" | "criterion" | "isCorrection" | "rawScore">,
): string {
  const { counts } = group;
  if (!counts) return `${valueName(scene)} ${formatMean(group)}`;
  const weighted = group.weight === undefined ? "" : " weighted";
  if (counts.length <= MAX_COUNTS) return formatCounts(counts) + weighted;
  const top = decideClass(counts);
  return `${formatPercent(counts[top] / (sum(counts) || 1))} ${scene.classes[top]}${weighted}`;
}

function tableLines(tree: TreeOnTable, id: number): string[] {
  const { rows, scored, gain } = tree.nodes[id];
  const size = `table: ${countOf(rows, "row")}`;
  if (!scored) return [size];
  const impurity = `table: ${tree.criterion} ${formatMeasure(scored.impurity)}`;
  return [
    `${size} · ${mixOf(scored, tree)}`,
    gain === undefined ? impurity : `${impurity} · gain ${formatMeasure(gain)}`,
  ];
}

/** `fit` may shorten a class's name. */
function linesOf(scene: Scene, id: number, fit?: (name: string) => string): string[] {
  const node = scene.nodes[id];
  const { split, stop, counts, rowCounts = counts } = node;
  const lines: string[] = headlineOf(scene, node, fit);
  const outcome = split?.gain !== undefined ? `gain ${formatMeasure(split.gain)}` : stop && stopReasons[stop].short;
  const impurity = node.impurity !== undefined && `${scene.criterion} ${formatMeasure(node.impurity)}`;
  for (const facts of [[impurity, outcome].filter(Boolean), boosterFacts(scene, node)]) {
    if (facts.length > 0) lines.push(facts.join(" · "));
  }
  if (split?.gainRatio !== undefined) lines.push(`gain ratio ${formatMeasure(split.gainRatio)}`);
  if (split?.splitInformation !== undefined) lines.push(`split information ${formatMeasure(split.splitInformation)}`);
  const rows = sizeText(node);
  const areWeights = scene.isWeighted && !node.rowCounts;
  const hasCounts = rowCounts && rowCounts.length <= MAX_COUNTS;
  lines.push(hasCounts ? `${rows} · ${areWeights ? "weights " : ""}${formatCounts(rowCounts)}` : rows);
  const held = scene.heldOut?.[id];
  if (held) lines.push(`${formatCount(held.rows)} held out${held.rows ? ` · ${mixOf(held, scene)}` : ""}`);
  return scene.onTable ? [...lines, ...tableLines(scene.onTable, id)] : lines;
}

/** The branch that leads to a node; undefined for the root. */
export function branchInto({ nodes, parents, types }: Scene, id: number): (Branch & { rule: SavedSplit }) | undefined {
  const { split, children } = nodes[parents[id]] ?? {};
  return split && children && { rule: split, branch: children.indexOf(id), type: types.get(split.column) };
}

/** Where a list of levels is too long, the column's name is enough: the edges name the levels. */
function fittedTitle({ types, splitColumns }: Scene, split: SavedSplit, width: number): string {
  const widthOf = rulerOf(TITLE_SIZE, true);
  const type = types.get(split.column);
  if (split.categories) {
    const whole = splitTitle(split, type, MAX_LEVELS);
    return widthOf(whole) <= width ? whole : shorten(split.column, width, widthOf, splitColumns);
  }
  const rest = withSeparators(splitTitle({ ...split, column: "" }, type));
  return shorten(split.column, Math.max(0.3 * width, width - widthOf(rest)), widthOf, splitColumns) + rest;
}

export function nodeText(scene: Scene, id: number): NodeText {
  const node = scene.nodes[id];
  const { split } = node;
  const indent = !split || split.manual ? MARK_WIDTH : 0;
  const title = split
    ? oneLine(fittedTitle(scene, split, MAX_TEXT_WIDTH - indent))
    : fitText(answerOf(scene, node), MAX_EDGE_WIDTH, TITLE_SIZE, true, scene.classes);
  const fitClass = (name: string): string => fitText(name, MAX_CLASS_WIDTH, LABEL_SIZE, false, scene.classes);
  const lines = linesOf(scene, id, fitClass).map((line) => fitText(line, 1.2 * MAX_TEXT_WIDTH, LABEL_SIZE));
  const into = branchInto(scene, id);
  const edge = into
    ? oneLine(shortLabel(into, MAX_EDGE_WIDTH, rulerOf(LABEL_SIZE))) + gapsNote(scene, into.rule, into.branch)
    : "";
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

/** A split's condition or a leaf's prediction, with its names whole. */
export function nodeTitle(scene: Scene, id: number, maxLevels: number = 30): string {
  const { split } = scene.nodes[id];
  return split
    ? splitTitle(split, scene.types.get(split.column), maxLevels)
    : `${capitalized(scene.rawScore?.name ?? "predicts")} ${answerOf(scene, scene.nodes[id])}`;
}

/** Everything that a box and its edge say, unshortened, for a tooltip or a screen reader. */
export function describeNode(scene: Scene, id: number): string[] {
  const into = branchInto(scene, id);
  return [
    nodeTitle(scene, id),
    ...(scene.nodes[id].split?.manual ? ["split by hand"] : []),
    ...linesOf(scene, id),
    ...(into
      ? [
          `reached by ${into.rule.column}: ${branchLabel(into.rule, into.branch, into.type, 30)}${gapsNote(scene, into.rule, into.branch)}`,
        ]
      : []),
  ];
}
