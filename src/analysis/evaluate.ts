// Honest scores: each row is answered by a model that learned nothing from it, not even its size.

import { concatenate, gather } from "../base/numbers";
import {
  canUseOutOfBag,
  choosesSize,
  type Fold,
  fitModel,
  metricFor,
  type Subset,
  summarizeSample,
  type Trainer,
  type TrainingSet,
  undrawn,
} from "../learn";
import { type BoundModel, type BoundTable, batchOf } from "../model/bound-table";
import { type Decision, decide } from "../model/decisions/decision";
import type { Evaluation, Scores, ScoringMethod } from "../model/format/schema";
import { numberLoss } from "../model/metrics";
import type { Ensemble, Predictor } from "../model/model";
import type { Metric, ResolvedOptions } from "../model/options";
import { Aggregator, predictOutputs, treeOutputs, widthOf } from "../model/predict";
import { alikeRows } from "./alike-rows";
import { addTrees, ensembleOutputs } from "./ensemble-outputs";
import { PermutationImportances } from "./importances";
import { Scorer } from "./scores";

/** Outputs are made for so many numbers at a time, however many classes there are. */
const OUTPUTS_AT_ONCE = 2 ** 20;

/** A fold's held-out answers, kept so that another cutoff trains nothing again. */
export interface FoldOutputs {
  fold: Fold;
  /** For a subarray of the fold's held-out rows. */
  outputsFor(rows: Int32Array): Float64Array;
}

export interface Evaluated {
  evaluation: Evaluation;
  /** By table row: the held-out answer, or NaN. */
  predicted: Float64Array;
  folds: FoldOutputs[];
}

export function addScores(
  scorer: Scorer,
  { data, rowWeights }: BoundTable,
  rows: Int32Array,
  outputs: Float64Array,
  decision?: Decision,
): Scorer {
  const decided = decision && decide(outputs, data.classCount, decision);
  return scorer.add(outputs, gather(data.targets, rows), rowWeights && gather(rowWeights, rows), decided);
}

export function* chunksOf(rows: Int32Array, classCount: number): Iterable<Int32Array> {
  const length = Math.ceil(OUTPUTS_AT_ONCE / widthOf(classCount));
  for (let from = 0; from < rows.length; from += length) yield rows.subarray(from, from + length);
}

export async function outputsOf(bound: BoundModel, rows: Int32Array): Promise<Float64Array> {
  const { predictor } = bound.model;
  const batch = batchOf(bound, rows);
  return "trees" in predictor ? ensembleOutputs(predictor, batch, bound.executor) : predictOutputs(predictor, batch);
}

export async function scoreRows(bound: BoundModel, rows: Int32Array, metric?: Metric): Promise<Scores> {
  const { classCount } = bound.data;
  const { predictor, decision } = bound.model;
  const scorer = new Scorer(classCount, metric);
  const isMostlyAlike =
    predictor.method === "tree" &&
    classCount > 0 &&
    predictor.tree.size * classCount <= Math.min(rows.length, OUTPUTS_AT_ONCE / classCount);
  for (const chunk of chunksOf(rows, classCount)) {
    if (!isMostlyAlike) {
      addScores(scorer, bound, chunk, await outputsOf(bound, chunk), decision);
      continue;
    }
    const { rows: kinds, counts, weights } = alikeRows(predictor.tree, bound, chunk, bound.executor.checkCancelled);
    const outputs = await outputsOf(bound, Int32Array.from(kinds));
    const actual = kinds.map((row) => bound.data.targets[row]);
    scorer.add(outputs, actual, weights, decide(outputs, classCount, decision), counts);
  }
  return scorer.scores();
}

/** Each row's predicted class index, or number. */
export function predictRows(bound: BoundModel, rows: Int32Array): Float64Array {
  const { classCount } = bound.data;
  const predict = (chunk: Int32Array): Float64Array =>
    decide(predictOutputs(bound.model.predictor, batchOf(bound, chunk)), classCount, bound.model.decision);
  return concatenate(Float64Array, Array.from(chunksOf(rows, classCount), predict));
}

/** Doing nothing: the part's class shares, or its mean, for every row. */
export function baselineOutputs({ data, rowWeights }: TrainingSet, { rows }: Subset): (count: number) => Float64Array {
  const sample = { rows, weights: rowWeights && gather(rowWeights, rows) };
  const { outputs, weight } = summarizeSample(data, sample, data.classCount > 0 ? "gini" : "mse");
  const answer = data.classCount > 0 ? outputs.map((count) => count / weight) : outputs;
  return (count) => {
    const answers = new Float64Array(count * answer.length);
    for (let row = 0; row < count; row++) answers.set(answer, row * answer.length);
    return answers;
  };
}

