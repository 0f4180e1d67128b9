// A sample's own copy of every column's order. Splitting rearranges the copy, so a node is one range of each order.
import { batches, type Executor, type Job, joinAll, type MaybePromise } from "../../base/executor";
import { firstWhere, range } from "../../base/numbers";
import { isInSharedMemory, newArray, sharedArray } from "../../platform/shared-memory";
import { type Dataset, MISSING, NEW_VALUE, ROW_SHIFT, type Sample } from "../data/dataset";
import { type Arena, kernelArena, plainArena } from "./arena";
import { type Outcomes, outcomesOf } from "./outcomes";
import { type Sketch, sketchOf } from "./sketch";

export interface Workspace extends Outcomes, Arena, Sketch {
  /** Whether other threads can work in it. */
  isShared: boolean;
}

/** The instances at these positions of every column's order. */
export interface Span {
  space: Workspace;
  start: number;
  end: number;
}

/** Where a span lies in one column's order. Its missing values run from `gapsFrom` to `to`. */
export interface ColumnRange {
  from: number;
  gapsFrom: number;
  to: number;
}

/** In place of a column: the instances in their own order, which reads their targets front to back. */
export const BY_INSTANCE = -1;

/** Where a column's order starts among the entries. */
export function orderStart(instanceCount: number, column: number): number {
  return (column - BY_INSTANCE) * instanceCount;
}

export function columnRange({ space, start, end }: Span, column: number): ColumnRange {
  const { entries, rows } = space;
  const from = orderStart(rows.length, column) + start;
  const to = from + end - start;
  const gapsFrom = entries[to - 1] & MISSING ? firstWhere(from, to, (at) => (entries[at] & MISSING) !== 0) : to;
  return { from, gapsFrom, to };
}

/** The number or level code that an entry stands for. */
export function entryValue({ data, rows }: Outcomes, column: number, entry: number): number {
  return data.inputs[column][rows[entry >> ROW_SHIFT]];
}

/** Where the run of equal values that starts at `from` ends. */
export function runEnd(entries: Int32Array, from: number, to: number): number {
  let at = from + 1;
  while (at < to && !(entries[at] & NEW_VALUE)) at++;
  return at;
}

/** Below this, handing work to another thread costs more than it saves. */
function isWorthSharing(rows: number, columns: number): boolean {
  return rows >= 4000 && rows * columns >= 150_000;
}

/** Runs a job on a span's columns, spread over the executor if the span is large. Results keep the columns' order. */
export function acrossColumns<Input extends { span: Span; columns: number[] }, Result>(
  job: Job<Input, Result[]>,
  input: Input,
  executor: Executor,
): MaybePromise<Result[]> {
  const { span, columns } = input;
  if (executor.size === 1 || !span.space.isShared || !isWorthSharing(span.end - span.start, columns.length)) {
    return job.run(input, executor);
  }
  const jobs = batches(columns, executor.size).map((batch) => executor.run(job, { ...input, columns: batch }));
  return joinAll(jobs).then((results) => results.flat());
}

export function newWorkspace(
  data: Dataset,
  sample: Sample,
  { entries, sides, kernel }: Arena,
  isShared: boolean,
): Workspace {
  const { rows, weights, shares, labels, targets, hasWholeWeights, classWeights } = outcomesOf(data, sample, isShared);
  const { sketch, sketchStep } = sketchOf({ data, weights, labels, targets }, isShared);
  return {
    data,
    rows,
    weights,
    shares,
    labels,
    targets,
    hasWholeWeights,
    classWeights,
    entries,
    sides,
    kernel,
    sketch,
    sketchStep,
    isShared,
  };
}

const BLOCK = 1024;
/** Entries by their instances. That of a row outside the sample is negative. */
const block = new Int32Array(BLOCK);
/** Between blocks: whether the next entry that is kept starts a new value. */
const pendingFlag = new Int32Array(1);

function fetchBlock(order: Int32Array, instanceOf: Int32Array, start: number, size: number): void {
  for (let at = 0; at < size; at++) {
    const entry = order[start + at];
    block[at] = (instanceOf[entry >> ROW_SHIFT] << ROW_SHIFT) | (entry & (MISSING | NEW_VALUE));
  }
}

