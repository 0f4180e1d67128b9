// Gives each value of the sample a bin. The columns are sorted already, so the quantiles are exact.

import { batches, type Executor, type Job, joinAll } from "../../base/executor";
import { range } from "../../base/numbers";
import { newArray } from "../../platform/shared-memory";
import { type Dataset, MISSING, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { spare } from "../workspace/scratch";
import { type Layout, MAX_BINS, MAX_LEVELS, SPARE_BINS } from "./layout";
import { Store } from "./store";

/** A column's rows that have a value, in order. Run `n` of equal values goes from `starts[n]` to `starts[n + 1]`. */
interface Runs {
  /** Positions in the sample. */
  sorted: Int32Array;
  starts: Int32Array;
  count: number;
}

/** A bin's first run, and the one after its last. */
type Bin = [from: number, to: number];

/** `positions` has each table row's position in the sample plus one, or 0. */
function findRuns(order: Int32Array, positions: Int32Array): Runs {
  const [sorted, starts] = spare.map((scratch) => scratch.borrow(order.length + 1));
  // The scattered reads overlap best in a loop of their own.
  for (let at = 0; at < order.length; at++) sorted[at] = positions[order[at] >> ROW_SHIFT] - 1;
  return { sorted, starts, count: closeUp(order, sorted, starts) };
}

/** Drops the rows that are not in the sample, and returns the number of runs. */
function closeUp(order: Int32Array, sorted: Int32Array, starts: Int32Array): number {
  let [kept, count, isNew] = [0, 0, 0];
  for (let at = 0; at < order.length && !(order[at] & MISSING); at++) {
    const isKept = ~sorted[at] >>> 31;
    isNew |= order[at] & NEW_VALUE;
    sorted[kept] = sorted[at];
    starts[count] = kept;
    count += isNew & isKept;
    kept += isKept;
    isNew &= isKept ^ 1;
  }
  starts[count] = kept;
  return count;
}

function heavyRuns({ starts, count }: Runs): number[] {
  const heavy: number[] = [];
  const least = starts[count] / MAX_BINS;
  for (let run = 0; run < count; run++) if (starts[run + 1] - starts[run] >= least) heavy.push(run);
  return heavy;
}

/** A value that would fill a bin has one to itself. The others share the bins that are left, as evenly as they can. */
function quantileBins(runs: Runs): Bin[] {
  const { starts, count } = runs;
  const heavy = heavyRuns(runs).reverse();
  let lightRows = heavy.reduce((rows, run) => rows - (starts[run + 1] - starts[run]), starts[count]);
  const bins: Bin[] = [];
  for (let from = 0, to = 1; from < count; from = to++) {
    const binsLeft = MAX_BINS - bins.length;
    const end = heavy.at(-1) ?? count;
    if (from === end) heavy.pop();
    else {
      const target = starts[from] + lightRows / Math.max(1, binsLeft - heavy.length);
      while (to < end && count - to >= binsLeft && starts[to] + starts[to + 1] <= 2 * target) to++;
      lightRows -= starts[to] - starts[from];
    }
    if (binsLeft === 1) to = count;
    bins.push([from, to]);
  }
  return bins;
}

/** Each of the commonest levels has a bin. Any others count as missing, as they will in a split that omits them. */
function levelBins({ starts, count }: Runs): Bin[] {
  const size = (run: number): number => starts[run + 1] - starts[run];
  const commonest = range(count).sort((a, b) => size(b) - size(a));
  return commonest
    .slice(0, MAX_LEVELS)
    .sort((a, b) => a - b)
    .map((run) => [run, run + 1]);
}

function label(bins: Uint8Array | Uint16Array, sorted: Int32Array, from: number, to: number, bin: number): void {
  for (let at = from; at < to; at++) bins[sorted[at]] = bin;
}

function binsOf(store: Store, column: number): Uint8Array | Uint16Array {
  const { memory, at, columnStarts, rowCount } = store.layout;
  const Kind = store.isWide(column) ? Uint16Array : Uint8Array;
  return new Kind(memory.buffer, at.byColumn + columnStarts[column], rowCount);
}

interface Binning {
  layout: Layout;
  data: Dataset;
  rows: Int32Array;
  positions: Int32Array;
  columns: number[];
}

export const binJob: Job<Binning, void> = {
  name: "bin",
  run({ layout, data, rows, positions, columns }, executor) {
    const store = new Store(layout);
    for (const column of columns) {
      executor.checkCancelled();
      const runs = findRuns(data.orders[column], positions);
      const { sorted, starts } = runs;
      const [values, bins, bounds] = [data.inputs[column], binsOf(store, column).fill(0), store.boundsOf(column)];
      (data.levelCounts[column] > 0 ? levelBins : quantileBins)(runs).forEach(([from, to], before) => {
        label(bins, sorted, starts[from], starts[to], before + 1);
        bounds[2 * before + 2] = values[rows[sorted[starts[from]]]];
        bounds[2 * before + 3] = values[rows[sorted[starts[to] - 1]]];
      });
    }
  },
};

function spreadOut(bins: Uint8Array, byRow: Uint8Array, stride: number): void {
  for (let row = 0; row < bins.length; row++) byRow[row * stride] = bins[row];
}

/** Copies a block's bins from `byColumn` to `byRow`. */
export function interleave(store: Store, block: number): void {
  const { memory, at, narrow, stride, blockRows, columnStarts } = store.layout;
  const [first, rows] = [block * blockRows, store.rowsIn(block)];
  // Rows that all went to one spare bin would have to wait for each other.
  const padding = new Uint8Array(rows).map((_, row) => row % SPARE_BINS);
  for (let place = 0; place < stride; place++) {
    const bins =
      place < narrow.length
        ? new Uint8Array(memory.buffer, at.byColumn + columnStarts[narrow[place]] + first, rows)
        : padding;
    spreadOut(bins, new Uint8Array(memory.buffer, at.byRow + first * stride + place), stride);
  }
}

/** Fills `byColumn` and `bounds`. Only the sample's own rows have a say in the bins. */
export async function binColumns(layout: Layout, data: Dataset, rows: Int32Array, executor: Executor): Promise<void> {
  const positions = newArray(Int32Array, data.rowCount, executor.size > 1);
  for (let at = 0; at < rows.length; at++) positions[rows[at]] = at + 1;
  const shares = batches(range(data.inputs.length), executor.size);
  await joinAll(shares.map((columns) => executor.run(binJob, { layout, data, rows, positions, columns })));
}
