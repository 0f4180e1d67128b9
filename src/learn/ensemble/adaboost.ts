// AdaBoost: each round's tree attends to the rows that earlier ones got wrong. SAMME for classes (Zhu and others,
// 2009), and AdaBoost.R2 with linear loss for a number (Drucker, 1997).

import { exp, log } from "../../base/elementary";
import type { Notice } from "../../base/errors";
import type { Job } from "../../base/executor";
import { firstWhere, sum } from "../../base/numbers";
import { deriveSeed, Random } from "../../base/random";
import { countOf } from "../../base/text";
import { decide } from "../../model/decisions/decision";
import { combiningOf } from "../../model/ensembles";
import type { Ensemble } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import { treeOutputs } from "../../model/predict";
import type { Tree } from "../../model/tree";
import type { Dataset, Sample } from "../data/dataset";
import { treeParams } from "../defaults";
import type { EnsembleFit } from "../trainer";
import { growTree } from "../tree/builder";
import { ordersOf } from "../workspace/workspace";
import { drawnSample } from "./bagging";

export interface BoostingInput {
  data: Dataset;
  sample: Sample;
  options: ResolvedOptions;
}

export function endedEarly(message: string, settings?: string[]): Notice[] {
  return [{ kind: "ended-early", level: "warning", message, settings }];
}

/** R2 learns from rows drawn in proportion to their weights, which total 1. */
function drawByWeight(rows: Int32Array, weights: Float64Array, random: Random): Sample {
  const reached = weights.slice();
  for (let at = 1; at < reached.length; at++) reached[at] += reached[at - 1];
  const counts = new Int32Array(rows.length);
  for (let draw = 0; draw < rows.length; draw++) {
    const point = random.below(2 ** 32) / 2 ** 32;
    counts[firstWhere(0, rows.length - 1, (at) => reached[at] > point)]++;
  }
  return drawnSample({ rows }, counts);
}

/** Each row's loss, from 0 to 1: whether the class is wrong, or the miss as a share of the largest. */
function lossesOf({ inputs, targets, classCount }: Dataset, tree: Tree, rows: Int32Array): Float64Array {
  const predicted = decide(treeOutputs(tree, { inputs, rows, classCount }), classCount);
  const misses = predicted.map((answer, at) => Math.abs(answer - targets[rows[at]]));
  if (classCount > 0) return misses.map(Math.sign);
  const largest = misses.reduce((most, miss) => Math.max(most, miss), 0);
  return largest > 0 ? misses.map((miss) => miss / largest) : misses;
}

/** The weights scaled to total 1, with none so small that it is lost beside the rest. */
function normalize(weights: Float64Array): Float64Array {
  const total = sum(weights);
  return weights.map((weight) => Math.max(Number.EPSILON, weight / total));
}

function noBetterThanChance(round: number): Notice[] {
  if (round > 0)
    return endedEarly(`AdaBoost ended after ${countOf(round, "round")}: the next tree was no better than chance.`);
  return endedEarly(
    "AdaBoost's first tree is no better than chance, so there is nothing to boost. Allow deeper trees.",
    ["maxDepth"],
  );
}

/** Shrinking the right rows gives the same shares as swelling the wrong ones, and cannot overflow. */
function reweigh(weights: Float64Array, losses: Float64Array, vote: number): Float64Array {
  return normalize(weights.map((weight, at) => weight * exp(vote * (losses[at] - 1))));
}

/** The rows' weights once these trees have had their rounds. */
export function boostedWeights({ data, sample }: BoostingInput, trees: Ensemble["trees"]): Float64Array {
  return trees.reduce(
    (weights, { tree, vote = 1 }) => reweigh(weights, lossesOf(data, tree, sample.rows), vote),
    normalize(sample.weights ?? new Float64Array(sample.rows.length).fill(1)),
  );
}

/** What the round after these trees learns from. */
export function boostedSample(
  boosting: BoostingInput,
  trees: Ensemble["trees"],
  weights: Float64Array = boostedWeights(boosting, trees),
): Sample {
  const { data, sample, options } = boosting;
  // With a mean of 1, a node's weight reads as a number of rows.
  if (data.classCount > 0) return { rows: sample.rows, weights: weights.map((weight) => weight * weights.length) };
  return drawByWeight(sample.rows, weights, new Random(deriveSeed(options.seed, trees.length + 1)));
}

export const adaBoostJob: Job<BoostingInput, EnsembleFit> = {
  name: "adaboost",
  async run(boosting, executor) {
    const { data, sample, options } = boosting;
    const { trees: rounds = 1, learningRate = 1 } = options;
    const params = treeParams(options, sample.rows.length);
    // How many wrong answers there are for each right one, when guessing.
    const odds = Math.max(1, data.classCount - 1);
    const trees: Ensemble["trees"] = [];
    const ensemble: Ensemble = { method: "adaboost", ...combiningOf("adaboost", data.classCount), learningRate, trees };
    let weights = boostedWeights(boosting, trees);
    // For a number, each round draws other rows.
    const orders = data.classCount > 0 ? ordersOf(data, sample.rows, executor) : undefined;
    for (let round = 0; round < rounds; round++) {
      executor.report({ message: `Round ${round + 1} of ${rounds}`, share: round / rounds });
      const tree = await growTree(data, { ...boostedSample(boosting, trees, weights), orders }, params, executor);
      const losses = lossesOf(data, tree, sample.rows);
      const error = sum(losses.map((loss, at) => loss * weights[at])) / sum(weights);
      if (error === 0) {
        trees.push({ tree, vote: 1, error });
        const perfect = `AdaBoost ended at round ${round + 1}: its tree is perfect, so no error is left to boost.`;
        return { ensemble, notices: endedEarly(perfect) };
      }
      if (error >= odds / (odds + 1) - 1e-12) {
        if (round === 0) trees.push({ tree, vote: 1, error });
        return { ensemble, notices: noBetterThanChance(round) };
      }
      const vote = learningRate * log((odds * (1 - error)) / error);
      trees.push({ tree, vote, error });
      weights = reweigh(weights, losses, vote);
    }
    return { ensemble, notices: [] };
  },
};
