// The one split search. The grower, the column ranking and the hover all come here, so they cannot disagree.
import type { Task } from "../base/crew";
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

/** Searches columns in the order given. With `rules.draw` it stops early, though never before it has a cut. */
export const searchTask: Task<{ span: NodeSpan; columns: number[]; rules: Rules }, Cut[]> = {
  name: "search",
  run({ span, columns, rules }, crew) {
    const cuts: Cut[] = [];
    const enough = rules.draw?.columns ?? columns.length;
    for (let at = 0; at < columns.length && (at < enough || cuts.length === 0); at++) {
      if (span.end - span.start > 1000) crew.checkCancelled();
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
