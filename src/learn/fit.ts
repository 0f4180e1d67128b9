// The whole procedure that the options describe, on one part of the rows. A score repeats it on each fold.
import type { Notice } from "../base/errors";
import { concatenate } from "../base/numbers";
import { traitsOf } from "../model/ensembles";
import type { MetaEnsemble, Predictor } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { isEnsemble } from "../model/options";
import { predictOutputs } from "../model/predict";
import { ensembleMethods, resolveOptions } from "./defaults";
import { adaBoostJob } from "./ensemble/adaboost";
import { fitBagged } from "./ensemble/bagging";
import { boostingJob } from "./ensemble/gradient-boosting";
import { learnTop, learnWeights, type OutOfFold } from "./ensemble/stacking";
import { fitHistogramBoosting } from "./histogram/boosting";
import type { EnsembleFit, Trainer } from "./trainer";
import { fitTree, type TreeFit } from "./tree/fit-tree";
import type { Fold, Subset } from "./validate/folds";

/** Each costs four ensembles, inside every fold of the score. */
const BLENDING_FOLDS = 3;

export interface Fit extends Pick<TreeFit, "pruning"> {
  predictor: Predictor;
  notices: Notice[];
}

/** How it is scored makes no difference to an ensemble. */
function ensembleKey(part: Subset, options: ResolvedOptions): string {
  return JSON.stringify([part.id, { ...options, folds: undefined, holdout: undefined }]);
}

function growEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<EnsembleFit> {
  const { learnsFrom, isBinned } = traitsOf(options.ensemble);
  if (isBinned) return fitHistogramBoosting(trainer, part, options);
  const sample = trainer.sample(part, options);
  if (learnsFrom === "bootstrap") return fitBagged(trainer, sample, options);
  const job = learnsFrom === "weights" ? adaBoostJob : boostingJob;
  return trainer.run(job, { data: trainer.data, sample, options }, options.trees);
}

function fitEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<EnsembleFit> {
  return trainer.cache.ensembles.get(ensembleKey(part, options), trainer.executor, () =>
    growEnsemble(trainer, part, options),
  );
}

/** An ensemble's outputs for a fold. They are cached, as every blend needs them, and its trees would fill the memory. */
function heldOutOutputs(
  trainer: Trainer,
  { training, heldOut }: Fold,
  options: ResolvedOptions,
): Promise<Float64Array> {
  const { cache, executor, trainingSet } = trainer;
  const key = ensembleKey(training, options);
  return cache.outputs.get(key, executor, async () => {
    const { ensemble } = cache.ensembles.peek(key) ?? (await growEnsemble(trainer, training, options));
    return predictOutputs(ensemble, { ...trainingSet.data, rows: heldOut, checkCancelled: executor.checkCancelled });
  });
}

async function outOfFold(trainer: Trainer, part: Subset, folds: Fold[], parts: ResolvedOptions[]): Promise<OutOfFold> {
  const outputs: Float64Array[] = [];
  for (const options of parts) {
    const pieces = await trainer.each(folds, (fold) => heldOutOutputs(trainer, fold, options));
    outputs.push(concatenate(Float64Array, pieces));
  }
  const heldOut = folds.map((fold) => fold.heldOut);
  return { sample: trainer.weigh(concatenate(Int32Array, heldOut), part, parts[0]), outputs };
}

async function fitMetaEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<MetaEnsemble> {
  const method = options.ensemble as MetaEnsemble["method"];
  const partOptions = ensembleMethods.map(
    (ensemble) => resolveOptions({ ...options, ensemble }, trainer.trainingSet)[0],
  );
  const parts = (await trainer.each(partOptions, (each) => fitEnsemble(trainer, part, each))).map(
    (fit) => fit.ensemble,
  );
  const folds = method === "blend" ? [] : trainer.foldSplitter.tuningFolds(part, options, BLENDING_FOLDS);
  // One row leaves nothing to hold out.
  if (folds.length === 0) return { method: "blend", parts, weights: parts.map(() => 1 / parts.length) };
  const answers = await outOfFold(trainer, part, folds, partOptions);
  if (method === "stack") return { method, parts, top: await learnTop(trainer, answers, options) };
  return { method, parts, weights: learnWeights(trainer, answers) };
}

export async function fitModel(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<Fit> {
  if (!isEnsemble(options)) {
    const { tree, pruning } = await fitTree(trainer, part, options);
    return { predictor: { method: "tree", tree }, pruning, notices: [] };
  }
  if (!traitsOf(options.ensemble).learnsFrom) {
    return { predictor: await fitMetaEnsemble(trainer, part, options), notices: [] };
  }
  const { ensemble, ...rest } = await fitEnsemble(trainer, part, options);
  return { predictor: ensemble, ...rest };
}
