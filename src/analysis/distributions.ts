// A table's columns at a glance.
import { tickStep, ticks } from "d3-array";
import type { Crew } from "../base/crew";
import { firstWhere, range } from "../base/numbers";
import { inferTask, likelyTarget, whyLeftOut } from "../learn/roles";
import { distinctCount, sortColumns } from "../learn/sort";
import type { Distribution, TableSummary } from "../model/views";
import type { Column, Table } from "../table/types";

const BINS = 24;
const LEVELS_SHOWN = 12;

/** Round edges that cover the values. Whole numbers in a short range get a bin each. */
export function binEdges(lowest: number, highest: number, areWhole: boolean): number[] {
  const isSafe = Math.max(-lowest, highest) < 2 ** 52;
  if (areWhole && isSafe && highest - lowest < BINS) return range(highest - lowest + 2).map((at) => lowest + at - 0.5);
  const step = tickStep(lowest, highest, BINS);
  const round = Number.isFinite(highest - lowest + 2 * step) ? ticks(lowest - step, highest + step, BINS) : [];
  const edges = round.slice(
    round.findLastIndex((edge) => edge <= lowest),
    round.findIndex((edge) => edge >= highest) + 1,
  );
  if (edges.length > 1 && edges[0] <= lowest) return edges;
  return [lowest, ...round.filter((edge) => edge > lowest && edge < highest), highest];
}

export function binOf(edges: readonly number[], value: number): number {
  return firstWhere(1, edges.length - 1, (at) => value <= edges[at]) - 1;
}

/** NaN is passed over. */
export function histogram(values: Float64Array): Distribution {
  let [lowest, highest, areWhole] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, true];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    if (areWhole && value % 1) areWhole = false;
  }
  if (lowest > highest) return { kind: "levels", levels: [], counts: [], others: 0 };
  const edges = binEdges(lowest, highest, areWhole);
  const counts: number[] = new Array(edges.length - 1).fill(0);
  for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) counts[binOf(edges, values[at])]++;
  return { kind: "histogram", edges, counts };
}

/** The positions of the largest counts, largest first. */
export function commonest(counts: ArrayLike<number>, limit: number): number[] {
  const top: number[] = [];
  for (let at = 0; at < counts.length; at++) {
    if (counts[at] === 0 || (top.length === limit && counts[at] <= counts[top[limit - 1]])) continue;
    top.splice(
      firstWhere(0, top.length, (place) => counts[top[place]] < counts[at]),
      0,
      at,
    );
    if (top.length > limit) top.pop();
  }
  return top;
}

export function levelCounts(levels: readonly string[], counts: ArrayLike<number>): Distribution {
  const shown = commonest(counts, LEVELS_SHOWN);
  let others = 0;
  for (let code = 0; code < counts.length; code++) if (!shown.includes(code)) others += counts[code];
  return {
    kind: "levels",
    levels: shown.map((code) => levels[code]),
    counts: shown.map((code) => counts[code]),
    others,
  };
}

export function distributionOf(column: Column): Distribution {
  if (column.type !== "category") return histogram(column.values);
  const counts = new Int32Array(column.levels.length);
  for (const code of column.codes) if (code >= 0) counts[code]++;
  return levelCounts(column.levels, counts);
}

export async function summarizeTable(table: Table, name: string, crew: Crew): Promise<TableSummary> {
  const { rowCount, reading, notices } = table;
  const numeric = table.columns.flatMap((column) => (column.type === "category" ? [] : [column.values]));
  const orders = (await sortColumns(numeric, crew)).reverse();
  const columns = table.columns.map((column) => {
    crew.checkCancelled();
    return {
      name: column.name,
      type: column.type,
      missing: column.missing,
      distinct: column.type === "category" ? column.levels.length : distinctCount(orders.pop() as Int32Array),
      leftOut: whyLeftOut(column, rowCount),
      task: inferTask(column, rowCount),
    };
  });
  return { name, rows: rowCount, columns, likelyTarget: likelyTarget(table), reading, notices };
}
