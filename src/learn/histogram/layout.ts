// Where everything that one fit works on lies in WebAssembly's memory, which all its threads share.
//
// The rows are cut into blocks, and a row is known by its number within its block. How they are cut depends only on how
// many there are. A lane is one thread's share of the work: every so-manieth block, or column.

import { InputError } from "../../base/errors";
import { formatCount } from "../../base/text";
import { canShareMemory } from "../../platform/shared-memory";
import { type Dataset, MISSING, NEW_VALUE } from "../data/dataset";
import { Scratch } from "../workspace/scratch";

/** Bin 0 of every column holds its missing values. The others number at most this, and so fit a byte. */
export const MAX_BINS = 255;
/** A category of more levels is wide: its bins take two bytes. */
export const MAX_LEVELS = 4095;
/** In bytes: a gradient, a hessian and a count of rows. */
export const SUM = 16;
/** Columns are filled four at a time. Those that pad the last four write to this many bins that nobody reads. */
export const SPARE_BINS = 16;
export const COMMAND_NUMBERS = 16;

/** A block's sums and bins fit the second cache. */
const MAX_BLOCK_ROWS = 16_384;
const MIN_BLOCK_ROWS = 2_000;
/** The blocks come in multiples of this, so that the usual numbers of threads get equal shares. */
const BLOCKS_AT_A_TIME = 8;
/** Past either of these, some leaves do not keep their histograms, and both their children are filled from the rows. */
const KEPT_HISTOGRAMS = 128;
const KEPT_HISTOGRAM_BYTES = 2 ** 28;
const PAGE = 65_536;
const MAX_BYTES = 2 ** 32 - PAGE;
/** Threads that write to the same line of cache take it from each other. */
export const CACHE_LINE = 64;

export interface Shape {
  rowCount: number;
  /** Scores for each row: one, or one for each of more than two classes. */
  width: number;
  hasClasses: boolean;
  isWeighted: boolean;
  maxLeaves: number;
  threads: number;
}

export interface Layout extends Shape {
  memory: WebAssembly.Memory;
  lanes: number;
  blockCount: number;
  blockRows: number;
  /** By column, and once more for the end: the byte of a histogram at which its bins start. */
  binStarts: Uint32Array;
  /** The columns whose bins take one byte, and two. */
  narrow: number[];
  wide: number[];
  /** By column: where its rows' bins start, within `byColumn`. */
  columnStarts: Uint32Array;
  /** The bytes of a row in `byRow`. */
  stride: number;
  histogramBytes: number;
  histogramCount: number;
  at: Record<Region, number>;
}

type Region = keyof ReturnType<typeof regionSizes>;

const roundUp = (count: number, multiple: number): number => multiple * Math.ceil(count / multiple);

/** The different values of a column, counted no further than `most`. */
function valuesUpTo(order: Int32Array, most: number): number {
  let count = 0;
  for (let at = 0; at < order.length && count < most; at++)
    count += +((order[at] & (MISSING | NEW_VALUE)) === NEW_VALUE);
  return count;
}

function regionSizes(layout: Omit<Layout, "memory" | "at">) {
  const { width, maxLeaves, lanes, blockCount, blockRows, histogramBytes, columnStarts } = layout;
  const rows = blockCount * blockRows;
  return {
    /** A sum of nothing. */
    zero: SUM,
    /** The step that the lanes are to take, and its arguments. */
    command: 8 * COMMAND_NUMBERS,
    /** For each lane: what `scan` found, and its best column for each of two children. */
    findings: lanes * CACHE_LINE,
    /** For the split being made: the side of each bin. */
    sides: MAX_LEVELS + 1,
    /** For each leaf of the finished tree: its depth, its mean and its step. */
    steps: 3 * 8 * maxLeaves,
    /** For each block: the magnitudes of its gradients and hessians, and then their sum. */
    blockTotals: blockCount * SUM,
    /** For each block and leaf: where its rows start and end in the block's list; and their squared error. */
    spans: blockCount * maxLeaves * 8,
    squares: blockCount * maxLeaves * 8,
    /** Laid out as a histogram: each bin's least and greatest value. */
    bounds: histogramBytes,
    /** What each lane has filled and nobody has yet collected. */
    partials: lanes * histogramBytes,
    histograms: layout.histogramCount * histogramBytes,
    /** The rows of a block in their own order, as the root has them. */
    rootList: 2 * blockRows,
    /** The rows of the nodes at odd depths, and at even. A split copies from one to the other. */
    lists: 2 * 2 * rows,
    targets: 8 * rows,
    weights: layout.isWeighted ? 8 * rows : 0,
    scores: 8 * rows * width,
    /** For classes: the scores as probabilities, as the round began. They follow the scores with no gap. */
    shares: layout.hasClasses ? 8 * rows * width : 0,
    sums: SUM * rows,
    /** The bins are there twice: a split reads one column of many rows, and a histogram every column of a few. */
    byRow: rows * layout.stride,
    byColumn: columnStarts[columnStarts.length - 1] + 1,
  };
}

