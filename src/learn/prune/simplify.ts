// Removes splits that change no answer, or mend no training error.

import { decideClass } from "../../model/decisions/decision";
import { linkedNodes, makeLeaf, type Summary, type TreeNode } from "../../model/tree";

export function misclassified({ weight, outputs }: Pick<Summary, "weight" | "outputs">): number {
  return weight - outputs[decideClass(outputs)];
}

/** C4.5's collapse: a branch that makes as many training errors as a leaf would becomes that leaf. */
export function collapse(root: TreeNode): void {
  const errors = new Map<TreeNode, number>();
  for (const node of linkedNodes(root).reverse()) {
    const asLeaf = misclassified(node);
    const asBranch = node.children?.reduce((total, child) => total + (errors.get(child) as number), 0) ?? asLeaf;
    errors.set(node, asBranch);
    if (node.children && asBranch >= asLeaf - 0.001) makeLeaf(node, "pruned");
  }
}

/** Merges sibling leaves that predict the same class, from the bottom up. */
export function mergeEqualLeaves(root: TreeNode): void {
  for (const node of linkedNodes(root).reverse()) {
    const agrees = (child: TreeNode): boolean =>
      !child.split && decideClass(child.outputs) === decideClass(node.outputs);
    if (node.children?.every(agrees) && !node.split?.details?.manual) makeLeaf(node, "merged");
  }
}
