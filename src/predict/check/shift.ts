// Finds the columns of a new table that are spread otherwise than in training.

import type { Notice } from "../../base/errors";
import { range, sum } from "../../base/numbers";
import { formatValue, listSome } from "../../base/text";
import { saveNodes } from "../../model/format/save";
import type { ColumnProfile, SavedModel, SavedNode } from "../../model/format/schema";
import type { Model } from "../../model/model";
import { pathTo, sizeOf } from "../../model/nodes";
import type { Shift } from "../../model/views";
import { branchLabel, formatPercent, mergedConditions, typeOf } from "../../model/words";
import { quoted } from "../../table/values/labels";
import { treesOnColumns } from "../routes";
import { talliesByNode } from "./node-tally";
import { followedTrees, profiledColumns, type ShiftCounts } from "./shift-counts";
import { LEAST_PSI, stabilityIndex, surprise, surpriseNeeded } from "./surprise";

/** Without a profile, trees are followed through the nodes with at least this share of the rows. */
const FOLLOWED_SHARE = 0.05;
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

function byProfile(saved: SavedModel, model: Model, { bins }: ShiftCounts): Omit<Shift, "isUsed">[] {
  const needed = surpriseNeeded(sum(bins.map(({ length }) => length)));
  return profiledColumns(saved, model).flatMap(({ profile }, at) => {
    const found = compare([...profile.counts, profile.missing], [...bins[at]], statementsOf(profile, saved), needed);
    return found ? [{ column: profile.column, ...found }] : [];
  });
}

/** Splits that divide their rows otherwise. Below one, other rows arrive, so nothing more can be told. */
function byNodes(
  { columns }: SavedModel,
  nodes: SavedNode[],
  ends: Map<number, number>,
  trees: number,
): Omit<Shift, "isUsed">[] {
  const reached = talliesByNode(
    nodes,
    Array.from(ends, ([node, rows]) => ({ node, rows, weight: 0 })),
  );
  // Without counts of rows there is nothing to compare with: a cover is not one.
  if (nodes[0].rows === undefined) return [];
  const isLarge = (id: number): boolean => sizeOf(nodes[id]) >= FOLLOWED_SHARE * sizeOf(nodes[0]);
  const needed = surpriseNeeded(trees * range(nodes.length).filter(isLarge).length);
  const shifts: Omit<Shift, "isUsed">[] = [];
  const pending = [0];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    const { split, children = [] } = nodes[id];
    if (!split || !isLarge(id)) continue;
    const type = typeOf(columns, split.column);
    const statements = children.map((_, branch) => ({ what: branchLabel(split, branch, type, 3), bins: [branch] }));
    const [before, now] = [children.map((child) => sizeOf(nodes[child])), children.map((child) => reached[child].rows)];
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

/** `counts` are those of the whole table. */
export function findShifts(saved: SavedModel, model: Model, counts: ShiftCounts): Shift[] {
  const used = new Set<string | undefined>();
  for (const tree of treesOnColumns(model)) for (const column of tree.column) used.add(model.features[column]?.name);
  const found = [
    ...byProfile(saved, model, counts),
    ...followedTrees(saved, model).flatMap((tree, at) =>
      byNodes(saved, saveNodes(tree, model), counts.ends[at], counts.ends.length),
    ),
  ];
  return found
    .sort((a, b) => b.psi - a.psi)
    .filter(({ column }, at) => found.findIndex((other) => other.column === column) === at)
    .map((shift) => ({ ...shift, isUsed: used.has(shift.column) }));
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