/** Held-out answers, gathered from any number of folds, beside the baseline's for the same rows. */
export class HeldOutScorer {
  readonly predicted: Float64Array;
  private readonly model: Scorer;
  private readonly baseline: Scorer;
  /** For a number: the rows' weight, and the squares of their weighted leads over the baseline. */
  private readonly leads = { weight: 0, squares: 0 };

  constructor(
    private readonly trainingSet: TrainingSet,
    private readonly metric: Metric,
    private readonly decision?: Decision,
  ) {
    this.predicted = new Float64Array(trainingSet.data.rowCount).fill(NaN);
    this.model = new Scorer(trainingSet.data.classCount, metric);
    this.baseline = new Scorer(trainingSet.data.classCount, metric === "auc" ? undefined : metric, true);
  }

  /** Scores a fold's held-out rows, and returns that fold's own value of the metric. */
  add({ training, heldOut }: Fold, outputsFor: (rows: Int32Array) => Float64Array): number {
    const { trainingSet, decision } = this;
    const { classCount } = trainingSet.data;
    const own = new Scorer(classCount, this.metric, true);
    const baseline = baselineOutputs(trainingSet, training);
    for (const rows of chunksOf(heldOut, classCount)) {
      const outputs = outputsFor(rows);
      addScores(own, trainingSet, rows, outputs, decision);
      addScores(this.model, trainingSet, rows, outputs, decision);
      addScores(this.baseline, trainingSet, rows, baseline(rows.length));
      if (classCount === 0) this.addLeads(rows, outputs, baseline(1)[0]);
      decide(outputs, classCount, decision).forEach((answer, at) => {
        this.predicted[rows[at]] = answer;
      });
    }
    return own.score();
  }

  private addLeads(rows: Int32Array, outputs: Float64Array, mean: number): void {
    const { data, rowWeights } = this.trainingSet;
    const lossOf = numberLoss(this.metric);
    for (let at = 0; at < rows.length; at++) {
      const [target, weight] = [data.targets[rows[at]], rowWeights?.[rows[at]] ?? 1];
      this.leads.weight += weight;
      this.leads.squares += (weight * (lossOf(target, mean) - lossOf(target, outputs[at]))) ** 2;
    }
  }

  /** On the metric's scale: R² is a share of the variance, and RMSE the root of the loss. */
  private leadError({ r2, rmse = 0 }: Scores, baseline: Scores): number | undefined {
    const { metric, leads } = this;
    if (r2 === undefined) return undefined;
    const scale = metric === "r2" ? (1 - r2) / rmse ** 2 : metric === "rmse" ? 1 / (rmse + (baseline.rmse ?? 0)) : 1;
    const error = (scale * Math.sqrt(leads.squares)) / leads.weight;
    return Number.isFinite(error) ? Number(error.toPrecision(10)) : undefined;
  }

  result(method: ScoringMethod): Evaluation {
    const scores = this.model.scores();
    // A constant ranks nothing, though it differs a little between folds.
    const baseline = { ...this.baseline.scores(), auc: scores.auc === undefined ? undefined : 0.5 };
    const metricError = Number(this.model.standardError().toPrecision(12));
    return {
      ...method,
      ...scores,
      standardError: this.standardError(scores),
      metricError,
      leadError: this.leadError(scores, baseline),
      baseline,
    };
  }

