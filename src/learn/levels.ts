// A category's levels at a node, and the split that gives each its own branch, as ID3 and C4.5 do.
import { CostMeter } from "./accumulators";
import { gainRatio } from "./c45";
import { C45_MARGIN, type Cut, type NodeSpan, sizesIn } from "./cuts";
import type { Rules } from "./dataset";
import { type Stretch, sizeOf } from "./impurity";
import { columnRange, entryValue, runEnd, type Span } from "./workspace";

/** The rows of one level, or with code -1 those that have none. */
export interface Level extends Stretch {
  code: number;
}

/** In order of code, the missing last. */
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
export function costOf({ space, summary }: NodeSpan, levels: readonly Stretch[], { criterion }: Rules): number {
  const meter = new CostMeter(space, criterion, summary.outputs[0]);
  for (const level of levels) meter.addAll(level);
  return meter.cost();
}

/** Allowed when at least two of the branches are large enough. */
export function searchMultiway(node: NodeSpan, column: number, rules: Rules): Cut | undefined {
  const levels = levelsAt(node, column, false);
  const sizes = sizesIn(node, rules);
  if (levels.filter((level) => sizeOf(sizes, level) >= rules.minLeaf - C45_MARGIN).length < 2) return undefined;
  const improvement = levels.reduce((rest, level) => rest - costOf(node, [level], rules), costOf(node, levels, rules));
  const cut: Cut = {
    column,
    improvement,
    lowCount: 0,
    levels: { codes: levels.map(({ code }) => code), branches: levels.map((_, branch) => branch) },
    multiway: true,
  };
  if (rules.algorithm !== "c45") return cut;
  const weights = levels.map((level) => sizeOf(node.space.weights, level));
  return { ...cut, ...gainRatio(improvement, weights, node.summary.weight) };
}
