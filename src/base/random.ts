// Seeded randomness, so that the same options always give the same result.

/** MurmurHash3's finaliser: every input bit reaches every output bit. */
export function scramble(bits: number): number {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** A seed for one numbered part of a job, unrelated to its neighbours' seeds. */
export function deriveSeed(seed: number, part: number): number {
  return scramble((scramble(seed + 1) + Math.imul(part + 1, 0x9e3779b9)) | 0);
}

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = scramble(seed | 0);
  }

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return Math.floor(((scramble(this.state) >>> 0) / 2 ** 32) * limit);
  }

  /** Shuffles in place. With `count`, only so many items are drawn, to the front. */
  shuffle<Items extends Int32Array | Float64Array | number[]>(items: Items, count: number = items.length): Items {
    for (let next = 0; next < count; next++) {
      const other = next + this.below(items.length - next);
      const item = items[next];
      items[next] = items[other];
      items[other] = item;
    }
    return items;
  }
}
