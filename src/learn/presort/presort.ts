// Sorts each column once. Every node of every tree then finds its rows already in order.
import { batches, type Executor, inlineExecutor, isQuickerInPlace, type Job, joinAll } from "../../base/executor";
import type { Inputs } from "../../model/model";
import { sharedArray } from "../../platform/shared-memory";
import { valuesOf } from "../../table/columns";
import type { Column } from "../../table/types";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { integerScratch } from "../workspace/scratch";
import { countingSort } from "./counting-sort";
import { narrowJob } from "./narrow";
import { radixSort } from "./radix-sort";

const HIGH_WORD = new Int32Array(Float64Array.of(1).buffer)[0] === 0 ? 1 : 0;
const PARALLEL_CELLS = 200_000;

const keyScratch = integerScratch();

/** With a negative number's bits inverted, and another's sign set, a float's bits sort as its value does. */
function keyHighWords(values: Float64Array, words: Int32Array, keys: Int32Array, order: Int32Array): void {
  for (let row = 0; row < values.length; row++) {
    const high = words[2 * row + HIGH_WORD];
    const isMissing = Number.isNaN(values[row]);
    keys[row] = isMissing ? -1 : high ^ ((high >> 31) | 0x80000000);
    order[row] = (row << ROW_SHIFT) | (isMissing ? MISSING : 0);
  }
}

/** Flags each new high word, and then keys the rows that share theirs by their low words. */
function keyLowWords(words: Int32Array, keys: Int32Array, order: Int32Array): void {
  order[0] |= NEW_VALUE;
  for (let at = 1; at < order.length; at++) order[at] |= +(keys[at] !== keys[at - 1]);
  for (let at = 0; at < order.length; at++) {
    const next = at + 1 < order.length ? order[at + 1] : NEW_VALUE;
    // A row that is alone reads row 0, which is cheaper than a branch or a fetch from far away.
    const row = (order[at] >> ROW_SHIFT) & ((order[at] & next & NEW_VALUE) - 1);
    keys[at] = words[2 * row + 1 - HIGH_WORD] ^ ~(keys[at] >> 31);
  }
}

function settleByLowWords(keys: Int32Array, order: Int32Array): void {
  for (let from = 0, to = 1; from < order.length && !(order[from] & MISSING); from = to++) {
    let differences = 0;
    for (; to < order.length && !(order[to] & NEW_VALUE); to++) differences |= keys[to] ^ keys[from];
    if (differences === 0) continue;
    order[from] &= ~NEW_VALUE;
    radixSort(keys, order, from, to);
    order[from] |= NEW_VALUE;
    for (let at = from + 1; at < to; at++) order[at] |= +(keys[at] !== keys[at - 1]);
  }
}

/** The high 32 bits settle nearly every place, so the low ones are sorted only among rows that are still level. */
function sortNumbers(values: Float64Array, order: Int32Array): void {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const keys = keyScratch.borrow(values.length);
  keyHighWords(values, words, keys, order);
  radixSort(keys, order);
  keyLowWords(words, keys, order);
  settleByLowWords(keys, order);
}

export const sortJob: Job<{ values: Inputs[number]; order: Int32Array }[], void> = {
  name: "sort",
  run(columns, executor) {
    for (const { values, order } of columns) {
      executor.checkCancelled();
      if (!countingSort(values, order)) sortNumbers(values as Float64Array, order);
    }
  },
};

/** Gives each column an order to keep, which `job` fills. */
async function fillOrders<Work>(
  columns: readonly Column[],
  job: Job<(Work & { order: Int32Array })[], void>,
  workFor: (column: Column, at: number) => Work,
  executor: Executor,
): Promise<void> {
  const rowCount = columns.length > 0 ? valuesOf(columns[0]).length : 0;
  const entries = sharedArray(Int32Array, columns.length * rowCount);
  const work = columns.map((column, at) => ({
    ...workFor(column, at),
    order: entries.subarray(at * rowCount, (at + 1) * rowCount),
  }));
  const isSmall = entries.length < PARALLEL_CELLS || rowCount < 2000 || isQuickerInPlace(executor, entries.length);
  const sorters = isSmall ? inlineExecutor(executor) : executor;
  await joinAll(batches(work, sorters.size * 5).map((batch) => sorters.run(job, batch)));
  for (const [at, column] of columns.entries()) column.cache = { ...column.cache, order: work[at].order };
}

/** Each column's order, which the column then keeps. A filtered column's comes from that of the whole column. */
export async function sortColumns(columns: readonly Column[], executor: Executor): Promise<Int32Array[]> {
  const unsorted = columns.filter(({ cache }) => !cache?.order);
  const whole = unsorted.filter(({ origin }) => !origin);
  await fillOrders(whole, sortJob, (column) => ({ values: valuesOf(column) }), executor);
  const filtered = unsorted.filter(({ origin }) => origin);
  const origins = filtered.flatMap(({ origin }) => origin ?? []);
  if (origins.length > 0) {
    const orders = await sortColumns(
      origins.map(({ column }) => column),
      executor,
    );
    await fillOrders(filtered, narrowJob, (_, at) => ({ whole: orders[at], kept: origins[at].kept }), executor);
  }
  return columns.map(({ cache }) => cache?.order as Int32Array);
}

/** How many different values an order holds. */
export function distinctCount(order: Int32Array): number {
  let count = 0;
  for (let at = 0; at < order.length; at++) count += +((order[at] & (MISSING | NEW_VALUE)) === NEW_VALUE);
  return count;
}
