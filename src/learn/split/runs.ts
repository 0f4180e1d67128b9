// The search of a category, or of a number that mostly repeats. A cut can fall only between runs of equal values, so
// each run is tallied once, and the cuts are scored from the tallies. The longest run is not even read: it holds what
// the others leave. The cuts found are those of a scan.
import { CLASS_BITS, CLASS_MASK, NEW_VALUE, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { integerScratch, Scratch } from "../workspace/scratch";
import { type ColumnRange, entryValue, type Workspace } from "../workspace/workspace";
import { type BestPosition, type NodeSpan, presentTotals, type Totals, toleranceAt } from "./cuts";

/** In fewer rows, finding the ends of a run takes longer than reading it. */
const LEAST_ROWS_TO_SKIP = 96;
/** A tally has a number for each class, which for many classes is more than the rows. */
const MAX_CLASSES = 16;

/** Borrowed arrays, good until the next call. */
export interface Runs {
  count: number;
  /** Where each run starts among the entries, and where the last ends. */
  starts: Int32Array;
  /** `width` numbers for each run: its classes' weights, or else its weight and its targets' distance from the mean. */
  tallies: Float64Array;
  width: number;
  totals: Totals;
}

const startScratch = integerScratch();
const tallyScratch = new Scratch<Float64Array>((length) => new Float64Array(length));
const leftCounts = new Float64Array(MAX_CLASSES);

/** Whether tallies give the criterion exactly, and the limits count whole rows. */
export function canTally({ space }: NodeSpan, { criterion, algorithm }: TreeParams): boolean {
  if (space.shares || algorithm.limitsWeight || !space.hasWholeWeights) return false;
  return criterion === "mse" || (criterion === "gini" && space.data.classCount <= MAX_CLASSES);
}

function valueAt(space: Workspace, column: number, at: number): number {
  return entryValue(space, column, space.entries[at]);
}

/** Whether one value fills a quarter of the range or so. */
export function hasLongRun({ space }: NodeSpan, column: number, { from, gapsFrom }: ColumnRange): boolean {
  const quarter = (gapsFrom - from) >> 2;
  const middle = (from + gapsFrom) >> 1;
  const value = valueAt(space, column, middle);
  return value === valueAt(space, column, middle - quarter) || value === valueAt(space, column, middle + quarter);
}

/** The first place in a range whose value is above `value`, or if `orEqual` not below it. */
function firstAbove(
  space: Workspace,
  column: number,
  from: number,
  to: number,
  value: number,
  orEqual: boolean,
): number {
  let low = from;
  for (let high = to; low < high; ) {
    const middle = (low + high) >> 1;
    const found = valueAt(space, column, middle);
    if (found > value || (orEqual && found === value)) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Two totals are kept running, and written to the current run after every row, so no step waits for memory or guesses
// a branch. Each run's tally is then the difference from the one before.
function tallyTwoClasses({ entries, labels }: Workspace, from: number, to: number, runs: Runs): void {
  const { starts, tallies } = runs;
  let run = runs.count - (entries[from] & NEW_VALUE);
  let weight = 0;
  let second = 0;
  for (let at = from; at < to; at++) {
    const entry = entries[at];
    const label = labels[entry >> ROW_SHIFT];
    run += entry & NEW_VALUE;
    weight = (weight + (label >> CLASS_BITS)) | 0;
    second = (second + ((label >> CLASS_BITS) & -(label & 1))) | 0;
    starts[run + 1] = at + 1;
    tallies[2 * run] = weight - second;
    tallies[2 * run + 1] = second;
  }
  separate(runs, run + 1);
}

function tallyNumbers({ entries, targets, weights }: Workspace, from: number, to: number, runs: Runs): void {
  const { starts, tallies, totals } = runs;
  const mean = totals.outputs[0];
  let run = runs.count - (entries[from] & NEW_VALUE);
  let weight = 0;
  let distance = 0;
  for (let at = from; at < to; at++) {
    const entry = entries[at];
    const moved = weights ? weights[entry >> ROW_SHIFT] : 1;
    run += entry & NEW_VALUE;
    weight += moved;
    distance += moved * (targets[entry >> ROW_SHIFT] - mean);
    starts[run + 1] = at + 1;
    tallies[2 * run] = weight;
    tallies[2 * run + 1] = distance;
  }
  separate(runs, run + 1);
}

/** Turns the running totals of the runs just added into each one's own. */
function separate(runs: Runs, count: number): void {
  const { tallies } = runs;
  for (let at = 2 * count - 1; at >= 2 * runs.count + 2; at--) tallies[at] -= tallies[at - 2];
  runs.count = count;
}

function tallyClasses({ entries, labels }: Workspace, from: number, to: number, runs: Runs): void {
  const { starts, tallies, width } = runs;
  let tally = 0;
  for (let at = from; at < to; at++) {
    const entry = entries[at];
    if (at === from || entry & NEW_VALUE) {
      starts[runs.count] = at;
      tally = width * runs.count++;
      for (let label = 0; label < width; label++) tallies[tally + label] = 0;
    }
    const label = labels[entry >> ROW_SHIFT];
    tallies[tally + (label & CLASS_MASK)] += label >> CLASS_BITS;
  }
  starts[runs.count] = to;
}

/** The runs of a column's present values; undefined if there is only one. */
export function runsOf(node: NodeSpan, column: number, range: ColumnRange): Runs | undefined {
  const { space } = node;
  const { from, gapsFrom: to } = range;
  if (to - from < 2 || valueAt(space, column, from) === valueAt(space, column, to - 1)) return undefined;
  let skipFrom = to;
  let skipTo = to;
  if (to - from >= LEAST_ROWS_TO_SKIP) {
    // A run of over half the rows covers the middle.
    const middle = (from + to) >> 1;
    const value = valueAt(space, column, middle);
    skipFrom = firstAbove(space, column, from, middle, value, true);
    skipTo = firstAbove(space, column, middle, to, value, false);
  }
  const { classCount } = space.data;
  const width = Math.max(2, classCount);
  const most = Math.min(to - from - (skipTo - skipFrom) + 1, space.data.levelCounts[column] || Infinity);
  const totals = presentTotals(node, range);
  const runs = {
    count: 0,
    starts: startScratch.borrow(most + 1),
    tallies: tallyScratch.borrow(most * width),
    width,
    totals,
  };
  const tally = classCount === 0 ? tallyNumbers : classCount === 2 ? tallyTwoClasses : tallyClasses;
  const { starts, tallies } = runs;
  starts[0] = from;
  if (skipFrom > from) tally(space, from, skipFrom, runs);
  if (skipFrom === skipTo) return runs;
  const skipped = runs.count++;
  starts[runs.count] = skipTo;
  if (skipTo < to) tally(space, skipTo, to, runs);
  for (let part = 0; part < width; part++) {
    let rest = classCount > 0 ? (totals.outputs[part] ?? 0) : part === 0 ? totals.weight : totals.drift;
    for (let run = 0; run < runs.count; run++) if (run !== skipped) rest -= tallies[run * width + part];
    tallies[skipped * width + part] = rest;
  }
  return runs;
}

/** The best cut of the runs, in their own order or in `order`. Its `at` is the number of runs on the left. */
export function bestBetweenRuns(node: NodeSpan, runs: Runs, params: TreeParams, order?: Int32Array): BestPosition {
  const { count, starts, tallies, width, totals } = runs;
  const { weight, outputs } = totals;
  const classCount = node.space.data.classCount;
  const tolerance = toleranceAt(node, params);
  const mostRows = starts[count] - starts[0] - params.minLeaf;
  const best = { at: -1, improvement: -Infinity };
  let uncut = 0;
  for (let label = 0; label < classCount; label++) {
    leftCounts[label] = 0;
    uncut += outputs[label] * outputs[label];
  }
  uncut /= weight;
  for (let at = 1, rows = 0, left = 0, distance = 0; at < count; at++) {
    const run = order ? order[at - 1] : at - 1;
    let leftSquares = 0;
    let rightSquares = 0;
    for (let label = 0; label < classCount; label++) {
      const onLeft = leftCounts[label] + tallies[run * width + label];
      leftCounts[label] = onLeft;
      left += tallies[run * width + label];
      leftSquares += onLeft * onLeft;
      rightSquares += (outputs[label] - onLeft) * (outputs[label] - onLeft);
    }
    if (classCount === 0) {
      left += tallies[2 * run];
      distance += tallies[2 * run + 1] - (tallies[2 * run] * totals.drift) / weight;
    }
    rows += starts[run + 1] - starts[run];
    const right = weight - left;
    if (rows < params.minLeaf || rows > mostRows || left * right <= 0) continue;
    const improvement =
      classCount === 0
        ? ((distance * distance) / (left * right)) * weight
        : (leftSquares * right + rightSquares * left) / (left * right) - uncut;
    if (improvement > best.improvement + tolerance) {
      best.at = at;
      best.improvement = improvement;
    }
  }
  return best;
}
