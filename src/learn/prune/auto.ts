// Automatic pruning: grows best first to a size that can be read, and cross-validates how far to shrink the leaves'
// answers and then the size. It keeps the smallest tree that is all but as good as the best.

import { joinAll } from "../../base/executor";
import { range } from "../../base/numbers";
import type { Metric, ResolvedOptions } from "../../model/options";
import type { TreeParams } from "../data/dataset";
import type { TrainingSet } from "../data/training-set";
import { choosesSize, metricFor, treeParams } from "../defaults";
import type { Trainer } from "../trainer";
import type { Subset } from "../validate/folds";
import type { GrownTree } from "./cost-complexity";
import { errorScale, errorsAt, type Loss, type SizeChoice, type StepError } from "./size-errors";
import { alphaForSize } from "./size-selection";
import { leavesOfTrial, type Trial, trialOf } from "./trial";

const MAX_LEAVES = 64;
/** The larger tree that may be offered has up to so many times the leaves. */
export const LARGER_TIMES = 8;
/** A tree is as good as the best if its error is within this of it: in AUC or accuracy, or as a share of the root's loss. */
const TOLERANCE = 0.002;
/** On a small table, whose scores are rough, so is one within this share of a standard error. */
const TOLERATED_ERRORS = 0.1;
/** What using every leaf allowed must gain, so that a long, flat rise in the score does not fill the picture. */
const PRICE_OF_LIMIT = 0.007;
/** AUC ranks every class at every size, which takes too long for more classes than this. */
const MAX_RANKED_CLASSES = 20;
/** A lead over the root of so many of its own standard errors is not chance. */
const LEAD_ERRORS = 2;
const MAX_SIZES = 100;
/** The least lead over the root that counts, in standard errors of the score. */
const ROOT_ERRORS = 0.5;
const SHRINKAGES = [0, 10, 40, 160];
/** A loss this share of the root's above the least comes from leaves that have learned noise. */
const CLEARLY_WORSE = 0.01;
/** The smaller least leaf, as a share of the usual one. */
const SMALL_LEAF = 0.3;
/** As a share of the root's error. */
const LITTLE_NOISE = 0.1;
/** From here on a readable tree's leaves are so large that neither shrinking nor a smaller least leaf changes much. */
const ROWS_FOR_PLAIN_LEAVES = 50_000;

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

/**
 * A share's noise falls with the root of its rows, so the least leaf grows with that. A mean needs half as many. Among
 * many classes, a leaf must be small enough for what a fold holds of one class.
 */
