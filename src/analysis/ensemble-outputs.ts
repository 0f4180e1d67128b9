// Asks an ensemble's trees about many rows on all threads, which also leaves the caller's free for other queries.
import { batches, type Executor, type Job, joinAll } from "../base/executor";
import { concatenate, range } from "../base/numbers";
import type { Ensemble } from "../model/model";
import {
  Aggregator,
  type Batch,
  isQuickestByRows,
  predictBatch,
  predictOutputs,
  type TreeBatch,
} from "../model/predict";
import { ROWS_AT_ONCE } from "../model/route";

/** With fewer steps down a tree than this, sending it to a thread takes as long as walking it. */
const STEPS_WORTH_SENDING = 100_000;

export const treeOutputsJob: Job<TreeBatch, Float64Array> = {
  name: "tree-outputs",
  run: (batch, executor) => predictBatch(batch, executor.checkCancelled),
};

/** Adds the outputs of each of `trees`. They are added in the trees' order, so sums are the same for any executor. */
export async function addTrees(
  aggregator: Aggregator,
  executor: Executor,
  trees: number[],
  only?: (tree: number) => Int32Array,
): Promise<void> {
  for (const group of batches(trees, trees.length / (2 * executor.size))) {
    const positions = group.map((tree) => only?.(tree));
    const jobs = group.map(async (tree, at) => {
      const batch = aggregator.batchFor(tree, positions[at]);
      const isLong = batch.rows.length * Math.log2(batch.tree.size) >= STEPS_WORTH_SENDING;
      // A view of the rows would be sent with all that it views.
      return isLong
        ? executor.run(treeOutputsJob, { ...batch, rows: batch.rows.slice() })
        : treeOutputsJob.run(batch, executor);
    });
    for (const [at, outputs] of (await joinAll(jobs)).entries()) aggregator.add(group[at], outputs, positions[at]);
  }
}

export const ensembleOutputsJob: Job<Omit<Batch, "checkCancelled"> & { ensemble: Ensemble }, Float64Array> = {
  name: "ensemble-outputs",
  run: ({ ensemble, ...batch }, { checkCancelled }) => predictOutputs(ensemble, { ...batch, checkCancelled }),
};

/** The threads share the rows if the trees are small, and otherwise the trees. */
export async function ensembleOutputs(ensemble: Ensemble, batch: Batch, executor: Executor): Promise<Float64Array> {
  const { inputs, rows, classCount } = batch;
  if (!isQuickestByRows(ensemble, batch)) {
    const aggregator = new Aggregator(ensemble, batch);
    await addTrees(aggregator, executor, [...ensemble.trees.keys()]);
    return aggregator.outputs();
  }
  if (rows.length <= 2 * ROWS_AT_ONCE) return predictOutputs(ensemble, batch);
  const length = Math.ceil(rows.length / executor.size);
  const shares = range(executor.size).map((at) => rows.slice(at * length, (at + 1) * length));
  const jobs = shares.map((own) => executor.run(ensembleOutputsJob, { ensemble, inputs, rows: own, classCount }));
  return concatenate(Float64Array, await joinAll(jobs));
}
