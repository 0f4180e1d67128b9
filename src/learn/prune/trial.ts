// A pruning path on trial: rows are sent down the grown tree once, and every size is then scored from where they ended.

import { firstWhere } from "../../base/numbers";
import { descendAll, nextNode } from "../../model/route";
import { parentsIn, type Tree } from "../../model/tree";
import type { Dataset, Sample } from "../data/dataset";
import { type GrownTree, isUnsplitAt } from "./cost-complexity";

/** Where rows ended, and their targets. Rows of one class that end at one node are one entry. */
interface Arrivals {
  ends: Int32Array;
  targets: Float64Array;
  weights: Float64Array;
  squaredWeights: Float64Array;
}

export interface Trial extends Arrivals {
  tree: Tree;
  parents: Int32Array;
  /** Ascending, one for each step. */
  alphas: number[];
  /** For each node, the first step at which it is a leaf, and the first at which it is gone. */
  from: Int32Array;
  to: Int32Array;
  rowCount: number;
}

/** A row that is shared out follows the heaviest child. */
function endsOf(tree: Tree, { inputs }: Dataset, rows: Int32Array): Int32Array {
  const ends = descendAll(tree, inputs, rows);
  for (let at = 0; at < rows.length; at++) {
    if (tree.column[ends[at]] < 0) continue;
    for (let id = ends[at]; id >= 0; id = nextNode(tree, id, inputs, rows[at])) ends[at] = id;
  }
  return ends;
}

function arrivalsOf(tree: Tree, data: Dataset, { rows, weights: given }: Sample): Arrivals {
  const { classCount } = data;
  const ends = endsOf(tree, data, rows);
  const [targets, weights, squaredWeights] = [0, 1, 2].map(() => new Float64Array(rows.length));
  const entries = new Map<number, number>();
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const target = data.targets[rows[at]];
    const key = ends[at] * classCount + target;
    let entry = classCount > 0 ? entries.get(key) : undefined;
    if (entry === undefined) {
      entry = count++;
      if (classCount > 0) entries.set(key, entry);
      ends[entry] = ends[at];
      targets[entry] = target;
    }
    const weight = given ? given[at] : 1;
    weights[entry] += weight;
    squaredWeights[entry] += weight * weight;
  }
  return {
    ends: ends.subarray(0, count),
    targets: targets.subarray(0, count),
    weights: weights.subarray(0, count),
    squaredWeights: squaredWeights.subarray(0, count),
  };
}

export function trialOf(data: Dataset, { tree, path }: GrownTree, alphas: number[], sample: Sample): Trial {
  const parents = parentsIn(tree);
  const [from, to] = [new Int32Array(tree.size), new Int32Array(tree.size)];
  for (let id = 0; id < tree.size; id++) {
    from[id] = firstWhere(0, alphas.length, (at) => isUnsplitAt(path.unsplitFrom[id], alphas[at]));
    to[id] = id === 0 ? alphas.length : from[parents[id]];
  }
  return { tree, parents, alphas, from, to, rowCount: sample.rows.length, ...arrivalsOf(tree, data, sample) };
}

export function leavesOfTrial({ from, to }: Trial, step: number): number {
  let leaves = 0;
  for (let id = 0; id < from.length; id++) if (from[id] <= step && step < to[id]) leaves++;
  return leaves;
}
