// A tree as indented lines, one for each node: which lines there are, and what each says.
import { max } from "d3-array";
import { shorten } from "../base/shorten";
import { countOf } from "../base/text";
import type { SavedNode } from "../model/format/schema";
import type { TreeOnTable } from "../model/given";
import { classPhrase, formatMean, gapsNote, lossReductionName, rateOf, shareOfRows, sizeName } from "../model/headline";
import { shortCondition, shortLabel } from "../model/short-conditions";
import { excludedLevels, formatMeasure, formatShare, valueName } from "../model/words";
import type { Listed } from "./layout";
import { branchInto } from "./node-text";
import type { Scene } from "./scene";
import { fitText, oneLine, rulerOf, textWidth } from "./text";

export const ROW_HEIGHT = 22;
export const ROW_TEXT_SIZE = 12;
const HEADING_SIZE = 11;
const MAX_CLASS_WIDTH = 60;
const MAX_HEADING_WIDTH = 84;
const MAX_DECIMALS = 7;
/** Every other level, and the gaps. */
const THE_REST = "the rest";

export interface OutlineRow extends Listed {
  /** Its place among the lines, from 0. */
  at: number;
  parent?: OutlineRow;
  /** The next branch of its parent. */
  next?: OutlineRow;
}

export interface Outline {
  placed: OutlineRow[];
  byId: Map<number, OutlineRow>;
  depth: number;
}

export function outlineOf({ nodes, parents }: Scene, isFolded: (id: number) => boolean): Outline {
  const outline: Outline = { placed: [], byId: new Map(), depth: 0 };
  const { placed, byId } = outline;
  const latestChild = new Map<number, OutlineRow>();
  const pending = [0];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    const { children } = nodes[id];
    const parent = byId.get(parents[id]);
    const row = {
      id,
      at: placed.length,
      depth: parent ? parent.depth + 1 : 0,
      parent,
      folded: !!children && isFolded(id),
    };
    const previous = latestChild.get(parents[id]);
    if (previous) previous.next = row;
    latestChild.set(parents[id], row);
    placed.push(row);
    byId.set(id, row);
    outline.depth = Math.max(outline.depth, row.depth);
    if (children && !row.folded) for (const child of children.toReversed()) pending.push(child);
  }
  return outline;
}

/** The condition of the branch into a node: the column's name, and what is asked of it. */
export function rowCondition(scene: Scene, id: number, room: number): { name: string; label: string } {
  const into = branchInto(scene, id);
  const { rows } = scene.nodes[id];
  if (!into) return { name: "", label: rows === undefined ? "All rows" : `All ${countOf(rows, "row")}` };
  const widthOf = rulerOf(ROW_TEXT_SIZE);
  const joint = typeof into.rule.threshold === "number" ? " " : ": ";
  // Without its note, a branch would seem not to take the gaps, so the note only gets shorter.
  const note = gapsNote(scene, into.rule, into.branch);
  const shortNote = note.replace("missing", "gap");
  const { name, label } = shortCondition(into, room - widthOf(joint + shortNote), widthOf, scene.splitColumns);
  // `not Mo…h, or gap` is harder to read, and the line of the other branch names the levels.
  const takesTheRest = note && excludedLevels(into.rule, into.branch);
  if (takesTheRest && (name !== into.rule.column || label !== shortLabel(into, Infinity, widthOf))) {
    const column = shorten(into.rule.column, room - widthOf(joint + THE_REST), widthOf, scene.splitColumns);
    return { name: oneLine(column + joint), label: THE_REST };
  }
  const fits = widthOf(name + joint + label + note) <= room;
  return { name: oneLine(name + joint), label: oneLine(label + (fits ? note : shortNote)) };
}

export interface OutlineColumn {
  kind: "amount" | "weighted" | "rows" | "impurity" | "gain" | "table-gain";
  /** Of one line, or of two. */
  heading: string;
  cell(id: number): string;
  /** Of its widest cell or, but for the amount's, which also spans the bar, its heading. */
  width: number;
}

/** Small measures share their decimals where those say anything, so that a column's digits line up. */
function formatCell(measure: number, first: number): string {
  const firstDigitAt = (value: number): number => Math.ceil(-Math.log10(value));
  const shared = first < 0.02 ? Math.max(4, firstDigitAt(first) + 1) : 3;
  const decimals = Math.max(shared, firstDigitAt(2 * measure));
  return measure > 0 && measure < 1 && decimals <= MAX_DECIMALS ? measure.toFixed(decimals) : formatMeasure(measure);
}

