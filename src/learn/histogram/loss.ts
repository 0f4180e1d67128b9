// The squared error and the log loss, by their derivatives. A gradient here points downhill: it is weight × residual.
//
// A Newton step is a least-squares fit to the working residuals, gradient / hessian, with the hessians as weights. So
// each tree is an ordinary regression tree on those, and its impurities and gains mean what they always do.

import { log2 } from "../../base/elementary";
import { gather, sum } from "../../base/numbers";
import type { Ensemble } from "../../model/model";
import type { Dataset, Sample } from "../data/dataset";
import { residualDataset } from "../ensemble/gradient-boosting";
import { SUM } from "./layout";
import type { Store } from "./store";

/** A certain answer has no curvature, and so would weigh nothing. */
const LEAST_CURVATURE = 1e-16;

/** What one integer step of a gradient and of a hessian stands for. */
export interface Units {
  gradient: number;
  hessian: number;
}

/** Powers of two, so that whole weights stay exact, and as fine as lets the totals of all rows fit a sum. */
export function unitsFor(gradients: number, hessians: number): Units {
  const unit = (total: number, bits: number): number => 2 ** (Math.ceil(log2(Math.max(total, 1e-140))) - bits);
  return { gradient: unit(gradients, 50), hessian: unit(hessians, 37) };
}

function squaredError(targets: Float64Array, scores: Float64Array, pairs: Float64Array): void {
  for (let row = 0; row < targets.length; row++) {
    pairs[2 * row] = targets[row] - scores[row];
    pairs[2 * row + 1] = 1;
  }
}

function logLoss(targets: Float64Array, shares: Float64Array, label: number, pairs: Float64Array): void {
  for (let row = 0; row < targets.length; row++) {
    pairs[2 * row] = +(targets[row] === label) - shares[row];
    pairs[2 * row + 1] = Math.max(LEAST_CURVATURE, shares[row] * (1 - shares[row]));
  }
}

function weigh(pairs: Float64Array, weights: Float64Array): void {
  for (let at = 0; at < pairs.length; at++) pairs[at] *= weights[at >> 1];
}

function addMagnitudes(pairs: Float64Array, totals: Float64Array): void {
  let [gradients, hessians] = [0, 0];
  for (let at = 0; at < pairs.length; at += 2) {
    gradients += Math.abs(pairs[at]);
    hessians += pairs[at + 1];
  }
  totals[0] = gradients;
  totals[1] = hessians;
}

/** Turns a block's scores into shares, for all the trees of a round. */
function takeShares(store: Store, block: number, classCount: number): void {
  const { at, blockRows, blockCount } = store.layout;
  const from = at.scores + 8 * block * blockRows;
  const [to, shift] = [from + 8 * store.rowsIn(block), at.shares - at.scores];
  if (classCount === 2) store.kernels.logistic(from, to, shift);
  else store.kernels.softmax(from, to, shift, 8 * blockCount * blockRows);
}

/** Writes a block's gradients and hessians for one output where its sums will be, and their magnitudes' totals. */
export function differentiate(store: Store, block: number, classCount: number, output: number): void {
  const { at, blockRows, isWeighted } = store.layout;
  const [first, rows] = [block * blockRows, store.rowsIn(block)];
  const pairs = store.floats.subarray(at.sums / 8 + 2 * first, at.sums / 8 + 2 * (first + rows));
  const targets = store.numbersOf("targets", block);
  if (classCount > 0 && output === 0) takeShares(store, block, classCount);
  if (classCount === 0) squaredError(targets, store.numbersOf("scores", block), pairs);
  else logLoss(targets, store.numbersOf("shares", block, output), classCount === 2 ? 1 : output, pairs);
  if (isWeighted) weigh(pairs, store.numbersOf("weights", block));
  addMagnitudes(pairs, store.floats.subarray((at.blockTotals + block * SUM) / 8));
}

/** The weighted regression that one of an ensemble's trees was fitted to. */
export function workingResiduals(
  ensemble: Ensemble,
  tree: number,
  whole: Dataset,
  { rows, weights }: Sample,
): { data: Dataset; sample: Sample } {
  const data = residualDataset(ensemble, tree, whole, rows);
  const residuals = gather(data.targets, rows);
  const curvatures = residuals.map((residual) =>
    whole.classCount === 0 ? 1 : Math.max(LEAST_CURVATURE, Math.abs(residual) * (1 - Math.abs(residual))),
  );
  const exact = curvatures.map((curvature, at) => curvature * (weights?.[at] ?? 1));
  const { hessian: unit } = unitsFor(0, sum(exact));
  const hessians = exact.map((hessian) => unit * Math.max(1, Math.round(hessian / unit)));
  for (let at = 0; at < rows.length; at++) data.targets[rows[at]] *= (weights?.[at] ?? 1) / hessians[at];
  return { data, sample: { rows, weights: whole.classCount === 0 && !weights ? undefined : hessians } };
}
