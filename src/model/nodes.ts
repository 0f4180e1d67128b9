// Questions about the shape of saved trees. A child always comes after its parent, so none of them recurses.

import { largestAt } from "../base/numbers";
import type { Edit, Rule, SavedEnsemble, SavedModel, SavedNode, SavedSplit } from "./format/schema";

type Shape = readonly { children?: readonly number[] }[];

/** A question with all that its wording depends on. */
export type StatedRule = Rule & Pick<SavedSplit, "stated" | "otherGoesTo">;
export type PathStep = StatedRule & { branch: number; takesGaps?: boolean };

export function ensemblesOf({ ensemble }: SavedModel): SavedEnsemble[] {
  if (!ensemble) return [];
  return "trees" in ensemble ? [ensemble] : ensemble.parts;
}

/** The trees that read the table's columns: all but a stack's top tree. */
export function savedTrees(model: SavedModel): SavedNode[][] {
  return model.ensemble ? ensemblesOf(model).flatMap(({ trees }) => trees.map(({ nodes }) => nodes)) : [model.nodes];
}

export function savedTreesWithTop(model: SavedModel): SavedNode[][] {
  const { ensemble } = model;
  return [...(ensemble && "top" in ensemble && ensemble.top ? [ensemble.top] : []), ...savedTrees(model)];
}

/** Each node's parent; -1 for the root. */
export function parentsOf(nodes: Shape): Int32Array {
  const parents = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((node, id) => {
    for (const child of node.children ?? []) parents[child] = id;
  });
  return parents;
}

export function depthsOf(nodes: Shape): Int32Array {
  const depths = new Int32Array(nodes.length);
  nodes.forEach((node, id) => {
    for (const child of node.children ?? []) depths[child] = depths[id] + 1;
  });
  return depths;
}

/** The nodes as they are met depth first, which is how a tree in memory numbers them. */
export function depthFirst(nodes: Shape): number[] {
  const order: number[] = [];
  const pending = nodes.length > 0 ? [0] : [];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    order.push(id);
    const { children } = nodes[id];
    if (children) for (let at = children.length - 1; at >= 0; at--) pending.push(children[at]);
  }
  return order;
}

export function treeDepth(nodes: Shape): number {
  return depthsOf(nodes).reduce((deepest, depth) => Math.max(deepest, depth), 0);
}

export function countLeaves(nodes: Shape): number {
  return nodes.reduce((leaves, node) => leaves + (node.children ? 0 : 1), 0);
}

export function weightOf(node: SavedNode): number {
  return node.weight ?? node.rows ?? node.cover ?? 0;
}

/** A node with its impurity. In a tree all have one, or none does. */
export type MeasuredNode = SavedNode & { impurity: number };

export function isMeasured(node: SavedNode): node is MeasuredNode {
  return node.impurity !== undefined;
}

/** How large a node is beside the others of its tree: its rows, or where none were counted its weight. */
export function sizeOf(node: SavedNode): number {
  return node.rows ?? weightOf(node);
}

/** Where a row goes when neither the split nor a surrogate can place it. */
export function fallbackOf(nodes: readonly SavedNode[], { split, children = [] }: SavedNode): number | "all" {
  if (split?.threshold === null) return 1;
  return split?.missingGoesTo ?? largestAt(children.map((child) => weightOf(nodes[child])));
}

/** Whether a booster keeps this branch for gaps. Other trees may first try surrogates, so they name no branch. */
export function takesGaps(split: SavedSplit, branch: number): boolean {
  return split.lossReduction !== undefined && split.missingGoesTo === branch && split.threshold !== null;
}

/** The question asked and the branch taken at each split down to a node. It outlives the node's number. */
export function pathTo(
  nodes: readonly SavedNode[],
  id: number,
  parents: Int32Array = parentsOf(nodes),
  from: number = 0,
): PathStep[] {
  const path: PathStep[] = [];
  for (let child = id; child !== from && parents[child] >= 0; child = parents[child]) {
    const { split, children } = nodes[parents[child]];
    if (!split || !children) break;
    const { column, threshold, categories, stated, otherGoesTo } = split;
    const step: PathStep = {
      column,
      ...(categories ? { categories } : { threshold }),
      branch: children.indexOf(child),
    };
    if (takesGaps(split, step.branch)) step.takesGaps = true;
    path.push(stated || otherGoesTo !== undefined ? { ...step, stated, otherGoesTo } : step);
  }
  return path.reverse();
}

/** The node at the end of a path, if the tree still asks the same questions. */
export function followPath(nodes: readonly SavedNode[], path: Edit["path"]): number | undefined {
  let id = 0;
  for (const { column, threshold, categories, branch } of path) {
    const { split, children } = nodes[id];
    const asksTheSame =
      split?.column === column &&
      split.threshold === threshold &&
      JSON.stringify(split.categories) === JSON.stringify(categories);
    if (!asksTheSame || children?.[branch] === undefined) return undefined;
    id = children[branch];
  }
  return id;
}

export function leavesBelow(nodes: Shape): Int32Array {
  const counts = new Int32Array(nodes.length);
  for (let id = nodes.length - 1; id >= 0; id--)
    for (const child of nodes[id].children ?? []) counts[id] += counts[child] || 1;
  return counts;
}
