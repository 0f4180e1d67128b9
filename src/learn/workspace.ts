// A sample's own copy of every column's order. Splitting rearranges the copy, so a node is one range of each order.
import { allEnded, batches, type Crew, newArray, type Soon, sharedArray, type Task } from "../base/crew";
import { firstWhere, range } from "../base/numbers";
import { type Arena, kernelArena, plainArena } from "./arena";
import { CLASS_BITS, type Dataset, MISSING, NEW_VALUE, ROW_SHIFT, type Sample } from "./dataset";
import { type Sketch, sketchOf } from "./sketch";

/** Up to this total, whole weights and their squares add without rounding. */
const MAX_WHOLE_WEIGHT = 2 ** 26;

/** A sample with its targets. A member is a position in these arrays. */
export interface Outcomes extends Sample {
  data: Dataset;
  /** Empty for regression. */
  labels: Int32Array;
  /** Empty for classification. */
  targets: Float64Array;
  hasWholeWeights: boolean;
}

export interface Workspace extends Outcomes, Arena, Sketch {
  /** Whether other threads can work in it. */
  isShared: boolean;
}

/** The members at these positions of every column's order. */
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

/** In place of a column: the members in their own order, which reads their targets front to back. */
export const BY_MEMBER = -1;

/** Where a column's order starts among the entries. */
export function orderStart(memberCount: number, column: number): number {
  return (column - BY_MEMBER) * memberCount;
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
export function isWorthSharing(rows: number, columns: number): boolean {
  return rows >= 4000 && rows * columns >= 150_000;
}

/** Runs a task on a span's columns, spread over the crew if the span is large. Results keep the columns' order. */
export function acrossColumns<Input extends { span: Span; columns: number[] }, Result>(
  task: Task<Input, Result[]>,
  input: Input,
  crew: Crew,
): Soon<Result[]> {
  const { span, columns } = input;
  if (crew.size === 1 || !span.space.isShared || !isWorthSharing(span.end - span.start, columns.length)) {
    return task.run(input, crew);
  }
  const jobs = batches(columns, crew.size).map((batch) => crew.run(task, { ...input, columns: batch }));
  return allEnded(jobs).then((results) => results.flat());
}

function areWhole(weights: Float64Array): boolean {
  let total = 0;
  for (let member = 0; member < weights.length; member++) {
    if (!Number.isInteger(weights[member]) || weights[member] >= 2 ** (31 - CLASS_BITS)) return false;
    total += weights[member];
  }
  return total <= MAX_WHOLE_WEIGHT;
}

export function outcomesOf(data: Dataset, { rows, weights, shares }: Sample, isShared: boolean = false): Outcomes {
  const [labelCount, targetCount] = data.classCount > 0 ? [rows.length, 0] : [0, rows.length];
  const labels = newArray(Int32Array, labelCount, isShared);
  const targets = newArray(Float64Array, targetCount, isShared);
  const hasWholeWeights = !weights || areWhole(weights);
  for (let member = 0; member < labelCount; member++) {
    const weight = weights && hasWholeWeights ? weights[member] : 1;
    labels[member] = (weight << CLASS_BITS) | data.targets[rows[member]];
  }
  for (let member = 0; member < targetCount; member++) targets[member] = data.targets[rows[member]];
  return { data, rows, weights, shares, labels, targets, hasWholeWeights };
}

export function newWorkspace(
  data: Dataset,
  sample: Sample,
  { entries, sides, kernel }: Arena,
  isShared: boolean,
): Workspace {
  const { rows, weights, shares, labels, targets, hasWholeWeights } = outcomesOf(data, sample, isShared);
  const { sketch, sketchStep } = sketchOf({ data, weights, labels, targets }, isShared);
  return {
    data,
    rows,
    weights,
    shares,
    labels,
    targets,
    hasWholeWeights,
    entries,
    sides,
    kernel,
    sketch,
    sketchStep,
    isShared,
  };
}

const BLOCK = 1024;
const blockMembers = new Int32Array(BLOCK);

/** Copies the entries of a sample's rows. One that is passed over hands its `NEW_VALUE` on to the next that is kept. */
function filterOrder(order: Int32Array, memberOf: Int32Array, entries: Int32Array, from: number, to: number): void {
  let isNew = 0;
  for (let start = 0, place = from; place < to; start += BLOCK) {
    const size = Math.min(BLOCK, order.length - start);
    for (let at = 0; at < size; at++) blockMembers[at] = memberOf[order[start + at] >> ROW_SHIFT];
    for (let at = 0; at < size && place < to; at++) {
      const entry = order[start + at];
      const isLeftOut = blockMembers[at] >>> 31;
      isNew |= entry & NEW_VALUE;
      entries[place] = (blockMembers[at] << ROW_SHIFT) | (entry & MISSING) | isNew;
      isNew &= isLeftOut;
      place += 1 - isLeftOut;
    }
  }
}

export const fillTask: Task<{ span: Span; columns: number[]; memberOf?: Int32Array }, never[]> = {
  name: "fill-workspace",
  run({ span: { space, end }, columns, memberOf }, crew) {
    for (const column of columns) {
      crew.checkCancelled();
      const order = space.data.orders[column];
      const from = orderStart(end, column);
      if (memberOf) filterOrder(order, memberOf, space.entries, from, from + end);
      else space.entries.set(order, from);
    }
    return [];
  },
};

/** Each row's position in the sample, or -1; undefined when that is the row's own number. */
function membersByRow({ rowCount }: Dataset, rows: Int32Array, isShared: boolean): Int32Array | undefined {
  let inPlace = 0;
  while (inPlace < rows.length && rows[inPlace] === inPlace) inPlace++;
  if (inPlace === rowCount) return undefined;
  const memberOf = newArray(Int32Array, rowCount, isShared).fill(-1);
  for (let member = 0; member < rows.length; member++) memberOf[rows[member]] = member;
  return memberOf;
}

/** The sample in memory that tasks read without a copy. */
export function shareSample({ rows, weights, shares }: Sample): Sample {
  const share = <Values extends Int32Array | Float64Array>(values: Values, copy: () => Values): Values => {
    if (values.buffer instanceof SharedArrayBuffer) return values;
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
  crew: Crew,
  use: (span: Span) => Result | Promise<Result>,
  fillsOrders: boolean = true,
): Promise<Result> {
  const columns = range(data.inputs.length);
  const isShared = crew.size > 1 && isWorthSharing(sample.rows.length, columns.length);
  const shape = { members: sample.rows.length, orders: columns.length + 1, mostMembers: data.rowCount };
  const arena = (fillsOrders && !isShared && kernelArena(shape)) || plainArena(shape, isShared);
  try {
    const space = newWorkspace(data, isShared ? shareSample(sample) : sample, arena, isShared);
    const span = { space, start: 0, end: sample.rows.length };
    for (let member = 0; member < span.end; member++) arena.entries[member] = member << ROW_SHIFT;
    const memberOf = fillsOrders ? membersByRow(data, sample.rows, isShared) : undefined;
    if (fillsOrders) await acrossColumns(fillTask, { span, columns, memberOf }, crew);
    return await use(span);
  } finally {
    arena.giveBack();
  }
}
