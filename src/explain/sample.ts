// The rows and cells of a table that an explanation rests on.

import { gather, sum } from "../base/numbers";
import { Random } from "../base/random";
import type { BoundModel } from "../model/bound-table";
import type { Column } from "../table/types";

/** At most `limit` rows, always the same ones, ascending, with weights that add up to 1. */
export function sampleOf(bound: BoundModel, limit: number): { rows: Int32Array; weights: Float64Array } {
  const { rows: all, rowWeights } = bound;
  const count = Math.floor(limit);
  // Every nth row would miss whatever repeats in a sorted table.
  const rows = all.length <= count ? all : new Random(0).shuffle(all.slice(), count).slice(0, count).sort();
  const weights = rowWeights ? gather(rowWeights, rows) : new Float64Array(rows.length).fill(1);
  const total = sum(weights);
  return { rows, weights: weights.map((weight) => weight / total) };
}

/** For each feature, the table's column, if it has it. That holds values as people know them, and levels no split names. */
export function cellsOf({ model, table }: BoundModel): (Column | undefined)[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return model.features.map(({ name }) => byName.get(name));
}
