// The error of each tree on a pruning path, by any metric. An error is what the metric loses: 1 less the accuracy or
// AUC, the mean squared error for R² and RMSE, and otherwise the metric itself.

import { range, sum } from "../../base/numbers";
import { AreaUnderCurve, logLoss, meanArea, metrics, poissonDeviance, rankedClasses } from "../../model/metrics";
import type { Metric } from "../../model/options";
import { classAt, type Tree } from "../../model/tree";
import type { Dataset } from "../data/dataset";
import { shrinkOutputs } from "./shrinkage";
import type { Trial } from "./trial";

/** The Brier score is the squared error of the probabilities. */
export type Loss = Metric | "brier";

export interface StepError {
  error: number;
  standardError: number;
  /** The standard error of the lead over the root alone, row by row, in which the noise that both share cancels. */
  leadError?: number;
}

/** A size of tree that automatic pruning could choose, with its error. */
export interface SizeChoice extends StepError {
  minLeaf: number;
  shrinkage: number;
  leaves: number;
  /** The error of the root alone. */
  rootError: number;
}

/** The loss of a node's answer for a row with some target. */
function lossAt(tree: Tree, metric: Loss): (id: number, target: number) => number {
  const { outputs, width, weight } = tree;
  if (metric === "log-loss") return (id, label) => logLoss(outputs[id * width + label] / weight[id]);
  if (metric === "brier") {
    const squares = new Float64Array(tree.size);
    for (let id = 0, at = 0; id < tree.size; id++)
      for (const end = at + width; at < end; at++)
        squares[id] += (outputs[at] * outputs[at]) / (weight[id] * weight[id]);
    return (id, label) => 1 + squares[id] - (2 * outputs[id * width + label]) / weight[id];
  }
  if (metric === "deviance") return (id, target) => poissonDeviance(target, outputs[id]);
  if (metric === "mae") return (id, target) => Math.abs(outputs[id] - target);
  if (metrics[metric].task === "regression") return (id, target) => (outputs[id] - target) * (outputs[id] - target);
  const classes = tree.rows.map((_, id) => classAt(tree, id));
  return (id, label) => +(classes[id] !== label);
}

/** The same rows with every class weighing the same, which turns accuracy into balanced accuracy. */
function balanced(classCount: number, trials: Trial[]): Trial[] {
  const totals = new Float64Array(classCount);
  for (const { targets, weights } of trials) for (const [at, label] of targets.entries()) totals[label] += weights[at];
  return trials.map(({ weights, squaredWeights, ...trial }) => {
    const totalAt = (at: number): number => totals[trial.targets[at]] || 1;
    return {
      ...trial,
      weights: weights.map((weight, at) => weight / totalAt(at)),
      squaredWeights: squaredWeights.map((square, at) => square / totalAt(at) ** 2),
    };
  });
}

/** Sums of the loss, its square and the squared lead over the root. */
const MOMENTS = 3;

/** The moments by node: of the rows that pass it, and in a second half of those that stop at a split that cannot place them. */
function momentsByNode({ tree, parents, ends, targets, weights, squaredWeights }: Trial, metric: Loss): Float64Array {
  const lossOf = lossAt(tree, metric);
  const moments = new Float64Array(2 * tree.size * MOMENTS);
  for (let at = 0; at < ends.length; at++) {
    const rootLoss = lossOf(0, targets[at]);
    const end = ends[at];
    // A row that stops at a split visits that node's place in the second half first.
    for (let place = tree.column[end] >= 0 ? tree.size + end : end; place >= 0; ) {
      const id = place < tree.size ? place : end;
      const loss = lossOf(id, targets[at]);
      moments[place * MOMENTS] += weights[at] * loss;
      moments[place * MOMENTS + 1] += weights[at] * loss * loss;
      moments[place * MOMENTS + 2] += squaredWeights[at] * (rootLoss - loss) * (rootLoss - loss);
      place = place === id ? parents[id] : id;
    }
  }
  return moments;
}

/** A node answers over a range of steps, so its loss is added where that starts and taken off where it ends. */
function addChanges(changes: Float64Array, { tree: { size }, from, to }: Trial, moments: Float64Array): void {
  for (let id = 0; id < size; id++) {
    for (let moment = 0; moment < MOMENTS; moment++) {
      const passing = moments[id * MOMENTS + moment];
      const stopping = moments[(size + id) * MOMENTS + moment];
      changes[moment] += stopping;
      changes[from[id] * MOMENTS + moment] += passing - stopping;
      changes[to[id] * MOMENTS + moment] -= passing;
    }
  }
}

