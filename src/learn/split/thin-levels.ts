// Among many levels of a few rows each, some grouping separates any target by chance. So thin levels are pooled: they
// all take the same branch.

import { range, sum } from "../../base/numbers";
import { NEW_VALUE } from "../data/dataset";
import type { NodeSpan } from "./cuts";
import type { Level } from "./levels";

/** A category with no more levels than this has too few groupings to win by chance. */
export const FEW_LEVELS = 10;

/** The levels that a grouping moves, with the thin ones as one more, last; and for each level, its position there. */
export function poolThinLevels(
  node: NodeSpan,
  column: number,
  levels: Level[],
  minLevel: number,
): { pooled: Level[]; places: number[] } {
  const isThin = ({ from, to, code }: Level): boolean => code >= 0 && to - from < minLevel;
  const thin = node.space.data.levelCounts[column] > FEW_LEVELS ? levels.filter(isThin) : [];
  if (thin.length < 2) return { pooled: levels, places: range(levels.length) };
  const pooled = levels.filter((level) => !isThin(level));
  const entries = new Int32Array(sum(thin.map(({ from, to }) => to - from)));
  let to = 0;
  // No cut may fall inside the pool.
  for (const level of thin)
    for (let at = level.from; at < level.to; at++) entries[to++] = level.entries[at] & ~NEW_VALUE;
  let next = 0;
  const places = levels.map((level) => (isThin(level) ? pooled.length : next++));
  return { pooled: [...pooled, { entries, from: 0, to, code: thin[0].code }], places };
}
