// A bagged tree leaves out about a third of its rows, and so can be scored on them at no further cost.

import { traitsOf } from "../../model/ensembles";
import type { ResolvedOptions } from "../../model/options";
import { allRows } from "../../model/predict";
import type { Trainer } from "../trainer";
import { bootstrapCounts } from "./bagging";

/** Copies below this share of the rows hardly move a score. */
export const FEW_COPIES = 0.05;

/** Too few trees leave out a whole group, or all that is later, or all of many copies. */
export function canUseOutOfBag({ trainingSet, foldSplitter }: Trainer, options: ResolvedOptions): boolean {
  const { groups, times, rows } = trainingSet;
  if (groups || times || traitsOf(options.ensemble).learnsFrom !== "bootstrap") return false;
  return (foldSplitter.copies(options)?.count ?? 0) < FEW_COPIES * rows.length;
}

/** The positions among `rows` of those that a tree drew no copy of. */
export function undrawn(rows: Int32Array, seed: number, tree: number, originals?: Int32Array): Int32Array {
  const counts = bootstrapCounts(rows.length, seed, tree);
  if (originals) {
    const draws = new Int32Array(originals.length);
    for (let at = 0; at < rows.length; at++) draws[originals[rows[at]]] += counts[at];
    for (let at = 0; at < rows.length; at++) counts[at] = draws[originals[rows[at]]];
  }
  const positions = allRows(rows.length);
  let size = 0;
  for (let at = 0; at < rows.length; at++) {
    positions[size] = at;
    size += +(counts[at] === 0);
  }
  return positions.subarray(0, size);
}
