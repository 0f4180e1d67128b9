// Automatic pruning: grows best first to a size that can be read, with each of a few least leaves, and keeps the
// smallest tree that is all but as good as the best in cross-validation.

import { range } from "../../base/numbers";
import type { Metric, ResolvedOptions } from "../../model/options";
import type { TrainingSet } from "../data/training-set";
import { choosesSize, metricFor, treeParams } from "../defaults";
import type { Trainer } from "../trainer";
import type { Subset } from "../validate/folds";
import type { GrownTree } from "./cost-complexity";
import { errorScale, errorsAt, type StepError } from "./size-errors";
import { alphaForSize } from "./size-selection";

const MAX_LEAVES = 64;
/** A tree is as good as the best if its error is within this of it: in AUC or accuracy, or as a share of the root's loss. */
const TOLERANCE = 0.001;
/** AUC ranks every class at every size, which takes too long for more classes than this. */
const MAX_RANKED_CLASSES = 20;
/** A lead over the root of so many of its own standard errors is not chance. */
const LEAD_ERRORS = 2;
const MAX_SIZES = 100;
const LEAF_FACTORS = [2, 1, 0.4];
/** From here on the leaves of a readable tree are far above any of the least leaves, so one serves. */
const ROWS_FOR_ONE_LEAF_SIZE = 50_000;

/** What sizes are compared by. Accuracy cannot see a split that only changes the odds, so AUC stands in for it. */
export function sizeMetric(options: ResolvedOptions, trainingSet: TrainingSet): Metric {
  const { metric, prune, task, criterion } = options;
  if (metric) return metric;
  if (task === "regression") return criterion === "mae" ? "mae" : metricFor(options, trainingSet);
  return prune === "auto" && trainingSet.data.classCount <= MAX_RANKED_CLASSES ? "auc" : "accuracy";
}

/** Every class needs a leaf, however many there are. */
export function leafLimit({ maxLeaves, leaves = 0 }: ResolvedOptions, { data }: TrainingSet): number {
  return maxLeaves ?? Math.max(MAX_LEAVES, 2 * data.classCount, leaves);
}

/** A share's noise falls with the root of its rows, so the least leaf grows with that. A mean needs half as many. */
function usualLeaf({ rows, data }: TrainingSet, factor: number = 1): number {
  return Math.max(1, Math.round(factor * Math.sqrt(rows.length) * (data.classCount > 0 ? 0.4 : 0.2)));
}

/** The least leaves to try, largest first. */
function leafSizes({ minLeaf }: ResolvedOptions, trainingSet: TrainingSet): number[] {
  if (minLeaf !== undefined) return [minLeaf];
  const factors = trainingSet.rows.length < ROWS_FOR_ONE_LEAF_SIZE ? LEAF_FACTORS : [1];
  return [...new Set(factors.map((factor) => usualLeaf(trainingSet, factor)))];
}

/** The options with what automatic pruning chose, or else its usual least leaf, filled in. Every search at a node uses these. */
export function growthOptions(
  options: ResolvedOptions,
  trainingSet: TrainingSet,
  chosenLeaf?: number,
): ResolvedOptions {
  if (!choosesSize(options)) return options;
  return {
    ...options,
    minLeaf: chosenLeaf ?? options.minLeaf ?? usualLeaf(trainingSet),
    maxLeaves: leafLimit(options, trainingSet),
  };
}

export function growAuto(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<GrownTree> {
  const params = treeParams(options, subset.rows.length);
  // A fold's tree is only scored, and where a column has no gaps its surrogates would place only the odd unseen level.
  params.surrogatesOnlyForGaps = subset.isFold;
  return trainer.grown(subset, options, params);
}

/** The held-out error of trees of some sizes, largest first. `options` have a least leaf and a limit of leaves. */
export async function errorsOfSizes(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
  sizes: number[],
): Promise<StepError[]> {
  const folds = trainer.foldSplitter.tuningFolds(subset, options);
  if (folds.length === 0) return sizes.map(() => ({ error: 0, standardError: 0 }));
  const trials = await trainer.each(folds, async ({ training, heldOut }) => {
    const grown = await growAuto(trainer, training, options);
    return {
      grown,
      alphas: sizes.map((size) => alphaForSize(grown.path, size)),
      sample: trainer.weigh(heldOut, training, options),
    };
  });
  trainer.executor.checkCancelled();
  return errorsAt(trainer.data, trials, sizeMetric(options, trainer.trainingSet));
}

export interface SizeChoice extends StepError {
  minLeaf: number;
  leaves: number;
  /** The error of the root alone. */
  rootError: number;
}

export async function chooseSize(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<SizeChoice> {
  const { trainingSet } = trainer;
  const limit = Math.min(leafLimit(options, trainingSet), subset.rows.length);
  // Evenly spaced in their logarithm, the sizes leave out none of the small ones.
  const spaced = range(MAX_SIZES).map((at) => Math.round(limit ** (1 - at / (MAX_SIZES - 1))));
  const sizes = [...new Set(spaced)];
  const tried = await trainer.each(leafSizes(options, trainingSet), async (minLeaf) => {
    const errors = await errorsOfSizes(trainer, subset, growthOptions(options, trainingSet, minLeaf), sizes);
    return errors.map((error, at) => ({
      ...error,
      minLeaf,
      leaves: sizes[at],
      rootError: errors[sizes.length - 1].error,
    }));
  });
  const choices = tried.flat().sort((a, b) => a.leaves - b.leaves);
  const best = choices.reduce((least, choice) => (choice.error < least.error ? choice : least));
  // The best of many sizes beats the root a little by chance. With rare counts the loss is nearly all noise, and a
  // real lead shows only row by row.
  const chance = Math.min(best.standardError, LEAD_ERRORS * (best.leadError ?? Infinity));
  if (best.rootError - best.error <= chance) return choices[0];
  const metric = sizeMetric(options, trainingSet);
  const tolerance = TOLERANCE * errorScale(metric, best.rootError);
  return choices.find(({ error }) => error <= best.error + tolerance) ?? best;
}

/** The grown tree, and the alpha and least leaf that automatic pruning gives it. */
export async function pruneAutomatically(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
): Promise<{ grown: GrownTree; alpha: number; minLeaf: number }> {
  const { minLeaf, leaves } = await chooseSize(trainer, subset, options);
  const grown = await growAuto(trainer, subset, growthOptions(options, trainer.trainingSet, minLeaf));
  return { grown, alpha: alphaForSize(grown.path, options.leaves ?? leaves), minLeaf };
}
