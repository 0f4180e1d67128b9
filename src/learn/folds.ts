// Which rows are held out. They are dealt by a hash of their content, so the order of the file does not matter.
import { sharedArray } from "../base/crew";
import { InputError } from "../base/problems";
import { deriveSeed, scramble } from "../base/random";
import type { ResolvedOptions } from "../model/options";
import type { Problem } from "./problem";
import { radixSort } from "./radix-sort";

/** From here on one validation split is as telling as cross-validation, and far quicker. */
export const LARGE_TABLE_ROWS = 20_000;
const DEFAULT_FOLDS = 5;
const MAX_TUNING_FOLDS = 10;

/** Rows to learn from, ascending. Within a problem, the same id means the same rows. */
export interface Part {
  id: string;
  rows: Int32Array;
  /** What is learned from it is only scored, never shown. */
  isFold: boolean;
}

export interface Fold {
  training: Part;
  /** In the order of dealing: by class, and at random within one. */
  heldOut: Int32Array;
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

function areEqualRows({ data }: Problem, a: number, b: number): boolean {
  return data.targets[a] === data.targets[b] && data.inputs.every((values) => Object.is(values[a], values[b]));
}

export class Dealer {
  /** By row. Equal rows are told apart by how many came before, or they would never share a fold. */
  private hashes?: Int32Array;
  private repeats = 0;
  private dealt?: { seed: number; rows: Int32Array };

  constructor(private readonly problem: Problem) {}

  /** How many rows repeat another, in every feature and the target. */
  duplicateCount(): number {
    this.hashRows();
    return this.repeats;
  }

  /** The rows that the model on show learns from, and any that `holdout` keeps from it. */
  main({ holdout, seed }: ResolvedOptions): { training: Part; heldOut?: Int32Array } {
    const all = { id: "all", rows: this.problem.rows, isFold: false };
    if (holdout === undefined) return { training: all };
    const isHeldOut = (place: number): boolean => Math.round((place + 1) * holdout) > Math.round(place * holdout);
    const { training, heldOut } = this.divide(all, seed, `${seed}:${holdout}`, isHeldOut);
    if (heldOut.length > 0 && training.rows.length > 0) return { training: { ...training, isFold: false }, heldOut };
    throw new InputError("The table has too few rows to hold out that share. Change the share, or leave it out.");
  }

  /** The folds that a score is measured on: none, one split, or a full cross-validation. */
  scoringFolds(part: Part, { folds, seed }: ResolvedOptions): Fold[] {
    const count = Math.min(folds ?? DEFAULT_FOLDS, part.rows.length);
    const isOneSplit = folds === undefined && this.problem.rows.length >= LARGE_TABLE_ROWS;
    return Array.from({ length: count < 2 ? 0 : isOneSplit ? 1 : count }, (_, fold) =>
      this.divide(part, seed, `${seed}:${fold}/${count}`, (place) => place % count === fold),
    );
  }

  /** The folds that a part chooses its own tree's size, or its blend's weights, on. */
  tuningFolds(part: Part, options: ResolvedOptions, most: number = MAX_TUNING_FOLDS): Fold[] {
    const isOneSplit = !options.folds && this.problem.rows.length >= LARGE_TABLE_ROWS;
    const folds = isOneSplit ? undefined : Math.min(options.folds || DEFAULT_FOLDS, most);
    return this.scoringFolds(part, { ...options, folds });
  }

  private divide(part: Part, seed: number, name: string, isHeldOut: (place: number) => boolean): Fold {
    const isTraining = new Uint8Array(this.problem.data.rowCount);
    for (let at = 0; at < part.rows.length; at++) isTraining[part.rows[at]] = 1;
    const dealt = this.dealingOrder(seed);
    const heldOut = new Int32Array(part.rows.length);
    let heldCount = 0;
    for (let at = 0, place = 0; at < dealt.length; at++) {
      if (!isTraining[dealt[at]] || !isHeldOut(place++)) continue;
      isTraining[dealt[at]] = 0;
      heldOut[heldCount++] = dealt[at];
    }
    const rows = sharedArray(Int32Array, part.rows.length - heldCount);
    for (let at = 0, place = 0; place < rows.length; at++) {
      rows[place] = part.rows[at];
      place += isTraining[part.rows[at]];
    }
    return { training: { id: `${part.id} ${name}`, rows, isFold: true }, heldOut: heldOut.slice(0, heldCount) };
  }

  /** Shuffled and then grouped by class, so that dealing them in turn is stratified. */
  private dealingOrder(seed: number): Int32Array {
    if (this.dealt?.seed === seed) return this.dealt.rows;
    const { data } = this.problem;
    const hashes = this.hashRows();
    const rows = this.problem.rows.slice();
    const keys = new Int32Array(rows.length);
    const salt = deriveSeed(seed, 0);
    for (let at = 0; at < rows.length; at++) keys[at] = scramble(hashes[rows[at]] ^ salt);
    radixSort(keys, rows);
    if (data.classCount > 0) {
      for (let at = 0; at < rows.length; at++) keys[at] = data.targets[rows[at]];
      radixSort(keys, rows);
    }
    this.dealt = { seed, rows };
    return rows;
  }

  private hashRows(): Int32Array {
    if (this.hashes) return this.hashes;
    const { data, rowWeights } = this.problem;
    const hashes = new Int32Array(data.rowCount);
    for (const column of [...data.inputs, data.targets, ...(rowWeights ? [rowWeights] : [])]) mixColumn(hashes, column);
    const rows = this.problem.rows.slice();
    const keys = rows.map((row) => hashes[row]);
    radixSort(keys, rows);
    for (let at = 1, earlier = 0; at < rows.length; at++) {
      earlier = keys[at] === keys[at - 1] && areEqualRows(this.problem, rows[at], rows[at - 1]) ? earlier + 1 : 0;
      if (earlier === 0) continue;
      hashes[rows[at]] = deriveSeed(keys[at], earlier);
      this.repeats++;
    }
    this.hashes = hashes;
    return hashes;
  }
}
