// Tallies for the search of a category, or of a number that mostly repeats. A cut can fall only between runs of equal
// values, so each run is tallied once. The longest run is not even read: it holds what the others leave.
import { CLASS_BITS, CLASS_MASK, NEW_VALUE, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { floatScratch, integerScratch } from "../workspace/scratch";
import { type ColumnRange, entryValue, type Workspace } from "../workspace/workspace";
import { type NodeSpan, presentTotals, type Totals } from "./cuts";
import { fitsEntropyTable } from "./scan";

/** In fewer rows, finding the ends of a run takes longer than reading it. */
const LEAST_ROWS_TO_SKIP = 96;
/** A tally has a number for each class, which for many classes is more than the rows. */
export const MAX_TALLIED_CLASSES = 16;

/** Borrowed arrays, good until the next call. */
export interface Runs {
  count: number;
  /** Where each run starts among the entries, and where the last ends. */
  starts: Int32Array;
  /** `width` numbers for each run: its classes' weights, in units of any `classWeights`, or else its weight and its targets' distance from the mean. */
  tallies: Float64Array;
  width: number;
  totals: Totals;
}

const startScratch = integerScratch();
const tallyScratch = floatScratch();

/** Whether tallies give the criterion exactly, and the limits count whole rows. */
export function canTally({ space, summary }: NodeSpan, { criterion, algorithm }: TreeParams): boolean {
  if (space.shares || algorithm.limitsWeight || !(space.hasWholeWeights || space.classWeights)) return false;
  if (criterion === "mae" || space.data.classCount > MAX_TALLIED_CLASSES) return false;
  return criterion !== "entropy" || fitsEntropyTable(space, summary.weight);
}

function valueAt(space: Workspace, column: number, at: number): number {
  return entryValue(space, column, space.entries[at]);
}

/** Whether the middle value repeats often enough for tallies to beat a scan. */
export function hasLongRun({ space }: NodeSpan, column: number, { from, gapsFrom }: ColumnRange): boolean {
  const rows = gapsFrom - from;
  const length = Math.min(rows >> 2, Math.max(4, rows >> 5));
  const middle = (from + gapsFrom) >> 1;
  const value = valueAt(space, column, middle);
  return value === valueAt(space, column, middle - length) || value === valueAt(space, column, middle + length);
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

function tallyTwoClasses({ entries, labels }: Workspace, from: number, to: number, runs: Runs): void {
  const { starts, tallies } = runs;
  for (let at = from; at < to; ) {
    let weight = 0;
    let second = 0;
    do {
      const label = labels[entries[at] >> ROW_SHIFT];
      weight = (weight + (label >> CLASS_BITS)) | 0;
      second = (second + ((label >> CLASS_BITS) & -(label & 1))) | 0;
    } while (++at < to && !(entries[at] & NEW_VALUE));
    tallies[2 * runs.count] = weight - second;
    tallies[2 * runs.count + 1] = second;
    starts[++runs.count] = at;
  }
}

function tallyNumbers({ entries, targets, weights }: Workspace, from: number, to: number, runs: Runs): void {
  const { starts, tallies, totals } = runs;
  const mean = totals.outputs[0];
  for (let at = from; at < to; ) {
    let weight = 0;
    let distance = 0;
    do {
      const instance = entries[at] >> ROW_SHIFT;
      const moved = weights ? weights[instance] : 1;
      weight += moved;
      distance += moved * (targets[instance] - mean);
    } while (++at < to && !(entries[at] & NEW_VALUE));
    tallies[2 * runs.count] = weight;
    tallies[2 * runs.count + 1] = distance;
    starts[++runs.count] = at;
  }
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
    if (space.classWeights) rest = Math.round(rest / (space.classWeights[part] || 1));
    for (let run = 0; run < runs.count; run++) if (run !== skipped) rest -= tallies[run * width + part];
    tallies[skipped * width + part] = rest;
  }
  return runs;
}