function amountColumn(scene: Scene): Pick<OutlineColumn, "heading" | "cell"> {
  const { nodes, interest, classes, isCorrection, isWeighted } = scene;
  const fitClass = (index: number, width: number, size: number): string =>
    fitText(classPhrase(scene, index), width, size, false, classes);
  const cell = (id: number): string => {
    const rate = rateOf(scene, nodes[id]);
    if (!rate) return formatMean(nodes[id], scene.spread);
    const share = formatShare(rate.share);
    return interest === undefined ? `${share} ${fitClass(rate.index, MAX_CLASS_WIDTH, ROW_TEXT_SIZE)}` : share;
  };
  if (isWeighted && !nodes[0].rowCounts) {
    return {
      heading: `weighted ${interest === undefined ? (classes.length ? "share" : valueName(scene)) : fitClass(interest, MAX_CLASS_WIDTH, HEADING_SIZE)}`,
      cell,
    };
  }
  if (interest !== undefined) return { heading: fitClass(interest, MAX_HEADING_WIDTH, HEADING_SIZE), cell };
  return {
    heading: classes.length ? "predicts" : isCorrection && !scene.rawScore ? "residual" : valueName(scene),
    cell,
  };
}

function gainOnTable({ nodes }: TreeOnTable): Omit<OutlineColumn, "width"> {
  const cell = (id: number): string => {
    const { gain } = nodes[id];
    return gain === undefined ? "" : formatCell(gain, nodes[0].gain ?? 0);
  };
  return { kind: "table-gain", heading: "table\ngain", cell };
}

/** The columns of numbers, each as wide as it must be for these nodes. */
export function outlineColumns(scene: Scene, ids: readonly number[]): OutlineColumn[] {
  const { nodes, criterion, onTable } = scene;
  const weighted = (id: number): string => formatShare(rateOf(scene, nodes[id])?.weighted ?? 0);
  const measured = (kind: OutlineColumn["kind"], heading: string, of: (node: SavedNode) => number | undefined) => {
    const cell = (id: number): string => {
      const measure = of(nodes[id]);
      return measure === undefined ? "" : formatCell(measure, of(nodes[0]) ?? 0);
    };
    return { kind, heading, cell };
  };
  const cover = measured("impurity", "cover", (node) => node.cover);
  const hasOnlyCover = sizeName(nodes[0]) === "cover";
  const share = (id: number): string => formatShare(shareOfRows(scene, nodes[id]));
  // Side by side on one line, the names of two gains would leave the conditions no room.
  const ownGain = onTable ? lossReductionName(scene).replace(" ", "\n") : "gain";
  const measures =
    nodes[0].impurity === undefined
      ? [
          ...(nodes[0].cover === undefined || hasOnlyCover ? [] : [cover]),
          measured("gain", ownGain, ({ split }) => split?.lossReduction),
        ]
      : [
          measured("impurity", criterion, ({ impurity }) => impurity),
          measured("gain", "gain", ({ split }) => split?.gain),
        ];
  const columns: Omit<OutlineColumn, "width">[] = [
    { kind: "amount", ...amountColumn(scene) },
    ...(nodes[0].rowCounts ? [{ kind: "weighted" as const, heading: "weighted", cell: weighted }] : []),
    { ...(hasOnlyCover ? cover : { heading: sizeName(nodes[0]), cell: share }), kind: "rows" },
    // There is no room for both impurities, and the gains say more.
    ...(onTable?.nodes[0].scored ? [...measures.slice(-1), gainOnTable(onTable)] : measures),
  ];
  return columns.map((column) => {
    const isAmount = column.kind === "amount";
    // Digits are set in one width, which is that of a zero.
    const cells = max(ids, (id) => textWidth(column.cell(id).replace(/\d/g, "0"), ROW_TEXT_SIZE, isAmount)) ?? 0;
    const headings = isAmount ? [] : column.heading.split("\n").map((line) => textWidth(line, HEADING_SIZE));
    return { ...column, width: Math.ceil(Math.max(cells, ...headings)) };
  });
}
