// Sorts each column once. Every node of every tree then finds its rows already in order.
import { allEnded, batches, type Crew, sharedArray, soloCrew, type Task } from "../base/crew";
import type { Inputs } from "../model/model";
import { countingSort } from "./counting-sort";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "./dataset";
import { radixSort } from "./radix-sort";
import { integerScratch } from "./scratch";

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

export const sortTask: Task<{ values: Inputs[number]; order: Int32Array }[], void> = {
  name: "sort",
  run(columns, crew) {
    for (const { values, order } of columns) {
      crew.checkCancelled();
      if (!countingSort(values, order)) sortNumbers(values as Float64Array, order);
    }
  },
};

const knownOrders = new WeakMap<Inputs[number], Int32Array>();

/** Each column's order, which is then kept for as long as the column is. */
export async function sortColumns(inputs: Inputs, crew: Crew): Promise<Int32Array[]> {
  const unsorted = inputs.filter((values) => !knownOrders.has(values));
  const rowCount = inputs[0]?.length ?? 0;
  const entries = sharedArray(Int32Array, unsorted.length * rowCount);
  const columns = unsorted.map((values, at) => ({
    values,
    order: entries.subarray(at * rowCount, (at + 1) * rowCount),
  }));
  const sorters = entries.length < PARALLEL_CELLS || rowCount < 2000 ? soloCrew(crew) : crew;
  await allEnded(batches(columns, sorters.size * 5).map((batch) => sorters.run(sortTask, batch)));
  for (const { values, order } of columns) knownOrders.set(values, order);
  return inputs.map((values) => knownOrders.get(values) as Int32Array);
}

/** How many different values an order holds. */
export function distinctCount(order: Int32Array): number {
  let count = 0;
  for (let at = 0; at < order.length; at++) count += +((order[at] & (MISSING | NEW_VALUE)) === NEW_VALUE);
  return count;
}
