// Gradient boosting (Friedman, 2001): each round's tree is fitted to what the rounds before it left unexplained.
// The loss is the squared error for a number, and the log loss for classes, with one Newton step in each leaf.

import { log } from "../../base/elementary";
import { InputError } from "../../base/errors";
import type { Job } from "../../base/executor";
import { deriveSeed } from "../../base/random";
import { countOf, formatCount } from "../../base/text";
import { combiningOf, MAX_BOOSTED_TREES } from "../../model/ensembles";
import type { Ensemble } from "../../model/model";
import { applyLink, predictOutputs } from "../../model/predict";
import { descendAll } from "../../model/route";
import type { Tree } from "../../model/tree";
import { sharedArray } from "../../platform/shared-memory";
import { summarizeSample } from "../criteria/criterion";
import type { Dataset, Sample } from "../data/dataset";
import { treeParams } from "../defaults";
import type { EnsembleFit } from "../trainer";
import { growTree } from "../tree/builder";
import { ordersOf, shareSample } from "../workspace/workspace";
import { type BoostingInput, endedEarly } from "./adaboost";

/** Past this the scores are running away, and soon their squares would overflow. */
const MAX_SCORE = 1e110;

/** The mean; the log odds of the second of two classes; or the log share of each of more. */
export function initialScores(data: Dataset, sample: Sample): number[] {
  const { outputs, weight } = summarizeSample(data, sample, data.classCount > 0 ? "gini" : "mse");
  if (data.classCount === 0) return outputs;
  const logShares = outputs.map((count) => log(Math.max(1e-15, count / weight)));
  return data.classCount === 2 ? [logShares[1] - logShares[0]] : logShares;
}

/** Writes each row's negative gradient for one output, by table row. */
function fillResiduals(
  data: Dataset,
  rows: Int32Array,
  outputs: Float64Array,
  label: number,
  residuals: Float64Array,
): void {
  const { targets, classCount } = data;
  for (let at = 0; at < rows.length; at++) {
    const target = targets[rows[at]];
    residuals[rows[at]] =
      classCount === 0 ? target - outputs[at] : +(target === label) - outputs[at * classCount + label];
  }
}

/** The regression that one of an ensemble's trees was fitted to. */
export function residualDataset(ensemble: Ensemble, tree: number, data: Dataset, rows: Int32Array): Dataset {
  const width = ensemble.initial?.length ?? 1;
  const earlier = { ...ensemble, trees: ensemble.trees.slice(0, tree - (tree % width)) };
  const residuals = new Float64Array(data.rowCount);
  fillResiduals(
    data,
    rows,
    predictOutputs(earlier, { ...data, rows }),
    data.classCount === 2 ? 1 : tree % width,
    residuals,
  );
  return { ...data, classCount: 0, targets: residuals };
}

/** Replaces each leaf's mean residual by the sum of its residuals over the sum of `p (1 - p)`. */
function takeNewtonSteps(
  tree: Tree,
  leaves: Int32Array,
  sample: Sample,
  residuals: Float64Array,
  classCount: number,
): void {
  const gradients = new Float64Array(tree.size);
  const curvatures = new Float64Array(tree.size);
  for (let at = 0; at < leaves.length; at++) {
    const weight = sample.weights ? sample.weights[at] : 1;
    const residual = residuals[sample.rows[at]];
    gradients[leaves[at]] += weight * residual;
    curvatures[leaves[at]] += weight * Math.abs(residual) * (1 - Math.abs(residual));
  }
  const scale = classCount > 2 ? (classCount - 1) / classCount : 1;
  for (let id = 0; id < tree.size; id++) {
    if (tree.column[id] >= 0) continue;
    tree.outputs[id] = curvatures[id] > 1e-50 * tree.weight[id] ? (scale * gradients[id]) / curvatures[id] : 0;
  }
}

export function checkTreeCount(rounds: number, treesPerRound: number): void {
  if (rounds * treesPerRound <= MAX_BOOSTED_TREES) return;
  throw new InputError(
    `Gradient boosting grows a tree for each class in each round, and the limit is ${formatCount(MAX_BOOSTED_TREES)} trees. Use at most ${Math.floor(MAX_BOOSTED_TREES / treesPerRound)} rounds.`,
    { settings: ["trees"] },
  );
}

/** Why no round should follow the one that grew these trees, if there is a reason. */
export function whyBoostingEnds(latest: Tree[], hasRoundsLeft: boolean): string | undefined {
  if (hasRoundsLeft && latest.every(({ size }) => size === 1)) return "no split is left that would explain anything.";
  const isRunningAway = latest.some(({ outputs: steps }) => steps.some((step) => Math.abs(step) > MAX_SCORE));
  return isRunningAway ? "its errors grew without bound. Lower the learning rate." : undefined;
}

export const boostingJob: Job<BoostingInput, EnsembleFit> = {
  name: "gradient-boosting",
  async run({ data, sample: given, options }, executor) {
    const sample = {
      ...(executor.size > 1 ? shareSample(given) : given),
      orders: ordersOf(data, given.rows, executor),
    };
    const { rows } = sample;
    const { classCount } = data;
    const { trees: rounds = 1, learningRate = 1 } = options;
    const initial = initialScores(data, sample);
    const width = initial.length;
    checkTreeCount(rounds, width);
    const params = { ...treeParams(options, rows.length), criterion: "mse" as const };
    const residuals = sharedArray(Float64Array, data.rowCount);
    const unexplained = { ...data, classCount: 0, targets: residuals };
    const scores = new Float64Array(rows.length * width).map((_, at) => initial[at % width]);
    const ensemble: Ensemble = {
      method: "boosting",
      ...combiningOf("boosting", classCount),
      initial,
      learningRate,
      trees: [],
    };
    for (let round = 1; round <= rounds; round++) {
      executor.report({ message: `Round ${round} of ${rounds}`, share: (round - 1) / rounds });
      const outputs = applyLink(ensemble.link, scores, classCount);
      for (let output = 0; output < width; output++) {
        fillResiduals(data, rows, outputs, classCount === 2 ? 1 : output, residuals);
        // Ties are common here, and always giving them to the same column would lean on it too hard.
        const draw = { columns: data.inputs.length, seed: deriveSeed(options.seed, ensemble.trees.length) };
        const tree = await growTree(unexplained, sample, { ...params, draw }, executor);
        const leaves = descendAll(tree, data.inputs, rows);
        if (classCount > 0) takeNewtonSteps(tree, leaves, sample, residuals, classCount);
        for (let at = 0; at < rows.length; at++) scores[at * width + output] += learningRate * tree.outputs[leaves[at]];
        ensemble.trees.push({ tree });
      }
      const latest = ensemble.trees.slice(-width).map(({ tree }) => tree);
      const why = whyBoostingEnds(latest, round < rounds);
      if (why)
        return { ensemble, notices: endedEarly(`Gradient boosting ended after ${countOf(round, "round")}: ${why}`) };
    }
    return { ensemble, notices: [] };
  },
};
