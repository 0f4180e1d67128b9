// Sorts each column once. Every node of every tree then finds its rows already in order.
import { allEnded, batches, type Crew, sharedArray, soloCrew, type Task } from "../base/crew";
import type { Inputs } from "../model/model";
import { countingSort } from "./counting-sort";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "./dataset";
import { integerScratch, spare } from "./scratch";

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const HIGH_WORD = new Int32Array(Float64Array.of(1).buffer)[0] === 0 ? 1 : 0;
const PARALLEL_CELLS = 200_000;

const digitCounts = new Int32Array(3 * DIGITS);
const keyScratch = integerScratch();

function insertionSort(keys: Int32Array, items: Int32Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const key = keys[next];
    const item = items[next];
    let at = next;
    for (; at > from && keys[at - 1] >>> 0 > key >>> 0; at--) {
      keys[at] = keys[at - 1];
      items[at] = items[at - 1];
    }
    keys[at] = key;
    items[at] = item;
  }
}

function countDigits(keys: Int32Array, from: number, to: number): void {
  const counts = digitCounts.fill(0);
  for (let at = from; at < to; at++) {
    const key = keys[at];
    counts[key & (DIGITS - 1)]++;
    counts[DIGITS + ((key >>> DIGIT_BITS) & (DIGITS - 1))]++;
    counts[2 * DIGITS + (key >>> (2 * DIGIT_BITS))]++;
  }
}

type Pairs = [keys: Int32Array, items: Int32Array];

function moveByDigit([keys, items]: Pairs, [toKeys, toItems]: Pairs, from: number, to: number, digit: number): void {
  const places = digitCounts.subarray(digit * DIGITS, (digit + 1) * DIGITS);
  const shift = digit * DIGIT_BITS;
  for (let value = 0, place = from; value < DIGITS; value++) {
    const count = places[value];
    places[value] = place;
    place += count;
  }
  for (let at = from; at < to; at++) {
    const key = keys[at];
    const place = places[(key >>> shift) & (DIGITS - 1)]++;
    toKeys[place] = key;
    toItems[place] = items[at];
  }
}

/** Sorts a stretch of both arrays by the keys, read as unsigned. Stable. */
export function radixSort(keys: Int32Array, items: Int32Array, from: number = 0, to: number = items.length): void {
  if (to - from <= 96) {
    insertionSort(keys, items, from, to);
    return;
  }
  countDigits(keys, from, to);
  let source: Pairs = [keys, items];
  let target: Pairs = [spare[0].borrow(to), spare[1].borrow(to)];
  for (let digit = 0; digit < 3; digit++) {
    const first = (source[0][from] >>> (digit * DIGIT_BITS)) & (DIGITS - 1);
    if (digitCounts[digit * DIGITS + first] === to - from) continue;
    moveByDigit(source, target, from, to, digit);
    [source, target] = [target, source];
  }
  if (source[0] === keys) return;
  keys.set(source[0].subarray(from, to), from);
  items.set(source[1].subarray(from, to), from);
}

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
