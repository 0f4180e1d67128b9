// Small numeric helpers.

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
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