/** Returns the next free place. An entry that is passed over hands its `NEW_VALUE` on to the next that is kept. */
function keepBlock(size: number, entries: Int32Array, from: number, to: number): number {
  let isNew = pendingFlag[0];
  let place = from | 0;
  for (let at = 0; at < size && place < to; at++) {
    const entry = block[at] | isNew;
    const isLeftOut = entry >>> 31;
    entries[place] = entry;
    isNew = entry & isLeftOut;
    place = (place + (isLeftOut ^ 1)) | 0;
  }
  pendingFlag[0] = isNew;
  return place;
}

/** Copies the entries of a sample's rows. */
function filterOrder(order: Int32Array, instanceOf: Int32Array, entries: Int32Array, from: number, to: number): void {
  pendingFlag[0] = 0;
  for (let start = 0, place = from; place < to; start += BLOCK) {
    const size = Math.min(BLOCK, order.length - start);
    fetchBlock(order, instanceOf, start, size);
    place = keepBlock(size, entries, place, to);
  }
}

export const fillJob: Job<
  { span: Span; columns: number[]; orders: readonly Int32Array[]; instanceOf?: Int32Array },
  never[]
> = {
  name: "fill-workspace",
  run({ span: { space, end }, columns, orders, instanceOf }, executor) {
    for (const column of columns) {
      executor.checkCancelled();
      const order = orders[column];
      const from = orderStart(end, column);
      if (instanceOf) filterOrder(order, instanceOf, space.entries, from, from + end);
      else space.entries.set(order, from);
    }
    return [];
  },
};

/** Each row's position in the sample, or -1; undefined when that is the row's own number. */
function instancesByRow({ rowCount }: Dataset, rows: Int32Array, isShared: boolean): Int32Array | undefined {
  let inPlace = 0;
  while (inPlace < rows.length && rows[inPlace] === inPlace) inPlace++;
  if (inPlace === rowCount) return undefined;
  const instanceOf = newArray(Int32Array, rowCount, isShared).fill(-1);
  for (let instance = 0; instance < rows.length; instance++) instanceOf[rows[instance]] = instance;
  return instanceOf;
}

/** The `orders` of a sample of these rows; undefined where they are the dataset's own. */
export function ordersOf(data: Dataset, rows: Int32Array, executor: Executor): Int32Array[] | undefined {
  const instanceOf = instancesByRow(data, rows, false);
  if (!instanceOf) return undefined;
  return data.orders.map((order) => {
    executor.checkCancelled();
    const own = newArray(Int32Array, rows.length, executor.size > 1);
    filterOrder(order, instanceOf, own, 0, rows.length);
    return own;
  });
}

/** The sample in memory that jobs read without a copy. */
export function shareSample({ rows, weights, shares }: Sample): Sample {
  const share = <Values extends Int32Array | Float64Array>(values: Values, copy: () => Values): Values => {
    if (isInSharedMemory(values)) return values;
    const shared = copy();
    shared.set(values);
    return shared;
  };
  const floats = (): Float64Array => sharedArray(Float64Array, rows.length);
  return {
    rows: share(rows, () => sharedArray(Int32Array, rows.length)),
    weights: weights && share(weights, floats),
    shares: shares && share(shares, floats),
  };
}

/** Lends `use` a workspace for the sample, as one span. */
export async function withWorkspace<Result>(
  data: Dataset,
  sample: Sample,
  executor: Executor,
  use: (span: Span) => Result | Promise<Result>,
): Promise<Result> {
  const columns = range(data.inputs.length);
  const isShared = executor.size > 1 && isWorthSharing(sample.rows.length, columns.length);
  const shape = { instances: sample.rows.length, orders: columns.length + 1, mostInstances: data.rowCount };
  const arena = (!isShared && kernelArena(shape)) || plainArena(shape, isShared);
  try {
    const space = newWorkspace(data, isShared ? shareSample(sample) : sample, arena, isShared);
    const span = { space, start: 0, end: sample.rows.length };
    for (let instance = 0; instance < span.end; instance++) arena.entries[instance] = instance << ROW_SHIFT;
    const instanceOf = sample.orders ? undefined : instancesByRow(data, sample.rows, isShared);
    await acrossColumns(fillJob, { span, columns, orders: sample.orders ?? data.orders, instanceOf }, executor);
    return await use(span);
  } finally {
    arena.giveBack();
  }
}
