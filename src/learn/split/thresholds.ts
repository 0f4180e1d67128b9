// The best threshold on a column of numbers.

import { NEW_VALUE, type TreeParams } from "../data/dataset";
import { spare } from "../workspace/scratch";
import { columnRange, runEnd } from "../workspace/workspace";
import { minSideOf, withGainRatio } from "./c45";
import { type Cut, type NodeSpan, presentTotals, type Scan, scanOf } from "./cuts";
import { bestBetweenRuns } from "./run-scan";
import type { Runs } from "./runs";
import { bestCut } from "./scan";

/** In a node with more rows than this, cuts that all gain nothing give way to the middle one. */
const PEELING_ROWS = 256;

export interface ThresholdScan {
  scan: Scan;
  /** Where the lowest value is. */
  valuesFrom: number;
  missingGoesTo?: number;
}

/** The present rows alone; or, to learn where the missing ones go, all rows with those last and then first. */
export function thresholdScans(node: NodeSpan, column: number, params: TreeParams): ThresholdScan[] {
  const { entries } = node.space;
  const range = columnRange(node, column);
  const { from, gapsFrom, to } = range;
  if (gapsFrom === from) return [];
  const learnsSide = gapsFrom < to && params.missing === "learned";
  const totals = learnsSide ? node.summary : presentTotals(node, range);
  const minSide = params.algorithm.usesGainRatio ? minSideOf(totals, params) : params.minLeaf;
  if (!learnsSide)
    return [{ scan: scanOf(node, { entries, from, to: gapsFrom }, totals, params, minSide), valuesFrom: from }];

  const rotated = spare[0].borrow(to - from);
  rotated.set(entries.subarray(gapsFrom, to));
  rotated.set(entries.subarray(from, gapsFrom), to - gapsFrom);
  // The first scan has already tried present against missing.
  rotated[to - gapsFrom] &= ~NEW_VALUE;
  return [
    { scan: scanOf(node, { entries, from, to }, totals, params, minSide), valuesFrom: from, missingGoesTo: 1 },
    {
      scan: scanOf(node, { entries: rotated, from: 0, to: to - from }, totals, params, minSide),
      valuesFrom: to - gapsFrom,
      missingGoesTo: 0,
    },
  ];
}

/**
 * Classification error and absolute error are often flat. The lowest of the tied cuts would then peel off one row
 * after another, which takes quadratic time.
 */
function avoidPeeling(scan: Scan, at: number, improvement: number, { criterion }: TreeParams): number {
  const isFlat = (criterion === "error" || criterion === "mae") && improvement <= scan.tolerance;
  if (!isFlat || scan.to - scan.from <= PEELING_ROWS) return at;
  const middle = runEnd(scan.entries, Math.max(at, Math.floor((scan.from + scan.to) / 2)) - 1, scan.to);
  return middle <= scan.last ? middle : at;
}

export function searchThresholds(node: NodeSpan, column: number, params: TreeParams): Cut | undefined {
  let best: Cut | undefined;
  for (const { scan, valuesFrom, missingGoesTo } of thresholdScans(node, column, params)) {
    const found = bestCut(node, scan, params.criterion);
    const { improvement } = found;
    if (found.at < 0 || (best && improvement <= best.improvement + scan.tolerance)) continue;
    const at = avoidPeeling(scan, found.at, improvement, params);
    best = { column, improvement, leftCount: at - valuesFrom, missingGoesTo };
    if (params.algorithm.usesGainRatio) best = withGainRatio(best, node, scan, at);
  }
  return best;
}

/** The same from the tallies of the column's runs. A cut that improves by less than `least` is left out. */
export function searchTalliedThresholds(
  node: NodeSpan,
  column: number,
  runs: Runs,
  params: TreeParams,
  least: number,
): Cut | undefined {
  const from = runs.starts[0];
  const to = runs.starts[runs.count];
  const scan = scanOf(node, { entries: node.space.entries, from, to }, runs.totals, params, params.minLeaf);
  const limits = { runs, order: undefined, leastRows: scan.first - from, mostRows: scan.last - from };
  const { at, improvement } = bestBetweenRuns(node, limits, params);
  if (at < 0 || improvement < least) return undefined;
  const leftCount = avoidPeeling(scan, runs.starts[at], improvement, params) - from;
  return { column, improvement, leftCount, missingGoesTo: undefined };
}
