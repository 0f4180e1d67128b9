// The order of some of a column's rows, taken from the order of all of them in one pass.
import type { Job } from "../../base/executor";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { spare } from "../workspace/scratch";

export interface Narrowing {
  whole: Int32Array;
  /** As in a column's `origin`. */
  kept: Int32Array;
  order: Int32Array;
}

function bitCount(bits: number): number {
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Each entry's row number among those that are kept, or -1. */
function fetchPlaces({ whole, kept }: Narrowing, fetched: Int32Array): void {
  for (let at = 0; at < whole.length; at++) {
    const row = whole[at] >> ROW_SHIFT;
    const word = 2 * (row >> 5);
    const bit = row & 31;
    const place = kept[word + 1] + bitCount(kept[word] & ~(-1 << bit));
    fetched[at] = place | (((kept[word] >>> bit) & 1) - 1);
  }
}

/** A row that is dropped hands its "new value" flag on to the next that is kept. */
function narrow({ whole, order }: Narrowing, fetched: Int32Array): void {
  let isNew = 0;
  for (let from = 0, to = 0; to < order.length; from++) {
    const entry = whole[from];
    const place = fetched[from];
    isNew |= entry & NEW_VALUE;
    // Written whether kept or not, and then written over, which leaves the processor no branch to guess.
    order[to] = (place << ROW_SHIFT) | (entry & MISSING) | isNew;
    const dropped = place >>> 31;
    to += 1 - dropped;
    isNew &= dropped;
  }
}

export const narrowJob: Job<Narrowing[], void> = {
  name: "narrow",
  run(columns, executor) {
    for (const column of columns) {
      executor.checkCancelled();
      const fetched = spare[0].borrow(column.whole.length);
      fetchPlaces(column, fetched);
      narrow(column, fetched);
    }
  },
};
