// The best place to cut a range of ordered rows in two.
//   cost         weight times impurity
//   improvement  the range's cost less that of its two sides
// A scan moves rows from the right side to the left one by one, and keeps running sums from which the improvement of
// each cut follows in a few steps. Only a better cut, by more than the tolerance, replaces an earlier one.
import type { Criterion } from "../../model/options";
import { RunningCost, xLog2X } from "../criteria/accumulators";
import { CLASS_BITS, CLASS_MASK, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import type { Outcomes } from "../workspace/outcomes";
import { floatScratch, Scratch, spare } from "../workspace/scratch";
import { runEnd } from "../workspace/workspace";
import { absoluteImprovements } from "./absolute-error";
import type { BestPosition, NodeSpan, Scan } from "./cuts";
import { scanGini } from "./gini-scan";

const leftCounts = new Int32Array(CLASS_MASK + 1);
const allCounts = new Int32Array(CLASS_MASK + 1);

const numberScratch = floatScratch();

// A scan's steps depend on one another, so it would wait for each far-flung read in turn. Fetching first overlaps them.
function labelsInOrder({ labels }: Outcomes, { entries, from, last }: Scan): Int32Array {
  const fetched = spare[1].borrow(last + 1 - from);
  for (let at = from; at <= last; at++) fetched[at - from] = labels[entries[at] >> ROW_SHIFT];
  return fetched;
}

function targetsInOrder({ targets }: Outcomes, { entries, from, last }: Scan): Float64Array {
  const fetched = numberScratch.borrow(last + 1 - from);
  for (let at = from; at <= last; at++) fetched[at - from] = targets[entries[at] >> ROW_SHIFT];
  return fetched;
}

function startCounts(counts: number[]): void {
  for (let label = 0; label < counts.length; label++) {
    leftCounts[label] = 0;
    allCounts[label] = counts[label];
  }
}

export const xLog2XTable = new Scratch<Float64Array>((length) => new Float64Array(length).map((_, x) => xLog2X(x)));

/** A table far longer than the rows would cost more than it saves. */
export function fitsEntropyTable({ hasWholeWeights, data }: Outcomes, weight: number): boolean {
  return hasWholeWeights && weight <= 4 * data.rowCount;
}

/** A side's cost is `f(weight) - Σ f(count)` with `f(x) = x log2 x`, which for whole weights comes from a table. */
function scanEntropy(
  labels: Int32Array,
  { entries, from, first, last, totals, tolerance }: Scan,
  best: BestPosition,
): void {
  const weight = totals.weight | 0;
  const f = xLog2XTable.borrow(weight + 1);
  startCounts(totals.outputs);
  // Σ f(count) over both sides, less its value at the start, plus f(weight).
  let terms = f[weight];
  let left = 0;
  let bar = -1;
  for (let at = from; at <= last; at++) {
    const entry = entries[at];
    const improvement = terms - f[left] - f[weight - left];
    if (+(improvement > bar) & entry & NEW_VALUE && at >= first) {
      best.at = at;
      best.improvement = improvement;
      bar = improvement + tolerance;
    }
    const label = labels[at - from];
    const moved = label >> CLASS_BITS;
    const onLeft = leftCounts[label & CLASS_MASK];
    const onRight = allCounts[label & CLASS_MASK] - onLeft;
    leftCounts[label & CLASS_MASK] = onLeft + moved;
    terms += f[onLeft + moved] - f[onLeft] + (f[onRight - moved] - f[onRight]);
    left += moved;
  }
}

/** With targets measured from their mean, the improvement is `leftSum² · weight / (left · right)`. */
function scanSquaredError(
  targets: Float64Array,
  weights: Float64Array | undefined,
  scan: Scan,
  best: BestPosition,
): void {
  const { entries, from, first, last, totals, tolerance } = scan;
  const { weight } = totals;
  const mean = totals.outputs[0];
  const correction = totals.drift / weight;
  let leftSum = 0;
  let left = 0;
  let bar = -1;
  for (let at = from; at <= last; at++) {
    const entry = entries[at];
    const sides = left * (weight - left);
    if (+(leftSum * leftSum > bar * sides) & entry & NEW_VALUE && at >= first && sides > 0) {
      best.at = at;
      best.improvement = ((leftSum * leftSum) / sides) * weight;
      bar = (best.improvement + tolerance) / weight;
    }
    const moved = weights ? weights[entry >> ROW_SHIFT] : 1;
    leftSum += moved * (targets[at - from] - mean - correction);
    left += moved;
  }
}

/** For any criterion and any weights: the improvement of each allowed cut, at its position less `from`. */
export function everyImprovement(outcomes: Outcomes, scan: Scan, criterion: Criterion): Float64Array {
  const { entries, from, to, first, last, totals } = scan;
  const improvements = numberScratch.borrow(to - from);
  const right = new RunningCost(outcomes, criterion, totals.outputs[0]);
  for (let at = to - 1; at >= from; at--) {
    right.add(entries[at]);
    if (entries[at] & NEW_VALUE) improvements[at - from] = right.cost();
  }
  const uncut = right.cost();
  const left = new RunningCost(outcomes, criterion, totals.outputs[0]);
  for (let at = from; at <= last; at++) {
    if (at >= first && entries[at] & NEW_VALUE) improvements[at - from] = uncut - improvements[at - from] - left.cost();
    left.add(entries[at]);
  }
  return improvements;
}

function scanAny(
  improvements: Float64Array,
  { entries, from, first, last, tolerance }: Scan,
  best: BestPosition,
): void {
  for (let at = first; at <= last; at++) {
    if (entries[at] & NEW_VALUE && improvements[at - from] > best.improvement + tolerance) {
      best.at = at;
      best.improvement = improvements[at - from];
    }
  }
}

export function bestCut(node: NodeSpan, scan: Scan, criterion: Criterion): BestPosition {
  const { space: outcomes } = node;
  const best = { at: -1, improvement: -Infinity };
  if (runEnd(scan.entries, scan.first - 1, scan.last + 1) > scan.last) return best;
  const { weights, hasWholeWeights } = outcomes;
  const fitsTable = fitsEntropyTable(outcomes, scan.totals.weight);
  if (criterion === "mse") scanSquaredError(targetsInOrder(outcomes, scan), weights, scan, best);
  else if (criterion === "gini" && hasWholeWeights) scanGini(outcomes.labels, scan, best);
  else if (criterion === "entropy" && fitsTable) scanEntropy(labelsInOrder(outcomes, scan), scan, best);
  else if (criterion === "mae" && !weights)
    scanAny(absoluteImprovements(node, scan, numberScratch.borrow(scan.to - scan.from)), scan, best);
  else scanAny(everyImprovement(outcomes, scan, criterion), scan, best);
  return best;
}
