// Rows of one class that end at one leaf score alike, so a large table is scored by one row of each kind.
import type { BoundTable } from "../model/bound-table";
import { descendAll } from "../model/route";
import type { Tree } from "../model/tree";

/** Each of `rows` stands for `counts` rows, which together have its `weights`. */
export interface AlikeRows {
  rows: number[];
  counts: number[];
  weights: number[];
}

/** A row that stops at a split may be shared out in its own way, so it stands alone. One with no class is left out. */
export function alikeRows(
  tree: Tree,
  { data: { inputs, targets, classCount }, rowWeights }: BoundTable,
  rows: Int32Array,
  checkCancelled: () => void,
): AlikeRows {
  const ends = descendAll(tree, inputs, rows, checkCancelled);
  const places = new Int32Array(tree.size * classCount).fill(-1);
  const alike: AlikeRows = { rows: [], counts: [], weights: [] };
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (Number.isNaN(targets[row])) continue;
    const kind = ends[at] * classCount + (targets[row] | 0);
    if (places[kind] < 0 || tree.column[ends[at]] >= 0) {
      places[kind] = alike.rows.push(row) - 1;
      alike.counts.push(0);
      alike.weights.push(0);
    }
    alike.counts[places[kind]]++;
    alike.weights[places[kind]] += rowWeights ? rowWeights[row] : 1;
  }
  return alike;
}
