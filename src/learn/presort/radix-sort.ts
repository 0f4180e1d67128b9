// A stable sort of whole numbers, eleven bits at a time.
import { spare } from "../workspace/scratch";

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

const digitCounts = new Int32Array(3 * DIGITS);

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

/** Turns each bucket's count into the place where its first item goes. */
export function countsToStarts(counts: Int32Array, buckets: number, from: number): void {
  for (let bucket = 0, place = from; bucket < buckets; bucket++) {
    const count = counts[bucket];
    counts[bucket] = place;
    place = (place + count) | 0;
  }
}

type Pairs = [keys: Int32Array, items: Int32Array];

function moveByDigit([keys, items]: Pairs, [toKeys, toItems]: Pairs, from: number, to: number, digit: number): void {
  const places = digitCounts.subarray(digit * DIGITS, (digit + 1) * DIGITS);
  const shift = digit * DIGIT_BITS;
  countsToStarts(places, DIGITS, from);
  for (let at = from; at < to; at++) {
    const key = keys[at];
    const place = places[(key >>> shift) & (DIGITS - 1)]++;
    toKeys[place] = key;
    toItems[place] = items[at];
  }
}

/** Sorts a range of both arrays by the keys, read as unsigned. Stable. */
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
