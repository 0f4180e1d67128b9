// Rearranges a node's orders into its children's. Both ways are stable, so nothing is ever sorted again.
import type { Crew, Task } from "../base/crew";
import { InputError } from "../base/problems";
import { ALL_BRANCHES } from "../model/tree";
import { gather, MISSING, NEW_VALUE, ROW_SHIFT, type Sample } from "./dataset";
import { regroup } from "./samples";
import { integerScratch, spare } from "./scratch";
import { BY_MEMBER, newWorkspace, orderStart, type Span } from "./workspace";

const MAX_SHARED_OUT_CELLS = 2 ** 28;

const bitScratch = integerScratch();

/** One bit for each of the span's members, set if it goes second: small enough to stay in the processor's cache. */
function sideBits({ space: { entries, sides }, start, end }: Span): Int32Array {
  const bits = bitScratch.borrow((sides.length + 31) >> 5);
  if (end - start > sides.length / 8) {
    for (let word = 0, member = 0; member < sides.length; word++) {
      let packed = 0;
      for (const last = Math.min(member + 32, sides.length); member < last; member++) {
        packed |= (sides[member] >>> 31) << member;
      }
      bits[word] = packed;
    }
    return bits;
  }
  for (let at = start; at < end; at++) {
    const member = entries[at] >> ROW_SHIFT;
    bits[member >> 5] = (bits[member >> 5] & ~(1 << member)) | ((sides[member] >>> 31) << member);
  }
  return bits;
}

/**
 * Every entry is written to both sides and kept on one, so there is no branch to guess. An entry that goes the other
 * way leaves its `NEW_VALUE` with the next one to come this way. Returns how many are `held` for the second side.
 */
function partitionOrder(entries: Int32Array, bits: Int32Array, from: number, to: number, held: Int32Array): number {
  let first = from | 0;
  let second = 0;
  let firstIsNew = 0;
  let secondIsNew = 0;
  for (let at = from | 0; at < to; at++) {
    const entry = entries[at];
    const goesSecond = (bits[entry >> (ROW_SHIFT + 5)] >> (entry >> ROW_SHIFT)) & 1;
    const asFirst = entry | firstIsNew;
    const asSecond = entry | secondIsNew;
    entries[first] = asFirst;
    held[second] = asSecond;
    firstIsNew = asFirst & goesSecond;
    secondIsNew = asSecond & (goesSecond ^ 1);
    first = (first + (goesSecond ^ 1)) | 0;
    second = (second + goesSecond) | 0;
  }
  return second;
}

function putBack(held: Int32Array, count: number, entries: Int32Array, from: number): void {
  if (count > 200) entries.set(held.subarray(0, count), from);
  else for (let at = 0; at < count; at++) entries[from + at] = held[at];
}

/** In place, in two, by the workspace's `sides`. */
export const partitionTask: Task<{ span: Span; columns: number[] }, never[]> = {
  name: "partition",
  run({ span, columns }, crew) {
    const { space, start, end } = span;
    const held = spare[0].borrow(end - start + 1);
    const bits = sideBits(span);
    for (const column of columns) {
      if (end - start > 1000) crew.checkCancelled();
      const offset = orderStart(space.rows.length, column);
      const second = partitionOrder(space.entries, bits, offset + start, offset + end, held);
      putBack(held, second, space.entries, offset + end - second);
    }
    return [];
  },
};

/** In the order of one column. */
function membersOf({ space: { entries, rows }, start, end }: Span, column: number): Int32Array {
  const offset = orderStart(rows.length, column);
  return entries.slice(offset + start, offset + end).map((entry) => entry >> ROW_SHIFT);
}

function sampleOf({ rows, weights, shares }: Sample, members: Int32Array): Sample {
  return {
    rows: members.map((member) => rows[member]),
    weights: weights && gather(weights, members),
    shares: shares && gather(shares, members),
  };
}

