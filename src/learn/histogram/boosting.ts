// Histogram boosting (Ke and others, 2017): gradient boosting with Newton steps, on columns cut into a few bins.

import { log } from "../../base/elementary";
import { InputError } from "../../base/errors";
import type { Executor, Job } from "../../base/executor";
import { countOf, formatCount } from "../../base/text";
import { combiningOf } from "../../model/ensembles";
import type { Ensemble } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import { Aggregator, predictBatch } from "../../model/predict";
import type { Dataset, Sample } from "../data/dataset";
import { type BoostingInput, endedEarly } from "../ensemble/adaboost";
import { MAX_ENSEMBLE_NUMBERS } from "../ensemble/bagging";
import { checkTreeCount, initialScores, whyBoostingEnds } from "../ensemble/gradient-boosting";
import type { EnsembleFit, Trainer } from "../trainer";
import type { Subset } from "../validate/folds";
import { growRounds } from "./rounds";

/** Early stopping waits so many rounds for a better loss; more if they are small enough to add up to less than one. */
const PATIENCE = 10;
/** A node holds this many numbers. */
const NODE_NUMBERS = 9;

function emptyEnsemble({ data, sample, options }: BoostingInput): Ensemble & { initial: number[] } {
  const initial = initialScores(data, sample);
  const { trees: rounds = 1, maxLeaves = 1, minLeaf = 1, learningRate } = options;
  checkTreeCount(rounds, initial.length);
  const [trees, leaves] = [rounds * initial.length, Math.min(maxLeaves, sample.rows.length / minLeaf)];
  if (2 * leaves * trees * NODE_NUMBERS > MAX_ENSEMBLE_NUMBERS) {
    throw new InputError(
      `${formatCount(trees)} trees of this size would not fit in memory. Use fewer, or fewer leaves.`,
      {
        settings: ["trees", "maxLeaves"],
      },
    );
  }
  return {
    method: "hist-boosting",
    ...combiningOf("hist-boosting", data.classCount),
    initial,
    learningRate,
    trees: [],
  };
}

export const histogramBoostingJob: Job<BoostingInput, EnsembleFit> = {
  name: "histogram-boosting",
  async run(input, executor) {
    const { data, sample, options } = input;
    const { trees: rounds = 1, minLeaf = 1 } = options;
    const ensemble = emptyEnsemble(input);
    let round = 0;
    for await (const trees of growRounds(data, sample, ensemble.initial, options, executor)) {
      ensemble.trees.push(...trees.map((tree) => ({ tree })));
      executor.report({ message: `Round ${++round} of ${rounds}`, share: round / rounds });
      const ended = `Histogram boosting ended after ${countOf(round, "round")}`;
      if (sample.rows.length < 2 * minLeaf) {
        const why = `${countOf(sample.rows.length, "row")} cannot fill two leaves of ${minLeaf}. Lower the minimum leaf.`;
        return { ensemble, notices: endedEarly(`${ended}: ${why}`, ["minLeaf"]) };
      }
      const why = whyBoostingEnds(trees, round < rounds);
      if (why) return { ensemble, notices: endedEarly(`${ended}: ${why}`) };
    }
    return { ensemble, notices: [] };
  },
};

/** The loss that boosting lowers: the squared error, or the log loss. */
function lossOf(outputs: Float64Array, { targets, classCount }: Dataset, { rows, weights }: Sample): number {
  let loss = 0;
  for (let at = 0; at < rows.length; at++) {
    const target = targets[rows[at]];
    const own =
      classCount === 0
        ? (target - outputs[at]) ** 2
        : -log(Math.max(Number.EPSILON, outputs[at * classCount + target]));
    loss += own * (weights ? weights[at] : 1);
  }
  return loss;
}

/** The number of rounds after which the held-back rows' loss is least. */
export const stoppingJob: Job<BoostingInput & { heldBack: Sample }, number> = {
  name: "early-stopping",
  async run(input, executor: Executor) {
    const { data, sample, options, heldBack } = input;
    const ensemble = emptyEnsemble(input);
    const answers = new Aggregator(ensemble, { ...data, rows: heldBack.rows });
    const patience = Math.max(PATIENCE, 1 / (options.learningRate ?? 1));
    let [round, best] = [0, { round: 1, loss: Infinity }];
    for await (const trees of growRounds(data, sample, ensemble.initial, options, executor)) {
      executor.report({ message: `Choosing the number of rounds: ${++round}` });
      for (const tree of trees) {
        const index = ensemble.trees.push({ tree }) - 1;
        answers.add(index, predictBatch(answers.batchFor(index), executor.checkCancelled));
      }
      const loss = lossOf(answers.outputs(), data, heldBack);
      if (loss < best.loss) best = { round, loss };
      if (round - best.round >= patience || whyBoostingEnds(trees, true)) break;
    }
    return best.round;
  },
};

/** With early stopping, a trial on most of the rows chooses the number of rounds, and then all the rows are boosted. */
export async function fitHistogramBoosting(
  trainer: Trainer,
  part: Subset,
  options: ResolvedOptions,
): Promise<EnsembleFit> {
  const { data, foldSplitter } = trainer;
  const boost = (trees = options.trees): Promise<EnsembleFit> =>
    trainer.run(
      histogramBoostingJob,
      { data, sample: trainer.sample(part, options), options: { ...options, trees } },
      trees,
    );
  // In time, the last fold is the one that learns from the most rows.
  const fold = options.earlyStopping && foldSplitter.tuningFolds(part, { ...options, folds: undefined }).at(-1);
  if (!fold) return boost();
  const { training, heldOut } = fold;
  const heldBack = trainer.weigh(heldOut.toSorted(), training, options);
  const trial = { data, sample: trainer.sample(training, options), options, heldBack };
  const rounds = await trainer.run(stoppingJob, trial, options.trees);
  const { ensemble, notices } = await boost(rounds);
  const held = countOf(heldOut.length, "held-back row");
  const message =
    rounds === options.trees
      ? `The loss on ${held} was still falling after ${countOf(rounds, "round")}. More rounds may score better.`
      : `Early stopping chose ${countOf(rounds, "round")}, after which the loss on ${held} fell no further.`;
  const settings = rounds === options.trees ? ["trees"] : undefined;
  return { ensemble, notices: [{ kind: "early-stopping", level: "info", message, settings }, ...notices] };
}
