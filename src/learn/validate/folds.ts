// The one fold splitter. It keeps copies and groups whole and, given a time, scores only what comes after training.

import { InputError } from "../../base/errors";
import { range } from "../../base/numbers";
import type { ScoringMethod } from "../../model/format/schema";
import type { ResolvedOptions } from "../../model/options";
import { sharedArray } from "../../platform/shared-memory";
import type { TrainingSet } from "../data/training-set";
import { type Copies, findCopies, hashRows } from "./copies";
import { bundle, byShare, type Dealer, type Deck, deal, evenly, periodStarts, pick, startTimes } from "./dealing";
import { distinctHashes, groupDeck, stratifiedOrder } from "./decks";

/** From here on one validation split is as telling as cross-validation, and far quicker. */
export const LARGE_TABLE_ROWS = 20_000;
/** From here on half of that split is enough to choose a tree's size on. */
const ROWS_TO_CROSS_FIT = 100_000;
const DEFAULT_FOLDS = 5;
const MAX_TUNING_FOLDS = 10;
/** With fewer parts, leaving out two would leave too little to learn from. */
const LEAST_PARTS_TO_NEST = 5;

/** Rows to learn from, ascending. Within a training set, the same id means the same rows. */
export interface Subset {
  id: string;
  rows: Int32Array;
  /** What is learned from it is only scored, never shown. */
  isFold: boolean;
  /** For the training rows of a cross-validation's fold: its division, and the part that is left out. */
  origin?: { parent: string; division: Division; partCount: number; part: number };
  /** Rows outside it, and not those that it is scored on, by which automatic pruning chooses its tree's size. */
  sizedOn?: Int32Array;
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

/** What stays together when rows are dealt out. */
type Bundles = "rows" | "copies" | "groups";

/** A way to divide a subset. With both parts and periods, a fold scores the later rows of groups that it never saw. */
interface Division {
  name: string;
  /** By table row. Fold `n` holds out part `n`. */
  parts?: Int16Array;
  /** Fold `n` learns from before start `n`, and is scored from there up to the next. */
  starts?: number[];
}

export class FoldSplitter {
  private known?: { hashes: Int32Array; copies?: Copies };
  private decks?: { seed: number } & Partial<Record<Bundles, Deck>>;
  /** The size, the score and the warnings all ask for the same folds. */
  private latest?: { key: string; folds: Fold[] };

  constructor(private readonly trainingSet: TrainingSet) {}

  /** The rows that are copies of others, unless the options take them for separate cases. */
  copies({ splitCopies }: Pick<ResolvedOptions, "splitCopies"> = {}): Copies | undefined {
    return splitCopies ? undefined : this.contents().copies;
  }

  /** The rows that the model on show learns from, and any that `holdout` keeps from it. */
  main(options: ResolvedOptions): { training: Subset; heldOut?: Int32Array } {
    const { holdout, seed } = options;
    const all = { id: "all", rows: this.trainingSet.rows, isFold: false };
    if (holdout === undefined) return { training: all };
    const starts = [Math.round(all.rows.length * (1 - holdout))];
    const [fold] = this.split(all, seed, this.divide(all, options, `${holdout}`, byShare(holdout), starts), 1);
    if (fold) return { training: { ...fold.training, isFold: false }, heldOut: fold.heldOut };
    const what = this.trainingSet.groups ? "groups" : "rows";
    throw new InputError(`The table has too few ${what} to hold out that share. Change the share, or leave it out.`);
  }

  /** The folds that a score is measured on: none, one split, or a full cross-validation. */
  scoringFolds(subset: Subset, options: ResolvedOptions): Fold[] {
    const divided = (): Fold[] =>
      this.folds(subset, options, (name, dealer, starts) => this.divide(subset, options, name, dealer, starts));
    if (subset.isFold) return divided();
    const key = JSON.stringify([subset.id, options.folds, options.seed, !options.splitCopies]);
    if (this.latest?.key !== key) this.latest = { key, folds: divided() };
    return this.latest.folds;
  }

