// Sorting in one pass, for levels and for numbers that were written with few decimals, as most in a CSV are.
import { spread } from "../base/numbers";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "./dataset";
import { spare } from "./scratch";

const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const MAX_KEY = 2 ** 30;
/** Sorts after every key. */
const MISSING_KEY = 2 ** 31 - 1;

/** From `lowest` to `highest`, or `MISSING_KEY`. */
interface Keyed {
  keys: Int32Array;
  lowest: number;
  highest: number;
}

function keyCodes(codes: Int32Array, keys: Int32Array): Keyed {
  let highest = 0;
  for (let row = 0; row < codes.length; row++) {
    keys[row] = codes[row] & MISSING_KEY;
    highest = Math.max(highest, codes[row]);
  }
  return { keys, lowest: 0, highest };
}

/** Undefined unless every value is exactly a whole number divided by the scale. */
function keyDecimals(values: Float64Array, scale: number, keys: Int32Array): Keyed | undefined {
  let lowest = MAX_KEY;
  let highest = -MAX_KEY;
  for (let row = 0; row < values.length; row++) {
    const key = Math.floor(values[row] * scale + 0.5) | 0;
    if (key / scale === values[row] && key < MAX_KEY) {
      keys[row] = key;
      if (key < lowest) lowest = key;
      if (key > highest) highest = key;
    } else if (Number.isNaN(values[row])) keys[row] = MISSING_KEY;
    else return undefined;
  }
  return { keys, lowest: Math.min(lowest, highest), highest };
}

function scaleOf(values: Float64Array): number | undefined {
  const examples = spread(values, 50).filter((value) => !Number.isNaN(value));
  return SCALES.find((scale) => examples.every((value) => Math.round(value * scale) / scale === value));
}

function place({ keys, lowest, highest }: Keyed, order: Int32Array): void {
  const gaps = highest - lowest + 1;
  // Where the next row of each key goes.
  const next = spare[0].borrow(gaps + 1).fill(0, 0, gaps + 1);
  for (let row = 0; row < order.length; row++) {
    keys[row] = keys[row] === MISSING_KEY ? gaps : keys[row] - lowest;
    next[keys[row]]++;
  }
  for (let key = 0, start = 0; key <= gaps; key++) {
    const count = next[key];
    next[key] = start;
    start += count;
  }
  const gapsFrom = next[gaps];
  // In two loops, so that no read waits behind a write whose place is still being fetched.
  for (let row = 0; row < order.length; row++) keys[row] = next[keys[row]]++;
  for (let row = 0; row < order.length; row++) order[keys[row]] = row << ROW_SHIFT;
  for (let at = gapsFrom; at < order.length; at++) order[at] |= MISSING;
  order[0] |= NEW_VALUE;
  for (let key = 0; key < gaps && next[key] < order.length; key++) order[next[key]] |= NEW_VALUE;
}

/** Returns false, having sorted nothing, for numbers that are too finely or widely spread. */
export function countingSort(values: Float64Array | Int32Array, order: Int32Array): boolean {
  const keys = spare[1].borrow(values.length);
  if (values instanceof Int32Array) {
    place(keyCodes(values, keys), order);
    return true;
  }
  const scale = scaleOf(values);
  const keyed = scale === undefined ? undefined : keyDecimals(values, scale, keys);
  if (!keyed || keyed.highest - keyed.lowest > 4 * values.length) return false;
  place(keyed, order);
  return true;
}
