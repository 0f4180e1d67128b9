// How well each tree on the pruning path does on rows it has not seen, and which of them to choose.
import { firstWhere, sum } from "../../base/numbers";
import type { Criterion } from "../../model/options";
import { nextNode } from "../../model/route";
import { classAt, parentsIn } from "../../model/tree";
import type { Dataset, Sample } from "../data/dataset";
import { type GrownTree, isUnsplitAt, type PruningPath, type PruningStep } from "./cost-complexity";

/** A tree, and the rows to measure its error on. */
export interface TreeWithRows {
  grown: GrownTree;
  sample: Sample;
}

export interface StepError {
  /** The share misclassified, or the mean squared or absolute error. */
  error: number;
  standardError: number;
}

/** For each node, the sum and the sum of squares of the losses if it answered for the rows that reach it. */
function nodeLosses(
  data: Dataset,
  { grown: { tree }, sample }: TreeWithRows,
  criterion: Criterion,
): [Float64Array, Float64Array] {
  const { rows, weights } = sample;
  const answers = data.classCount > 0 ? tree.rows.map((_, id) => classAt(tree, id)) : tree.outputs;
  // With a second half for rows that stop at a split, which it answers for at any alpha that keeps the node.
  const sums = new Float64Array(2 * tree.size);
  const squares = new Float64Array(2 * tree.size);
  const power = data.classCount > 0 ? 0 : criterion === "mae" ? 1 : 2;
  for (let at = 0; at < rows.length; at++) {
    const weight = weights ? weights[at] : 1;
    const target = data.targets[rows[at]];
    for (let id = 0, next = 0; next >= 0; id = next) {
      const miss = answers[id] - target;
      const loss = power === 0 ? +(miss !== 0) : power === 1 ? Math.abs(miss) : miss * miss;
      sums[id] += weight * loss;
      squares[id] += weight * loss * loss;
      next = nextNode(tree, id, data.inputs, rows[at]);
      if (next >= 0 || tree.column[id] < 0) continue;
      sums[tree.size + id] += weight * loss;
      squares[tree.size + id] += weight * loss * loss;
    }
  }
  return [sums, squares];
}

/** The error of the trials' trees, pruned at each of the ascending `alphas`, over all their rows together. */
export function errorsAt(data: Dataset, trials: TreeWithRows[], alphas: number[], criterion: Criterion): StepError[] {
  // A node answers over a range of alphas, so its loss is added where that starts and taken off where it ends.
  const changes = [0, 1].map(() => new Float64Array(alphas.length + 1));
  let weight = 0;
  let rows = 0;
  for (const trial of trials) {
    const { grown, sample } = trial;
    const { tree } = grown;
    const parents = parentsIn(tree);
    const leafFrom = grown.path.unsplitFrom.map((from) =>
      firstWhere(0, alphas.length, (at) => isUnsplitAt(from, alphas[at])),
    );
    nodeLosses(data, trial, criterion).forEach((losses, moment) => {
      const change = changes[moment];
      for (let id = 0; id < tree.size; id++) {
        change[0] += losses[tree.size + id];
        change[leafFrom[id]] += losses[id] - losses[tree.size + id];
        change[id === 0 ? alphas.length : leafFrom[parents[id]]] -= losses[id];
      }
    });
    weight += sample.weights ? sum(sample.weights) : sample.rows.length;
    rows += sample.rows.length;
  }
  let [loss, squares] = [0, 0];
  return alphas.map((_, at) => {
    loss += changes[0][at];
    squares += changes[1][at];
    const error = Math.max(0, loss / weight);
    return { error, standardError: Math.sqrt(Math.max(0, squares / weight - error * error) / rows) };
  });
}

/** The steps from `floor` on, each with an alpha well inside its range: the geometric mean of its ends. */
export function typicalSteps({ steps }: PruningPath, floor: number): PruningStep[] {
  const kept = steps.slice(firstWhere(0, steps.length, (at) => !isUnsplitAt(steps[at].alpha, floor)) - 1);
  return kept.map((step, at) => {
    const from = Math.max(floor, step.alpha);
    return { ...step, alpha: at + 1 < kept.length ? Math.sqrt(from) * Math.sqrt(kept[at + 1].alpha) : 2 * from };
  });
}

/** The last step stands for the root alone, whatever alpha a fold's tree needs for that. */
export function alphasToTry(steps: PruningStep[]): number[] {
  return steps.map(({ alpha }, at) => (at + 1 < steps.length ? alpha : Number.MAX_VALUE));
}

/** The one-standard-error rule: the smallest tree, which is the last, that is as good as the best within its error. */
export function smallestWithinOneError(errors: StepError[]): number {
  const best = errors.reduce((least, step) => (step.error <= least.error ? step : least));
  const slack = 1e-12 * errors[errors.length - 1].error;
  return errors.findLastIndex(({ error }) => error <= best.error + best.standardError + slack);
}
