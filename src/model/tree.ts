// A tree in memory. `Tree` is flat arrays, which route rows quickly and cross threads cheaply. `TreeNode` is the
// linked form in which one is pruned or edited; it never leaves its thread.

import { type Decision, decideClass, decideCounts } from "./decisions/decision";
import type { SavedSplit, StopReason } from "./format/schema";
import { stopReasons } from "./words";

/** In place of a branch: the row is shared out among all the children. */
export const ALL_BRANCHES = -1;

/** The levels that a category question lists, ascending, and the branch that each takes. */
export interface LevelBranches {
  codes: number[];
  branches: number[];
  /** The branch of a present level that is not listed, if it has one. */
  other?: number;
}

export interface Question {
  /** An index into the model's features. */
  column: number;
  /** NaN for categories. Infinity divides present values from missing ones. */
  threshold: number;
  levels?: LevelBranches;
}

export interface Surrogate extends Question {
  lowGoesTo: 0 | 1;
  agreement: number;
  adjusted: number;
}

/** What most of an ensemble's millions of splits do without. */
export interface SplitDetails {
  levels?: LevelBranches;
  multiway?: boolean;
  surrogates?: Surrogate[];
  /** Where unplaced training rows went, if not to `fallback`: rpart's two majorities can differ. */
  trainingFallback?: number;
  gainRatio?: number;
  splitInformation?: number;
  tiedWith?: number[];
  manual?: boolean;
  stated?: SavedSplit["stated"];
  lossReduction?: number;
}

export interface Split {
  column: number;
  threshold: number;
  /** The branch of a row that nothing else places, or `ALL_BRANCHES`. */
  fallback: number;
  details?: SplitDetails;
}

export interface Summary {
  rows: number;
  weight: number;
  impurity: number;
  /** Weight by class, or the one number predicted. */
  outputs: number[];
}

export interface TreeNode extends Summary {
  split?: Split;
  children?: TreeNode[];
  stop?: StopReason;
}

/** Nodes are numbered depth first, so a branch is a run of numbers. */
export interface Tree {
  size: number;
  /** Outputs for each node. */
  width: number;
  /** -1 at a leaf. */
  column: Int32Array;
  threshold: Float64Array;
  fallback: Int32Array;
  /** Node i's children are `children[childStart[i]]` up to `children[childStart[i + 1]]`. */
  childStart: Int32Array;
  children: Int32Array;
  /** These and `impurity` are NaN where another library kept none. */
  rows: Float64Array;
  weight: Float64Array;
  impurity: Float64Array;
  cover?: Float64Array;
  outputs: Float64Array;
  /** Where leaves do not answer by `outputs`, which are what their rows showed: a copy with the leaves' answers. */
  estimates?: Float64Array;
  /** An index into `STOPS`, or -1. */
  stop: Int8Array;
  details: Map<number, SplitDetails>;
}

const STOPS = Object.keys(stopReasons) as StopReason[];

/** The nodes in the order that `flatten` numbers them. */
export function linkedNodes(root: TreeNode): TreeNode[] {
  const order: TreeNode[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    order.push(node);
    if (node.children) for (let at = node.children.length - 1; at >= 0; at--) stack.push(node.children[at]);
  }
  return order;
}

export function blankTree(size: number, width: number): Tree {
  return {
    size,
    width,
    column: new Int32Array(size),
    threshold: new Float64Array(size),
    fallback: new Int32Array(size),
    childStart: new Int32Array(size + 1),
    children: new Int32Array(size - 1),
    rows: new Float64Array(size),
    weight: new Float64Array(size),
    impurity: new Float64Array(size),
    outputs: new Float64Array(size * width),
    stop: new Int8Array(size),
    details: new Map(),
  };
}

export function flatten(root: TreeNode): Tree {
  const nodes = linkedNodes(root);
  const width = root.outputs.length;
  const tree = blankTree(nodes.length, width);
  // The places in `children` that wait for a number, the next one on top.
  const openSlots: number[] = [];
  nodes.forEach(({ rows, weight, impurity, outputs, split, children, stop }, id) => {
    if (id > 0) tree.children[openSlots.pop() as number] = id;
    tree.childStart[id + 1] = tree.childStart[id] + (children?.length ?? 0);
    for (let slot = tree.childStart[id + 1] - 1; slot >= tree.childStart[id]; slot--) openSlots.push(slot);
    tree.rows[id] = rows;
    tree.weight[id] = weight;
    tree.impurity[id] = impurity;
    for (let output = 0; output < width; output++) tree.outputs[id * width + output] = outputs[output];
    tree.stop[id] = stopCode(stop);
    tree.column[id] = split ? split.column : -1;
    if (!split) return;
    tree.threshold[id] = split.threshold;
    tree.fallback[id] = split.fallback;
    if (split.details) tree.details.set(id, split.details);
  });
  return tree;
}

