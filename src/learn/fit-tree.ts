// A single tree from start to end: grown, then pruned as the options say. Only the part's own rows are looked at.
import type { Task } from "../base/crew";
import type { SavedModel } from "../model/format";
import type { ResolvedOptions } from "../model/options";
import { flatten, leafCount, type Tree, unflatten } from "../model/tree";
import { type PruningStep, pruneAt } from "./cost-complexity";
import type { Dataset, Rules, Sample } from "./dataset";
import { rulesFor } from "./defaults";
import { LARGE_TABLE_ROWS, type Part } from "./folds";
import { summarizeSample } from "./impurity";
import { PessimisticPruner } from "./pessimistic";
import { collapse, mergeEqualLeaves } from "./simplify";
import type { Trainer } from "./trainer";
import { alphasToTry, errorsAt, type StepError, smallestWithinOneError, typicalSteps } from "./tuning";

/** On a large table, the path is followed down to an alpha of this share of the root's impurity. */
const LEAST_ALPHA_SHARE = 2e-5;

export interface TreeFit {
  tree: Tree;
  pruning?: SavedModel["pruning"];
}

export interface SizeTrials {
  grown: Tree;
  /** Largest first, with each step's held-out error. */
  steps: (PruningStep & StepError)[];
  recommended: number;
  foldCount: number;
}

/** The tree that pruning starts from, and the least alpha for which it is the same as the fully grown one. */
async function grow(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<{ grown: Tree; floor: number }> {
  const { problem } = trainer;
  const rules: Rules = rulesFor(options, part.rows.length);
  // No row would use them, and nobody will see them.
  if (part.isFold && !problem.hasUnplaceableRows) rules.surrogates = 0;
  const alpha = options.prune === "cv" ? Number.POSITIVE_INFINITY : (options.ccpAlpha ?? 0);
  let floor = 0;
  if (alpha > 0 && problem.rows.length >= LARGE_TABLE_ROWS && options.maxLeaves === undefined) {
    const root = summarizeSample(problem.data, trainer.sample(part, options), options.criterion);
    floor = LEAST_ALPHA_SHARE * root.impurity;
    // Half, so that an alpha chosen for the whole table also suits each fold's tree.
    if (alpha >= floor / 2) rules.minCost = (floor / 2) * root.weight;
  }
  const grown = await trainer.grown(part, options, rules);
  if (options.algorithm !== "c45") return { grown, floor };
  const root = unflatten(grown);
  collapse(root);
  return { grown: flatten(root), floor };
}

/** Cross-validates the whole pruning path within the part. */
export async function trySizes(trainer: Trainer, part: Part, given: ResolvedOptions): Promise<SizeTrials> {
  const options: ResolvedOptions = { ...given, prune: "cv" };
  const folds = trainer.kept.dealer.tuningFolds(part, options);
  const parts = [part, ...folds.map(({ training }) => training)];
  const [{ grown, floor }, ...others] = await trainer.each(parts, (each) => grow(trainer, each, options));
  const path = typicalSteps(grown, floor);
  const trials = folds.map(({ training, heldOut }, fold) => ({
    tree: others[fold].grown,
    sample: trainer.weigh(heldOut, training, options),
  }));
  trainer.crew.checkCancelled();
  const errors =
    trials.length > 0
      ? errorsAt(trainer.problem.data, trials, alphasToTry(path), options.criterion)
      : path.map(() => ({ error: 0, standardError: 0 }));
  const steps = path.map((step, at) => ({ ...step, ...errors[at] }));
  return { grown, steps, recommended: smallestWithinOneError(errors), foldCount: folds.length };
}

export const pessimisticTask: Task<{ data: Dataset; tree: Tree; sample: Sample; options: ResolvedOptions }, Tree> = {
  name: "prune-pessimistically",
  run({ data, tree, sample, options }, crew) {
    const root = unflatten(tree);
    new PessimisticPruner(data, options, crew).prune(root, sample);
    return flatten(root);
  },
};

async function growWithAlpha(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<[Tree, number?]> {
  if (options.prune !== "cv") return [(await grow(trainer, part, options)).grown, options.ccpAlpha];
  const { grown, steps, recommended } = await trySizes(trainer, part, options);
  // The digits beyond are rounding error, which the order of the rows could change.
  return [grown, Number(steps[recommended].alpha.toPrecision(12))];
}

export async function fitTree(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<TreeFit> {
  const { data } = trainer.problem;
  const [grown, alpha] = await growWithAlpha(trainer, part, options);
  let tree = pruneAt(grown, alpha ?? 0);
  if (options.prune === "pessimistic") {
    tree = await trainer.run(pessimisticTask, { data, tree, sample: trainer.sample(part, options), options });
  }
  if (options.mergeLeaves && data.classCount > 0) {
    const root = unflatten(tree);
    mergeEqualLeaves(root);
    tree = flatten(root);
  }
  return { tree, pruning: alpha === undefined ? undefined : { alpha, grownLeaves: leafCount(grown) } };
}
