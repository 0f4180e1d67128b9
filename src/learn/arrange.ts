// A forest looks at only a few columns in each node. Putting just those in order, when they are drawn, can cost less
// than keeping every column's order through every split.
import { type Dataset, MISSING, NEW_VALUE, ROW_SHIFT, type Rules } from "./dataset";
import { countsToStarts } from "./radix-sort";
import { integerScratch, spare } from "./scratch";
import { orderStart, type Span } from "./workspace";

const FEW_ROWS = 24;

const rankScratch = integerScratch();
const knownRanks = new WeakMap<Dataset["orders"], Int32Array>();

/** It pays when a node draws a fortieth of the columns or less. Surrogates need them all. */
export function arrangesOnDemand({ draw, surrogates }: Rules, { inputs }: Dataset): boolean {
  return draw !== undefined && surrogates === 0 && 40 * draw.columns <= inputs.length;
}

/**
 * For each row and column: twice the place of the first equal value in the column's order, plus 1 if it is missing.
 * A row's ranks lie side by side, so a small branch keeps all that it needs in the processor's cache.
 */
function ranksOf({ orders, rowCount }: Dataset): Int32Array {
  const known = knownRanks.get(orders);
  if (known) return known;
  const ranks = new Int32Array(rowCount * orders.length);
  const byRow = new Int32Array(rowCount);
  orders.forEach((order, column) => {
    for (let at = 0, first = 0; at < rowCount; at++) {
      if (order[at] & NEW_VALUE) first = at;
      byRow[order[at] >> ROW_SHIFT] = 2 * first + ((order[at] & MISSING) >> 1);
    }
    for (let row = 0; row < rowCount; row++) ranks[row * orders.length + column] = byRow[row];
  });
  knownRanks.set(orders, ranks);
  return ranks;
}

// One loop to a function: V8 compiles a long first loop before the later ones have run, and then falls out of that
// code on every call.

/** Returns the lowest. */
function fetchRanks({ space, start, end }: Span, column: number, ranks: Int32Array): number {
  const { entries, rows, data } = space;
  const table = ranksOf(data);
  const width = data.orders.length;
  let lowest = 2 * data.rowCount;
  for (let at = start; at < end; at++) {
    const rank = table[rows[entries[at] >> ROW_SHIFT] * width + column];
    ranks[at - start] = rank;
    lowest = Math.min(lowest, rank);
  }
  return lowest;
}

/** Returns a number with as many bits as the highest then has. */
function rebase(ranks: Int32Array, size: number, base: number): number {
  let bits = 0;
  for (let at = 0; at < size; at++) {
    ranks[at] -= base;
    bits |= ranks[at];
  }
  return bits;
}

function countBuckets(ranks: Int32Array, size: number, shift: number, counts: Int32Array): void {
  for (let at = 0; at < size; at++) counts[ranks[at] >> shift]++;
}

function deal(
  { space: { entries }, start, end }: Span,
  ranks: Int32Array,
  shift: number,
  from: number,
  [keys, next]: Int32Array[],
): void {
  for (let at = start; at < end; at++) {
    const rank = ranks[at - start];
    const place = next[rank >> shift]++;
    keys[place] = rank;
    entries[from + place] = entries[at];
  }
}

function copyMembers({ space: { entries }, start, end }: Span, from: number): void {
  for (let at = start; at < end; at++) entries[from + at - start] = entries[at];
}

function insertionSort(keys: Int32Array, size: number, entries: Int32Array, from: number): void {
  for (let next = 1; next < size; next++) {
    const key = keys[next];
    if (keys[next - 1] <= key) continue;
    const entry = entries[from + next];
    let at = next;
    for (; at > 0 && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      entries[from + at] = entries[from + at - 1];
    }
    keys[at] = key;
    entries[from + at] = entry;
  }
}

function flag(keys: Int32Array, size: number, entries: Int32Array, from: number): void {
  for (let at = 0, last = -1; at < size; last = keys[at++]) {
    entries[from + at] |= ((keys[at] & 1) * MISSING) | +(keys[at] !== last);
  }
}

/** Writes the span's part of one column's order, from its members. */
export function arrange(span: Span, column: number): void {
  const { entries, rows } = span.space;
  const size = span.end - span.start;
  const from = orderStart(rows.length, column) + span.start;
  const keys = spare[0].borrow(size);
  if (size <= FEW_ROWS) {
    fetchRanks(span, column, keys);
    copyMembers(span, from);
  } else {
    // Ranks are evenly spread, so about as many buckets as rows leave each row close to its place.
    const ranks = rankScratch.borrow(size);
    const bits = rebase(ranks, size, fetchRanks(span, column, ranks) & ~1);
    const shift = Math.max(0, Math.clz32(size) - Math.clz32(bits));
    const buckets = (bits >> shift) + 1;
    const next = spare[1].borrow(buckets).fill(0, 0, buckets);
    countBuckets(ranks, size, shift, next);
    countsToStarts(next, buckets, 0);
    deal(span, ranks, shift, from, [keys, next]);
  }
  insertionSort(keys, size, entries, from);
  flag(keys, size, entries, from);
}
