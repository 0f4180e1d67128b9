// CART's grouping of levels for a number or two classes, from the levels' tallies and with no copy of their rows.
import { ROW_SHIFT, type TreeParams } from "../data/dataset";
import { floatScratch, integerScratch } from "../workspace/scratch";
import { entryValue } from "../workspace/workspace";
import type { Cut, NodeSpan } from "./cuts";
import { bestBetweenRuns } from "./run-scan";
import type { Runs } from "./runs";
import { FEW_LEVELS } from "./thin-levels";

/** Means that differ by less than this share of the node's spread are equal, so the order of the rows cannot part them. */
const SAME_MEAN = 1e-11;
const FEW_TO_SORT = 24;

const [placeScratch, orderScratch, sideScratch, startScratch] = [0, 1, 2, 3].map(integerScratch);
const [keyScratch, tallyScratch] = [floatScratch(), floatScratch()];

/** The runs with the thin ones as one more, last. Writes each run's place among those. */
function poolThinRuns(runs: Runs, minLevel: number, places: Int32Array): Runs {
  const { count, starts, tallies } = runs;
  let thick = 0;
  for (let run = 0; run < count; run++) thick += +(starts[run + 1] - starts[run] >= minLevel);
  for (let run = 0; run < count; run++) places[run] = run;
  if (count - thick < 2) return runs;
  const pooled = {
    ...runs,
    count: thick + 1,
    starts: startScratch.borrow(count + 1),
    tallies: tallyScratch.borrow(2 * count),
  };
  pooled.starts[0] = starts[0];
  pooled.starts[thick + 1] = starts[count];
  pooled.tallies.fill(0, 0, 2 * pooled.count);
  for (let run = 0, next = 0; run < count; run++) {
    const rows = starts[run + 1] - starts[run];
    const place = rows >= minLevel ? next++ : thick;
    if (place < thick) pooled.starts[place + 1] = pooled.starts[place] + rows;
    pooled.tallies[2 * place] += tallies[2 * run];
    pooled.tallies[2 * place + 1] += tallies[2 * run + 1];
    places[run] = place;
  }
  return pooled;
}

/** The runs by their mean target, or by their share of the first class. Equal ones keep their order. */
function orderByMean({ space, summary }: NodeSpan, { count, tallies }: Runs, { criterion }: TreeParams): Int32Array {
  const hasClasses = space.data.classCount > 0;
  // Half a deviance is about the variance over twice the mean.
  const variance = criterion === "poisson" ? 2 * summary.impurity * summary.outputs[0] : summary.impurity;
  const margin = hasClasses ? 0 : SAME_MEAN * Math.sqrt(variance);
  const keys = keyScratch.borrow(count);
  const order = orderScratch.borrow(count);
  for (let run = 0; run < count; run++) {
    const first = tallies[2 * run];
    keys[run] = hasClasses ? first / (first + tallies[2 * run + 1]) : tallies[2 * run + 1] / first;
    let place = run;
    for (; count <= FEW_TO_SORT && place > 0 && keys[order[place - 1]] - keys[run] > margin; place--)
      order[place] = order[place - 1];
    order[place] = run;
  }
  if (count <= FEW_TO_SORT) return order;
  return order.subarray(0, count).sort((a, b) => (Math.abs(keys[a] - keys[b]) > margin ? keys[a] - keys[b] : a - b));
}

/** The rows of the pooled runs that have no event. Those come first by their mean, and may not make a side alone. */
function rowsWithoutEvents({ space }: NodeSpan, { count, starts }: Runs, pooled: Runs, places: Int32Array): number {
  const hasEvent = sideScratch.borrow(pooled.count).fill(0, 0, pooled.count);
  for (let run = 0; run < count; run++) {
    for (let at = starts[run]; at < starts[run + 1] && !hasEvent[places[run]]; at++)
      hasEvent[places[run]] = +(space.targets[space.entries[at] >> ROW_SHIFT] > 0);
  }
  let rows = 0;
  for (let run = 0; run < pooled.count; run++) if (!hasEvent[run]) rows += pooled.starts[run + 1] - pooled.starts[run];
  return rows;
}

/** A cut that improves by less than `least` is not written out. */
export function searchTalliedSubsets(
  node: NodeSpan,
  column: number,
  runs: Runs,
  params: TreeParams,
  least: number,
): Cut | undefined {
  const { space } = node;
  const places = placeScratch.borrow(runs.count);
  const pooled = poolThinRuns(runs, space.data.levelCounts[column] > FEW_LEVELS ? params.minLevel : 0, places);
  const order = orderByMean(node, pooled, params);
  const eventless = params.criterion === "poisson" ? rowsWithoutEvents(node, runs, pooled, places) : 0;
  const leastRows = Math.max(params.minLeaf, eventless + 1);
  const mostRows = runs.starts[runs.count] - runs.starts[0] - params.minLeaf;
  const { at, improvement } = bestBetweenRuns(node, { runs: pooled, order, leastRows, mostRows }, params);
  if (at < 0 || improvement < least) return undefined;
  const sides = sideScratch.borrow(pooled.count);
  for (let place = 0; place < pooled.count; place++) sides[order[place]] = +(place >= at);
  const levels = { codes: [] as number[], branches: [] as number[] };
  for (let run = 0; run < runs.count; run++) {
    levels.codes.push(entryValue(space, column, space.entries[runs.starts[run]]));
    levels.branches.push(sides[places[run]] ^ sides[places[0]]);
  }
  return { column, improvement, leftCount: 0, missingGoesTo: undefined, levels };
}
