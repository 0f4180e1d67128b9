// Each column's contribution to a model's outputs, for many rows and on all threads.

import { type Executor, type Job, joinAll } from "../base/executor";
import { clamp, gather, range, sum } from "../base/numbers";
import type { Inputs } from "../model/model";
import { addSharedVotes } from "./shared-votes";
import { nodeValues, placesOf, type Sum, type Term } from "./terms";
import { TreeShap } from "./tree-shap";

/** Trees are summed in groups of about this many nodes. The model alone decides them, so threads change no digit. */
const GROUP_NODES = 100_000;
/** A job visits about so many nodes in all, which takes a few tenths of a second. */
const VISITS_PER_JOB = 30_000_000;
/** With fewer visits than this, a thread takes longer to start than the work does. */
const VISITS_WORTH_SENDING = 1_000_000;
/** Sending a tree costs as much as explaining about so many rows with it. */
const ROWS_WORTH_SENDING = 8;
const NUMBERS_PER_JOB = 1 << 20;

interface Task {
  terms: Term[];
  outputs: number[];
  /** Of these rows only. */
  inputs: Inputs;
  rowCount: number;
}

export const contributionsJob: Job<Task, Float64Array> = {
  name: "contributions",
  run({ terms, outputs, inputs, rowCount }, { checkCancelled }) {
    const rowStride = outputs.length * inputs.length;
    const sums = new Float64Array(rowCount * rowStride);
    let shap: TreeShap | undefined;
    for (const term of terms) {
      const places = placesOf(term, outputs);
      const into = { sums, rowStride, offset: places[0] * inputs.length };
      const values = nodeValues(term, outputs);
      shap ??= new TreeShap(inputs, rowCount, places.length, checkCancelled);
      shap.add(term.tree, values, into);
      if (term.gives === "vote") addSharedVotes(term, values, outputs, inputs, into);
    }
    return sums;
  },
};

export function nodesIn(terms: readonly Term[]): number {
  return sum(terms.map(({ tree }) => tree.size));
}

export function termsFor({ terms }: Sum, outputs: readonly number[]): Term[] {
  return terms.filter((term) => placesOf(term, outputs).length > 0);
}

function groupsOf(terms: Term[]): Term[][] {
  const groups: Term[][] = [[]];
  let nodes = 0;
  for (const term of terms) {
    if (nodes >= GROUP_NODES) {
      groups.push([]);
      nodes = 0;
    }
    groups[groups.length - 1].push(term);
    nodes += term.tree.size;
  }
  return groups;
}

/** Yields the contributions to `outputs` for one run of `rows` after another: by row, then output, then column. */
export async function* contributionRuns(
  model: Sum,
  outputs: number[],
  { inputs, rows }: { inputs: Inputs; rows: Int32Array },
  executor: Executor,
): AsyncIterable<Float64Array> {
  const terms = termsFor(model, outputs);
  const groups = groupsOf(terms);
  const nodes = Math.max(1, nodesIn(terms));
  const rowStride = outputs.length * inputs.length;
  const isSent = rows.length >= ROWS_WORTH_SENDING && nodes * rows.length >= VISITS_WORTH_SENDING;
  const mostRows = Math.max(1, Math.min((VISITS_PER_JOB * groups.length) / nodes, NUMBERS_PER_JOB / rowStride));
  // As many runs as give every thread the same number.
  const runCount = clamp(executor.size * Math.ceil(rows.length / mostRows / executor.size), 1, rows.length);
  const startOf = (run: number): number => Math.floor((run * rows.length) / runCount);
  for (let first = 0; first < runCount; first += executor.size) {
    const runs = range(Math.min(executor.size, runCount - first)).map((at) => {
      const own = rows.subarray(startOf(first + at), startOf(first + at + 1));
      const task = { outputs, inputs: inputs.map((values) => gather(values, own)), rowCount: own.length };
      return { task, sums: new Float64Array(own.length * rowStride) };
    });
    for (const [done, group] of groups.entries()) {
      executor.report({ message: "Explaining", share: (first + (runs.length * done) / groups.length) / runCount });
      const addGroup = async ({ task, sums }: (typeof runs)[number]): Promise<void> => {
        const whole = { ...task, terms: group };
        const part = await (isSent ? executor.run(contributionsJob, whole) : contributionsJob.run(whole, executor));
        for (let at = 0; at < sums.length; at++) sums[at] += part[at];
      };
      await joinAll(runs.map(addGroup));
    }
    for (const { sums } of runs) yield sums;
  }
}
