// A tree that votes does so once, on the mixed answer of a row that was shared out. That vote is not the mix of its
// leaves' votes, which TreeSHAP explains, so the columns whose gaps shared the row out take the difference in equal parts.

import { decideClass } from "../model/decisions/decision";
import type { Inputs } from "../model/model";
import { allRows, shareOut, treeOutputs } from "../model/predict";
import { branchAt, descendAll } from "../model/route";
import { ALL_BRANCHES, parentsIn } from "../model/tree";
import type { Term } from "./terms";
import type { Destination } from "./tree-shap";

/** `values` are the term's `nodeValues` for `outputs`. */
export function addSharedVotes(
  { tree, scale }: Term,
  values: Float64Array,
  outputs: readonly number[],
  inputs: Inputs,
  { sums, rowStride }: Destination,
): void {
  if (!tree.fallback.includes(ALL_BRANCHES)) return;
  const parents = parentsIn(tree);
  const ends = descendAll(tree, inputs, allRows(sums.length / rowStride));
  for (const [row, end] of ends.entries()) {
    if (tree.column[end] < 0) continue;
    const mixed = treeOutputs(tree, { inputs, rows: Int32Array.of(row), classCount: tree.width });
    const winner = decideClass(mixed, 0, tree.width);
    const left = outputs.map((output) => scale * +(output === winner));
    const gaps = new Set<number>();
    for (const { id, share } of shareOut(tree, end, inputs, row)) {
      for (const at of outputs.keys()) left[at] -= share * values[id * outputs.length + at];
      for (let above = parents[id]; above >= end; above = parents[above]) {
        if (branchAt(tree, above, inputs, row) === ALL_BRANCHES) gaps.add(tree.column[above]);
      }
    }
    for (const column of gaps) {
      for (const at of outputs.keys()) sums[row * rowStride + at * inputs.length + column] += left[at] / gaps.size;
    }
  }
}