  /** The folds that a subset chooses its own tree's size, or its blend's weights, on. */
  tuningFolds(subset: Subset, given: ResolvedOptions, most: number = MAX_TUNING_FOLDS): Fold[] {
    const nested = given.prune === "auto" ? this.nestedFolds(subset, given.seed, most) : [];
    if (nested.length > 0) return nested;
    const isOneSplit = !given.folds && this.trainingSet.rows.length >= LARGE_TABLE_ROWS;
    const folds = isOneSplit ? undefined : Math.min(given.folds || DEFAULT_FOLDS, most);
    // `cv` deals rows one by one, as rpart does, so that it always gives the trees that were saved with it.
    const options = { ...given, folds, splitCopies: given.splitCopies || given.prune === "cv" };
    const kept = this.scoringFolds(subset, options);
    if (kept.length > 0) return kept;
    // The subset is all one group, or all of one time, and must still choose somehow.
    const bundles = this.copies(options) ? "copies" : "rows";
    return this.folds(subset, options, (name, dealer) => this.dealt(subset, options.seed, bundles, name, dealer));
  }

  /**
   * A very large table's one split as two folds that share its tree: each half of the held-out rows chooses the size
   * at which the other is scored. That saves growing an inner tree. Under a time, later rows may not choose for earlier.
   */
  crossFitted(folds: Fold[], options: ResolvedOptions): Fold[] {
    const { rows, times } = this.trainingSet;
    if (folds.length !== 1 || rows.length < ROWS_TO_CROSS_FIT || times) return folds;
    const [{ training, heldOut }] = folds;
    const deck = this.deck(this.bundlesFor(options), options.seed);
    const parts = deal(deck, heldOut, this.trainingSet.data.rowCount, evenly(2));
    const halves = [0, 1].map((half) => heldOut.filter((row) => parts[row] === half));
    if (halves.some(({ length }) => length < heldOut.length / 4)) return folds;
    return halves.map((half, at) => ({ training: { ...training, sizedOn: halves[1 - at] }, heldOut: half }));
  }

  /** What to call a score from so many folds, or from the rows that `holdout` keeps back. */
  method({ group, time }: ResolvedOptions, folds: number | "holdout"): ScoringMethod {
    const kept = { ...(group !== undefined && { group }), ...(time !== undefined && { time }) };
    if (folds === "holdout") return { method: "holdout", ...kept };
    return folds === 1 ? { method: "validation-split", ...kept } : { method: "cross-validation", folds, ...kept };
  }

  /**
   * A fold's own folds are the other parts of its division. Two folds then share the rows that leave out both their
   * parts, and each scores what was learned from them on the other's part alone: ten trees serve five folds, not 25.
   */
  private nestedFolds({ origin, rows }: Subset, seed: number, most: number): Fold[] {
    const parts = origin?.division.parts;
    if (!origin || !parts || origin.partCount < LEAST_PARTS_TO_NEST || origin.partCount > most) return [];
    const { parent, division, partCount, part } = origin;
    const own = new Int16Array(parts.length).fill(-1);
    for (const row of rows) own[row] = parts[row];
    const subset = { id: parent, rows, isFold: true };
    return this.split(subset, seed, { ...division, parts: own }, partCount).map(({ training, heldOut }) => {
      const pair = [part, parts[heldOut[0]]].sort((a, b) => a - b);
      return { training: { id: `${parent} (${pair} ${division.name})`, rows: training.rows, isFold: true }, heldOut };
    });
  }