/** The mean loss over all the trials' rows together. */
function meanLosses(trials: Trial[], metric: Loss): StepError[] {
  const stepCount = trials[0].alphas.length;
  const changes = new Float64Array((stepCount + 1) * MOMENTS);
  for (const trial of trials) addChanges(changes, trial, momentsByNode(trial, metric));
  const rows = sum(trials.map(({ rowCount }) => rowCount));
  const weight = sum(trials.map(({ weights }) => sum(weights)));
  let [loss, squares, leads] = [0, 0, 0];
  return range(stepCount).map((at) => {
    loss += changes[at * MOMENTS];
    squares += changes[at * MOMENTS + 1];
    leads += changes[at * MOMENTS + 2];
    const error = Math.max(0, loss / weight);
    const standardError = Math.sqrt(Math.max(0, squares / weight - error * error) / rows);
    return { error, standardError, leadError: Math.sqrt(Math.max(0, leads)) / weight };
  });
}

/** For each node, the weight of each class among the rows that pass it, and in a second half among those that stop there. */
function classWeightsAt({ tree, parents, ends, targets, weights }: Trial): Float64Array {
  const { size, width, column } = tree;
  const byClass = new Float64Array(2 * size * width);
  for (let at = 0; at < ends.length; at++) {
    for (let id = ends[at]; id >= 0; id = parents[id]) byClass[id * width + targets[at]] += weights[at];
    if (column[ends[at]] >= 0) byClass[(size + ends[at]) * width + targets[at]] += weights[at];
  }
  return byClass;
}

/** One trial's AUC at each step; undefined if its rows are of one class. */
function areasOf(trial: Trial): ReturnType<typeof meanArea>[] {
  const { size, width, outputs, weight } = trial.tree;
  const byClass = classWeightsAt(trial);
  const totals = new Float64Array(2 * size);
  for (let at = 0; at < byClass.length; at++) totals[Math.floor(at / width)] += byClass[at];
  const { from, to } = trial;
  const reached = range(size).filter((id) => totals[id] > 0);
  const curveAt = (step: number, label: number, order: number[], shares: Float64Array): AreaUnderCurve => {
    const curve = new AreaUnderCurve();
    for (let at = 0, all = 0, own = 0; at < order.length; at++) {
      const id = order[at];
      const place = step < from[id] ? size + id : id;
      if (step < to[id]) {
        all += totals[place];
        own += byClass[place * width + label];
      }
      if (all === 0 || (at + 1 < order.length && shares[id] === shares[order[at + 1]])) continue;
      curve.add(all - own, own);
      all = 0;
      own = 0;
    }
    return curve;
  };
  const rankings = rankedClasses(width).map((label) => {
    const shares = weight.map((total, id) => outputs[id * width + label] / total);
    return { label, shares, order: reached.toSorted((a, b) => shares[a] - shares[b]) };
  });
  const areas: ReturnType<typeof meanArea>[] = [];
  for (const [step, alpha] of trial.alphas.entries()) {
    if (step > 0 && alpha === trial.alphas[step - 1]) areas.push(areas[step - 1]);
    else
      areas.push(
        meanArea(
          rankings.map(({ label, order, shares }) => curveAt(step, label, order, shares)),
          trial.rowCount,
        ),
      );
  }
  return areas;
}

/** AUC is averaged over the trials, since one tree's shares are not ranked against another's. */
function areaErrors(trials: Trial[]): StepError[] {
  const byTrial = trials.map(areasOf);
  return trials[0].alphas.map((_, step) => {
    const areas = byTrial.flatMap((ofTrial) => ofTrial[step] ?? []);
    if (areas.length === 0) return { error: 0.5, standardError: 0 };
    const variance = sum(areas.map(({ standardError }) => standardError ** 2));
    return {
      error: 1 - sum(areas.map(({ area }) => area)) / areas.length,
      standardError: Math.sqrt(variance) / areas.length,
    };
  });
}

/** The error at each step of some trials, which all have as many alphas. */
export function errorsAt({ classCount }: Dataset, given: Trial[], metric: Loss, shrinkage: number = 0): StepError[] {
  const trials = given.map((trial) => ({ ...trial, tree: shrinkOutputs(trial.tree, shrinkage, classCount > 0) }));
  if (metric === "auc") return areaErrors(trials);
  return meanLosses(metric === "balanced-accuracy" ? balanced(classCount, trials) : trials, metric);
}

/** An error as its metric's value. `rootError` is that of the root alone, which R² is measured against. */
export function scoreOfError(metric: Metric, error: number, rootError: number): number {
  if (metric === "r2") return rootError > 0 ? 1 - error / rootError : 1;
  if (metric === "rmse") return Math.sqrt(error);
  return metrics[metric].isLoss ? error : 1 - error;
}

/** What a difference of errors is a share of: all there is for AUC and accuracy, and else the root's loss. */
export function errorScale(metric: Metric, rootError: number): number {
  return metric === "auc" || metrics[metric].isShare ? 1 : rootError;
}
