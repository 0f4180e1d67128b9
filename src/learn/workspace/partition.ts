// Rearranges a node's orders, in place, into its two children's. It is stable, so nothing is ever sorted again.
import type { Executor, Job, MaybePromise } from "../../base/executor";
import { MAX_INSTANCES, ROW_SHIFT } from "../data/dataset";
import { spare } from "./scratch";
import { acrossColumns, BY_INSTANCE, orderStart, type Span } from "./workspace";

const BLOCK = 16_384;
const ENTRIES_BETWEEN_CHECKS = 1_000_000;

// These never change, so V8 compiles their addresses into the loops, which then run half as fast again.
/** One bit for each instance, set if it goes second: small enough to stay in the processor's cache. */
const goesSecond = new Int32Array(MAX_INSTANCES / 32);
const held = new Int32Array(BLOCK + 1);
/** Between blocks: whether each side's next entry starts a new value. */
const pendingFlags = new Int32Array(2);

function packEverySide(sides: Int8Array): void {
  for (let word = 0, instance = 0; instance < sides.length; word++) {
    let packed = 0;
    for (const last = Math.min(instance + 32, sides.length); instance < last; instance++) {
      packed |= (sides[instance] >>> 31) << instance;
    }
    goesSecond[word] = packed;
  }
}

function packSides({ space: { entries, sides }, start, end }: Span): void {
  for (let at = start; at < end; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    goesSecond[instance >> 5] = (goesSecond[instance >> 5] & ~(1 << instance)) | ((sides[instance] >>> 31) << instance);
  }
}

/**
 * Writes the first side's entries from `place` on, and returns how many of the second's are `held`. Every entry is
 * written to both and kept on one, so there is no branch to guess. One that goes the other way leaves its `NEW_VALUE`,
 * the lowest bit, with the next to come this way.
 */
function partitionBlock(entries: Int32Array, from: number, to: number, place: number): number {
  let first = place | 0;
  let second = 0;
  let firstIsNew = pendingFlags[0];
  let secondIsNew = pendingFlags[1];
  for (let at = from | 0; at < to; at++) {
    const entry = entries[at];
    const side = (goesSecond[entry >> (ROW_SHIFT + 5)] >> (entry >> ROW_SHIFT)) & 1;
    const asFirst = entry | firstIsNew;
    const asSecond = entry | secondIsNew;
    entries[first] = asFirst;
    held[second] = asSecond;
    firstIsNew = asFirst & side;
    secondIsNew = asSecond & (side ^ 1);
    first = (first + (side ^ 1)) | 0;
    second = (second + side) | 0;
  }
  pendingFlags[0] = firstIsNew;
  pendingFlags[1] = secondIsNew;
  return second;
}

function copyHeld(count: number, target: Int32Array, from: number): void {
  for (let at = 0; at < count; at++) target[from + at] = held[at];
}

function partitionOrder(entries: Int32Array, from: number, to: number): void {
  pendingFlags[0] = 0;
  pendingFlags[1] = 0;
  if (to - from <= BLOCK) {
    const count = partitionBlock(entries, from, to, from);
    copyHeld(count, entries, to - count);
    return;
  }
  const seconds = spare[0].borrow(to - from + 1);
  let count = 0;
  for (let start = from; start < to; start += BLOCK) {
    const added = partitionBlock(entries, start, Math.min(to, start + BLOCK), start - count);
    seconds.set(held.subarray(0, added), count);
    count += added;
  }
  // Shared memory is copied eight bytes at a time only where both sides are aligned alike.
  const shift = (to - count) & 1;
  entries.set(seconds.copyWithin(shift, 0, count).subarray(shift, shift + count), to - count);
}

/** Partitions some columns' orders by the workspace's `sides`. */
export const partitionJob: Job<{ span: Span; columns: number[] }, never[]> = {
  name: "partition",
  run({ span, columns }, executor) {
    const { space, start, end } = span;
    if (end - start > space.sides.length / 8) packEverySide(space.sides);
    else packSides(span);
    for (const column of columns) {
      if (end - start > 1000) executor.checkCancelled();
      const offset = orderStart(space.rows.length, column);
      partitionOrder(space.entries, offset + start, offset + end);
    }
    return [];
  },
};

/** Partitions the instances' own order. The second child will start at `middle`. */
export function partitionInstances(span: Span, middle: number, executor: Executor): void {
  if (span.space.kernel) span.space.kernel.partition(span.start, middle, span.end, 1);
  else partitionJob.run({ span, columns: [BY_INSTANCE] }, executor);
}

/** Partitions the orders of `columns`, which lists every one. */
export function partitionColumns(
  span: Span,
  middle: number,
  columns: number[],
  executor: Executor,
): MaybePromise<unknown> {
  const { kernel, rows } = span.space;
  if (!kernel) return acrossColumns(partitionJob, { span, columns }, executor);
  const atOnce = Math.ceil(ENTRIES_BETWEEN_CHECKS / (span.end - span.start));
  for (let column = 0; column < columns.length; column += atOnce) {
    if (column > 0) executor.checkCancelled();
    const offset = orderStart(rows.length, column);
    kernel.partition(
      offset + span.start,
      offset + middle,
      offset + span.end,
      Math.min(atOnce, columns.length - column),
    );
  }
  return undefined;
}
