// What every kind of search shares: the node it looks at, the cut it finds, and which cuts are allowed.
import { firstWhere } from "../../base/numbers";
import type { LevelBranches, Question } from "../../model/tree";
import { classCounts, type EntryRange, type NodeSummary, summarize } from "../criteria/criterion";
import { MISSING, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { type ColumnRange, columnRange, entryValue, orderStart, type Span } from "../workspace/workspace";
import { thresholdBetween } from "./midpoint";

/** C4.5 compares sizes and gains to within this. */
export const C45_MARGIN = 1e-6;

export interface NodeSpan extends Span {
  summary: NodeSummary;
}

export type Totals = Pick<NodeSummary, "weight" | "outputs" | "drift">;

export interface Scan extends EntryRange {
  /** The right side may start at any `NEW_VALUE` from `first` to `last`, both included. */
  first: number;
  last: number;
  /** The totals of the whole range. */
  totals: Totals;
  tolerance: number;
}

export interface BestPosition {
  /** Where the right side starts; -1 if no cut is allowed. */
  at: number;
  improvement: number;
}

/** A way to split a node. */
export interface Cut {
  column: number;
  /** The cost that it removes: weight times gain. For C4.5, less the penalty. */
  improvement: number;
  /** For a number: how many of the node's rows are below the cut. All that have a value, to divide them from the rest. */
  leftCount: number;
  /** Set by the user, in place of the midpoint. */
  threshold?: number;
  levels?: LevelBranches;
  multiway?: boolean;
  /** Present when the search chose a side for the rows with no value. */
  missingGoesTo?: number;
  /** C4.5's, in bits. */
  penalty?: number;
  splitInformation?: number;
  gainRatio?: number;
}

export function summarizeSpan({ space, start, end }: Span, { criterion }: TreeParams): NodeSpan {
  return { space, start, end, summary: summarize(space, { entries: space.entries, from: start, to: end }, criterion) };
}

/** The threshold that leaves so many of the span's rows below it. Infinity divides present from missing. */
export function thresholdAbove(span: Span, column: number, leftCount: number): number {
  const { space } = span;
  const at = orderStart(space.rows.length, column) + span.start + leftCount;
  if (space.entries[at] & MISSING) return Infinity;
  const below = entryValue(space, column, space.entries[at - 1]);
  return thresholdBetween(below, entryValue(space, column, space.entries[at]), space.data.shortens?.[column]);
}

/** How many of the span's rows are at or below a threshold. */
export function leftCountOf(span: Span, column: number, threshold: number): number {
  const { space } = span;
  const { from, gapsFrom } = columnRange(span, column);
  return firstWhere(from, gapsFrom, (at) => entryValue(space, column, space.entries[at]) > threshold) - from;
}

export function questionOf(span: Span, { column, leftCount, threshold, levels }: Cut): Question {
  return { column, threshold: levels ? NaN : (threshold ?? thresholdAbove(span, column, leftCount)), levels };
}

/** Improvements closer than this are equal: rounding must not decide a tie. */
export function toleranceAt({ space, summary }: NodeSpan, { algorithm }: TreeParams): number {
  if (algorithm.usesGainRatio) return C45_MARGIN * summary.weight;
  return 1e-10 * summary.weight * (space.data.classCount > 0 ? 1 : summary.impurity);
}

/** What the size limits add up: weights in C4.5, and otherwise rows. Absent when each instance counts as one. */
export function sizesIn({ space }: Span, { algorithm }: TreeParams): Float64Array | undefined {
  return algorithm.limitsWeight ? space.weights : space.shares;
}

/** The totals of the node's rows that have a value in the column. */
export function presentTotals({ space, summary }: NodeSpan, { gapsFrom, to }: ColumnRange): Totals {
  if (gapsFrom === to) return summary;
  const { entries, targets, weights } = space;
  let { weight, drift, outputs } = summary;
  if (space.data.classCount > 0) {
    const missing = classCounts(space, { entries, from: gapsFrom, to });
    outputs = outputs.map((count, label) => count - missing[label]);
    for (const count of missing) weight -= count;
    return { weight, outputs, drift };
  }
  for (let at = gapsFrom; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    weight -= weights ? weights[instance] : 1;
    drift -= (weights ? weights[instance] : 1) * (targets[instance] - outputs[0]);
  }
  return { weight, outputs, drift };
}

/** A scan of the cuts that leave at least `minSize` on each side, and for counts an event. */
export function scanOf(node: NodeSpan, stretch: EntryRange, totals: Totals, params: TreeParams, minSize: number): Scan {
  const { entries, from, to } = stretch;
  const sizes = sizesIn(node, params);
  const least = minSize - C45_MARGIN;
  let first = from + Math.ceil(least);
  let last = to - Math.ceil(least);
  if (sizes) {
    first = from;
    last = to;
    for (let size = 0; size < least && first < to; first++) size += sizes[entries[first] >> ROW_SHIFT];
    for (let size = 0; size < least && last > from; last--) size += sizes[entries[last - 1] >> ROW_SHIFT];
  }
  if (params.criterion === "poisson") {
    // A side with no event would have a rate of 0, and so an infinite deviance on the first new one.
    const hasEvent = (at: number): boolean => node.space.targets[entries[at] >> ROW_SHIFT] > 0;
    let [firstEvent, lastEvent] = [from, to - 1];
    while (firstEvent < to && !hasEvent(firstEvent)) firstEvent++;
    while (lastEvent > firstEvent && !hasEvent(lastEvent)) lastEvent--;
    [first, last] = [Math.max(first, firstEvent + 1), Math.min(last, lastEvent)];
  }
  return { entries, from, to, first, last, totals, tolerance: toleranceAt(node, params) };
}

/** Whether any column's present values differ among the span's rows. */
export function hasDistinctRows(span: Span): boolean {
  const { entries, rows, data } = span.space;
  return data.inputs.some((values, column) => {
    const { from, gapsFrom } = columnRange(span, column);
    const valueAt = (at: number): number => values[rows[entries[at] >> ROW_SHIFT]];
    return gapsFrom - from > 1 && valueAt(from) !== valueAt(gapsFrom - 1);
  });
}
