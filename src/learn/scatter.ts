// Copies a node's orders into a new workspace: for more than two children, or for rows that go to them all.
import type { Crew } from "../base/crew";
import { InputError } from "../base/problems";
import { ALL_BRANCHES } from "../model/tree";
import { gather, MAX_MEMBERS, MISSING, NEW_VALUE, ROW_SHIFT, type Sample } from "./dataset";
import { regroup } from "./samples";
import { spare } from "./scratch";
import { newWorkspace, orderStart, type Span } from "./workspace";

const MAX_SHARED_OUT_CELLS = 2 ** 28;

/** In the order of one column. */
export function membersOf({ space: { entries, rows }, start, end }: Span, column: number): Int32Array {
  const offset = orderStart(rows.length, column);
  return entries.slice(offset + start, offset + end).map((entry) => entry >> ROW_SHIFT);
}

export function sampleOf({ rows, weights, shares }: Sample, members: Int32Array): Sample {
  return {
    rows: members.map((member) => rows[member]),
    weights: weights && gather(weights, members),
    shares: shares && gather(shares, members),
  };
}

function checkSharedOut(branches: Int32Array, branchCount: number, columnCount: number): void {
  const shared = branches.reduce((count, branch) => count + +(branch === ALL_BRANCHES), 0);
  const added = shared * (branchCount - 1);
  if (added * columnCount <= MAX_SHARED_OUT_CELLS && branches.length + added <= MAX_MEMBERS) return;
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
  const children = newWorkspace(data, regrouped, { entries: scattered, sides: new Int8Array(size) }, false);
  return starts.slice(1).map((childEnd, branch) => ({ space: children, start: starts[branch], end: childEnd }));
}
