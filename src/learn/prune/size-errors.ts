// The error of each tree on a pruning path, by any metric. An error is what the metric loses: 1 less the accuracy or
// AUC, the mean squared error for R² and RMSE, and otherwise the metric itself.

import { firstWhere, range, sum } from "../../base/numbers";
import { AreaUnderCurve, logLoss, meanArea, metrics, poissonDeviance, rankedClasses } from "../../model/metrics";
import type { Metric } from "../../model/options";
import { nextNode } from "../../model/route";
import { classAt, parentsIn, type Tree } from "../../model/tree";
import type { Dataset, Sample } from "../data/dataset";
import { type GrownTree, isUnsplitAt } from "./cost-complexity";
import { shrinkOutputs } from "./shrinkage";

/** The Brier score is the squared error of the probabilities. */
export type Loss = Metric | "brier";

/** A tree, the ascending alphas to prune it at, and the rows to measure its error on. */
export interface TreeWithRows {
  grown: Pick<GrownTree, "tree" | "path">;
  alphas: number[];
  sample: Sample;
}

export interface StepError {
  error: number;
  standardError: number;
  /** The standard error of the lead over the root alone, row by row, in which the noise that both share cancels. */
  leadError?: number;
}

/** For each node, the first step at which it is a leaf, and the first at which it is gone. */
function stepsAsLeaf({ grown, alphas }: TreeWithRows): { from: Float64Array; to: Float64Array } {
  const parents = parentsIn(grown.tree);
  const from = grown.path.unsplitFrom.map((alpha) =>
    firstWhere(0, alphas.length, (at) => isUnsplitAt(alpha, alphas[at])),
  );
  return { from, to: from.map((_, id) => (id === 0 ? alphas.length : from[parents[id]])) };
}

/** The loss of a node's answer for a row with some target. */
function lossAt(tree: Tree, metric: Loss): (id: number, target: number) => number {
  const { outputs, width, weight } = tree;
  if (metric === "log-loss") return (id, label) => logLoss(outputs[id * width + label] / weight[id]);
  if (metric === "brier") {
    const squares = weight.map((total, id) =>
      sum(outputs.subarray(id * width, (id + 1) * width).map((part) => (part / total) ** 2)),
    );
    return (id, label) => 1 + squares[id] - (2 * outputs[id * width + label]) / weight[id];
  }
  if (metric === "deviance") return (id, target) => poissonDeviance(target, outputs[id]);
  if (metric === "mae") return (id, target) => Math.abs(outputs[id] - target);
  if (metrics[metric].task === "regression") return (id, target) => (outputs[id] - target) * (outputs[id] - target);
  const classes = tree.rows.map((_, id) => classAt(tree, id));
  return (id, label) => +(classes[id] !== label);
}

/** Visits each node that each row passes. `stops` is set at a split that cannot place the row, and so answers for it. */
function visitPaths(
  data: Dataset,
  { grown: { tree }, sample: { rows, weights } }: TreeWithRows,
  visit: (id: number, target: number, weight: number, stops: boolean) => void,
): void {
  for (let at = 0; at < rows.length; at++) {
    for (let id = 0, next = 0; next >= 0; id = next) {
      next = nextNode(tree, id, data.inputs, rows[at]);
      visit(id, data.targets[rows[at]], weights ? weights[at] : 1, next < 0 && tree.column[id] >= 0);
    }
  }
}

/** The same rows with every class weighing the same, which turns accuracy into balanced accuracy. */
function balanced({ targets, classCount }: Dataset, trials: TreeWithRows[]): TreeWithRows[] {
  const totals = new Float64Array(classCount);
  for (const { sample } of trials)
    for (const [at, row] of sample.rows.entries()) totals[targets[row]] += sample.weights?.[at] ?? 1;
  return trials.map(({ sample: { rows, weights }, ...trial }) => ({
    ...trial,
    sample: { rows, weights: Float64Array.from(rows, (row, at) => (weights?.[at] ?? 1) / totals[targets[row]]) },
  }));
}

