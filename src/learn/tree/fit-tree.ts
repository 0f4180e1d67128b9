// A single tree from start to end: grown, then pruned as the options say. Only the subset's own rows are looked at.
import type { Job } from "../../base/executor";
import { spread } from "../../base/numbers";
import { algorithms } from "../../model/algorithms";
import type { SavedModel } from "../../model/format/schema";
import type { ResolvedOptions } from "../../model/options";
import { flatten, leafCount, type Tree, unflatten } from "../../model/tree";
import { summarizeSample } from "../criteria/criterion";
import type { Dataset, Sample, TreeParams } from "../data/dataset";
import { treeParams } from "../defaults";
import { pruneAutomatically, sizeMetric } from "../prune/auto";
import { GrownTree, type PruningStep, pruneAt } from "../prune/cost-complexity";
import { PessimisticPruner } from "../prune/pessimistic";
import { withEstimates } from "../prune/shrinkage";
import { collapse, mergeEqualLeaves } from "../prune/simplify";
import { errorsAt, type StepError } from "../prune/size-errors";
import { alphasToTry, smallestWithinOneError, typicalSteps } from "../prune/size-selection";
import { trialOf } from "../prune/trial";
import type { Trainer } from "../trainer";
import { LARGE_TABLE_ROWS, type Subset } from "../validate/folds";

/** On a large table, the path is followed down to an alpha of this share of the root's impurity. */
const LEAST_ALPHA_SHARE = 2e-5;
/** AUC is worked out anew for each step, so a long path is thinned. */
const MAX_RANKED_STEPS = 200;

export interface TreeFit {
  tree: Tree;
  pruning?: SavedModel["pruning"];
}

export interface SizeTrials {
  grown: GrownTree;
  /** Largest first, with each step's held-out error. */
  steps: (PruningStep & StepError)[];
  recommended: number;
  foldCount: number;
}

/** The tree that pruning starts from, and the least alpha for which it is the same as the fully grown one. */
async function grow(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
): Promise<{ grown: GrownTree; floor: number }> {
  const { trainingSet } = trainer;
  const params: TreeParams = treeParams(options, subset.rows.length);
  // No row would use them, and nobody will see them.
  if (subset.isFold && !trainingSet.hasUnplaceableRows) params.surrogates = 0;
  const alpha = options.prune === "cv" ? Infinity : (options.ccpAlpha ?? 0);
  let floor = 0;
  if (alpha > 0 && trainingSet.rows.length >= LARGE_TABLE_ROWS && options.maxLeaves === undefined) {
    const root = summarizeSample(trainingSet.data, trainer.sample(subset, options), options.criterion);
    floor = LEAST_ALPHA_SHARE * root.impurity;
    // Half, so that an alpha chosen for the whole table also suits each fold's tree.
    if (alpha >= floor / 2) params.minCost = (floor / 2) * root.weight;
  }
  const grown = await trainer.grown(subset, options, params);
  if (!algorithms[options.algorithm].collapses) return { grown, floor };
  const root = unflatten(grown.tree);
  collapse(root);
  return { grown: new GrownTree(flatten(root)), floor };
}

/** Cross-validates the whole pruning path within the subset. */
export async function trySizes(trainer: Trainer, subset: Subset, given: ResolvedOptions): Promise<SizeTrials> {
  const options: ResolvedOptions = { ...given, prune: "cv" };
  const folds = trainer.foldSplitter.tuningFolds(subset, options);
  const subsets = [subset, ...folds.map(({ training }) => training)];
  const [{ grown, floor }, ...others] = await trainer.each(subsets, (each) => grow(trainer, each, options));
  const metric = sizeMetric(options, trainer.trainingSet);
  const all = typicalSteps(grown.path, floor);
  const path = metric === "auc" ? spread(all, MAX_RANKED_STEPS) : all;
  const alphas = alphasToTry(path);
  trainer.executor.checkCancelled();
  const trials = folds.map(({ training, heldOut }, fold) =>
    trialOf(trainer.data, others[fold].grown, alphas, trainer.weigh(heldOut, training, options)),
  );
  const errors =
    trials.length > 0 ? errorsAt(trainer.data, trials, metric) : path.map(() => ({ error: 0, standardError: 0 }));
  const steps = path.map((step, at) => ({ ...step, ...errors[at] }));
  return { grown, steps, recommended: smallestWithinOneError(errors), foldCount: folds.length };
}

export const pessimisticJob: Job<{ data: Dataset; tree: Tree; sample: Sample; options: ResolvedOptions }, Tree> = {
  name: "prune-pessimistically",
  run({ data, tree, sample, options }, executor) {
    const root = unflatten(tree);
    new PessimisticPruner(data, options, executor).prune(root, sample);
    return flatten(root);
  },
};

async function growWithAlpha(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
): Promise<{ grown: GrownTree; alpha?: number; minLeaf?: number; shrinkage?: number }> {
  if (options.prune === "auto") return pruneAutomatically(trainer, subset, options);
  if (options.prune !== "cv") return { grown: (await grow(trainer, subset, options)).grown, alpha: options.ccpAlpha };
  const { grown, steps, recommended } = await trySizes(trainer, subset, options);
  return { grown, alpha: steps[recommended].alpha };
}

export async function fitTree(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<TreeFit> {
  const { data } = trainer.trainingSet;
  const { grown, alpha: exact, minLeaf, shrinkage } = await growWithAlpha(trainer, subset, options);
  // The digits beyond are rounding error, which the order of the rows could change.
  const alpha = options.ccpAlpha ?? (exact && Number(exact.toPrecision(12)));
  let tree = pruneAt(grown, alpha ?? 0);
  if (options.prune === "pessimistic") {
    tree = await trainer.run(pessimisticJob, { data, tree, sample: trainer.sample(subset, options), options });
  }
  if (options.mergeLeaves && data.classCount > 0) {
    const root = unflatten(tree);
    mergeEqualLeaves(root);
    tree = flatten(root);
  }
  const pruning = alpha === undefined ? undefined : { alpha, grownLeaves: leafCount(grown.tree), minLeaf, shrinkage };
  return { tree: withEstimates(tree, shrinkage, data.classCount > 0), pruning };
}
