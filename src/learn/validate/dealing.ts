// Which part of the rows each row falls in: dealt out in bundles that stay whole, or cut into periods of time.

import { firstWhere, gather, range } from "../../base/numbers";

/** Rows in the order in which they are dealt. Neighbours with the same owner are one bundle. */
export interface Deck {
  rows: Int32Array;
  /** By table row. Absent where each row is a bundle. */
  owners?: Int32Array;
}

/** Gives each bundle in turn its part. */
export type Dealer = (size: number) => number;

/** Each bundle joins the part with the fewest rows, so single rows go round in turn. */
export function evenly(partCount: number): Dealer {
  const sizes = new Int32Array(partCount);
  return (size) => {
    let least = 0;
    for (let part = 1; part < partCount; part++) if (sizes[part] < sizes[least]) least = part;
    sizes[least] += size;
    return least;
  };
}

/** A bundle joins part 0 if that brings it no further from its share of the rows so far, and otherwise part 1. */
export function byShare(share: number): Dealer {
  let [dealt, held] = [0, 0];
  return (size) => {
    dealt += size;
    if (Math.round(dealt * share) - held < size / 2) return 1;
    held += size;
    return 0;
  };
}

/** Fills `picked` with the rows that have a mark, in their order. `marks` is by table row. */
export function pick(rows: Int32Array, marks: ArrayLike<number>, mark: number, picked: Int32Array): Int32Array {
  for (let at = 0, place = 0; place < picked.length; at++) {
    picked[place] = rows[at];
    place += +(marks[rows[at]] === mark);
  }
  return picked;
}

/** By table row: the part of each of `members`. */
export function deal({ rows: all, owners }: Deck, members: Int32Array, rowCount: number, dealer: Dealer): Int16Array {
  const parts = new Int16Array(rowCount).fill(-1);
  for (let at = 0; at < members.length; at++) parts[members[at]] = 0;
  const rows = members.length === all.length ? all : pick(all, parts, 0, new Int32Array(members.length));
  for (let from = 0, to = 1; from < rows.length; from = to++) {
    while (owners && to < rows.length && owners[rows[to]] === owners[rows[from]]) to++;
    const part = dealer(to - from);
    for (let at = from; at < to; at++) parts[rows[at]] = part;
  }
  return parts;
}

/** The rows with each owner's brought together, where the first of them was. */
export function bundle(rows: Int32Array, owners: Int32Array): Deck {
  const sizes = new Int32Array(owners.length);
  for (const row of rows) sizes[owners[row]]++;
  const next = new Int32Array(owners.length).fill(-1);
  const bundled = new Int32Array(rows.length);
  let end = 0;
  for (const row of rows) {
    const owner = owners[row];
    if (next[owner] < 0) [next[owner], end] = [end, end + sizes[owner]];
    bundled[next[owner]++] = row;
  }
  return { rows: bundled, owners };
}

/** How many rows come before each scored period, as in scikit-learn's TimeSeriesSplit. */
export function periodStarts(rowCount: number, periodCount: number): number[] {
  const length = Math.max(1, Math.floor(rowCount / (periodCount + 1)));
  return range(periodCount).map((period) => rowCount - (periodCount - period) * length);
}

/** The time at which each period starts. A start moves to the nearest change of time, and starts that meet are one. */
export function startTimes(times: Float64Array, rows: Int32Array, starts: number[]): number[] {
  const sorted = gather(times, rows).sort();
  const moved = starts.map((start) => {
    const time = sorted[Math.max(0, Math.min(start, sorted.length - 1))];
    const from = firstWhere(0, sorted.length, (at) => sorted[at] >= time);
    const to = firstWhere(from, sorted.length, (at) => sorted[at] > time);
    return to < sorted.length && (from === 0 || to - start < start - from) ? sorted[to] : time;
  });
  return [...new Set(moved)].filter((time) => time > sorted[0]);
}
