// Copies a node's orders into a new workspace: for more than two children, or for rows that go to them all.

import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { gather } from "../../base/numbers";
import { ALL_BRANCHES } from "../../model/tree";
import { MAX_INSTANCES, MISSING, NEW_VALUE, ROW_SHIFT, type Sample } from "../data/dataset";
import { regroup } from "../data/samples";
import { spare } from "./scratch";
import { newWorkspace, orderStart, type Span } from "./workspace";

const MAX_SHARED_OUT_CELLS = 2 ** 28;

/** A span's instances, in the order of one column. */
export function instancesOf({ space: { entries, rows }, start, end }: Span, column: number): Int32Array {
  const offset = orderStart(rows.length, column);
  return entries.slice(offset + start, offset + end).map((entry) => entry >> ROW_SHIFT);
}

export function sampleOf({ rows, weights, shares }: Sample, instances: Int32Array): Sample {
  return {
    rows: instances.map((instance) => rows[instance]),
    weights: weights && gather(weights, instances),
    shares: shares && gather(shares, instances),
  };
}

function checkSharedOut(branches: Int32Array, branchCount: number, columnCount: number): void {
  const shared = branches.reduce((count, branch) => count + +(branch === ALL_BRANCHES), 0);
  const added = shared * (branchCount - 1);
  if (added * columnCount <= MAX_SHARED_OUT_CELLS && branches.length + added <= MAX_INSTANCES) return;
  throw new InputError(
    "Too many rows with a missing value would be shared among too many branches. Handle missing values another way, or leave out the column with the most levels.",
    { settings: ["missing"] },
  );
}

/**
 * Copies a span's orders into a new workspace, with a span for each child. `branches` runs in step with
 * the span's entries in the order of column `by`.
 */
export function scatter(span: Span, by: number, branches: Int32Array, branchCount: number, executor: Executor): Span[] {
  const { space, start, end } = span;
  const { data, entries } = space;
  const stride = space.rows.length;
  checkSharedOut(branches, branchCount, data.inputs.length);
  const instances = instancesOf(span, by);
  const regrouped = regroup(sampleOf(space, instances), branches, branchCount);
  const { starts, sharedCount, places } = regrouped;
  const size = regrouped.rows.length;
  const scattered = new Int32Array(orderStart(size, data.inputs.length));
  const branchOf = spare[0].borrow(stride);
  const placeOf = spare[1].borrow(stride);
  instances.forEach((instance, at) => {
    branchOf[instance] = branches[at];
    placeOf[instance] = places[at];
  });

  for (let instance = 0; instance < size; instance++) scattered[instance] = instance << ROW_SHIFT;
  const next = new Int32Array(branchCount);
  // Runs of equal values are numbered, so a branch can tell whether a value is new to it.
  const lastRun = new Int32Array(branchCount);
  for (let column = 0; column < data.inputs.length; column++) {
    executor.checkCancelled();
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
