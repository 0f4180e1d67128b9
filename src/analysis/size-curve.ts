// Training and held-out scores along the pruning path.

import { range, spread } from "../base/numbers";
import {
  alphasToTry,
  choosesSize,
  errorsAt,
  errorsOfSizes,
  type GrownTree,
  growthOptions,
  pruneAutomatically,
  type StepError,
  type Subset,
  scoreOfError,
  sizeMetric,
  smallestWithinOneError,
  type Trainer,
  trialOf,
  trySizes,
} from "../learn";
import type { Options, ResolvedOptions } from "../model/options";
import type { SizeCurve } from "../model/views";

/** Every one of the smallest trees is offered, and a spread of the rest. */
const SMALLEST_STEPS = 100;
const OTHER_STEPS = 98;

/** A path's steps, largest first, each with the options that give its tree. */
interface Path {
  grown: GrownTree;
  shrinkage?: number;
  steps: (StepError & { alpha: number; leaves: number; options: Options })[];
  recommended: number;
}

async function automaticPath(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<Path> {
  const { grown, alpha: chosen, minLeaf, shrinkage } = await pruneAutomatically(trainer, subset, options);
  const path = spread(grown.path.steps, SMALLEST_STEPS + OTHER_STEPS);
  const sizes = path.map(({ leaves }) => leaves);
  const errors = await errorsOfSizes(
    trainer,
    subset,
    growthOptions(options, trainer.trainingSet, minLeaf),
    sizes,
    shrinkage,
  );
  const steps = path.map(({ alpha, leaves }, at) => ({ ...errors[at], alpha, leaves, options: { leaves } }));
  return { grown, shrinkage, steps, recommended: steps.findLastIndex(({ alpha }) => alpha <= chosen) };
}

async function costComplexityPath(trainer: Trainer, subset: Subset, options: ResolvedOptions): Promise<Path> {
  const { grown, steps, recommended } = await trySizes(trainer, subset, options);
  return {
    grown,
    recommended,
    steps: steps.map((step) => ({ ...step, options: { prune: "none", ccpAlpha: step.alpha } })),
  };
}

export async function sizeCurve(trainer: Trainer, given: ResolvedOptions): Promise<SizeCurve> {
  const options = { ...given, leaves: undefined };
  const { training } = trainer.foldSplitter.main(options);
  const { grown, shrinkage, steps, recommended } = await (choosesSize(options) ? automaticPath : costComplexityPath)(
    trainer,
    training,
    options,
  );
  const metric = sizeMetric(options, trainer.trainingSet);
  const simplest = smallestWithinOneError(steps);
  const all = range(steps.length).reverse();
  const offered = new Set([
    ...all.slice(0, SMALLEST_STEPS),
    ...spread(all.slice(SMALLEST_STEPS), OTHER_STEPS),
    recommended,
    simplest,
  ]);
  const shown = range(steps.length).filter((step) => offered.has(step));
  const alphas = alphasToTry(shown.map((step) => steps[step]));
  const trial = trialOf(trainer.data, grown, alphas, trainer.sample(training, options));
  const fitted = errorsAt(trainer.data, [trial], metric, shrinkage);
  const heldOutScore = (error: number): number => scoreOfError(metric, error, steps[steps.length - 1].error);
  const foldCount = trainer.foldSplitter.tuningFolds(training, options).length;
  return {
    metric,
    steps: shown
      .map((step, at) => {
        const { leaves, error, standardError, options: change } = steps[step];
        const heldOut = heldOutScore(error);
        return {
          leaves,
          training: scoreOfError(metric, fitted[at].error, fitted[fitted.length - 1].error),
          heldOut,
          standardError: Math.abs(heldOutScore(error + standardError) - heldOut),
          options: change,
        };
      })
      .reverse(),
    recommended: shown.length - 1 - shown.indexOf(recommended),
    simplest: shown.length - 1 - shown.indexOf(simplest),
    method: trainer.foldSplitter.method(options, foldCount),
  };
}
