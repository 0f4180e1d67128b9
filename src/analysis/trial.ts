// A model that is scored only to decide what to tell the user, and is never shown.

import { fitForScoring, type Trainer } from "../learn";
import type { Metric, ResolvedOptions } from "../model/options";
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
    ({ training }) => fitForScoring(trainer, training, options),
    ({ outputsFor }, { heldOut }) => {
      for (const rows of chunksOf(heldOut, classCount)) addScores(scorer, trainer.trainingSet, rows, outputsFor(rows));
    },
  );
  return { metric, score: scorer.score(), error: scorer.standardError() };
}
