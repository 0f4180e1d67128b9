// A category's levels at a node, and the split that gives each its own branch, as ID3 and C4.5 do.
import { RunningCost } from "../criteria/accumulators";
import { type EntryRange, sizeOf } from "../criteria/criterion";
import type { TreeParams } from "../data/dataset";
import { columnRange, entryValue, runEnd, type Span } from "../workspace/workspace";
import { gainRatio } from "./c45";
import { C45_MARGIN, type Cut, type NodeSpan, sizesIn } from "./cuts";

/** The rows of one level, or with code -1 those that have none. */
export interface Level extends EntryRange {
  code: number;
}

/** A category's levels at a node, in order of code, the missing last. */
export function levelsAt(span: Span, column: number, withMissing: boolean): Level[] {
  const { entries } = span.space;
  const range = columnRange(span, column);
  const end = withMissing ? range.to : range.gapsFrom;
  const levels: Level[] = [];
  for (let from = range.from; from < end; from = levels[levels.length - 1].to) {
    levels.push({ entries, from, to: runEnd(entries, from, end), code: entryValue(span.space, column, entries[from]) });
  }
  return levels;
}

/** The cost of some levels' rows, taken together. */
export function costOf({ space, summary }: NodeSpan, levels: readonly EntryRange[], { criterion }: TreeParams): number {
  const meter = new RunningCost(space, criterion, summary.outputs[0]);
  for (const level of levels) meter.addAll(level);
  return meter.cost();
}

/** The split with a branch for each level. It is allowed when at least two branches are large enough. */
export function searchMultiway(node: NodeSpan, column: number, params: TreeParams): Cut | undefined {
  const levels = levelsAt(node, column, false);
  const sizes = sizesIn(node, params);
  if (levels.filter((level) => sizeOf(sizes, level) >= params.minLeaf - C45_MARGIN).length < 2) return undefined;
  const improvement = levels.reduce(
    (rest, level) => rest - costOf(node, [level], params),
    costOf(node, levels, params),
  );
  const cut: Cut = {
    column,
    improvement,
    leftCount: 0,
    levels: { codes: levels.map(({ code }) => code), branches: levels.map((_, branch) => branch) },
    multiway: true,
  };
  if (!params.algorithm.usesGainRatio) return cut;
  const weights = levels.map((level) => sizeOf(node.space.weights, level));
  return { ...cut, ...gainRatio(improvement, weights, node.summary.weight) };
}
