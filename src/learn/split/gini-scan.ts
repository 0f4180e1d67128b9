// The scan for Gini with whole weights, where most of all training time goes.
// A side's cost is `weight - squares / weight`, for the sum of its squared class counts, and moving a row changes
// both sums by a product. Only a winner is divided. Rows are fetched a block at a time, so that the far-flung reads
// overlap, into arrays of fixed size, whose addresses V8 compiles into the loop.
import { CLASS_BITS, CLASS_MASK, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import type { BestPosition, Scan } from "./cuts";

const BLOCK = 2048;

/** Each label, above a bit that says whether a cut may fall before it. */
const block = new Int32Array(BLOCK);
const leftCounts = new Int32Array(CLASS_MASK + 1);
const allCounts = new Int32Array(CLASS_MASK + 1);
/** What one block hands to the next. `bar` is the score to beat. */
const sums = {
  weight: NaN,
  left: NaN,
  leftSquares: NaN,
  rightSquares: NaN,
  uncut: NaN,
  bar: NaN,
};

function fetchBlock(labels: Int32Array, entries: Int32Array, from: number, count: number): void {
  for (let at = 0; at < count; at++) {
    const entry = entries[from + at];
    block[at] = (labels[entry >> ROW_SHIFT] << 1) | (entry & NEW_VALUE);
  }
}

function scanBlock(from: number, count: number, { first, tolerance }: Scan, best: BestPosition): void {
  let { left, leftSquares, rightSquares, bar } = sums;
  const { weight } = sums;
  for (let at = 0; at < count; at++) {
    const fetched = block[at];
    const right = weight - left;
    const score = leftSquares * right + rightSquares * left;
    if (+(score > bar * left * right) & fetched && from + at >= first) {
      best.at = from + at;
      best.improvement = score / (left * right) - sums.uncut;
      bar = score / (left * right) + tolerance;
    }
    const label = (fetched >> 1) & CLASS_MASK;
    const moved = fetched >>> (CLASS_BITS + 1);
    const before = leftCounts[label];
    leftCounts[label] = before + moved;
    leftSquares += moved * (2 * before + moved);
    rightSquares -= moved * (2 * (allCounts[label] - before) - moved);
    left += moved;
  }
  sums.left = left;
  sums.leftSquares = leftSquares;
  sums.rightSquares = rightSquares;
  sums.bar = bar;
}

export function scanGini(labels: Int32Array, scan: Scan, best: BestPosition): void {
  const { weight, outputs } = scan.totals;
  let squares = 0;
  for (let label = 0; label < outputs.length; label++) {
    leftCounts[label] = 0;
    allCounts[label] = outputs[label];
    squares += outputs[label] * outputs[label];
  }
  sums.weight = weight;
  sums.left = 0;
  sums.leftSquares = 0;
  sums.rightSquares = squares;
  sums.uncut = squares / weight;
  sums.bar = -1;
  for (let from = scan.from; from <= scan.last; from += BLOCK) {
    const count = Math.min(BLOCK, scan.last + 1 - from);
    fetchBlock(labels, scan.entries, from, count);
    scanBlock(from, count, scan, best);
  }
}
