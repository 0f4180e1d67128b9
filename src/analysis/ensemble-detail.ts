// A look inside an ensemble: its score as trees are added, how stable its roots are, and which rows it found hard.
import { commonest, range, spread } from "../base/numbers";
import { boostedWeights, fitModel, metricFor, type TrainedModel } from "../learn";
import { batchOf } from "../model/bound-table";
import { traitsOf } from "../model/ensembles";
import { usualMetric } from "../model/metrics";
import type { Ensemble, Model } from "../model/model";
import { Aggregator } from "../model/predict";
import type { EnsembleDetail } from "../model/views";
import { modelNames } from "../model/words";
import { lineOf } from "../table/rows";
import { addTrees } from "./ensemble-outputs";
import { addScores, answeredRows, isScoredOutOfBag, outOfBag, scoringPlan } from "./evaluate";
import { Scorer } from "./scores";

const FIRST_ROUNDS = 10;
const LATER_ROUNDS = 30;
const HEAVIEST_ROWS = 10;

function treesPerRound({ initial }: Ensemble): number {
  return initial?.length ?? 1;
}

async function scoreCurve(
  trained: TrainedModel,
  ensemble: Ensemble,
): Promise<Pick<EnsembleDetail, "curve" | "heldOutMethod">> {
  const { trainer, options, training } = trained;
  const { trainingSet } = trainer;
  const all = range(ensemble.trees.length / treesPerRound(ensemble)).map((at) => at + 1);
  const rounds = [...all.slice(0, FIRST_ROUNDS), ...spread(all.slice(FIRST_ROUNDS), LATER_ROUNDS)];
  const [seen, unseen] = [0, 1].map(() =>
    rounds.map(() => new Scorer(trainingSet.data.classCount, metricFor(options, trainingSet), true)),
  );
  /** Scores the model after each of `rounds`. An ensemble that ended early stays as it ended. */
  const score = async (
    model: Ensemble,
    rows: Int32Array,
    scorers: Scorer[],
    only?: (tree: number) => Int32Array,
  ): Promise<void> => {
    const aggregator = new Aggregator(model, batchOf(trainer, rows));
    const trees = [...model.trees.keys()];
    const ends = [0, ...rounds].map((round) => round * treesPerRound(model));
    for (const [at, scorer] of scorers.entries()) {
      await addTrees(aggregator, trainer.executor, trees.slice(ends[at], ends[at + 1]), only);
      const answered = only ? answeredRows(aggregator, rows) : { rows, outputs: aggregator.outputs() };
      addScores(scorer, trainingSet, answered.rows, answered.outputs);
    }
  };
  await score(ensemble, training.rows, seen);

  const isOutOfBag = isScoredOutOfBag(trainer, ensemble as Model["predictor"], options);
  const [folds, method] = isOutOfBag ? [[], { method: "out-of-bag" as const }] : scoringPlan(trainer, options);
  if (isOutOfBag) await score(ensemble, training.rows, unseen, outOfBag(trainer, options));
  await trainer.inOrder(
    folds,
    async (fold) =>
      fold.training.isFold ? ((await fitModel(trainer, fold.training, options)).predictor as Ensemble) : ensemble,
    (model, fold) => score(model, fold.heldOut, unseen),
  );
  const isScored = isOutOfBag || folds.length > 0;
  const curve = rounds.map((trees, at) => ({
    trees,
    training: seen[at].score(),
    heldOut: isScored ? unseen[at].score() : undefined,
  }));
  return { curve, heldOutMethod: isScored ? method : undefined };
}

function rootShares({ trees }: Ensemble, { features }: Model): EnsembleDetail["roots"] {
  const counts = features.map(() => 0);
  for (const { tree } of trees) if (tree.column[0] >= 0) counts[tree.column[0]]++;
  return commonest(counts, counts.length).map((column) => ({
    column: features[column].name,
    share: counts[column] / trees.length,
  }));
}

function heaviestRows(
  { trainer, training, options }: TrainedModel,
  { trees }: Ensemble,
): EnsembleDetail["heaviestRows"] {
  const { data, table } = trainer.trainingSet;
  const weights = boostedWeights({ data, sample: trainer.sample(training, options), options }, trees);
  return commonest(weights, HEAVIEST_ROWS).map((at) => {
    const row = training.rows[at];
    return { row, line: lineOf(table, row), weight: weights[at] };
  });
}

/** Describes an ensemble. Without `trained`, it gives only what the trees themselves tell. */
export async function describeEnsemble(model: Model, trained?: TrainedModel): Promise<EnsembleDetail> {
  const { predictor } = model;
  const detail: EnsembleDetail = {
    metric: trained ? metricFor(trained.options, trained.trainer.trainingSet) : usualMetric(model.task),
    curve: [],
  };
  if (predictor.method === "tree") return detail;
  if ("parts" in predictor) {
    return {
      ...detail,
      parts: predictor.parts.map(({ method }, at) => ({ label: modelNames[method], weight: predictor.weights?.[at] })),
    };
  }
  if (traitsOf(predictor.method).learnsFrom === "bootstrap") detail.roots = rootShares(predictor, model);
  if (!trained) return detail;
  if (traitsOf(predictor.method).learnsFrom === "weights") detail.heaviestRows = heaviestRows(trained, predictor);
  return { ...detail, ...(await scoreCurve(trained, predictor)) };
}