function usualLeaf({ rows, data: { classCount } }: TrainingSet, factor: number = 1): number {
  const root = Math.sqrt(rows.length);
  const leaf = classCount > 0 ? Math.min(0.4 * root, rows.length / classCount / 3) : 0.2 * root;
  return Math.max(1, Math.round(factor * leaf));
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

function paramsFor(subset: Subset, options: ResolvedOptions): TreeParams {
  // A fold's tree is only scored, and where a column has no gaps its surrogates would place only the odd unseen level.
  return { ...treeParams(options, subset.rows.length), surrogatesOnlyForGaps: subset.isFold };
}

function growAuto(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<GrownTree> {
  return trainer.grown(subset, options, paramsFor(subset, options));
}

/**
 * A large table needs two trees, its own and one fold's, and neither waits for the other. The fold's has fewer rows and
 * no surrogates, so its thread has time to go on to the larger tree that may be offered.
 */
async function growAhead(given: Trainer, subset: Subset, asked: ResolvedOptions): Promise<void> {
  const trainer = given.sideBySide();
  if (!trainer || subset.isFold || subset.rows.length < ROWS_FOR_PLAIN_LEAVES) return;
  const options = growthOptions(asked, trainer.trainingSet);
  const growFold = async (): Promise<unknown> => {
    const [fold, ...others] = trainer.foldSplitter.tuningFolds(subset, options);
    if (!fold || others.length > 0) return undefined;
    const params = paramsFor(fold.training, options);
    return mayOfferLarger(asked)
      ? trainer.growOn(fold.training, options, params, LARGER_TIMES * params.maxLeaves)
      : trainer.grown(fold.training, options, params);
  };
  // The folds are dealt while the first tree grows.
  await joinAll([growAuto(trainer, subset, options), Promise.resolve().then(growFold)]);
}

/** Whether the size was left to automatic pruning, and there is a score to judge a larger tree by. */
export function mayOfferLarger(options: ResolvedOptions): boolean {
  return choosesSize(options) && (options.leaves ?? options.maxLeaves) === undefined && options.folds !== 0;
}

function trialsOfSizes(trainer: Trainer, subset: Subset, options: ResolvedOptions, sizes: number[]): Promise<Trial[]> {
  const { sizedOn } = subset;
  const folds = sizedOn ? [{ training: subset, heldOut: sizedOn }] : trainer.foldSplitter.tuningFolds(subset, options);
  return trainer.each(folds, async ({ training, heldOut }) => {
    const grown = await growAuto(trainer, training, options);
    const alphas = sizes.map((size) => alphaForSize(grown.path, size));
    trainer.executor.checkCancelled();
    return trialOf(trainer.data, grown, alphas, trainer.weigh(heldOut, training, options));
  });
}

/** The held-out error of trees of some sizes, largest first. `options` have a least leaf and a limit of leaves. */
export async function errorsOfSizes(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
  sizes: number[],
  shrinkage?: number,
): Promise<StepError[]> {
  return errorsOn(trainer, await trialsOfSizes(trainer, subset, options, sizes), options, sizes, shrinkage);
}

function errorsOn(
  trainer: Trainer,
  trials: Trial[],
  options: ResolvedOptions,
  sizes: number[],
  shrinkage?: number,
): StepError[] {
  if (trials.length === 0) return sizes.map(() => ({ error: 0, standardError: 0 }));
  return errorsAt(trainer.data, trials, sizeMetric(options, trainer.trainingSet), shrinkage);
}

interface Calibration {
  shrinkage: number;
  firstSize: number;
  /** The metric's own errors, if it was what judged. */
  errors?: StepError[];
}

/**
 * The best shrinkage, and the first of the sizes, largest first, whose answers are not clearly worse than a smaller
 * one's. AUC and accuracy cannot tell that probabilities are too bold, so the Brier score stands in for them.
 */
function calibrate({ data }: Trainer, trials: Trial[], metric: Metric): Calibration {
  const loss: Loss = data.classCount > 0 && metric !== "log-loss" ? "brier" : metric;
  const tried = SHRINKAGES.map((shrinkage) => {
    const errors = errorsAt(data, trials, loss, shrinkage);
    return { shrinkage, errors, least: Math.min(...errors.map(({ error }) => error)) };
  });
  const { shrinkage, errors, least } = tried.reduce((best, other) => (other.least < best.least ? other : best));
  const bar = least + CLEARLY_WORSE * errors[errors.length - 1].error;
  const firstSize = errors.findIndex(({ error }) => error <= bar);
  return { shrinkage, firstSize, errors: loss === metric ? errors : undefined };
}

/** The sizes worth choosing from with one least leaf, and the shrinkage that suits it. */
async function choicesWith(
  trainer: Trainer,
  subset: Subset,
  given: ResolvedOptions,
  minLeaf: number,
): Promise<SizeChoice[]> {
  const { trainingSet } = trainer;
  const options = growthOptions(given, trainingSet, minLeaf);
  const limit = Math.min(leafLimit(given, trainingSet), subset.rows.length);
  // Evenly spaced in their logarithm, the sizes leave out none of the small ones.
  const sizes = [...new Set(range(MAX_SIZES).map((at) => Math.round(limit ** (1 - at / (MAX_SIZES - 1)))))];
  const trials = await trialsOfSizes(trainer, subset, options, sizes);
  const isPlain = trials.length === 0 || trainingSet.rows.length >= ROWS_FOR_PLAIN_LEAVES;
  const calibration: Calibration = isPlain
    ? { shrinkage: 0, firstSize: 0 }
    : calibrate(trainer, trials, sizeMetric(options, trainingSet));
  const { shrinkage, firstSize, errors = errorsOn(trainer, trials, options, sizes, shrinkage) } = calibration;
  const rootError = errors[sizes.length - 1].error;
  // Where the folds' paths all jump past a size, the trees that were scored had more leaves than it.
  const leavesAt = (at: number): number =>
    Math.max(sizes[at], trials.length > 0 ? Math.min(...trials.map((trial) => leavesOfTrial(trial, at))) : 0);
  return errors
    .map((error, at) => ({ ...error, minLeaf, shrinkage, leaves: leavesAt(at), rootError }))
    .slice(Math.max(0, firstSize));
}

/** Then a few rows can show a real rule, and smaller leaves may do better. */
function hasLittleNoise(choices: SizeChoice[]): boolean {
  return choices.some(({ shrinkage, error, rootError }) => shrinkage === 0 && error < LITTLE_NOISE * rootError);
}

/** The size for the tree on show is remembered, since the offer of a larger tree asks for it again. */
export function chooseSize(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<SizeChoice> {
  const choose = (): Promise<SizeChoice> => bestSize(trainer, subset, options);
  if (subset.isFold) return choose();
  return trainer.cache.sizes.get(JSON.stringify([subset.id, options]), trainer.executor, choose);
}

async function bestSize(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<SizeChoice> {
  const { trainingSet } = trainer;
  const choices = await choicesWith(trainer, subset, options, options.minLeaf ?? usualLeaf(trainingSet));
  if (options.minLeaf === undefined && trainingSet.rows.length < ROWS_FOR_PLAIN_LEAVES && hasLittleNoise(choices))
    choices.push(...(await choicesWith(trainer, subset, options, usualLeaf(trainingSet, SMALL_LEAF))));
  choices.sort((a, b) => a.leaves - b.leaves || a.error - b.error);
  const best = choices.reduce((least, choice) => (choice.error < least.error ? choice : least));
  // The best of many sizes beats the root a little by chance. With rare counts the loss is nearly all noise, and a
  // real lead shows only row by row.
  const chance = Math.min(ROOT_ERRORS * best.standardError, LEAD_ERRORS * (best.leadError ?? Infinity));
  if (best.rootError - best.error <= chance) return choices[0];
  const scale = errorScale(sizeMetric(options, trainingSet), best.rootError);
  const tolerance = Math.max(TOLERANCE * scale, TOLERATED_ERRORS * best.standardError);
  const good = choices.find(({ error }) => error <= best.error + tolerance) ?? best;
  const leafPrice = (PRICE_OF_LIMIT * scale) / leafLimit(options, trainingSet);
  const priced = ({ error, leaves }: SizeChoice): number => error + leafPrice * leaves;
  return choices
    .filter(({ leaves }) => leaves > 1 && leaves < good.leaves)
    .reduce((least, choice) => (priced(choice) < priced(least) ? choice : least), good);
}

/** The grown tree, and the alpha, least leaf and shrinkage that automatic pruning gives it. */
export async function pruneAutomatically(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
): Promise<{ grown: GrownTree; alpha: number; minLeaf: number; shrinkage: number }> {
  await growAhead(trainer, subset, options);
  // The usual least leaf nearly always wins, so its tree does not wait for the folds that choose.
  const { trainingSet } = trainer;
  const growsMeanwhile = !subset.isFold && trainer.growsTreesAtOnce;
  const usual = growsMeanwhile && growAuto(trainer, subset, growthOptions(options, trainingSet));
  const choice = chooseSize(trainer, subset, options);
  await joinAll<unknown>([Promise.resolve(usual), choice]);
  const { minLeaf, shrinkage, leaves } = await choice;
  const grown = await growAuto(trainer, subset, growthOptions(options, trainingSet, minLeaf));
  return { grown, alpha: alphaForSize(grown.path, options.leaves ?? leaves), minLeaf, shrinkage };
}
