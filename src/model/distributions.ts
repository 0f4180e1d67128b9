// Values summed up in bins or by level, for charts.
import { tickStep, ticks } from "d3-array";
import { commonest, firstWhere, range } from "../base/numbers";
import type { Distribution } from "./views";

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

function binOf(edges: readonly number[], value: number): number {
  return firstWhere(1, edges.length - 1, (at) => value <= edges[at]) - 1;
}

/** NaN is passed over. */
export function histogram(values: Float64Array): Distribution {
  let [lowest, highest, areWhole] = [Infinity, -Infinity, true];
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
