// Bagging and random forests: each tree grows on rows drawn with replacement.

import { InputError } from "../../base/errors";
import { batches, type Executor, type Job, joinAll } from "../../base/executor";
import { range } from "../../base/numbers";
import { deriveSeed, Random } from "../../base/random";
import { formatCount } from "../../base/text";
import { combiningOf, traitsOf } from "../../model/ensembles";
import type { Ensemble } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import type { Tree } from "../../model/tree";
import type { Dataset, Sample, TreeParams } from "../data/dataset";
import { treeParams } from "../defaults";
import type { EnsembleFit, Trainer } from "../trainer";
import { growTree } from "../tree/builder";
import { shareSample } from "../workspace/workspace";

export const MAX_ENSEMBLE_NUMBERS = 400_000_000;
/** About a second's work. */
const CELLS_PER_JOB = 10_000_000;

/** How often each of `count` rows is drawn for a tree. It follows from the seed, so it need not be kept. */
export function bootstrapCounts(count: number, seed: number, tree: number): Int32Array {
  const random = new Random(deriveSeed(seed, 2 * tree + 1));
  const counts = new Int32Array(count);
  for (let draw = 0; draw < count; draw++) counts[random.below(count)]++;
  return counts;
}

/** A row that was drawn several times is there once, with that many times its weight. */
export function drawnSample({ rows, weights }: Sample, counts: Int32Array): Sample {
  const drawn = { rows: new Int32Array(rows.length), weights: new Float64Array(rows.length) };
  let size = 0;
  for (let at = 0; at < rows.length; at++) {
    if (counts[at] === 0) continue;
    drawn.rows[size] = rows[at];
    drawn.weights[size++] = counts[at] * (weights ? weights[at] : 1);
  }
  return { rows: drawn.rows.subarray(0, size), weights: drawn.weights.subarray(0, size) };
}

export interface Bag {
  data: Dataset;
  sample: Sample;
  params: TreeParams;
  columnsPerSplit: number;
  seed: number;
}

export function growMember(bag: Bag, index: number, executor: Executor): Promise<Tree> {
  const { data, sample, params, columnsPerSplit, seed } = bag;
  const drawn = drawnSample(sample, bootstrapCounts(sample.rows.length, seed, index));
  const draw = { columns: columnsPerSplit, seed: deriveSeed(seed, 2 * index + 2) };
  return growTree(data, drawn, { ...params, draw }, executor);
}

export const bagJob: Job<Bag & { indexes: number[] }, Tree[]> = {
  name: "bag",
  async run(bag, executor) {
    const trees: Tree[] = [];
    for (const index of bag.indexes) trees.push(await growMember(bag, index, executor));
    return trees;
  },
};

/** Breiman's choices: the square root of the columns for classes, and a third of them for a number. */
function forestColumns({ inputs, classCount }: Dataset): number {
  return Math.max(1, Math.floor(classCount > 0 ? Math.sqrt(inputs.length) : inputs.length / 3));
}

export function bagOf({ data }: Trainer, sample: Sample, options: ResolvedOptions): Bag {
  return {
    data,
    sample: shareSample(sample),
    params: treeParams(options, sample.rows.length),
    columnsPerSplit: traitsOf(options.ensemble).drawsColumns ? forestColumns(data) : data.inputs.length,
    seed: options.seed,
  };
}

/** The trees that each job grows. */
export function jobsOfBag(trees: number, cellsPerTree: number, executor: Executor): number[][] {
  return batches(range(trees), Math.max(executor.size, (trees * cellsPerTree) / CELLS_PER_JOB));
}

export async function fitBagged(trainer: Trainer, sample: Sample, options: ResolvedOptions): Promise<EnsembleFit> {
  const { executor, data } = trainer;
  const { trees: count = 1 } = options;
  const method = options.ensemble as Ensemble["method"];
  const bag = bagOf(trainer, sample, options);
  const queue = jobsOfBag(count, sample.rows.length * data.inputs.length, executor);
  const trees: Tree[] = [];
  let [done, numbers] = [0, 0];
  const lanes = range(executor.size).map(async () => {
    for (let indexes = queue.shift(); indexes; indexes = queue.shift()) {
      const grown = await executor.run(bagJob, { ...bag, indexes });
      for (const [at, tree] of grown.entries()) {
        trees[indexes[at]] = tree;
        numbers += tree.size * (tree.width + 8);
      }
      done += grown.length;
      if ((numbers / done) * count > MAX_ENSEMBLE_NUMBERS) {
        throw new InputError(
          `${formatCount(count)} trees of this size would not fit in memory. Use fewer, limit their depth, or raise the minimum leaf.`,
          { settings: ["trees", "maxDepth", "minLeaf"] },
        );
      }
      executor.report({ message: `Grew ${formatCount(done)} of ${formatCount(count)} trees`, share: done / count });
    }
  });
  await joinAll(lanes);
  return {
    ensemble: { method, ...combiningOf(method, data.classCount), trees: trees.map((tree) => ({ tree })) },
    notices: [],
  };
}
