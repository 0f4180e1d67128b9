// Hierarchical shrinkage (Agarwal and others, 2022). A node's answer is the root's plus the steps down to it, and the
// step below a node of n rows is multiplied by n / (n + shrinkage), so that what few rows showed counts for less.

import { parentsIn, type Tree } from "../../model/tree";

/** More would only be noise in the saved file and the exports. */
const PROBABILITY_DIGITS = 6;

/** The same tree with every node's outputs shrunk. Class weights still add up to the node's weight. */
export function shrinkOutputs(tree: Tree, shrinkage: number, hasClasses: boolean): Tree {
  if (shrinkage === 0) return tree;
  const { size, width, rows, weight } = tree;
  const parents = parentsIn(tree);
  const outputs = tree.outputs.slice();
  for (let id = 1; id < size; id++) {
    const parent = parents[id];
    const kept = rows[parent] / (rows[parent] + shrinkage);
    const total = hasClasses ? weight[id] : 1;
    const parentTotal = hasClasses ? weight[parent] : 1;
    for (let at = 0; at < width; at++) {
      const step = tree.outputs[id * width + at] / total - tree.outputs[parent * width + at] / parentTotal;
      outputs[id * width + at] = (outputs[parent * width + at] / parentTotal + kept * step) * total;
    }
  }
  return { ...tree, outputs };
}

/** The same tree, with leaves that answer by their shrunk outputs. */
export function withEstimates(tree: Tree, shrinkage: number | undefined, hasClasses: boolean): Tree {
  if (!shrinkage || tree.size === 1) return tree;
  const estimates = shrinkOutputs(tree, shrinkage, hasClasses).outputs.map((output, at) => {
    const id = Math.floor(at / tree.width);
    if (tree.column[id] >= 0) return tree.outputs[at];
    return hasClasses ? Number((output / tree.weight[id]).toPrecision(PROBABILITY_DIGITS)) : output;
  });
  return { ...tree, estimates };
}
