// A model that is scored only to decide what to tell the user, and is never shown.

import { fitModel, type Trainer } from "../learn";
import { batchOf } from "../model/bound-table";
import type { Metric, ResolvedOptions } from "../model/options";
import { predictOutputs } from "../model/predict";
import { addScores, chunksOf, scoringPlan } from "./evaluate";
import { Scorer } from "./scores";

export interface Trial {
  metric: Metric;
  score: number;
  error: number;
}

export async function runTrial(given: Trainer, options: ResolvedOptions, metric: Metric): Promise<Trial> {
  const trainer = given.withoutProgress();
  const { classCount } = trainer.data;
  const scorer = new Scorer(classCount, metric, true);
  await trainer.inOrder(
    scoringPlan(trainer, options)[0],
    ({ training }) => fitModel(trainer, training, options),
    ({ predictor }, { heldOut }) => {
      for (const rows of chunksOf(heldOut, classCount))
        addScores(scorer, trainer.trainingSet, rows, predictOutputs(predictor, batchOf(trainer, rows)));
    },
  );
  return { metric, score: scorer.score(), error: scorer.standardError() };
}
