// Honest scores: each row is answered by a model that learned nothing from it, not even its size.

import { bootstrapCounts } from "../learn/bagging";
import { gather } from "../learn/dataset";
import { fitModel } from "../learn/fit";
import type { Fold, Part } from "../learn/folds";
import { summarizeSample } from "../learn/impurity";
import type { Problem } from "../learn/problem";
import type { Trainer } from "../learn/trainer";
import type { Evaluation, Scores } from "../model/format";
import type { Committee, Predictor } from "../model/model";
import { largestAt } from "../model/nodes";
import type { ResolvedOptions } from "../model/options";
import { allRows, type Batch, decide, predictOutputs, Tally, widthOf } from "../model/predict";
import { PermutationImportances } from "./importances";
import { addTrees } from "./polling";
import { Scorer } from "./scores";

/** Outputs are made for so many numbers at a time, however many classes there are. */
const OUTPUTS_AT_ONCE = 2 ** 20;

export interface Evaluated {
  evaluation: Evaluation;
  /** By table row: the held-out answer, or NaN. */
  predicted: Float64Array;
}

export function batchOf({ problem: { data }, crew }: Trainer, rows: Int32Array): Batch {
  return { inputs: data.inputs, classCount: data.classCount, rows, checkCancelled: crew.checkCancelled };
}

export function addScores(scorer: Scorer, problem: Problem, rows: Int32Array, outputs: Float64Array): Scorer {
  return scorer.add(
    outputs,
    gather(problem.data.targets, rows),
    problem.rowWeights && gather(problem.rowWeights, rows),
  );
}

function* stretchesOf(rows: Int32Array, classCount: number): Iterable<Int32Array> {
  const length = Math.ceil(OUTPUTS_AT_ONCE / widthOf(classCount));
  for (let from = 0; from < rows.length; from += length) yield rows.subarray(from, from + length);
}

async function outputsOf(trainer: Trainer, predictor: Predictor, rows: Int32Array): Promise<Float64Array> {
  if (!("trees" in predictor)) return predictOutputs(predictor, batchOf(trainer, rows));
  const tally = new Tally(predictor, batchOf(trainer, rows));
  await addTrees(tally, trainer.crew, [...predictor.trees.keys()]);
  return tally.outputs();
}

export async function scoreRows(trainer: Trainer, predictor: Predictor, rows: Int32Array): Promise<Scores> {
  const { problem } = trainer;
  const scorer = new Scorer(problem.data.classCount);
  for (const stretch of stretchesOf(rows, problem.data.classCount)) {
    addScores(scorer, problem, stretch, await outputsOf(trainer, predictor, stretch));
  }
  return scorer.scores();
}

/** Each row's predicted class index, or number. */
export function predictRows(trainer: Trainer, predictor: Predictor, rows: Int32Array): Float64Array {
  const { classCount } = trainer.problem.data;
  const predicted = new Float64Array(rows.length);
  let done = 0;
  for (const stretch of stretchesOf(rows, classCount)) {
    predicted.set(decide(predictOutputs(predictor, batchOf(trainer, stretch)), classCount), done);
    done += stretch.length;
  }
  return predicted;
}

/** Doing nothing: the part's class shares, or its mean, for every row. */
export function baselineOutputs({ data, rowWeights }: Problem, { rows }: Part): (count: number) => Float64Array {
  const sample = { rows, weights: rowWeights && gather(rowWeights, rows) };
  const { outputs } = summarizeSample(data, sample, data.classCount > 0 ? "gini" : "mse");
  // One class wins outright, so that AUC is a half and not the noise between folds.
  const [at, answer] = data.classCount > 0 ? [largestAt(outputs), 1] : [0, outputs[0]];
  return (count) => {
    const answers = new Float64Array(count * outputs.length);
    for (let row = 0; row < count; row++) answers[row * outputs.length + at] = answer;
    return answers;
  };
}

/** Held-out answers, gathered from any number of folds, beside the baseline's for the same rows. */
export class Scoreboard {
  readonly predicted: Float64Array;
  private readonly model: Scorer;
  private readonly baseline: Scorer;

  constructor(private readonly problem: Problem) {
    this.predicted = new Float64Array(problem.data.rowCount).fill(Number.NaN);
    this.model = new Scorer(problem.data.classCount);
    this.baseline = new Scorer(problem.data.classCount);
  }

  /** Returns the fold's own accuracy or R². */
  add({ training, heldOut }: Fold, outputsFor: (rows: Int32Array) => Float64Array): number {
    const { problem } = this;
    const { classCount } = problem.data;
    const own = new Scorer(classCount);
    const baseline = baselineOutputs(problem, training);
    for (const rows of stretchesOf(heldOut, classCount)) {
      const outputs = outputsFor(rows);
      addScores(own, problem, rows, outputs);
      addScores(this.model, problem, rows, outputs);
      addScores(this.baseline, problem, rows, baseline(rows.length));
      decide(outputs, classCount).forEach((answer, at) => {
        this.predicted[rows[at]] = answer;
      });
    }
    return own.headline();
  }

