// The way of one row through a tree.

import { largestAt } from "../base/numbers";
import type { Inputs } from "./model";
import { ALL_BRANCHES, childrenOf, type Question, type Split, type Surrogate, splitAt, type Tree } from "./tree";

/** In place of a branch: the question cannot place the row. */
export const UNPLACED = -2;

/** The branch that a value takes, or `UNPLACED` if it is missing or a level that is not listed. */
export function answer({ threshold, levels }: Omit<Question, "column">, value: number): number {
  if (!levels) return value <= threshold ? 0 : value > threshold ? 1 : UNPLACED;
  const { codes } = levels;
  let low = 0;
  for (let high = codes.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (codes[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low < codes.length && codes[low] === value ? levels.branches[low] : UNPLACED;
}

function surrogateAnswer(surrogate: Surrogate, inputs: Inputs, row: number): number {
  const branch = answer(surrogate, inputs[surrogate.column][row]);
  return branch === UNPLACED ? branch : branch ^ surrogate.lowGoesTo;
}

/** The branch given by the first surrogate that can place the row, or `UNPLACED`. */
export function branchBySurrogates(surrogates: readonly Surrogate[], inputs: Inputs, row: number): number {
  for (const surrogate of surrogates) {
    const branch = surrogateAnswer(surrogate, inputs, row);
    if (branch !== UNPLACED) return branch;
  }
  return UNPLACED;
}

/** A branch, `ALL_BRANCHES`, or `UNPLACED` when the row stops here. `asTrained` retraces a training row's way. */
export function branchOf(split: Split, inputs: Inputs, row: number, asTrained: boolean = false): number {
  const { details } = split;
  const value = inputs[split.column][row];
  let branch = answer({ threshold: split.threshold, levels: details?.levels }, value);
  if (branch !== UNPLACED || (details?.multiway && value >= 0)) return branch;
  if (details?.surrogates) branch = branchBySurrogates(details.surrogates, inputs, row);
  if (branch !== UNPLACED) return branch;
  return (asTrained ? details?.trainingFallback : undefined) ?? split.fallback;
}

/** `branchOf` for a node of a flat tree, with the common case inline. */
export function branchAt(tree: Tree, id: number, inputs: Inputs, row: number, asTrained: boolean = false): number {
  const value = inputs[tree.column[id]][row];
  const threshold = tree.threshold[id];
  // Adding comparisons leaves the processor no branch to guess wrongly.
  const high = +(value > threshold);
  return high + +(value <= threshold) === 1 ? high : branchOf(splitAt(tree, id), inputs, row, asTrained);
}

/** Follows a row from `id` until it reaches a leaf, stops, or is to be shared out. */
export function descend(tree: Tree, inputs: Inputs, row: number, id: number = 0): number {
  let at = id;
  while (tree.column[at] >= 0) {
    const branch = branchAt(tree, at, inputs, row);
    if (branch < 0) break;
    at = tree.children[tree.childStart[at] + branch];
  }
  return at;
}

const INTERLEAVED_ROWS = 128;
const walkers = new Int32Array(INTERLEAVED_ROWS);

/** `descend` for many rows. Several take their steps in turn, so that one's wait for memory overlaps another's. */
export function descendAll(tree: Tree, inputs: Inputs, rows: Int32Array, checkCancelled?: () => void): Int32Array {
  const { column, threshold, children, childStart } = tree;
  const ends = new Int32Array(rows.length);
  for (let first = 0; first < rows.length; first += INTERLEAVED_ROWS) {
    if (first % (64 * INTERLEAVED_ROWS) === 0) checkCancelled?.();
    let walking = column[0] < 0 ? 0 : Math.min(INTERLEAVED_ROWS, rows.length - first);
    for (let walker = 0; walker < walking; walker++) walkers[walker] = first + walker;
    while (walking > 0) {
      let still = 0;
      for (let walker = 0; walker < walking; walker++) {
        const at = walkers[walker];
        const id = ends[at];
        const value = inputs[column[id]][rows[at]];
        let branch = +(value > threshold[id]);
        if (branch + +(value <= threshold[id]) !== 1) branch = branchOf(splitAt(tree, id), inputs, rows[at]);
        if (branch < 0) continue;
        const child = children[childStart[id] + branch];
        ends[at] = child;
        walkers[still] = at;
        still += +(column[child] >= 0);
      }
      walking = still;
    }
  }
  return ends;
}

/** The next node on a row's way, the heaviest child if it is shared out; -1 at its end. */
export function nextNode(tree: Tree, id: number, inputs: Inputs, row: number): number {
  if (tree.column[id] < 0) return -1;
  let branch = branchAt(tree, id, inputs, row);
  if (branch === ALL_BRANCHES) branch = largestAt(childrenOf(tree, id).map((child) => tree.weight[child]));
  return branch === UNPLACED ? -1 : tree.children[tree.childStart[id] + branch];
}

export interface Step {
  node: number;
  /** What decided: the split's own column, a surrogate, the fallback, sharing out, or nothing (the row stops here). */
  by: "value" | "surrogate" | "fallback" | "shared" | "stopped";
  surrogate?: Surrogate;
}

/** A row's way with the reason for each turn, and the node at its end. */
export function traceRow(tree: Tree, inputs: Inputs, row: number): { steps: Step[]; end: number } {
  const steps: Step[] = [];
  let node = 0;
  while (tree.column[node] >= 0) {
    const next = nextNode(tree, node, inputs, row);
    steps.push(next < 0 ? { node, by: "stopped" } : { node, ...reasonAt(tree, node, inputs, row) });
    if (next < 0) break;
    node = next;
  }
  return { steps, end: node };
}

function reasonAt(tree: Tree, id: number, inputs: Inputs, row: number): Omit<Step, "node"> {
  const { column, threshold, fallback, details } = splitAt(tree, id);
  const isPlaced = answer({ threshold, levels: details?.levels }, inputs[column][row]) !== UNPLACED;
  if (isPlaced || threshold === Infinity) return { by: "value" };
  const surrogate = details?.surrogates?.find((candidate) => surrogateAnswer(candidate, inputs, row) !== UNPLACED);
  if (surrogate) return { by: "surrogate", surrogate };
  return { by: fallback === ALL_BRANCHES ? "shared" : "fallback" };
}
