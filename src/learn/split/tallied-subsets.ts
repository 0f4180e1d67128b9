// CART's grouping of levels for a number or two classes, from the levels' tallies and with no copy of their rows.
import type { TreeParams } from "../data/dataset";
import { integerScratch, Scratch } from "../workspace/scratch";
import { type ColumnRange, entryValue } from "../workspace/workspace";
import type { Cut, NodeSpan } from "./cuts";
import { bestBetweenRuns, type Runs, runsOf } from "./runs";
import { FEW_LEVELS } from "./thin-levels";

/** Means that differ by less than this share of the node's spread are equal, so the order of the rows cannot part them. */
const SAME_MEAN = 1e-11;
const FEW_TO_SORT = 24;

const [placeScratch, orderScratch, sideScratch, startScratch] = [0, 1, 2, 3].map(integerScratch);
const [keyScratch, tallyScratch] = [0, 1].map(() => new Scratch<Float64Array>((length) => new Float64Array(length)));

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
function orderByMean({ space, summary }: NodeSpan, { count, tallies }: Runs): Int32Array {
  const hasClasses = space.data.classCount > 0;
  const margin = hasClasses ? 0 : SAME_MEAN * Math.sqrt(summary.impurity);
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

/** A cut that improves by less than `least` is not written out. */
export function searchTalliedSubsets(
  node: NodeSpan,
  column: number,
  range: ColumnRange,
  params: TreeParams,
  least: number,
): Cut | undefined {
  const runs = runsOf(node, column, range);
  if (!runs) return undefined;
  const { space } = node;
  const places = placeScratch.borrow(runs.count);
  const pooled = poolThinRuns(runs, space.data.levelCounts[column] > FEW_LEVELS ? params.minLevel : 0, places);
  const order = orderByMean(node, pooled);
  const { at, improvement } = bestBetweenRuns(node, pooled, params, order);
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
