// What sets C4.5's choice of split apart: the gain ratio, a charge for thresholds, and thresholds that were observed.
import { log2 } from "../../base/elementary";
import { firstWhere, sum } from "../../base/numbers";
import { entropy, sizeOf } from "../criteria/criterion";
import { type Dataset, MISSING, NEW_VALUE, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { C45_MARGIN, type Cut, type NodeSpan, type Scan, type Totals } from "./cuts";

/** The least weight on each side of a threshold. */
export function minSideOf({ weight, outputs }: Totals, { minLeaf }: TreeParams): number {
  return Math.max(minLeaf, Math.min(25, (0.1 * weight) / outputs.length));
}

/** The split information is the entropy of the branches' weights, with the unplaced rows as one more branch. */
export function gainRatio(
  improvement: number,
  branchWeights: number[],
  nodeWeight: number,
): { gainRatio: number; splitInformation: number } {
  const splitInformation = entropy([...branchWeights, nodeWeight - sum(branchWeights)], nodeWeight);
  const isDivided = splitInformation * nodeWeight > C45_MARGIN;
  return { gainRatio: isDivided ? improvement / nodeWeight / splitInformation : 0, splitInformation };
}

/** The bits needed to say which of the allowed thresholds was chosen. */
export function thresholdCharge({ entries, first, last }: Scan): number {
  let thresholds = 0;
  for (let at = first; at <= last; at++) thresholds += entries[at] & NEW_VALUE;
  return log2(Math.max(1, thresholds));
}

/** Completes a threshold that starts its right side at `at`. */
export function withGainRatio(cut: Cut, { space, summary }: NodeSpan, scan: Scan, at: number): Cut {
  const charge = thresholdCharge(scan);
  const improvement = cut.improvement - charge;
  const left = sizeOf(space.weights, { ...scan, to: at });
  const ratio = gainRatio(improvement, [left, scan.totals.weight - left], summary.weight);
  return { ...cut, improvement, penalty: charge / summary.weight, ...ratio };
}

/** The cuts that may be chosen: those whose gain is positive and about average or better. */
export function eligibleCuts(cuts: readonly Cut[], { space, summary }: NodeSpan, { manyLevels }: TreeParams): Cut[] {
  const { levelCounts } = space.data;
  const valid = cuts.filter((cut) => cut.levels || cut.improvement > C45_MARGIN * summary.weight);
  const hasFewLevels = (levelCount: number): boolean => levelCount < manyLevels;
  const averaged = levelCounts.some(hasFewLevels)
    ? valid.filter((cut) => hasFewLevels(levelCounts[cut.column]))
    : valid;
  const average = sum(averaged.map((cut) => cut.improvement)) / averaged.length;
  return valid.filter(
    (cut) => cut.improvement >= average - 0.001 * summary.weight && (cut.gainRatio ?? 0) > C45_MARGIN,
  );
}

/** Lowers thresholds to the largest value, among the training rows, that is not above them. */
export function observedThresholds(data: Dataset, rows: Int32Array): (column: number, threshold: number) => number {
  const isTraining = new Uint8Array(data.rowCount);
  for (const row of rows) isTraining[row] = 1;
  return (column, threshold) => {
    if (!Number.isFinite(threshold)) return threshold;
    const order = data.orders[column];
    const valueAt = (at: number): number => data.inputs[column][order[at] >> ROW_SHIFT];
    let at = firstWhere(0, order.length, (place) => (order[place] & MISSING) !== 0 || valueAt(place) > threshold) - 1;
    while (!isTraining[order[at] >> ROW_SHIFT]) at--;
    return valueAt(at);
  };
}
