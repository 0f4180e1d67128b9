// Bounds a column's improvement in absolute error so tightly that the builder searches little more than the winner. The
// work is in absolute-bounds.wat: on a small table, JavaScript would spend most of the wait being compiled.
import { firstWhere } from "../../base/numbers";
import type { TreeParams } from "../data/dataset";
import { KernelScratch } from "../workspace/kernel-scratch";
import { columnRange } from "../workspace/workspace";
import kernelBytes from "./absolute-bounds.wat";
import type { NodeSpan } from "./cuts";
import { mostLevelsToEnumerate } from "./subsets";
import { targetRanksOf } from "./target-ranks";
import { FEW_LEVELS } from "./thin-levels";

/** The bytes of a rank, a run or a group. */
const RECORD = 24;
const MOST_GROUPS = 64;
/** Past so many readings of each row, searching the column is quicker than tightening its bound. */
const MOST_READS = 32;

const kernels = new KernelScratch<{
  startNode(ranks: number, middle: number, runs: number, groups: number): void;
  startColumn(from: number, to: number, hasGaps: boolean): void;
  boundThresholds(minLeaf: number, reads: number): number;
  boundGroupings(minLeaf: number, minLevel: number, mostGroups: number): number;
}>(kernelBytes);

/** After the instances: one column's entries, which the kernel overruns by one, and the three kinds of record. */
function layOut({ space, start, end }: NodeSpan): Record<"entries" | "ranks" | "runs" | "groups" | "end", number> {
  const padded = (integers: number): number => 8 * Math.ceil(integers / 2);
  const entries = padded(space.rows.length);
  const ranks = entries + padded(end - start + 1);
  const runs = ranks + RECORD * (end - start);
  const groups = runs + RECORD * (end - start + 1);
  return { entries, ranks, runs, groups, end: groups + RECORD * MOST_GROUPS };
}

/** Writes a record for each rank, and returns the place of the first that counts as above the median. */
function writeRanks(node: NodeSpan, integers: Int32Array, floats: Float64Array, start: number): number {
  const { weights } = node.space;
  const { instances, distances } = targetRanksOf(node);
  const half = distances.length >> 1;
  // Rows at the median may count on either side. Halving them keeps the excesses small.
  const middle = distances[half] === 0 ? half : firstWhere(0, distances.length, (rank) => distances[rank] >= 0);
  for (let rank = 0, place = start; rank < distances.length; rank++, place += RECORD) {
    integers[instances[rank]] = place;
    floats[place >> 3] = (rank < middle ? -1 : 1) * (weights ? weights[instances[rank]] : 1);
    floats[(place >> 3) + 1] = distances[rank];
  }
  return start + RECORD * middle;
}

/** Gives an upper bound for each column, until another node is asked for. It is Infinity where none is known. */
export function absoluteBounds(node: NodeSpan, { minLeaf, minLevel, missing }: TreeParams): (column: number) => number {
  const places = layOut(node);
  if (!kernels.canHold(places.end)) return () => Infinity;
  const { buffer, startNode, startColumn, boundThresholds, boundGroupings } = kernels.borrow(places.end);
  const integers = new Int32Array(buffer);
  startNode(
    places.ranks,
    writeRanks(node, integers, new Float64Array(buffer), places.ranks),
    places.runs,
    places.groups,
  );
  const { entries, data } = node.space;
  const mostGroups = mostLevelsToEnumerate(node);
  return (column) => {
    const { from, gapsFrom, to } = columnRange(node, column);
    if (gapsFrom === from || (gapsFrom < to && missing === "learned")) return Infinity;
    integers.set(entries.subarray(from, to), places.entries >> 2);
    startColumn(places.entries, places.entries + 4 * (to - from), gapsFrom < to);
    const levels = data.levelCounts[column];
    if (levels === 0) return boundThresholds(minLeaf, MOST_READS);
    return boundGroupings(minLeaf, levels > FEW_LEVELS ? minLevel : 0, mostGroups);
  };
}
