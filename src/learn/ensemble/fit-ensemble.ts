// An ensemble of trees, by its method.

import { traitsOf } from "../../model/ensembles";
import type { ResolvedOptions } from "../../model/options";
import { fitHistogramBoosting } from "../histogram/boosting";
import type { EnsembleFit, Trainer } from "../trainer";
import type { Subset } from "../validate/folds";
import { adaBoostJob } from "./adaboost";
import { fitBagged } from "./bagging";
import { boostingJob } from "./gradient-boosting";

/** How it is scored makes no difference to an ensemble. */
export function ensembleKey(part: Subset, options: ResolvedOptions): string {
  return JSON.stringify([part.id, { ...options, folds: undefined, holdout: undefined }]);
}

export function growEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<EnsembleFit> {
  const { learnsFrom, isBinned } = traitsOf(options.ensemble);
  if (isBinned) return fitHistogramBoosting(trainer, part, options);
  const sample = trainer.sample(part, options);
  if (learnsFrom === "bootstrap") return fitBagged(trainer, sample, options);
  const job = learnsFrom === "weights" ? adaBoostJob : boostingJob;
  return trainer.run(job, { data: trainer.data, sample, options }, options.trees);
}

export function fitEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<EnsembleFit> {
  return trainer.cache.ensembles.get(ensembleKey(part, options), trainer.executor, () =>
    growEnsemble(trainer, part, options),
  );
}
