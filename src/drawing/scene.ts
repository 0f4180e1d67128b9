// A tree with what its drawing needs to know about the whole, its colours included.
import type { ColumnType } from "../base/reading";
import { criterionOf } from "../model/algorithms";
import type { SavedModel, SavedNode } from "../model/format/schema";
import type { TreeOnTable } from "../model/given";
import { predictedClass, rateOf, type TreeFacts, treeFacts } from "../model/headline";
import { leavesBelow, parentsOf } from "../model/nodes";
import type { Criterion } from "../model/options";
import type { Group } from "../model/views";
import { classColor, type Shading, shadeOf, shadingOf, shareOfRange } from "./palette";

/** What a box and the edge into it say, and the room that takes. */
export interface NodeText {
  title: string;
  /** The first is the headline, which stands out from the rest. */
  lines: string[];
  /** Empty for the root. */
  edge: string;
  edgeWidth: number;
  width: number;
  height: number;
}

export interface Scene extends TreeFacts {
  parents: Int32Array;
  types: Map<string, ColumnType>;
  /** The columns that the tree splits on, whose names must stay apart when they are shortened. */
  splitColumns: string[];
  heldOut?: readonly Group[];
  /** The tree's figures on a table that it was given. */
  onTable?: TreeOnTable;
  /** How numbers, or the rates of one of two classes, are coloured. More classes have their own colours. */
  shading?: Shading;
  /** Each node's text, once it is measured. That is most of a layout's work, and folding does not change it. */
  texts: Map<number, NodeText>;
  /** How many leaves are below each node; 0 at a leaf. */
  leafCounts: Int32Array;
}

/** What a node is shaded by: its rate or its number, as its rows show it. */
function amountOf(tree: TreeFacts, node: SavedNode): number {
  return rateOf(tree, node)?.share ?? node.observed ?? node.value ?? 0;
}

export function sceneOf(
  model: SavedModel & Pick<Scene, "isCorrection" | "rawScore">,
  criterion?: Criterion,
  heldOut?: readonly Group[],
): Scene {
  const { nodes, options } = model;
  const facts = treeFacts(model, criterion ?? criterionOf(options, nodes[0]?.counts ? "classification" : "regression"));
  const isShaded = nodes.length > 0 && (facts.interest !== undefined || facts.classes.length === 0);
  const amounts = isShaded ? nodes.filter(({ children }) => !children).map((leaf) => amountOf(facts, leaf)) : [];
  return {
    ...facts,
    parents: parentsOf(nodes),
    types: new Map(model.columns.map(({ name, type }) => [name, type])),
    splitColumns: [...new Set(nodes.flatMap(({ split }) => split?.column ?? []))],
    heldOut,
    shading: isShaded ? shadingOf(amounts, amountOf(facts, nodes[0]), facts.interest) : undefined,
    texts: new Map(),
    leafCounts: leavesBelow(nodes),
  };
}

/** A node's colour, and from 0 to 1 how far it stands out: from the average, or among many classes by its purity. */
export function nodeShade(scene: Scene, node: SavedNode): { color: string; strength: number } {
  if (scene.shading) return shadeOf(amountOf(scene, node), scene.shading);
  const even = 1 / scene.classes.length;
  const strength = even < 1 ? Math.max(0, amountOf(scene, node) - even) / (1 - even) : 1;
  return { color: classColor(predictedClass(scene, node)), strength };
}

/** Bars reach past the colours' end by at most this factor. An outlier further out would leave the rest as stubs. */
const BAR_REACH = 1.5;

/** How long a bar stands for a node's rate or number: from 0 to 1, or more for an outlier, which is to be cut short. */
export function barShare(scene: Scene, node: SavedNode): number {
  if (!scene.shading) return 1;
  const { low, high, extent } = scene.shading;
  // Bars start at zero unless that would make them all alike.
  const start = node.counts || (low > 0 && low < high / 2) ? 0 : low;
  const end = extent[1] - start <= BAR_REACH * (high - start) ? extent[1] : high;
  return Math.max(0, shareOfRange(amountOf(scene, node), [start, end]));
}
