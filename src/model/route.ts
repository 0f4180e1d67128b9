// The way of one row through a tree.

import { largestAt } from "../base/numbers";
import type { Inputs } from "./model";
import { ALL_BRANCHES, childrenOf, type Question, type Split, type Surrogate, splitAt, type Tree } from "./tree";

/** In place of a branch: the question cannot place the row. */
export const UNPLACED = -2;

/** The branch that a value takes, or `UNPLACED` if it is missing or a level that has no branch. */
export function answer({ threshold, levels }: Omit<Question, "column">, value: number): number {
  if (!levels) return value <= threshold ? 0 : value > threshold ? 1 : UNPLACED;
  const { codes } = levels;
  let low = 0;
  for (let high = codes.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (codes[middle] < value) low = middle + 1;
    else high = middle;
  }
  if (low < codes.length && codes[low] === value) return levels.branches[low];
  return value >= 0 ? (levels.other ?? UNPLACED) : UNPLACED;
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

/** Takes rows from their nodes in `ends` as far as they go. They take turns, so that their waits for memory overlap. */
function walkOn(tree: Tree, inputs: Inputs, rows: Int32Array, ends: Int32Array, from: number, to: number): void {
  const { column, threshold, children, childStart } = tree;
  for (let next = from; next < to; ) {
    let walking = 0;
    for (; next < to && walking < INTERLEAVED_ROWS; next++) {
      walkers[walking] = next;
      walking += +(column[ends[next]] >= 0);
    }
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
}

/** So many rows go down a tree together. */
export const ROWS_AT_ONCE = 4096;
/** Fewer rows than this are quicker to walk than to divide. */
const FEW_ROWS = 16;
const MAX_LISTED_CODE = 4094;
/** Two lists of positions in a batch. Dividing a stretch of one fills that stretch of the other, from both ends. */
const lists = new Int32Array(2 * ROWS_AT_ONCE);
/** By a level's code plus one: its branch. The first is for the missing. */
const levelBranches = new Uint8Array(MAX_LISTED_CODE + 3);

/** Returns how many rows go first. Each is written to both ends, which leaves no branch to guess. */
function divideNumbers(values: Inputs[number], rows: Int32Array, from: number, to: number, split: Split): number {
  const { threshold, fallback } = split;
  const start = from ^ ROWS_AT_ONCE;
  let low = start;
  let high = start + to - from - 1;
  for (let place = from; place < to; place++) {
    const at = lists[place];
    const value = values[rows[at]];
    const branch = fallback === 0 ? +(value > threshold) : 1 - +(value <= threshold);
    lists[low] = at;
    lists[high] = at;
    low += 1 - branch;
    high -= branch;
  }
  return low - start;
}

/** The same by `levelBranches`, of which the first `length` are set, and then one for all later codes. */
function divideLevels(values: Inputs[number], rows: Int32Array, from: number, to: number, length: number): number {
  const start = from ^ ROWS_AT_ONCE;
  let low = start;
  let high = start + to - from - 1;
  for (let place = from; place < to; place++) {
    const at = lists[place];
    const slot = (values[rows[at]] + 1) | 0;
    const branch = levelBranches[length + ((slot - length) & -+(slot >>> 0 < length))];
    lists[low] = at;
    lists[high] = at;
    low += 1 - branch;
    high -= branch;
  }
  return low - start;
}

/** Divides a stretch of rows at a node and returns how many go first, or -1 if its column alone cannot place them all. */
function divide(tree: Tree, id: number, inputs: Inputs, rows: Int32Array, from: number, to: number): number {
  const split = splitAt(tree, id);
  const { levels, multiway, surrogates } = split.details ?? {};
  const isBinary = tree.childStart[id + 1] - tree.childStart[id] === 2;
  if (!isBinary || multiway || surrogates?.length || split.fallback < 0) return -1;
  if (!levels) return divideNumbers(inputs[split.column], rows, from, to, split);
  const { codes, branches } = levels;
  const last = codes[codes.length - 1];
  if (!(last <= MAX_LISTED_CODE) || codes.length > to - from) return -1;
  levelBranches.fill(levels.other ?? split.fallback, 1, last + 3);
  levelBranches[0] = split.fallback;
  for (let level = 0; level < codes.length; level++) levelBranches[codes[level] + 1] = branches[level];
  return divideLevels(inputs[split.column], rows, from, to, last + 2);
}

function listPositions(first: number, count: number): void {
  for (let place = 0; place < count; place++) lists[place] = first + place;
}

function leaveAt(id: number, from: number, to: number, ends: Int32Array): void {
  for (let place = from; place < to; place++) ends[lists[place]] = id;
}

/** `descend` for many rows. While many share a node they are divided together, and from there each walks. */
export function descendAll(tree: Tree, inputs: Inputs, rows: Int32Array, checkCancelled?: () => void): Int32Array {
  const { column, children, childStart } = tree;
  const ends = new Int32Array(rows.length);
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    checkCancelled?.();
    const count = Math.min(ROWS_AT_ONCE, rows.length - first);
    listPositions(first, count);
    let hasWalkers = false;
    const stack = [{ id: 0, from: 0, to: count }];
    for (let stretch = stack.pop(); stretch; stretch = stack.pop()) {
      const { id, from, to } = stretch;
      const low = column[id] < 0 || to - from < FEW_ROWS ? -1 : divide(tree, id, inputs, rows, from, to);
      if (low < 0) {
        leaveAt(id, from, to, ends);
        hasWalkers ||= column[id] >= 0 && from < to;
        continue;
      }
      const start = from ^ ROWS_AT_ONCE;
      stack.push({ id: children[childStart[id] + 1], from: start + low, to: start + to - from });
      stack.push({ id: children[childStart[id]], from: start, to: start + low });
    }
    if (hasWalkers) walkOn(tree, inputs, rows, ends, first, first + count);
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
