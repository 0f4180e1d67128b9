// A look inside an ensemble: its score as trees are added, how stable its roots are, and which rows it found hard.
import { range, spread } from "../base/numbers";
import { attendedWeights } from "../learn/adaboost";
import { fitModel } from "../learn/fit";
import type { Committee, Model } from "../model/model";
import { Tally } from "../model/predict";
import type { EnsembleDetail } from "../model/views";
import { modelNames } from "../model/words";
import { commonest } from "./distributions";
import { addScores, answeredRows, batchOf, isScoredOutOfBag, outOfBag, scoringPlan } from "./evaluate";
import { addTrees } from "./polling";
import { Scorer } from "./scores";
import type { Study } from "./study";

const FIRST_ROUNDS = 10;
const LATER_ROUNDS = 30;
const HEAVIEST_ROWS = 10;

function treesPerRound({ initial }: Committee): number {
  return initial?.length ?? 1;
}

async function scoreCurve(
  study: Study,
  committee: Committee,
): Promise<Pick<EnsembleDetail, "curve" | "heldOutMethod">> {
  const { trainer, options, training } = study;
  const { problem } = trainer;
  const all = range(committee.trees.length / treesPerRound(committee)).map((at) => at + 1);
  const rounds = [...all.slice(0, FIRST_ROUNDS), ...spread(all.slice(FIRST_ROUNDS), LATER_ROUNDS)];
  const [trained, unseen] = [0, 1].map(() => rounds.map(() => new Scorer(problem.data.classCount)));
  /** Scores the model after each of `rounds`. A committee that ended early stays as it ended. */
  const score = async (
    model: Committee,
    rows: Int32Array,
    scorers: Scorer[],
    only?: (tree: number) => Int32Array,
  ): Promise<void> => {
    const tally = new Tally(model, batchOf(trainer, rows));
    const trees = [...model.trees.keys()];
    const ends = [0, ...rounds].map((round) => round * treesPerRound(model));
    for (const [at, scorer] of scorers.entries()) {
      await addTrees(tally, trainer.crew, trees.slice(ends[at], ends[at + 1]), only);
      const answered = only ? answeredRows(tally, rows) : { rows, outputs: tally.outputs() };
      addScores(scorer, problem, answered.rows, answered.outputs);
    }
  };
  await score(committee, training.rows, trained);

  const isOutOfBag = isScoredOutOfBag(committee as Model["predictor"], options);
  const [folds, method] = isOutOfBag ? [[], { method: "out-of-bag" as const }] : scoringPlan(trainer, options);
  if (isOutOfBag) await score(committee, training.rows, unseen, outOfBag(training.rows.length, options.seed));
  await trainer.inOrder(
    folds,
    async (fold) =>
      fold.training.isFold ? ((await fitModel(trainer, fold.training, options)).predictor as Committee) : committee,
    (model, fold) => score(model, fold.heldOut, unseen),
  );
  const isScored = isOutOfBag || folds.length > 0;
  const curve = rounds.map((trees, at) => ({
    trees,
    training: trained[at].headline(),
    heldOut: isScored ? unseen[at].headline() : undefined,
  }));
  return { curve, heldOutMethod: isScored ? method : undefined };
}

function rootShares({ trees }: Committee, { features }: Model): EnsembleDetail["roots"] {
  const counts = features.map(() => 0);
  for (const { tree } of trees) if (tree.column[0] >= 0) counts[tree.column[0]]++;
  return commonest(counts, counts.length).map((column) => ({
    column: features[column].name,
    share: counts[column] / trees.length,
  }));
}

function heaviestRows({ trainer, training, options }: Study, { trees }: Committee): EnsembleDetail["heaviestRows"] {
  const { data, table } = trainer.problem;
  const weights = attendedWeights({ data, sample: trainer.sample(training, options), options }, trees);
  return commonest(weights, HEAVIEST_ROWS).map((at) => {
    const row = training.rows[at];
    return { row, line: table.lines[row], weight: weights[at] };
  });
}

/** Without its table, only what the trees themselves tell. */
export async function describeEnsemble(model: Model, study?: Study): Promise<EnsembleDetail> {
  const { predictor } = model;
  const detail: EnsembleDetail = { metric: model.task === "classification" ? "accuracy" : "r2", curve: [] };
  if (predictor.method === "tree") return detail;
  if ("parts" in predictor) {
    return {
      ...detail,
      parts: predictor.parts.map(({ method }, at) => ({ label: modelNames[method], weight: predictor.weights?.[at] })),
    };
  }
  if (predictor.method === "bagging" || predictor.method === "forest") detail.roots = rootShares(predictor, model);
  if (!study) return detail;
  if (predictor.method === "adaboost") detail.heaviestRows = heaviestRows(study, predictor);
  return { ...detail, ...(await scoreCurve(study, predictor)) };
}