  private folds(
    subset: Subset,
    { folds, seed }: ResolvedOptions,
    divide: (name: string, dealer: Dealer, starts: number[]) => Division,
  ): Fold[] {
    const { length } = subset.rows;
    const count = Math.min(folds ?? DEFAULT_FOLDS, length);
    if (count < 2) return [];
    const isOneSplit = folds === undefined && this.trainingSet.rows.length >= LARGE_TABLE_ROWS;
    const starts = isOneSplit ? [Math.round(length - length / count)] : periodStarts(length, count);
    return this.split(subset, seed, divide(`of ${count}`, evenly(count), starts), isOneSplit ? 1 : count);
  }

  private divide(subset: Subset, options: ResolvedOptions, name: string, dealer: Dealer, starts: number[]): Division {
    const { groups, times } = this.trainingSet;
    const periods = times && startTimes(times, subset.rows, starts);
    if (periods && !groups) return { name: `${periods}`, starts: periods };
    const bundles = this.bundlesFor(options);
    return { ...this.dealt(subset, options.seed, bundles, `${name} ${periods ?? ""}`, dealer), starts: periods };
  }

  private bundlesFor(options: ResolvedOptions): Bundles {
    return this.trainingSet.groups ? "groups" : this.copies(options) ? "copies" : "rows";
  }

  private dealt(subset: Subset, seed: number, bundles: Bundles, name: string, dealer: Dealer): Division {
    const parts = deal(this.deck(bundles, seed), subset.rows, this.trainingSet.data.rowCount, dealer);
    return { name: `${seed} ${bundles} ${name}`, parts };
  }

  /** The first `count` folds of a division, without any that has nothing to learn from or to score. */
  private split(subset: Subset, seed: number, division: Division, count: number): Fold[] {
    const { name, parts, starts } = division;
    const { times, data } = this.trainingSet;
    const order = this.deck("rows", seed).rows;
    const roles = new Uint8Array(data.rowCount);
    return range(Math.min(count, starts?.length ?? count)).flatMap((fold) => {
      const [from, to] = [starts?.[fold] ?? 0, starts?.[fold + 1] ?? Infinity];
      const counts = [0, 0, 0];
      for (let at = 0; at < subset.rows.length; at++) {
        const row = subset.rows[at];
        let role = parts?.[row] === fold ? Role.HeldOut : Role.Training;
        if (starts && times) {
          const byTime = times[row] < from ? Role.Training : times[row] < to ? Role.HeldOut : Role.Unused;
          role = !parts || role === byTime ? byTime : Role.Unused;
        }
        roles[row] = role;
        counts[role]++;
      }
      if (counts[Role.Training] === 0 || counts[Role.HeldOut] === 0) return [];
      const rows = pick(subset.rows, roles, Role.Training, sharedArray(Int32Array, counts[Role.Training]));
      const heldOut = pick(order, roles, Role.HeldOut, new Int32Array(counts[Role.HeldOut]));
      const origin = starts ? undefined : { parent: subset.id, division, partCount: count, part: fold };
      return [{ training: { id: `${subset.id} (${fold} ${name})`, rows, isFold: true, origin }, heldOut }];
    });
  }

  private deck(bundles: Bundles, seed: number): Deck {
    if (this.decks?.seed !== seed) this.decks = { seed };
    const { trainingSet, decks } = this;
    const { groups } = trainingSet;
    const { hashes, copies } = this.contents();
    decks.rows ??= { rows: stratifiedOrder(trainingSet, hashes, seed) };
    if (bundles === "groups" && groups) decks.groups ??= groupDeck(trainingSet, groups, decks.rows.rows, copies, seed);
    if (bundles === "copies" && copies) decks.copies ??= bundle(decks.rows.rows, copies.originals);
    return decks[bundles] ?? decks.rows;
  }

  private contents(): { hashes: Int32Array; copies?: Copies } {
    if (this.known) return this.known;
    const { trainingSet } = this;
    const featureHashes = hashRows(trainingSet.data.rowCount, trainingSet.data.inputs);
    this.known = { hashes: distinctHashes(trainingSet, featureHashes), copies: findCopies(trainingSet, featureHashes) };
    return this.known;
  }
}