/** The linked form. Where `stopAt` gives a reason, the node becomes a leaf. */
export function unflatten(tree: Tree, stopAt?: (id: number, depth: number) => StopReason | undefined): TreeNode {
  const root = leafAt(tree, 0);
  const stack = [{ id: 0, depth: 0, node: root }];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { id, depth, node } = top;
    node.stop = stopAt?.(id, depth) ?? node.stop;
    if (node.stop || tree.column[id] < 0) continue;
    node.split = splitAt(tree, id);
    node.children = childrenOf(tree, id).map((childId) => {
      const child = leafAt(tree, childId);
      stack.push({ id: childId, depth: depth + 1, node: child });
      return child;
    });
  }
  return root;
}

/** A node without what is below it. */
export function leafAt(tree: Tree, id: number): TreeNode {
  const outputs: number[] = [];
  for (let output = 0; output < tree.width; output++) outputs.push(tree.outputs[id * tree.width + output]);
  return newLeaf(
    { rows: tree.rows[id], weight: tree.weight[id], impurity: tree.impurity[id], outputs },
    stopAt(tree, id),
  );
}

/** Gives every node the same fields, which keeps the code that walks them fast. */
export function newLeaf({ rows, weight, impurity, outputs }: Summary, stop?: StopReason): TreeNode {
  return { rows, weight, impurity, outputs, split: undefined, children: undefined, stop };
}

export function makeLeaf(node: TreeNode, stop: StopReason): void {
  Object.assign(node, newLeaf(node, stop));
}

export function stopCode(stop: StopReason | undefined): number {
  return stop ? STOPS.indexOf(stop) : -1;
}

export function stopAt(tree: Tree, id: number): StopReason | undefined {
  return tree.stop[id] < 0 ? undefined : STOPS[tree.stop[id]];
}

export function splitAt(tree: Tree, id: number): Split {
  const details = tree.details.get(id);
  return { column: tree.column[id], threshold: tree.threshold[id], fallback: tree.fallback[id], details };
}

export function childrenOf(tree: Tree, id: number): number[] {
  const children: number[] = [];
  for (let slot = tree.childStart[id]; slot < tree.childStart[id + 1]; slot++) children.push(tree.children[slot]);
  return children;
}

export function parentsIn(tree: Tree): Int32Array {
  const parents = new Int32Array(tree.size).fill(-1);
  for (let id = 0; id < tree.size; id++) {
    for (let slot = tree.childStart[id]; slot < tree.childStart[id + 1]; slot++) parents[tree.children[slot]] = id;
  }
  return parents;
}

export function leafCount(tree: Tree): number {
  return tree.column.reduce((leaves, column) => leaves + (column < 0 ? 1 : 0), 0);
}

/** What each node answers with: numbers, or class weights in proportion to its probabilities. */
export function answersOf({ estimates, outputs }: Tree): Float64Array {
  return estimates ?? outputs;
}

export function answerAt(tree: Tree, id: number): number[] {
  return Array.from(answersOf(tree).subarray(id * tree.width, (id + 1) * tree.width));
}

/** The class that a node predicts. */
export function classAt(tree: Tree, id: number, decision?: Decision): number {
  if (decision) return decideCounts(answerAt(tree, id), decision);
  return decideClass(answersOf(tree), id * tree.width, tree.width);
}

/** A split's gain: the node's impurity less its children's, weighted by their shares. */
export function gainAt(tree: Tree, id: number): number {
  let after = 0;
  for (let slot = tree.childStart[id]; slot < tree.childStart[id + 1]; slot++) {
    const child = tree.children[slot];
    after += (tree.weight[child] / tree.weight[id]) * tree.impurity[child];
  }
  return gainBetween(tree.impurity[id], after);
}

/** A difference that is only rounding error counts as none. */
export function gainBetween(before: number, after: number): number {
  return before - after > 1e-14 * before ? before - after : 0;
}
