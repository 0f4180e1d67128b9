// Small numeric helpers.

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The whole numbers from 0 up to, and not including, `count`. */
export function range(count: number): number[] {
  const numbers: number[] = [];
  for (let at = 0; at < count; at++) numbers.push(at);
  return numbers;
}

/** At most `limit` of the items, evenly spread, with the first and the last among them. */
export function spread<Item>(items: ArrayLike<Item>, limit: number): Item[] {
  if (items.length <= limit) return Array.from(items);
  return range(limit).map((at) => items[Math.round((at * (items.length - 1)) / (limit - 1))]);
}

/** The first position from `from` up to `to` that passes a test which, once passed, stays passed; else `to`. */
export function firstWhere(from: number, to: number, passes: (at: number) => boolean): number {
  let low = from;
  for (let high = to; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Knuth's error-free addition. The total is as good as rounded once, so the order of the terms does not show. */
export class ExactSum {
  private rounded = 0;
  private lost = 0;

  add(term: number): void {
    const next = this.rounded + term;
    const taken = next - this.rounded;
    this.lost += this.rounded - (next - taken) + (term - taken);
    this.rounded = next;
  }

  get total(): number {
    return this.rounded + this.lost;
  }
}

export function concatenate<Values extends Uint8Array | Int32Array | Float64Array>(
  Kind: new (length: number) => Values,
  pieces: readonly ArrayLike<number>[],
): Values {
  const whole = new Kind(sum(pieces.map(({ length }) => length)));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/** `values` at each of `rows`. */
export function gather(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  const gathered = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) gathered[at] = values[rows[at]];
  return gathered;
}

/** The position of the largest value, the earliest on a tie. */
export function largestAt(values: ArrayLike<number>, from: number = 0, count: number = values.length): number {
  let best = 0;
  for (let at = 1; at < count; at++) if (values[from + at] > values[from + best]) best = at;
  return best;
}

/** The positions of the largest counts, largest first. */
export function commonest(counts: ArrayLike<number>, limit: number): number[] {
  const top: number[] = [];
  for (let at = 0; at < counts.length; at++) {
    if (counts[at] === 0 || (top.length === limit && counts[at] <= counts[top[limit - 1]])) continue;
    top.splice(
      firstWhere(0, top.length, (place) => counts[top[place]] < counts[at]),
      0,
      at,
    );
    if (top.length > limit) top.pop();
  }
  return top;
}

/** The last of `count` ascending keys that is at most `limit`, or -1. */
export function lastAtMost(count: number, keyAt: (index: number) => number, limit: number): number {
  return firstWhere(0, count, (index) => keyAt(index) > limit) - 1;
}
