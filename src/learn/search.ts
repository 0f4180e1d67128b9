// The one split search. The grower, the column ranking and the hover all come here, so they cannot disagree.
import type { Crew, Task } from "../base/crew";
import { arrange, arrangesOnDemand } from "./arrange";
import { improvementBound, LEAST_ROWS_TO_BOUND } from "./bounds";
import { eligibleCuts } from "./c45";
import { C45_MARGIN, type Cut, type NodeSpan, toleranceAt } from "./cuts";
import type { Rules } from "./dataset";
import { searchMultiway } from "./levels";
import { searchSubsets } from "./subsets";
import { searchThresholds } from "./thresholds";

/** A column's best allowed cut, even one that gains nothing. */
export function searchColumn(node: NodeSpan, column: number, rules: Rules): Cut | undefined {
  if (node.space.data.levelCounts[column] === 0) return searchThresholds(node, column, rules);
  return (rules.algorithm === "cart" ? searchSubsets : searchMultiway)(node, column, rules);
}

/** Scans the most promising columns first, and leaves out those that cannot equal the best so far. */
function searchContenders(span: NodeSpan, columns: number[], rules: Rules, crew: Crew): Cut[] {
  const bounded = columns.map((column, place) => {
    crew.checkCancelled();
    return { column, place, bound: improvementBound(span, column, rules) };
  });
  const margin = 100 * toleranceAt(span, rules);
  const cuts: (Cut | undefined)[] = columns.map(() => undefined);
  let best = 0;
  for (const { column, place, bound } of bounded.sort(
    (a, b) => Number(a.bound < b.bound) - Number(a.bound > b.bound),
  )) {
    if (bound < best - margin) break;
    crew.checkCancelled();
    const cut = searchColumn(span, column, rules);
    cuts[place] = cut;
    best = Math.max(best, cut?.improvement ?? 0);
  }
  return cuts.filter((cut) => cut !== undefined);
}

/**
 * Each column's best cut, in the order given. With `forBest`, cuts that can neither win nor tie may be left out. With
 * `rules.draw` the search stops early, though never before it has a cut.
 */
export const searchTask: Task<{ span: NodeSpan; columns: number[]; rules: Rules; forBest?: boolean }, Cut[]> = {
  name: "search",
  run({ span, columns, rules, forBest }, crew) {
    const isLarge = span.end - span.start >= LEAST_ROWS_TO_BOUND;
    const enough = rules.draw?.columns ?? columns.length;
    // C4.5 needs every column's gain, for their average.
    if (forBest && isLarge && columns.length > 2 && enough >= columns.length && rules.algorithm !== "c45") {
      return searchContenders(span, columns, rules, crew);
    }
    const cuts: Cut[] = [];
    const isOnDemand = arrangesOnDemand(rules, span.space.data);
    for (let at = 0; at < columns.length && (at < enough || cuts.length === 0); at++) {
      if (isLarge) crew.checkCancelled();
      if (isOnDemand) arrange(span, columns[at]);
      const cut = searchColumn(span, columns[at], rules);
      if (cut) cuts.push(cut);
    }
    return cuts;
  },
};

/** What an algorithm compares cuts by, and how far apart two must be to differ. */
export function meritAt(node: NodeSpan, rules: Rules): { of(cut: Cut): number; tolerance: number } {
  if (rules.algorithm === "c45") return { of: (cut) => cut.gainRatio ?? 0, tolerance: C45_MARGIN };
  return { of: (cut) => cut.improvement, tolerance: toleranceAt(node, rules) };
}

/** The cuts that the algorithm would make. Only CART goes on through a split that gains nothing. */
export function acceptableCuts(cuts: Cut[], node: NodeSpan, rules: Rules): Cut[] {
  if (rules.algorithm === "c45") return eligibleCuts(cuts, node, rules);
  return rules.algorithm === "id3" ? cuts.filter((cut) => cut.improvement > C45_MARGIN * node.summary.weight) : cuts;
}

/** The best cut, the earliest on a tie, and then any that are as good. */
export function bestCuts(cuts: Cut[], node: NodeSpan, rules: Rules): Cut[] {
  const { of, tolerance } = meritAt(node, rules);
  let best: Cut[] = [];
  for (const cut of cuts) {
    const lead = best.length > 0 ? of(cut) - of(best[0]) : Number.POSITIVE_INFINITY;
    if (lead > tolerance) best = [cut];
    else if (lead >= -tolerance) best.push(cut);
  }
  return best;
}