  /** The accuracy's or R²'s standard error, from the spread of the rows' losses. R² is 1 less the mean squared error over the variance. */
  private standardError({ rows, accuracy, r2 = 0, rmse = 0 }: Scores): number {
    if (accuracy !== undefined) return Math.sqrt(Math.max(0, accuracy * (1 - accuracy)) / rows);
    if (rmse === 0) return 0;
    const { data, rowWeights } = this.trainingSet;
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
export function scoringPlan(trainer: Trainer, options: ResolvedOptions): [Fold[], ScoringMethod] {
  const { foldSplitter } = trainer;
  const { training, heldOut } = foldSplitter.main(options);
  if (heldOut) return [[{ training, heldOut }], foldSplitter.method(options, "holdout")];
  const folds = foldSplitter.scoringFolds(training, options);
  const method = foldSplitter.method(options, folds.length);
  return [choosesSize(options) ? foldSplitter.crossFitted(folds, options) : folds, method];
}

/** The rows that bagged trees leave out serve unless a way of scoring was asked for. */
export function isScoredOutOfBag(
  trainer: Trainer,
  predictor: Predictor,
  options: ResolvedOptions,
): predictor is Ensemble {
  const isAsked = options.folds !== undefined || options.holdout;
  return !isAsked && "trees" in predictor && canUseOutOfBag(trainer, options);
}

/** For a tree, the positions among the training set's rows of those that it drew no copy of. */
export function outOfBag(
  { trainingSet, foldSplitter }: Trainer,
  options: ResolvedOptions,
): (tree: number) => Int32Array {
  return (tree) => undrawn(trainingSet.rows, options.seed, tree, foldSplitter.copies(options)?.originals);
}

/** The aggregator's answers for the rows that some tree has not seen. */
export function answeredRows(aggregator: Aggregator, rows: Int32Array): { rows: Int32Array; outputs: Float64Array } {
  const outputs = aggregator.outputs();
  const width = outputs.length / rows.length;
  return {
    rows: rows.filter((_, at) => aggregator.votes[at] > 0),
    outputs: outputs.filter((_, at) => aggregator.votes[Math.floor(at / width)] > 0),
  };
}

function keptOutputs(fold: Fold, outputs: Float64Array): FoldOutputs {
  const width = outputs.length / fold.heldOut.length;
  const outputsFor = (rows: Int32Array): Float64Array => {
    const from = (rows.byteOffset - fold.heldOut.byteOffset) / rows.BYTES_PER_ELEMENT;
    return outputs.subarray(from * width, (from + rows.length) * width);
  };
  return { fold, outputsFor };
}

/** A tree answers again quickly, and with many classes is smaller than its answers. An ensemble is neither. */
function foldOutputs({ trainingSet: { data }, executor }: Trainer, fold: Fold, predictor: Predictor): FoldOutputs {
  if (predictor.method !== "tree") {
    return keptOutputs(fold, predictOutputs(predictor, batchOf({ data, executor }, fold.heldOut)));
  }
  const { inputs, classCount } = data;
  return { fold, outputsFor: (rows) => treeOutputs(predictor.tree, { inputs, rows, classCount }) };
}

async function evaluateOutOfBag(
  trainer: Trainer,
  ensemble: Ensemble,
  options: ResolvedOptions,
): Promise<Evaluated | undefined> {
  const { training } = trainer.foldSplitter.main(options);
  const aggregator = new Aggregator(ensemble, batchOf(trainer, training.rows));
  await addTrees(aggregator, trainer.executor, [...ensemble.trees.keys()], outOfBag(trainer, options));
  const { rows: heldOut, outputs } = answeredRows(aggregator, training.rows);
  if (heldOut.length === 0) return undefined;
  const kept = keptOutputs({ training, heldOut }, outputs);
  const board = new HeldOutScorer(trainer.trainingSet, metricFor(options, trainer.trainingSet));
  board.add(kept.fold, kept.outputsFor);
  return { evaluation: board.result({ method: "out-of-bag" }), predicted: board.predicted, folds: [kept] };
}

/** Scores the options on held-out rows. `shown` is the model that was fitted on the main subset, edits and all. */
export async function evaluate(
  trainer: Trainer,
  options: ResolvedOptions,
  shown: Predictor,
): Promise<Evaluated | undefined> {
  if (isScoredOutOfBag(trainer, shown, options)) return evaluateOutOfBag(trainer, shown, options);
  const [folds, method] = scoringPlan(trainer, options);
  if (folds.length === 0) return undefined;
  const board = new HeldOutScorer(trainer.trainingSet, metricFor(options, trainer.trainingSet));
  const permutation = new PermutationImportances(trainer, folds.length, options);
  const kept: FoldOutputs[] = [];
  await trainer.inOrder(
    folds,
    async ({ training }) => (training.isFold ? (await fitModel(trainer, training, options)).predictor : shown),
    (predictor, fold) => {
      const answers = foldOutputs(trainer, fold, predictor);
      board.add(fold, answers.outputsFor);
      permutation.add(predictor, fold.heldOut);
      kept.push(answers);
      trainer.executor.report({ message: "Scoring on held-out rows", share: kept.length / folds.length });
    },
  );
  const copies = trainer.foldSplitter.copies(options)?.count;
  const evaluation = { ...board.result(method), copies, ...permutation.result() };
  return { evaluation, predicted: board.predicted, folds: kept };
}

/** The same held-out answers, scored by another rule for choosing the class. */
export function withDecision(
  { trainingSet, executor }: Trainer,
  options: ResolvedOptions,
  { evaluation, folds }: Evaluated,
  decision: Decision,
): Evaluated {
  const board = new HeldOutScorer(trainingSet, metricFor(options, trainingSet), decision);
  for (const { fold, outputsFor } of folds) {
    executor.checkCancelled();
    board.add(fold, outputsFor);
  }
  return {
    evaluation: { ...evaluation, ...board.result({ method: evaluation.method }) },
    predicted: board.predicted,
    folds,
  };
}