// Shared memory is freed only once every thread has collected its garbage, so the largest is used again.
const memories = new Scratch((bytes) => {
  const pages = Math.ceil(bytes / PAGE);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: canShareMemory });
  return { length: pages * PAGE, memory };
});

function takeMemory(bytes: number): ReturnType<typeof memories.take> {
  if (bytes > MAX_BYTES) {
    throw new InputError(
      `Histogram boosting would need ${formatCount(Math.ceil(bytes / 2 ** 20))} MB for this table, and its limit is 4,096 MB. Use a sample of the rows, or fewer columns.`,
      { remedy: "sample", settings: ["sample"] },
    );
  }
  try {
    return memories.take(bytes);
  } catch {
    throw new InputError(
      "The system refused the memory for histogram boosting, which reserves 10 GB of addresses. Lift the limit on virtual memory, or use gradient boosting.",
      { settings: ["ensemble"] },
    );
  }
}

/** Lays out memory of any content, which is the caller's until it is given back. */
export function leaseLayout({ orders, levelCounts }: Dataset, shape: Shape): { layout: Layout; giveBack(): void } {
  const { rowCount, maxLeaves, threads } = shape;
  const blocks =
    rowCount < BLOCKS_AT_A_TIME * MIN_BLOCK_ROWS ? 1 : roundUp(rowCount / MAX_BLOCK_ROWS, BLOCKS_AT_A_TIME);
  const blockRows = roundUp(rowCount / blocks, CACHE_LINE);
  const blockCount = Math.ceil(rowCount / blockRows);
  const [narrow, wide]: number[][] = [[], []];
  const [binStarts, columnStarts] = [[0], [0]];
  for (const [column, order] of orders.entries()) {
    const bins = valuesUpTo(order, levelCounts[column] > 0 ? MAX_LEVELS : MAX_BINS);
    (bins > MAX_BINS ? wide : narrow).push(column);
    binStarts.push(binStarts[column] + roundUp((1 + Math.max(1, bins)) * SUM, CACHE_LINE));
    columnStarts.push(columnStarts[column] + blockCount * blockRows * (bins > MAX_BINS ? 2 : 1));
  }
  const histogramBytes = binStarts[orders.length] + SPARE_BINS * SUM;
  const plan = {
    ...shape,
    lanes: Math.min(threads, blockCount),
    blockCount,
    blockRows,
    binStarts: Uint32Array.from(binStarts),
    narrow,
    wide,
    columnStarts: Uint32Array.from(columnStarts),
    stride: roundUp(narrow.length, 4),
    histogramBytes,
    histogramCount: 2 + Math.min(maxLeaves, KEPT_HISTOGRAMS, Math.floor(KEPT_HISTOGRAM_BYTES / histogramBytes)),
  };
  const at = {} as Layout["at"];
  let end = 0;
  for (const [region, bytes] of Object.entries(regionSizes(plan))) {
    at[region as Region] = end;
    end += roundUp(bytes, CACHE_LINE);
  }
  const lease = takeMemory(end);
  return { layout: { ...plan, at, memory: lease.memory }, giveBack: () => memories.giveBack(lease) };
}
