// Bins a sample, and grows round after round on it. All that one round leaves for the next is in shared memory, so the
// threads take a few rounds at a time, and between those other work gets its turn.

import { platform } from "#platform";
import { type Executor, type Job, joinAll } from "../../base/executor";
import { range, sum } from "../../base/numbers";
import type { ResolvedOptions } from "../../model/options";
import type { Tree } from "../../model/tree";
import type { Dataset, Sample } from "../data/dataset";
import { shareSample } from "../workspace/workspace";
import { binColumns } from "./binning";
import { dismiss, newSignals } from "./crew";
import { type GrowthRules, growNextTree } from "./grower";
import { type Layout, leaseLayout } from "./layout";
import { Steps } from "./steps";
import { Store } from "./store";

/** About a tenth of a second's work. */
const CELLS_PER_TURN = 60_000_000;
/** Early stopping wastes the rest of the turn in which it stops. */
const MAX_ROUNDS_PER_TURN = 10;

interface Turn {
  layout: Layout;
  rules: GrowthRules;
  signals: Int32Array;
}

export const leadJob: Job<Turn & { rounds: number; isFirst: boolean }, Tree[][]> = {
  name: "lead-rounds",
  run({ layout, rules, signals, rounds, isFirst }, { checkCancelled }) {
    const steps = new Steps(new Store(layout), rules, signals);
    try {
      if (isFirst) steps.interleave();
      return range(rounds).map(() =>
        range(layout.width).map((output) => growNextTree(steps, rules, output, checkCancelled)),
      );
    } finally {
      dismiss(signals);
    }
  },
};

export const followJob: Job<Turn & { lane: number }, void> = {
  name: "follow-rounds",
  run: ({ layout, rules, signals, lane }) => new Steps(new Store(layout), rules, signals).crew.follow(lane),
};

async function takeTurn(
  turn: Omit<Turn, "signals">,
  rounds: number,
  isFirst: boolean,
  executor: Executor,
): Promise<Tree[][]> {
  const { lanes } = turn.layout;
  const signals = newSignals(lanes);
  const leading = executor.run(leadJob, { ...turn, signals, rounds, isFirst });
  // A thread without a core of its own would only keep the others waiting.
  const following = range(Math.min(lanes, platform.cores()) - 1).map((before) =>
    executor.run(followJob, { ...turn, signals, lane: before + 1 }),
  );
  // A thread that has crashed can tell the others nothing. Its error comes before the leader's, which it causes.
  const jobs = [...following, leading].map((job: Promise<unknown>) => job.finally(() => dismiss(signals)));
  await joinAll(jobs);
  return leading;
}

function writeRows(store: Store, { targets }: Dataset, { rows, weights }: Sample, initial: number[]): void {
  const { memory, at, blockRows, blockCount, lanes, histogramBytes } = store.layout;
  const { floats } = store;
  floats.fill(0, at.zero / 8, at.zero / 8 + 2).fill(0, at.partials / 8, (at.partials + lanes * histogramBytes) / 8);
  new Uint16Array(memory.buffer, at.rootList, blockRows).set(range(blockRows));
  if (weights) floats.set(weights, at.weights / 8);
  for (const [output, score] of initial.entries()) {
    for (const block of range(blockCount)) store.numbersOf("scores", block, output).fill(score);
  }
  const gathered = floats.subarray(at.targets / 8);
  for (let row = 0; row < rows.length; row++) gathered[row] = targets[rows[row]];
}

/** Each round's trees, one for each of the `initial` scores, for as many rounds as the options ask and the caller takes. */
export async function* growRounds(
  data: Dataset,
  sample: Sample,
  initial: number[],
  options: ResolvedOptions,
  executor: Executor,
): AsyncGenerator<Tree[]> {
  const { trees: count = 1, learningRate = 1, maxLeaves = 1, maxDepth = Infinity, minLeaf = 1, minSplit } = options;
  const { classCount, levelCounts, shortens } = data;
  const { weights } = sample;
  const rowCount = sample.rows.length;
  const { layout, giveBack } = leaseLayout(data, {
    rowCount,
    width: initial.length,
    hasClasses: classCount > 0,
    isWeighted: weights !== undefined,
    maxLeaves: Math.max(1, Math.min(maxLeaves, 2 ** maxDepth, Math.floor(rowCount / minLeaf))),
    threads: executor.size,
  });
  try {
    const { rows } = executor.size > 1 ? shareSample({ rows: sample.rows }) : sample;
    const store = new Store(layout);
    const binning = binColumns(layout, data, rows, executor);
    writeRows(store, data, sample, initial);
    await binning;
    const meanWeight = weights ? sum(weights) / rowCount : 1;
    const rules = { classCount, levelCounts, shortens, maxDepth, minLeaf, minSplit, learningRate, meanWeight };
    const cells = rowCount * data.inputs.length * initial.length;
    const perTurn = Math.min(MAX_ROUNDS_PER_TURN, Math.ceil(CELLS_PER_TURN / cells));
    for (let done = 0; done < count; done += perTurn) {
      yield* await takeTurn({ layout, rules }, Math.min(perTurn, count - done), done === 0, executor);
    }
  } finally {
    giveBack();
  }
}
