// The one fold splitter. Rows are assigned by a hash of their content, so the order of the file does not matter.

import { InputError } from "../../base/errors";
import { deriveSeed, scramble } from "../../base/random";
import type { ResolvedOptions } from "../../model/options";
import { sharedArray } from "../../platform/shared-memory";
import type { TrainingSet } from "../data/training-set";
import { radixSort } from "../presort/radix-sort";

/** From here on one validation split is as telling as cross-validation, and far quicker. */
export const LARGE_TABLE_ROWS = 20_000;
const DEFAULT_FOLDS = 5;
const MAX_TUNING_FOLDS = 10;

/** Rows to learn from, ascending. Within a training set, the same id means the same rows. */
export interface Subset {
  id: string;
  rows: Int32Array;
  /** What is learned from it is only scored, never shown. */
  isFold: boolean;
}

export interface Fold {
  training: Subset;
  /** The rows to score on: by class, and at random within one. */
  heldOut: Int32Array;
}

/** What a row is to a fold. The training rows need not be all that are not held out. */
enum Role {
  Unused,
  Training,
  HeldOut,
}

function roleIf(isHeldOut: boolean): Role {
  return isHeldOut ? Role.HeldOut : Role.Training;
}

function mixColumn(hashes: Int32Array, column: Float64Array | Int32Array): void {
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

function areEqualRows({ data }: TrainingSet, a: number, b: number): boolean {
  return data.targets[a] === data.targets[b] && data.inputs.every((values) => Object.is(values[a], values[b]));
}

export class FoldSplitter {
  /** By row. Equal rows are told apart by how many came before, or they would never share a fold. */
  private hashes?: Int32Array;
  private repeats = 0;
  private shuffled?: { seed: number; rows: Int32Array };

  constructor(private readonly trainingSet: TrainingSet) {}

  /** How many rows repeat another, in every feature and the target. */
  duplicateCount(): number {
    this.hashRows();
    return this.repeats;
  }

  /** The rows that the model on show learns from, and any that `holdout` keeps from it. */
  main({ holdout, seed }: ResolvedOptions): { training: Subset; heldOut?: Int32Array } {
    const all = { id: "all", rows: this.trainingSet.rows, isFold: false };
    if (holdout === undefined) return { training: all };
    const isHeldOut = (place: number): boolean => Math.round((place + 1) * holdout) > Math.round(place * holdout);
    const { training, heldOut } = this.split(all, seed, `${seed}:${holdout}`, (place) => roleIf(isHeldOut(place)));
    if (heldOut.length > 0 && training.rows.length > 0) return { training: { ...training, isFold: false }, heldOut };
    throw new InputError("The table has too few rows to hold out that share. Change the share, or leave it out.");
  }

  /** The folds that a score is measured on: none, one split, or a full cross-validation. */
  scoringFolds(subset: Subset, { folds, seed }: ResolvedOptions): Fold[] {
    const count = Math.min(folds ?? DEFAULT_FOLDS, subset.rows.length);
    const isOneSplit = folds === undefined && this.trainingSet.rows.length >= LARGE_TABLE_ROWS;
    return Array.from({ length: count < 2 ? 0 : isOneSplit ? 1 : count }, (_, fold) =>
      this.split(subset, seed, `${seed}:${fold}/${count}`, (place) => roleIf(place % count === fold)),
    );
  }

  /** The folds that a subset chooses its own tree's size, or its blend's weights, on. */
  tuningFolds(subset: Subset, options: ResolvedOptions, most: number = MAX_TUNING_FOLDS): Fold[] {
    const isOneSplit = !options.folds && this.trainingSet.rows.length >= LARGE_TABLE_ROWS;
    const folds = isOneSplit ? undefined : Math.min(options.folds || DEFAULT_FOLDS, most);
    return this.scoringFolds(subset, { ...options, folds });
  }

  /** Makes a fold of a subset's rows, each taking the role of its place in the stratified order. */
  private split(subset: Subset, seed: number, name: string, roleAt: (place: number) => Role): Fold {
    const roles = new Uint8Array(this.trainingSet.data.rowCount);
    for (let at = 0; at < subset.rows.length; at++) roles[subset.rows[at]] = Role.Training;
    const order = this.stratifiedOrder(seed);
    const heldOut = new Int32Array(subset.rows.length);
    let [heldCount, trainingCount] = [0, 0];
    for (let at = 0, place = 0; at < order.length; at++) {
      if (roles[order[at]] === Role.Unused) continue;
      roles[order[at]] = roleAt(place++);
      if (roles[order[at]] === Role.HeldOut) heldOut[heldCount++] = order[at];
      trainingCount += +(roles[order[at]] === Role.Training);
    }
    const rows = sharedArray(Int32Array, trainingCount);
    for (let at = 0, place = 0; place < rows.length; at++) {
      rows[place] = subset.rows[at];
      place += +(roles[subset.rows[at]] === Role.Training);
    }
    return { training: { id: `${subset.id} ${name}`, rows, isFold: true }, heldOut: heldOut.slice(0, heldCount) };
  }

  /** The rows, shuffled and then grouped by class, so that assigning them in turn is stratified. */
  private stratifiedOrder(seed: number): Int32Array {
    if (this.shuffled?.seed === seed) return this.shuffled.rows;
    const { data } = this.trainingSet;
    const hashes = this.hashRows();
    const rows = this.trainingSet.rows.slice();
    const keys = new Int32Array(rows.length);
    const salt = deriveSeed(seed, 0);
    for (let at = 0; at < rows.length; at++) keys[at] = scramble(hashes[rows[at]] ^ salt);
    radixSort(keys, rows);
    if (data.classCount > 0) {
      for (let at = 0; at < rows.length; at++) keys[at] = data.targets[rows[at]];
      radixSort(keys, rows);
    }
    this.shuffled = { seed, rows };
    return rows;
  }

  private hashRows(): Int32Array {
    if (this.hashes) return this.hashes;
    const { data, rowWeights } = this.trainingSet;
    const hashes = new Int32Array(data.rowCount);
    for (const column of [...data.inputs, data.targets, ...(rowWeights ? [rowWeights] : [])]) mixColumn(hashes, column);
    const rows = this.trainingSet.rows.slice();
    const keys = rows.map((row) => hashes[row]);
    radixSort(keys, rows);
    for (let at = 1, earlier = 0; at < rows.length; at++) {
      earlier = keys[at] === keys[at - 1] && areEqualRows(this.trainingSet, rows[at], rows[at - 1]) ? earlier + 1 : 0;
      if (earlier === 0) continue;
      hashes[rows[at]] = deriveSeed(keys[at], earlier);
      this.repeats++;
    }
    this.hashes = hashes;
    return hashes;
  }
}
