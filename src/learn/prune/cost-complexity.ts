// Cost-complexity pruning, on scikit-learn's scale: a node costs its impurity times its share of the root's weight,
// and a tree costs its leaves' costs plus alpha for each leaf.
import FlatQueue from "flatqueue";
import { flatten, leafCount, parentsIn, type Tree, unflatten } from "../../model/tree";
import { entropy } from "../criteria/criterion";

/** Alphas closer than this, relatively, differ only by rounding. */
const SAME_ALPHA = 1e-9;

/** The best tree from this alpha up to the next step's. */
export interface PruningStep {
  alpha: number;
  leaves: number;
  /** Its leaves' total cost. */
  impurity: number;
}

export interface PruningPath {
  /** The whole tree, at alpha 0, first; the root alone last. */
  steps: PruningStep[];
  /** For each node, the alpha from which it is no longer split. A child's is never above its parent's. */
  unsplitFrom: Float64Array;
}

/** Cuts the weakest link again and again: the branch that saves the least cost for each leaf that it adds. */
function weakestLinks(tree: Tree, impurities: Float64Array): PruningPath {
  const parents = parentsIn(tree);
  const cost = impurities.map((impurity, id) => (impurity * tree.weight[id]) / tree.weight[0]);
  const branchCost = new Float64Array(tree.size);
  const leaves = new Int32Array(tree.size);
  const branchSize = new Int32Array(tree.size).fill(1);
  const alphaOf = (id: number): number => (cost[id] - branchCost[id]) / (leaves[id] - 1);
  const queue = new FlatQueue<number>();
  const unsplitFrom = new Float64Array(tree.size);
  for (let id = tree.size - 1; id >= 0; id--) {
    if (tree.column[id] < 0) {
      branchCost[id] = cost[id];
      leaves[id] = 1;
    } else {
      queue.push(id, alphaOf(id));
      unsplitFrom[id] = Infinity;
    }
    if (id === 0) break;
    branchCost[parents[id]] += branchCost[id];
    leaves[parents[id]] += leaves[id];
    branchSize[parents[id]] += branchSize[id];
  }

  const steps = [{ alpha: 0, leaves: leafCount(tree), impurity: branchCost[0] }];
  // Alpha 0 keeps the whole tree, so a branch that gains nothing goes just above it.
  const least = Math.max(Number.MIN_VALUE, 1e-13 * cost[0]);
  while (queue.length > 0) {
    const queuedAt = queue.peekValue() as number;
    const id = queue.pop() as number;
    if (unsplitFrom[id] < Infinity) continue;
    // Cuts below a branch only raise its alpha, so a stale one can wait until it comes up.
    if (alphaOf(id) > queuedAt) {
      queue.push(id, alphaOf(id));
      continue;
    }
    const alpha = Math.max(least, alphaOf(id));
    if (alpha > steps[steps.length - 1].alpha * (1 + SAME_ALPHA)) steps.push({ alpha, leaves: 0, impurity: 0 });
    const step = steps[steps.length - 1];
    for (let below = id; below < id + branchSize[id]; ) {
      const wasSplit = unsplitFrom[below] === Infinity;
      if (wasSplit) unsplitFrom[below] = step.alpha;
      below += wasSplit ? 1 : branchSize[below];
    }
    const addedCost = cost[id] - branchCost[id];
    const lostLeaves = leaves[id] - 1;
    for (let above = id; above >= 0; above = parents[above]) {
      branchCost[above] += addedCost;
      leaves[above] -= lostLeaves;
    }
    step.leaves = leaves[0];
    step.impurity = branchCost[0];
  }
  return { steps, unsplitFrom };
}

export function isUnsplitAt(unsplitFrom: number, alpha: number): boolean {
  return unsplitFrom <= alpha * (1 + SAME_ALPHA / 4);
}

/** An unpruned tree, with its pruning path once that is asked for. */
export class GrownTree {
  private known?: PruningPath;

  /** `byEntropy` weighs a classifier's links by their log loss, which minds a rare class more than Gini does. */
  constructor(
    readonly tree: Tree,
    private readonly byEntropy: boolean = false,
  ) {}

  get path(): PruningPath {
    const { impurity, outputs, width, weight } = this.tree;
    const entropyAt = (_: number, id: number): number =>
      entropy(outputs.subarray(id * width, (id + 1) * width), weight[id]);
    this.known ??= weakestLinks(this.tree, this.byEntropy && width > 1 ? impurity.map(entropyAt) : impurity);
    return this.known;
  }
}

export function pruneAt(grown: GrownTree, alpha: number): Tree {
  const { tree } = grown;
  if (alpha === 0) return tree;
  const { unsplitFrom } = grown.path;
  const isCut = (id: number): boolean => tree.column[id] >= 0 && isUnsplitAt(unsplitFrom[id], alpha);
  return flatten(unflatten(tree, (id) => (isCut(id) ? "pruned" : undefined)));
}
