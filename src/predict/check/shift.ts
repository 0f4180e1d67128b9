// Finds the columns of a new table that are spread otherwise than in training, a batch of rows at a time.

import { LeafCounter } from "../../analysis/tallies";
import type { Notice } from "../../base/errors";
import { range, sum } from "../../base/numbers";
import { formatValue, listSome } from "../../base/text";
import type { BoundTable } from "../../model/bound-table";
import { saveNodes } from "../../model/format/save";
import type { ColumnProfile, SavedModel } from "../../model/format/schema";
import { type Inputs, type Model, treesOf } from "../../model/model";
import { pathTo } from "../../model/nodes";
import type { Tree } from "../../model/tree";
import type { Shift } from "../../model/views";
import { branchLabel, formatPercent, mergedConditions, typeOf } from "../../model/words";
import type { RowBatch } from "../../table/types";
import { quoted } from "../../table/values/labels";
import { Binding } from "../binding";
import { talliesByNode } from "./node-tally";
import { LEAST_PSI, stabilityIndex, surprise, surpriseNeeded } from "./surprise";

/** Without a profile, so many of an ensemble's trees are followed, through nodes with at least this share of the rows. */
const FOLLOWED = { trees: 10, share: 0.05 };
const NAMED_AT_MOST = 3;

/** A statement about a row, and the bins in which it holds. */
interface Statement {
  what: string;
  bins: number[];
}

type Found = Omit<Shift, "column" | "isUsed">;

function compare(before: number[], now: number[], statements: Statement[], needed: number): Found | undefined {
  const psi = stabilityIndex(before, now);
  if (!(psi >= LEAST_PSI)) return undefined;
  const tested = statements.map(({ what, bins }) => {
    const [a, b] = [before, now].map((counts) => ({ hits: sum(bins.map((bin) => counts[bin])), rows: sum(counts) }));
    return { what, before: a.hits / a.rows, now: b.hits / b.rows, surprise: surprise(a, b) };
  });
  const sure = tested.filter((statement) => statement.surprise >= needed);
  if (sure.length === 0) return undefined;
  const gap = (statement: (typeof sure)[number]): number => Math.abs(statement.now - statement.before);
  const { surprise: _, ...widest } = sure.reduce((most, next) => (gap(next) > gap(most) ? next : most));
  return { psi, ...widest };
}

/** A profile's bins are its `counts`, and then one for the missing. */
function statementsOf({ column, cuts = [], levels, counts }: ColumnProfile, saved: SavedModel): Statement[] {
  const type = typeOf(saved.columns, column);
  const ofValues = levels
    ? [...levels.map(quoted), "none of its usual levels"].map((what, bin) => ({ what, bins: [bin] }))
    : cuts.map((cut, at) => ({
        what: `${type === "date" ? "after" : "above"} ${formatValue(cut, type)}`,
        bins: range(counts.length).slice(at + 1),
      }));
  return [{ what: "missing", bins: [counts.length] }, ...ofValues];
}

function addToBins(bins: number[], { cuts }: ColumnProfile, values: Inputs[number], rows: Int32Array): void {
  const missing = bins.length - 1;
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    if (!cuts) bins[value < 0 ? missing : Math.min(value, missing - 1)]++;
    else if (Number.isNaN(value)) bins[missing]++;
    else {
      let bin = 0;
      for (let cut = 0; cut < cuts.length; cut++) bin += +(value > cuts[cut]);
      bins[bin]++;
    }
  }
}

export class ShiftMonitor {
  private readonly trees: Tree[];
  /** With a profile: its columns, read by its own levels. */
  private readonly binding: Binding;
  private readonly profiled: { profile: ColumnProfile; feature: number; bins: number[] }[];
  /** Without one, all that is known of the training rows is how many reached each node. */
  private readonly counters: LeafCounter[];

  constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
  ) {
    const { predictor } = model;
    this.trees = "parts" in predictor ? predictor.parts.flatMap(treesOf) : treesOf(predictor);
    const profiles = new Map(saved.profile?.map((profile) => [profile.column, profile]));
    const features = model.features.map((feature) => ({
      ...feature,
      levels: feature.levels && (profiles.get(feature.name)?.levels ?? []),
    }));
    this.binding = new Binding({ ...model, features }, !saved.reading);
    this.profiled = features.flatMap(({ name }, feature) => {
      const profile = profiles.get(name);
      return profile ? [{ profile, feature, bins: new Array(profile.counts.length + 1).fill(0) }] : [];
    });
    this.counters = saved.profile ? [] : this.trees.slice(0, FOLLOWED.trees).map((tree) => new LeafCounter(tree));
  }

  /** Counts `rows` of a batch. It has its derived columns, and `data` is it as the model reads it. */
  add(batch: RowBatch, data: BoundTable["data"], rows: Int32Array): void {
    for (const counter of this.counters) counter.add({ data }, rows);
    const own = this.profiled.some(({ profile }) => profile.levels)
      ? this.binding.bind(batch, batch.columns).inputs
      : data.inputs;
    for (const { profile, feature, bins } of this.profiled) addToBins(bins, profile, own[feature], rows);
  }

  shifts(): Shift[] {
    const used = new Set<string | undefined>();
    for (const tree of this.trees) for (const column of tree.column) used.add(this.model.features[column]?.name);
    const found = [
      ...this.byProfile(),
      ...this.counters.flatMap((counter, at) => this.byNodes(this.trees[at], counter)),
    ];
    return found
      .sort((a, b) => b.psi - a.psi)
      .filter(({ column }, at) => found.findIndex((other) => other.column === column) === at)
      .map((shift) => ({ ...shift, isUsed: used.has(shift.column) }));
  }

  private byProfile(): Omit<Shift, "isUsed">[] {
    const needed = surpriseNeeded(sum(this.profiled.map(({ bins }) => bins.length)));
    return this.profiled.flatMap(({ profile, bins }) => {
      const found = compare([...profile.counts, profile.missing], bins, statementsOf(profile, this.saved), needed);
      return found ? [{ column: profile.column, ...found }] : [];
    });
  }

  /** Splits that divide their rows otherwise. Below one, other rows arrive, so nothing more can be told. */
  private byNodes(tree: Tree, counter: LeafCounter): Omit<Shift, "isUsed">[] {
    const { columns } = this.saved;
    const nodes = saveNodes(tree, this.model);
    const reached = talliesByNode(nodes, counter.tallies());
    const isLarge = (id: number): boolean => nodes[id].rows >= FOLLOWED.share * nodes[0].rows;
    const needed = surpriseNeeded(this.counters.length * range(nodes.length).filter(isLarge).length);
    const shifts: Omit<Shift, "isUsed">[] = [];
    const pending = [0];
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const { split, children = [] } = nodes[id];
      if (!split || !isLarge(id)) continue;
      const type = typeOf(columns, split.column);
      const statements = children.map((_, branch) => ({ what: branchLabel(split, branch, type, 3), bins: [branch] }));
      const [before, now] = [children.map((child) => nodes[child].rows), children.map((child) => reached[child].rows)];
      const found = compare(before, now, statements, needed);
      if (!found) pending.push(...children);
      else
        shifts.push({
          column: split.column,
          ...found,
          within: mergedConditions(pathTo(nodes, id), columns).join(" and ") || undefined,
        });
    }
    return shifts;
  }
}

/** The shifts that the model's answers depend on. Its time column is bound to move on. */
export function feltShifts(shifts: Shift[], { options }: SavedModel): Shift[] {
  return shifts.filter(({ isUsed, column }) => isUsed && column !== options?.time);
}

export function shiftNotices(felt: Shift[]): Notice[] {
  const notices = felt.slice(0, NAMED_AT_MOST).map(({ column, what, within, before, now }): Notice => {
    const rows = within ? `the rows where ${within}` : "rows";
    const message = `${quoted(column)} has shifted: it is ${what} in ${formatPercent(now)} of ${rows}, against ${formatPercent(before)} in training. If its unit or meaning has changed, the predictions are wrong.`;
    return { kind: "shifted-column", level: "warning", message, column };
  });
  const others = felt.slice(NAMED_AT_MOST).map(({ column }) => quoted(column));
  if (others.length === 0) return notices;
  return [...notices, { kind: "shifted-column", level: "warning", message: `Also shifted: ${listSome(others, 10)}.` }];
}
