// Blends and stacks. How the parts are combined is learned only from their answers for rows they had not seen.
import { inlineExecutor } from "../../base/executor";
import { gather, range, sum } from "../../base/numbers";
import type { ResolvedOptions } from "../../model/options";
import { allRows, stackInputs, widthOf } from "../../model/predict";
import type { Tree } from "../../model/tree";
import type { Sample } from "../data/dataset";
import { treeParams } from "../defaults";
import { sortColumns } from "../presort/presort";
import type { Trainer } from "../trainer";
import { growTree } from "../tree/builder";

const TOP_LEAVES = 8;
const WEIGHT_SWEEPS = 200;

/** Each part's outputs for the sample's rows, from a model that had not seen them. */
export interface OutOfFold {
  sample: Sample;
  outputs: Float64Array[];
}

/** The weights, none negative and totalling 1, with the least squared error (for classes, the Brier score). */
export function learnWeights({ trainingSet: { data } }: Trainer, { sample, outputs }: OutOfFold): number[] {
  const width = widthOf(data.classCount);
  const misses = outputs.map((part) =>
    part.map((output, at) => {
      const instance = Math.floor(at / width);
      const target = data.targets[sample.rows[instance]];
      const truth = data.classCount > 0 ? +(target === at % width) : target;
      return (output - truth) * Math.sqrt(sample.weights?.[instance] ?? 1);
    }),
  );
  const products = misses.map((a) => misses.map((b) => a.reduce((total, miss, at) => total + miss * b[at], 0)));
  const weights = outputs.map(() => 1 / outputs.length);
  const slope = (part: number): number => sum(weights.map((weight, other) => weight * products[part][other]));
  const pairs = range(outputs.length).flatMap((a) => range(a).map((b) => [a, b]));
  // The error is a parabola in the weight moved between two parts, so each move goes to its bottom or to a bound.
  for (let sweep = 0; sweep < WEIGHT_SWEEPS; sweep++) {
    for (const [a, b] of pairs) {
      const curvature = products[a][a] + products[b][b] - 2 * products[a][b];
      if (!(curvature > 0)) continue;
      const moved = Math.max(-weights[a], Math.min(weights[b], (slope(b) - slope(a)) / curvature));
      weights[a] += moved;
      weights[b] -= moved;
    }
  }
  return weights;
}

/** A small tree whose columns are the parts' outputs. */
export async function learnTop(
  trainer: Trainer,
  { sample, outputs }: OutOfFold,
  options: ResolvedOptions,
): Promise<Tree> {
  const { classCount, targets } = trainer.data;
  const executor = inlineExecutor(trainer.executor);
  const rowCount = sample.rows.length;
  // Shares to three decimals give thresholds that can be read.
  const rounded =
    classCount > 0 ? outputs.map((part) => part.map((share) => Math.round(share * 1000) / 1000)) : outputs;
  const inputs = stackInputs(rounded, widthOf(classCount));
  const orders = await sortColumns(
    inputs.map((values) => ({ name: "", type: "number", missing: 0, values })),
    executor,
  );
  const data = {
    rowCount,
    inputs,
    orders,
    levelCounts: inputs.map(() => 0),
    classCount,
    targets: gather(targets, sample.rows),
  };
  const params = {
    ...treeParams({ ...options, missing: "learned" }, rowCount),
    // Every class needs a leaf, however many there are.
    maxDepth: Infinity,
    maxLeaves: Math.max(TOP_LEAVES, 2 * classCount),
    minSplit: 2,
    minLeaf: Math.max(1, Math.floor(rowCount / Math.max(20, 10 * classCount))),
  };
  return growTree(data, { rows: allRows(rowCount), weights: sample.weights }, params, executor);
}
