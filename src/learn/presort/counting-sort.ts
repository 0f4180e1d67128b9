// Sorting in one pass, for levels and for numbers that were written with few decimals, as most in a CSV are.
import { spread } from "../../base/numbers";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { spare } from "../workspace/scratch";
import { countsToStarts } from "./radix-sort";

const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const MAX_KEY = 0x4000_0000;
/** Sorts after every key. */
const MISSING_KEY = 0x7fff_ffff;

function keyCodes(codes: Int32Array, keys: Int32Array): void {
  for (let row = 0; row < codes.length; row++) keys[row] = codes[row] & MISSING_KEY;
}

/** Makes integer keys. It returns false unless every value is exactly a whole number divided by the scale. */
function keyDecimals(values: Float64Array, scale: number, keys: Int32Array): boolean {
  for (let row = 0; row < values.length; row++) {
    const key = Math.floor(values[row] * scale + 0.5) | 0;
    if (key / scale === values[row] && key < MAX_KEY && key > -MAX_KEY) keys[row] = key;
    else if (Number.isNaN(values[row])) keys[row] = MISSING_KEY;
    else return false;
  }
  return true;
}

/** The lowest key, or with a `sign` of -1 the highest. */
function extreme(keys: Int32Array, count: number, sign: number): number {
  let found = MAX_KEY;
  for (let row = 0; row < count; row++)
    if (Math.imul(sign, keys[row]) < found && keys[row] !== MISSING_KEY) found = Math.imul(sign, keys[row]);
  return found === MAX_KEY ? 0 : Math.imul(sign, found);
}

function scaleOf(values: Float64Array): number | undefined {
  const examples = spread(values, 50).filter((value) => !Number.isNaN(value));
  return SCALES.find((scale) => examples.every((value) => Math.round(value * scale) / scale === value));
}

/** Numbers the keys from 0, with `gaps` for the missing, and counts each. */
function countKeys(keys: Int32Array, count: number, lowest: number, gaps: number, counts: Int32Array): void {
  for (let row = 0; row < count; row++) {
    keys[row] = keys[row] === MISSING_KEY ? gaps : keys[row] - lowest;
    counts[keys[row]]++;
  }
}

// Two loops, so that no read waits behind a write whose place is still being fetched.
function keysToPlaces(keys: Int32Array, count: number, next: Int32Array): void {
  for (let row = 0; row < count; row++) keys[row] = next[keys[row]]++;
}

function placeRows(places: Int32Array, order: Int32Array): void {
  for (let row = 0; row < order.length; row++) order[places[row]] = row << ROW_SHIFT;
}

function flagEnds(ends: Int32Array, gaps: number, order: Int32Array): void {
  for (let key = 0; key < gaps && ends[key] < order.length; key++) order[ends[key]] |= NEW_VALUE;
}

/** Sorts a column, or returns false, having sorted nothing, for values that are too finely or widely spread. */
export function countingSort(values: Float64Array | Int32Array, order: Int32Array): boolean {
  const count = values.length;
  const keys = spare[1].borrow(count);
  if (values instanceof Int32Array) keyCodes(values, keys);
  else if (!keyDecimals(values, scaleOf(values) ?? NaN, keys)) return false;
  const lowest = extreme(keys, count, 1);
  const gaps = extreme(keys, count, -1) - lowest + 1;
  if (gaps > 4 * count) return false;
  // Where the next row of each key goes.
  const next = spare[0].borrow(gaps + 1).fill(0, 0, gaps + 1);
  countKeys(keys, count, lowest, gaps, next);
  countsToStarts(next, gaps + 1, 0);
  keysToPlaces(keys, count, next);
  placeRows(keys, order);
  for (let at = next[gaps - 1]; at < count; at++) order[at] |= MISSING;
  order[0] |= NEW_VALUE;
  flagEnds(next, gaps, order);
  return true;
}
