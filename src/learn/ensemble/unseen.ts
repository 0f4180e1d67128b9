// An ensemble's outputs for the rows that it did not learn from. Comparisons and blends need only these, so a bagged
// tree is asked where it grew and then dropped: sending it between threads would take longer than growing it.

import { batches, type Job, joinAll } from "../../base/executor";
import { concatenate, sum } from "../../base/numbers";
import { traitsOf } from "../../model/ensembles";
import type { Ensemble } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import { predictOutputs, treeOutputs, widthOf } from "../../model/predict";
import { leafCount, type Tree } from "../../model/tree";
import type { Trainer, Unseen } from "../trainer";
import type { Subset } from "../validate/folds";
import { type Bag, bagOf, growMember, jobsOfBag } from "./bagging";
import { ensembleKey, growEnsemble } from "./fit-ensemble";
import { canUseOutOfBag, undrawn } from "./out-of-bag";

interface AskedBag extends Bag {
  /** The rows outside the sample. */
  others: Int32Array;
  /** Present if each tree also answers for the sample's rows that it did not draw. */
  outOfBag?: { originals?: Int32Array };
}

interface Vote {
  rows: Int32Array;
  outputs: Float64Array;
  leaves: number;
}

function voteOf({ data, sample, seed, others, outOfBag }: AskedBag, tree: Tree, index: number): Vote {
  const own = outOfBag ? undrawn(sample.rows, seed, index, outOfBag.originals) : new Int32Array();
  for (let at = 0; at < own.length; at++) own[at] = sample.rows[own[at]];
  const rows = concatenate(Int32Array, [others, own]);
  return { rows, outputs: treeOutputs(tree, { ...data, rows }), leaves: leafCount(tree) };
}

export const votingJob: Job<AskedBag & { indexes: number[] }, Vote[]> = {
  name: "bag-and-vote",
  async run(bag, executor) {
    const votes: Vote[] = [];
    for (const index of bag.indexes) votes.push(voteOf(bag, await growMember(bag, index, executor), index));
    return votes;
  },
};

function rowsOutside({ trainingSet, data }: Trainer, { rows }: Subset): Int32Array {
  const isInside = new Uint8Array(data.rowCount);
  for (const row of rows) isInside[row] = 1;
  return trainingSet.rows.filter((row) => !isInside[row]);
}

function addByRow(sums: Float64Array, { rows, outputs }: Omit<Vote, "leaves">, width: number): void {
  for (let at = 0; at < rows.length; at++)
    for (let output = 0; output < width; output++) sums[rows[at] * width + output] += outputs[at * width + output];
}

/** Votes are added in the trees' order, so the means are exactly those of the whole ensemble. */
async function askBagged(trainer: Trainer, part: Subset, options: ResolvedOptions, grown?: Ensemble): Promise<Unseen> {
  const { data, executor, foldSplitter } = trainer;
  const { trees = 1 } = options;
  const width = widthOf(data.classCount);
  const bag: AskedBag = {
    ...bagOf(trainer, trainer.sample(part, options), options),
    others: rowsOutside(trainer, part),
    outOfBag: canUseOutOfBag(trainer, options) ? { originals: foldSplitter.copies(options)?.originals } : undefined,
  };
  const [sums, voters] = [new Float64Array(data.rowCount * width), new Int32Array(data.rowCount)];
  let leaves = 0;
  const count = (vote: Vote): void => {
    executor.checkCancelled();
    addByRow(sums, vote, width);
    for (let at = 0; at < vote.rows.length; at++) voters[vote.rows[at]]++;
    leaves += vote.leaves;
  };
  if (grown) {
    for (const [index, { tree }] of grown.trees.entries()) count(voteOf(bag, tree, index));
  } else {
    const jobs = jobsOfBag(trees, part.rows.length * (data.inputs.length + width), executor);
    for (const round of batches(jobs, jobs.length / (2 * executor.size))) {
      const votes = await joinAll(round.map((indexes) => executor.run(votingJob, { ...bag, indexes })));
      votes.flat().forEach(count);
    }
  }
  return { byRow: sums.map((total, at) => total / voters[Math.floor(at / width)]), trees, leaves };
}

function askBoosted(trainer: Trainer, part: Subset, ensemble: Ensemble): Unseen {
  const { data, executor } = trainer;
  const width = widthOf(data.classCount);
  const rows = rowsOutside(trainer, part);
  const byRow = new Float64Array(data.rowCount * width).fill(NaN);
  for (const row of rows) byRow.fill(0, row * width, (row + 1) * width);
  const outputs = predictOutputs(ensemble, { ...data, rows, checkCancelled: executor.checkCancelled });
  addByRow(byRow, { rows, outputs }, width);
  return { byRow, trees: ensemble.trees.length, leaves: sum(ensemble.trees.map(({ tree }) => leafCount(tree))) };
}

export function askEnsemble(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<Unseen> {
  const { cache, executor } = trainer;
  const key = ensembleKey(part, options);
  return cache.unseen.get(key, executor, async () => {
    const grown = cache.ensembles.peek(key)?.ensemble;
    if (traitsOf(options.ensemble).learnsFrom === "bootstrap") return askBagged(trainer, part, options, grown);
    return askBoosted(trainer, part, grown ?? (await growEnsemble(trainer, part, options)).ensemble);
  });
}

export function outputsAt({ byRow }: Unseen, rows: Int32Array, classCount: number): Float64Array {
  const width = widthOf(classCount);
  return new Float64Array(rows.length * width).map(
    (_, at) => byRow[rows[Math.floor(at / width)] * width + (at % width)],
  );
}