  result(method: Pick<Evaluation, "method" | "folds">): Evaluation {
    const scores = this.model.scores();
    return { ...method, ...scores, standardError: this.standardError(scores), baseline: this.baseline.scores() };
  }

  /** From the spread of the rows' losses. R² is 1 less the mean squared error over the variance. */
  private standardError({ rows, accuracy, r2 = 0, rmse = 0 }: Scores): number {
    if (accuracy !== undefined) return Math.sqrt(Math.max(0, accuracy * (1 - accuracy)) / rows);
    if (rmse === 0) return 0;
    const { data, rowWeights } = this.problem;
    let [spread, weight] = [0, 0];
    this.predicted.forEach((answer, row) => {
      if (Number.isNaN(answer)) return;
      spread += (rowWeights?.[row] ?? 1) * (((answer - data.targets[row]) / rmse) ** 2 - 1) ** 2;
      weight += rowWeights?.[row] ?? 1;
    });
    return Number(((1 - r2) * Math.sqrt(spread / weight / rows)).toPrecision(12));
  }
}

/** How the options say to score: on their held-out rows, or on folds. No folds means no score. */
export function scoringPlan(
  trainer: Trainer,
  options: ResolvedOptions,
): [Fold[], Pick<Evaluation, "method" | "folds">] {
  const { dealer } = trainer.kept;
  const { training, heldOut } = dealer.main(options);
  if (heldOut) return [[{ training, heldOut }], { method: "holdout" }];
  const folds = dealer.scoringFolds(training, options);
  return [
    folds,
    folds.length === 1 ? { method: "validation-split" } : { method: "cross-validation", folds: folds.length },
  ];
}

/** Bagged trees each leave out a third of the rows, which serve unless a way of scoring was asked for. */
export function isScoredOutOfBag(predictor: Predictor, { folds, holdout }: ResolvedOptions): predictor is Committee {
  return (predictor.method === "bagging" || predictor.method === "forest") && folds === undefined && !holdout;
}

/** For a tree, the positions among `count` rows of those that it did not draw. */
export function outOfBag(count: number, seed: number): (tree: number) => Int32Array {
  const positions = allRows(count);
  return (tree) => {
    const counts = bootstrapCounts(count, seed, tree);
    return positions.filter((at) => counts[at] === 0);
  };
}

/** The tally's answers for the rows that some tree has not seen. */
export function answeredRows(tally: Tally, rows: Int32Array): { rows: Int32Array; outputs: Float64Array } {
  const outputs = tally.outputs();
  const width = outputs.length / rows.length;
  return {
    rows: rows.filter((_, at) => tally.say[at] > 0),
    outputs: outputs.filter((_, at) => tally.say[Math.floor(at / width)] > 0),
  };
}

async function evaluateOutOfBag(
  trainer: Trainer,
  committee: Committee,
  options: ResolvedOptions,
): Promise<Evaluated | undefined> {
  const { training } = trainer.kept.dealer.main(options);
  const tally = new Tally(committee, batchOf(trainer, training.rows));
  await addTrees(tally, trainer.crew, [...committee.trees.keys()], outOfBag(training.rows.length, options.seed));
  const { rows: heldOut, outputs } = answeredRows(tally, training.rows);
  if (heldOut.length === 0) return undefined;
  const width = outputs.length / heldOut.length;
  const board = new Scoreboard(trainer.problem);
  let given = 0;
  board.add({ training, heldOut }, ({ length }) => {
    given += length;
    return outputs.subarray((given - length) * width, given * width);
  });
  return { evaluation: board.result({ method: "out-of-bag" }), predicted: board.predicted };
}

/** `shown` is the model that was fitted on the main part, edits and all. */
export async function evaluate(
  trainer: Trainer,
  options: ResolvedOptions,
  shown: Predictor,
): Promise<Evaluated | undefined> {
  if (isScoredOutOfBag(shown, options)) return evaluateOutOfBag(trainer, shown, options);
  const [folds, method] = scoringPlan(trainer, options);
  if (folds.length === 0) return undefined;
  const board = new Scoreboard(trainer.problem);
  const permutation = new PermutationImportances(trainer, folds.length, options.seed);
  let done = 0;
  await trainer.inOrder(
    folds,
    async ({ training }) => (training.isFold ? (await fitModel(trainer, training, options)).predictor : shown),
    (predictor, fold) => {
      board.add(fold, (rows) => predictOutputs(predictor, batchOf(trainer, rows)));
      permutation.add(predictor, fold.heldOut);
      trainer.crew.report({ message: "Scoring on held-out rows", share: ++done / folds.length });
    },
  );
  const evaluation = { ...board.result(method), permutationImportances: permutation.result() };
  return { evaluation, predicted: board.predicted };
}
