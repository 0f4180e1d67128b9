// Rows that repeat one another. A copy in the training rows gives its held-out twin's answer away, so copies share a
// fold. Rows that are equal by chance do not: new rows will repeat them too, and holding them all out at once would
// score the model on a case that it was never shown.

import { scramble } from "../../base/random";
import type { Inputs } from "../../model/model";
import { NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import type { TrainingSet } from "../data/training-set";
import { radixSort } from "../presort/radix-sort";

/** Equal rows are no copies if independent columns would give this many rows with their features. */
const EXPECTED_BY_FEATURES = 3;
/** Nor if the rows with their features and another target suggest this many with theirs. */
const EXPECTED_BY_TARGET = 0.5;
/** Nor if they are so much of the table that they must be a usual case. */
const USUAL = { rows: 10, share: 0.02 };

export interface Copies {
  /** By table row: the first of the rows that it is a copy of, or itself. */
  originals: Int32Array;
  /** How many rows are copies of an earlier one. */
  count: number;
}

/** Adds a column to each row's hash. */
export function mixColumn(hashes: Int32Array, column: Inputs[number]): void {
  if (column instanceof Int32Array) {
    for (let row = 0; row < column.length; row++) hashes[row] = scramble(hashes[row] + column[row] + 1);
    return;
  }
  const words = new Int32Array(column.buffer, column.byteOffset, 2 * column.length);
  for (let row = 0; row < column.length; row++) {
    // NaN has many bit patterns.
    const bits = Number.isNaN(column[row]) ? -1 : Math.imul(words[2 * row], 0x9e3779b1) ^ words[2 * row + 1];
    hashes[row] = scramble((hashes[row] + bits + 1) | 0);
  }
}

export function hashRows(rowCount: number, columns: Inputs): Int32Array {
  const hashes = new Int32Array(rowCount);
  for (const column of columns) mixColumn(hashes, column);
  return hashes;
}

/** Sets of equal rows, by table row: the first of its set, and at that first row the set's size. */
export interface EqualRows {
  firsts: Int32Array;
  sizes: Int32Array;
  count: number;
}

function areEqual(columns: Inputs, row: number, other: number): boolean {
  return columns.every((values) => Object.is(values[row], values[other]));
}

export function equalRows(
  given: Int32Array,
  columns: Inputs,
  hashes = hashRows(columns[0].length, columns),
): EqualRows {
  const rows = given.slice();
  const keys = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) keys[at] = hashes[rows[at]];
  radixSort(keys, rows);
  const [firsts, sizes] = [new Int32Array(hashes.length), new Int32Array(hashes.length)];
  // The sets that share the current hash: nearly always one.
  const open: number[] = [];
  let openCount = 0;
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (at > 0 && keys[at] !== keys[at - 1]) openCount = 0;
    let set = 0;
    while (set < openCount && !areEqual(columns, row, open[set])) set++;
    if (set === openCount) {
      open[openCount++] = row;
      count++;
    }
    firsts[row] = open[set];
    sizes[open[set]]++;
  }
  return { firsts, sizes, count };
}

/** By table row: how many rows would have its features, were the columns independent. */
function expectedByFeatures({ rows, data }: TrainingSet): Float64Array {
  const expected = new Float64Array(data.rowCount).fill(rows.length);
  const isUsed = new Uint8Array(data.rowCount);
  for (const row of rows) isUsed[row] = 1;
  for (const order of data.orders) {
    for (let from = 0, to = 1; from < order.length; from = to++) {
      while (to < order.length && !(order[to] & NEW_VALUE)) to++;
      let used = 0;
      for (let at = from; at < to; at++) used += isUsed[order[at] >> ROW_SHIFT];
      for (let at = from; at < to; at++) expected[order[at] >> ROW_SHIFT] *= used / rows.length;
    }
  }
  return expected;
}

/** Copies are equal in every feature, the target and any exposure, whatever their weights. */
export function findCopies(trainingSet: TrainingSet, featureHashes: Int32Array): Copies | undefined {
  const { rows, data, exposures, groups, times } = trainingSet;
  const others = [data.targets, exposures, groups, times].filter((column) => column !== undefined);
  const hashes = featureHashes.slice();
  for (const column of others) mixColumn(hashes, column);
  const equal = equalRows(rows, [...data.inputs, ...others], hashes);
  if (equal.count === rows.length) return undefined;

  const byFeatures = equalRows(rows, data.inputs, featureHashes);
  const byTarget = equalRows(rows, [data.targets]);
  const expected = expectedByFeatures(trainingSet);
  const isChance = (row: number, size: number): boolean => {
    const otherTargets = byFeatures.sizes[byFeatures.firsts[row]] - size;
    const sameTarget = byTarget.sizes[byTarget.firsts[row]];
    return (
      expected[row] >= EXPECTED_BY_FEATURES ||
      (otherTargets > 0 && otherTargets * sameTarget >= EXPECTED_BY_TARGET * (rows.length - sameTarget)) ||
      size >= Math.max(USUAL.rows, USUAL.share * rows.length)
    );
  };
  const originals = equal.firsts;
  let count = 0;
  for (const row of rows) {
    if (originals[row] === row) continue;
    if (isChance(row, equal.sizes[originals[row]])) originals[row] = row;
    else count++;
  }
  return count > 0 ? { originals, count } : undefined;
}