function renumber(source: Int32Array, placeOf: Int32Array, target: Int32Array, from: number): void {
  for (let at = 0; at < source.length; at++) {
    target[from + at] = (placeOf[source[at] >> ROW_SHIFT] << ROW_SHIFT) | (source[at] & (MISSING | NEW_VALUE));
  }
}

/** The span in a workspace of its own. Its targets then lie together, where the processor's cache can hold them. */
export function compact(span: Span): Span {
  const { space, start, end } = span;
  const size = end - start;
  const members = membersOf(span, BY_MEMBER);
  const placeOf = spare[0].borrow(space.rows.length);
  members.forEach((member, place) => {
    placeOf[member] = place;
  });
  const columnCount = space.data.inputs.length;
  const entries = new Int32Array(orderStart(size, columnCount));
  for (let column = BY_MEMBER; column < columnCount; column++) {
    const offset = orderStart(space.rows.length, column);
    renumber(space.entries.subarray(offset + start, offset + end), placeOf, entries, orderStart(size, column));
  }
  return { space: newWorkspace(space.data, sampleOf(space, members), entries, false), start: 0, end: size };
}

function checkSharedOut(branches: Int32Array, branchCount: number, columnCount: number): void {
  const shared = branches.reduce((count, branch) => count + +(branch === ALL_BRANCHES), 0);
  if (shared * (branchCount - 1) * columnCount <= MAX_SHARED_OUT_CELLS) return;
  throw new InputError(
    "Too many rows with a missing value would be shared among too many branches. Handle missing values another way (--missing learned), or leave out the column with the most levels.",
  );
}

/**
 * Into a new workspace, for any number of children, and for rows that go to all of them. `branches` runs in step with
 * the span's entries in the order of column `by`.
 */
export function scatter(span: Span, by: number, branches: Int32Array, branchCount: number, crew: Crew): Span[] {
  const { space, start, end } = span;
  const { data, entries } = space;
  const stride = space.rows.length;
  checkSharedOut(branches, branchCount, data.inputs.length);
  const members = membersOf(span, by);
  const regrouped = regroup(sampleOf(space, members), branches, branchCount);
  const { starts, sharedCount, places } = regrouped;
  const size = regrouped.rows.length;
  const scattered = new Int32Array(orderStart(size, data.inputs.length));
  const branchOf = spare[0].borrow(stride);
  const placeOf = spare[1].borrow(stride);
  members.forEach((member, at) => {
    branchOf[member] = branches[at];
    placeOf[member] = places[at];
  });

  for (let member = 0; member < size; member++) scattered[member] = member << ROW_SHIFT;
  const next = new Int32Array(branchCount);
  // Runs of equal values are numbered, so a branch can tell whether a value is new to it.
  const lastRun = new Int32Array(branchCount);
  for (let column = 0; column < data.inputs.length; column++) {
    crew.checkCancelled();
    for (let branch = 0; branch < branchCount; branch++) next[branch] = orderStart(size, column) + starts[branch];
    const offset = orderStart(stride, column);
    for (let at = offset + start, run = 0; at < offset + end; at++) {
      const entry = entries[at];
      const own = branchOf[entry >> ROW_SHIFT];
      const isShared = own === ALL_BRANCHES;
      run += entry & NEW_VALUE;
      for (let branch = isShared ? 0 : own; branch < (isShared ? branchCount : own + 1); branch++) {
        const place = placeOf[entry >> ROW_SHIFT] + (isShared ? starts[branch + 1] - sharedCount : 0);
        scattered[next[branch]++] = (place << ROW_SHIFT) | (entry & MISSING) | +(lastRun[branch] !== run);
        lastRun[branch] = run;
      }
    }
  }
  const children = newWorkspace(data, regrouped, scattered, false);
  return starts.slice(1).map((childEnd, branch) => ({ space: children, start: starts[branch], end: childEnd }));
}
