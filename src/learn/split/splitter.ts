// The one split search. The builder, the column ranking and the hover all come here, so they cannot disagree.

import type { Executor, Job } from "../../base/executor";
import type { TreeParams } from "../data/dataset";
import { type ColumnRange, columnRange } from "../workspace/workspace";
import { absoluteBounds } from "./absolute-bounds";
import { improvementBound, LEAST_ROWS_TO_BOUND } from "./bounds";
import { eligibleCuts } from "./c45";
import { C45_MARGIN, type Cut, type NodeSpan, toleranceAt } from "./cuts";
import { searchMultiway } from "./levels";
import { canTally, hasLongRun, runsOf } from "./runs";
import { searchSubsets } from "./subsets";
import { searchTalliedSubsets } from "./tallied-subsets";
import { searchTalliedThresholds, searchThresholds } from "./thresholds";

/** The column's range, if the tallies of its runs can search it, and more quickly than a scan of its rows. */
function talliedRange(node: NodeSpan, column: number, params: TreeParams): ColumnRange | undefined {
  if (!canTally(node, params)) return undefined;
  const range = columnRange(node, column);
  if (range.gapsFrom === range.from || (range.gapsFrom < range.to && params.missing === "learned")) return undefined;
  const { levelCounts, classCount } = node.space.data;
  if (levelCounts[column] > 0) return classCount <= 2 && !params.algorithm.multiway ? range : undefined;
  // These have no scan of their own, and the general one is slower than tallies even of values that never repeat.
  const lacksScan = params.criterion === "poisson" || node.space.classWeights !== undefined;
  return lacksScan || hasLongRun(node, column, range) ? range : undefined;
}

/** The search that reads every row, and serves any criterion. */
export function scanColumn(
  node: NodeSpan,
  column: number,
  params: TreeParams,
  least: number = -Infinity,
): Cut | undefined {
  if (node.space.data.levelCounts[column] === 0) return searchThresholds(node, column, params);
  return params.algorithm.multiway ? searchMultiway(node, column, params) : searchSubsets(node, column, params, least);
}

/** A column's best allowed cut, even one that gains nothing. One that improves by less than `least` may be left out. */
export function searchColumn(
  node: NodeSpan,
  column: number,
  params: TreeParams,
  least: number = -Infinity,
): Cut | undefined {
  const range = talliedRange(node, column, params);
  if (!range) return scanColumn(node, column, params, least);
  const runs = runsOf(node, column, range);
  if (!runs) return undefined;
  if (node.space.data.levelCounts[column] > 0) return searchTalliedSubsets(node, column, runs, params, least);
  return searchTalliedThresholds(node, column, runs, params, least);
}

/** Scans the most promising columns first, and leaves out those that cannot equal the best so far. */
function searchByBounds(span: NodeSpan, columns: number[], params: TreeParams, executor: Executor): Cut[] {
  const boundOf =
    params.criterion === "mae"
      ? absoluteBounds(span, params)
      : (column: number): number =>
          talliedRange(span, column, params) ? Infinity : improvementBound(span, column, params);
  const bounded = columns.map((column, place) => {
    executor.checkCancelled();
    return { column, place, bound: boundOf(column) };
  });
  const margin = 100 * toleranceAt(span, params);
  const cuts: (Cut | undefined)[] = columns.map(() => undefined);
  let best = 0;
  for (const { column, place, bound } of bounded.sort(
    (a, b) => Number(a.bound < b.bound) - Number(a.bound > b.bound),
  )) {
    if (bound < best - margin) break;
    executor.checkCancelled();
    const cut = searchColumn(span, column, params, best - margin);
    cuts[place] = cut;
    best = Math.max(best, cut?.improvement ?? 0);
  }
  return cuts.filter((cut) => cut !== undefined);
}

/**
 * Each column's best cut, in the order given. With `forBest`, cuts that can neither win nor tie may be left out. With
 * `params.draw` the search stops early, though never before it has a cut.
 */
export const searchJob: Job<{ span: NodeSpan; columns: number[]; params: TreeParams; forBest?: boolean }, Cut[]> = {
  name: "search",
  run({ span, columns, params, forBest }, executor) {
    const isLarge = span.end - span.start >= LEAST_ROWS_TO_BOUND;
    const enough = params.draw?.columns ?? columns.length;
    const hasBounds = isLarge || params.criterion === "mae";
    // C4.5 needs every column's gain, for their average.
    if (forBest && hasBounds && columns.length > 2 && enough >= columns.length && !params.algorithm.usesGainRatio) {
      return searchByBounds(span, columns, params, executor);
    }
    const cuts: Cut[] = [];
    const margin = forBest && !params.algorithm.usesGainRatio ? 100 * toleranceAt(span, params) : Infinity;
    for (let at = 0, best = -Infinity; at < columns.length && (at < enough || cuts.length === 0); at++) {
      if (isLarge) executor.checkCancelled();
      const cut = searchColumn(span, columns[at], params, best - margin);
      if (!cut) continue;
      cuts.push(cut);
      best = Math.max(best, cut.improvement);
    }
    return cuts;
  },
};

/** What an algorithm compares cuts by, and how far apart two must be to differ. */
export function meritAt(node: NodeSpan, params: TreeParams): { of(cut: Cut): number; tolerance: number } {
  if (params.algorithm.usesGainRatio) return { of: (cut) => cut.gainRatio ?? 0, tolerance: C45_MARGIN };
  return { of: (cut) => cut.improvement, tolerance: toleranceAt(node, params) };
}

/** The cuts that the algorithm would make. Only CART goes on through a split that gains nothing. */
export function acceptableCuts(cuts: Cut[], node: NodeSpan, params: TreeParams): Cut[] {
  if (params.algorithm.usesGainRatio) return eligibleCuts(cuts, node, params);
  return params.algorithm.needsGain ? cuts.filter((cut) => cut.improvement > C45_MARGIN * node.summary.weight) : cuts;
}

/** The best cut, the earliest on a tie, and then any that are as good. */
export function bestCuts(cuts: Cut[], node: NodeSpan, params: TreeParams): Cut[] {
  const { of, tolerance } = meritAt(node, params);
  let best: Cut[] = [];
  for (const cut of cuts) {
    const lead = best.length > 0 ? of(cut) - of(best[0]) : Infinity;
    if (lead > tolerance) best = [cut];
    else if (lead >= -tolerance) best.push(cut);
  }
  return best;
}
