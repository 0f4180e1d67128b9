// The orders in which rows are dealt into folds. They come from hashes of content, so the file's order does not matter.

import { deriveSeed, scramble } from "../../base/random";
import type { TrainingSet } from "../data/training-set";
import { radixSort } from "../presort/radix-sort";
import { type Copies, equalRows, hashRows, mixColumn } from "./copies";
import { bundle, type Deck } from "./dealing";

/** Groups with over this share of the rows are dealt first, so that the small ones can even the folds out. */
const LARGE_GROUP = 0.02;

function sortBy(rows: Int32Array, keyOf: (row: number) => number): void {
  radixSort(rows.map(keyOf), rows);
}

/** By row. Equal rows are told apart by how many came before, so that they can fall in different folds. */
export function distinctHashes({ data, rows: all, rowWeights }: TrainingSet, featureHashes: Int32Array): Int32Array {
  const hashes = featureHashes.slice();
  for (const column of rowWeights ? [data.targets, rowWeights] : [data.targets]) mixColumn(hashes, column);
  const rows = all.slice();
  const keys = rows.map((row) => hashes[row]);
  radixSort(keys, rows);
  const areEqual = (a: number, b: number): boolean =>
    data.targets[a] === data.targets[b] && data.inputs.every((values) => Object.is(values[a], values[b]));
  for (let at = 1, earlier = 0; at < rows.length; at++) {
    earlier = keys[at] === keys[at - 1] && areEqual(rows[at], rows[at - 1]) ? earlier + 1 : 0;
    if (earlier > 0) hashes[rows[at]] = deriveSeed(keys[at], earlier);
  }
  return hashes;
}

/** The rows, shuffled and then grouped by class, so that dealing them in turn is stratified. */
export function stratifiedOrder({ data, rows: all }: TrainingSet, hashes: Int32Array, seed: number): Int32Array {
  const rows = all.slice();
  const salt = deriveSeed(seed, 0);
  sortBy(rows, (row) => scramble(hashes[row] ^ salt));
  if (data.classCount > 0) sortBy(rows, (row) => data.targets[row]);
  return rows;
}

/**
 * Whole groups: the large ones by size, and the rest shuffled and then ordered by the rarest class that each holds.
 * A row with no group is one of its own, with its copies.
 */
export function groupDeck(
  { data, rows: all }: TrainingSet,
  groups: Float64Array,
  stratified: Int32Array,
  copies: Copies | undefined,
  seed: number,
): Deck {
  const hashes = hashRows(data.rowCount, [groups]);
  const { firsts: owners, sizes } = equalRows(all, [groups], hashes);
  const classSizes = new Int32Array(data.classCount);
  for (const row of all) {
    if (data.classCount > 0) classSizes[data.targets[row]]++;
    if (Number.isNaN(groups[row])) [owners[row], sizes[row]] = [copies?.originals[row] ?? row, 1];
  }
  const rows = stratified.slice();
  const salt = deriveSeed(seed, 0);
  sortBy(rows, (row) => scramble(hashes[row] ^ salt));
  // A bundle is dealt where its first row is, so this brings each group to its rarest class.
  if (data.classCount > 0) {
    sortBy(rows, (row) => data.targets[row]);
    sortBy(rows, (row) => classSizes[data.targets[row]]);
  }
  const sizeOf = (row: number): number => sizes[owners[row]];
  sortBy(rows, (row) => rows.length - (sizeOf(row) > LARGE_GROUP * rows.length ? sizeOf(row) : 0));
  return bundle(rows, owners);
}
