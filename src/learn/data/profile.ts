// How the training rows are spread over each feature. A saved model keeps this, to tell when a new table is unlike them.

import { commonest, firstWhere, gather, sum } from "../../base/numbers";
import type { ColumnProfile } from "../../model/format/schema";
import { MISSING, ROW_SHIFT } from "./dataset";
import type { TrainingSet } from "./training-set";

/** Deciles, with the tails apart: a change of unit may show only there in a column that is mostly 0. */
const QUANTILES = [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1];
const MOST_LEVELS = 20;

function levelProfile(codes: Int32Array, levels: string[], rows: Int32Array): Omit<ColumnProfile, "column"> {
  const all = new Int32Array(levels.length);
  for (let at = 0; at < rows.length; at++) if (codes[rows[at]] >= 0) all[codes[rows[at]]]++;
  const kept = commonest(all, MOST_LEVELS).sort((a, b) => a - b);
  const counts = Array.from(gather(all, kept));
  return {
    levels: kept.map((code) => levels[code]),
    counts: [...counts, sum(all) - sum(counts)],
    missing: rows.length - sum(all),
  };
}

/** The training rows that have a value, in its order. */
function sortedPresent(order: Int32Array, isTraining: Uint8Array): Int32Array {
  const rows = new Int32Array(order.length);
  let count = 0;
  for (let at = 0; at < order.length && !(order[at] & MISSING); at++) {
    rows[count] = order[at] >> ROW_SHIFT;
    count += isTraining[rows[count]];
  }
  return rows.subarray(0, count);
}

function numberProfile(values: Float64Array, sorted: Int32Array, rowCount: number): Omit<ColumnProfile, "column"> {
  const valueAt = (at: number): number => values[sorted[at]];
  const quantiles = sorted.length > 0 ? QUANTILES.map((share) => valueAt(Math.ceil(share * sorted.length) - 1)) : [];
  const cuts = [...new Set(quantiles)];
  const ends = cuts.map((cut) => firstWhere(0, sorted.length, (at) => valueAt(at) > cut));
  return { cuts, counts: [...ends.map((end, at) => end - (ends[at - 1] ?? 0)), 0], missing: rowCount - sorted.length };
}

export function profileOf(
  { signature, data }: TrainingSet,
  rows: Int32Array,
  checkCancelled: () => void,
): ColumnProfile[] {
  const isTraining = new Uint8Array(data.rowCount);
  for (let at = 0; at < rows.length; at++) isTraining[rows[at]] = 1;
  return signature.features.map(({ name, levels }, column) => {
    checkCancelled();
    const values = data.inputs[column];
    const profile = levels
      ? levelProfile(values as Int32Array, levels, rows)
      : numberProfile(values as Float64Array, sortedPresent(data.orders[column], isTraining), rows.length);
    return { column: name, ...profile };
  });
}
