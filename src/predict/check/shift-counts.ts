// Counts how a new table's rows are spread, a batch at a time, in the terms in which the training rows are known.
import { LeafCounter } from "../../analysis/tallies";
import type { BoundTable } from "../../model/bound-table";
import type { ColumnProfile, SavedModel } from "../../model/format/schema";
import type { Inputs, Model } from "../../model/model";
import type { Tree } from "../../model/tree";
import type { RowBatch } from "../../table/types";
import { Binding } from "../binding";
import { isImported } from "../expected";
import { treesOnColumns } from "../routes";

const TREES_FOLLOWED = 10;

export interface ShiftCounts {
  /** For each profiled column, the rows in each of its `counts`, and then the missing. */
  bins: Int32Array[];
  /** For each followed tree, the rows that end at each node. */
  ends: Map<number, number>[];
}

export function profiledColumns(saved: SavedModel, model: Model): { profile: ColumnProfile; feature: number }[] {
  const profiles = new Map(saved.profile?.map((profile) => [profile.column, profile]));
  return model.features.flatMap(({ name }, feature) => {
    const profile = profiles.get(name);
    return profile ? [{ profile, feature }] : [];
  });
}

/** Without a profile, all that is known of the training rows is how many reached each node. */
export function followedTrees(saved: SavedModel, model: Model): Tree[] {
  return saved.profile ? [] : treesOnColumns(model).slice(0, TREES_FOLLOWED);
}

export function addShiftCounts(sum: ShiftCounts, later: ShiftCounts): void {
  for (const [at, bins] of later.bins.entries())
    sum.bins[at] = bins.map((rows, bin) => rows + (sum.bins[at]?.[bin] ?? 0));
  for (const [at, ends] of later.ends.entries()) {
    sum.ends[at] ??= new Map();
    for (const [node, rows] of ends) sum.ends[at].set(node, rows + (sum.ends[at].get(node) ?? 0));
  }
}

function countLevels(bins: Int32Array, codes: Inputs[number], rows: Int32Array): Int32Array {
  const missing = bins.length - 1;
  for (const row of rows) bins[codes[row] < 0 ? missing : Math.min(codes[row], missing - 1)]++;
  return bins;
}

/** A binary search with no branch to guess, over the cuts filled up to a power of two. */
function countValues(bins: Int32Array, cuts: number[], values: Inputs[number], rows: Int32Array): Int32Array {
  const padded = new Float64Array(2 ** Math.ceil(Math.log2(cuts.length + 1))).fill(Infinity);
  padded.set(cuts);
  const half = padded.length >> 1;
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    let bin = 0;
    for (let step = half; step > 0; step >>= 1) bin += step * +(value > padded[bin + step - 1]);
    bins[Number.isNaN(value) ? bins.length - 1 : bin]++;
  }
  return bins;
}

export class ShiftCounter {
  private readonly profiled: ReturnType<typeof profiledColumns>;
  private readonly trees: Tree[];
  /** Reads the categories by the profile's own levels, if it has any. */
  private readonly binding?: Binding;

  constructor(saved: SavedModel, model: Model) {
    this.profiled = profiledColumns(saved, model);
    this.trees = followedTrees(saved, model);
    const known = new Map(this.profiled.map(({ profile, feature }) => [feature, profile.levels]));
    const features = model.features.map((own, at) => ({ ...own, levels: own.levels && (known.get(at) ?? []) }));
    if ([...known.values()].some(Boolean)) this.binding = new Binding({ ...model, features }, isImported(saved));
  }

  /** Counts `rows` of a batch. It has its derived columns, and `data` is it as the model reads it. */
  count(batch: RowBatch, data: BoundTable["data"], rows: Int32Array): ShiftCounts {
    const { inputs } = this.binding?.bind(batch, batch.columns) ?? data;
    return {
      bins: this.profiled.map(({ profile: { counts, cuts }, feature }) => {
        const bins = new Int32Array(counts.length + 1);
        return cuts ? countValues(bins, cuts, inputs[feature], rows) : countLevels(bins, inputs[feature], rows);
      }),
      ends: this.trees.map((tree) => {
        const tallies = new LeafCounter(tree).add({ data }, rows).tallies();
        return new Map(tallies.map(({ node, rows }) => [node, rows]));
      }),
    };
  }
}