/** The mean loss over all the trials' rows together. */
function meanLosses(data: Dataset, trials: TreeWithRows[], metric: Loss): StepError[] {
  const stepCount = trials[0].alphas.length;
  // A node answers over a range of steps, so its loss is added where that starts and taken off where it ends.
  const changes = [0, 1, 2].map(() => new Float64Array(stepCount + 1));
  for (const trial of trials) {
    const { size } = trial.grown.tree;
    const lossOf = lossAt(trial.grown.tree, metric);
    // Sums by node, and in a second half those of the rows that stop there.
    const [sums, squares, leads] = [0, 1, 2].map(() => new Float64Array(2 * size));
    let rootLoss = 0;
    visitPaths(data, trial, (id, target, weight, stops) => {
      const loss = lossOf(id, target);
      if (id === 0) rootLoss = loss;
      const lead = weight * (rootLoss - loss);
      for (let place = id; place < (stops ? 2 * size : size); place += size) {
        sums[place] += weight * loss;
        squares[place] += weight * loss * loss;
        leads[place] += lead * lead;
      }
    });
    const { from, to } = stepsAsLeaf(trial);
    for (const [moment, losses] of [sums, squares, leads].entries()) {
      for (let id = 0; id < size; id++) {
        changes[moment][0] += losses[size + id];
        changes[moment][from[id]] += losses[id] - losses[size + id];
        changes[moment][to[id]] -= losses[id];
      }
    }
  }
  const rows = sum(trials.map(({ sample }) => sample.rows.length));
  const weight = sum(trials.map(({ sample }) => (sample.weights ? sum(sample.weights) : sample.rows.length)));
  let [loss, squares, leads] = [0, 0, 0];
  return range(stepCount).map((at) => {
    loss += changes[0][at];
    squares += changes[1][at];
    leads += changes[2][at];
    const error = Math.max(0, loss / weight);
    const standardError = Math.sqrt(Math.max(0, squares / weight - error * error) / rows);
    return { error, standardError, leadError: Math.sqrt(Math.max(0, leads)) / weight };
  });
}

/** For each node, the weight of each class among the rows that pass it, and in a second half among those that stop there. */
function classWeightsAt(data: Dataset, trial: TreeWithRows): Float64Array {
  const { size, width } = trial.grown.tree;
  const weights = new Float64Array(2 * size * width);
  visitPaths(data, trial, (id, label, weight, stops) => {
    weights[id * width + label] += weight;
    if (stops) weights[(size + id) * width + label] += weight;
  });
  return weights;
}

/** One trial's AUC at each step; undefined if its rows are of one class. */
function areasOf(data: Dataset, trial: TreeWithRows): ReturnType<typeof meanArea>[] {
  const { size, width, outputs, weight } = trial.grown.tree;
  const byClass = classWeightsAt(data, trial);
  const totals = new Float64Array(2 * size);
  for (let at = 0; at < byClass.length; at++) totals[Math.floor(at / width)] += byClass[at];
  const { from, to } = stepsAsLeaf(trial);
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
          trial.sample.rows.length,
        ),
      );
  }
  return areas;
}

/** AUC is averaged over the trials, since one tree's shares are not ranked against another's. */
function areaErrors(data: Dataset, trials: TreeWithRows[]): StepError[] {
  const byTrial = trials.map((trial) => areasOf(data, trial));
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
export function errorsAt(data: Dataset, given: TreeWithRows[], metric: Loss, shrinkage: number = 0): StepError[] {
  const trials = given.map(({ grown: { tree, path }, ...trial }) => ({
    ...trial,
    grown: { tree: shrinkOutputs(tree, shrinkage, data.classCount > 0), path },
  }));
  if (metric === "auc") return areaErrors(data, trials);
  return meanLosses(data, metric === "balanced-accuracy" ? balanced(data, trials) : trials, metric);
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
