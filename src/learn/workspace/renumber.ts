// Numbers a large node's instances anew after its split, so that each child's targets lie together in the processor's
// cache. An instance's new number is its place after the split. That keeps their order within a child, so every sum
// comes out the same.
import type { Executor } from "../../base/executor";
import { ROW_SHIFT, type Sample } from "../data/dataset";
import type { Kernel } from "./arena";
import { sketchClasses } from "./sketch";
import { BY_INSTANCE, orderStart, type Span } from "./workspace";

/** The targets of fewer instances fit the cache as they are. */
const LEAST_INSTANCES = 120_000;

/** The sample in arrays that renumbering may rearrange. */
export function renumberable(sample: Sample): Sample {
  const { rows, weights, shares } = sample;
  if (rows.length < LEAST_INSTANCES) return sample;
  return { ...sample, rows: rows.slice(), weights: weights?.slice(), shares: shares?.slice() };
}

/** Whether the span is large, and its instances are numbered as its places, so that no other span has those numbers. */
export function isWorthRenumbering({ space: { entries }, start, end }: Span): boolean {
  const isDense = entries[start] >> ROW_SHIFT === start && entries[end - 1] >> ROW_SHIFT === end - 1;
  return isDense && end - start >= LEAST_INSTANCES;
}

/** For each 32 instances: a bit for each that went second, and how many did before them. */
function writeRanks({ space: { sides }, start, end }: Span, ranks: Int32Array): void {
  let before = 0;
  for (let word = start >> 5, instance = start; instance < end; word++) {
    ranks[2 * word + 1] = before;
    let bits = 0;
    for (const last = Math.min(end, (word + 1) << 5); instance < last; instance++) {
      bits |= (sides[instance] >>> 31) << instance;
      before += sides[instance] >>> 31;
    }
    ranks[2 * word] = bits;
  }
}

function move(values: Int16Array | Int32Array | Float64Array | undefined, { space, start, end }: Span): void {
  if (!values?.length) return;
  const { entries } = space;
  const before = values.slice(start, end);
  for (let at = start; at < end; at++) values[at] = before[(entries[at] >> ROW_SHIFT) - start];
}

/** For a span whose orders were all just partitioned at `middle`, in the workspace of a `renumberable` sample. */
export function renumber(span: Span, middle: number, kernel: Kernel, executor: Executor): void {
  const { space, start, end } = span;
  for (const values of [space.rows, space.weights, space.shares, space.labels, space.targets]) move(values, span);
  if (space.data.classCount > 0) sketchClasses(space, space.sketch, start, end);
  else move(space.sketch, span);
  writeRanks(span, kernel.ranks);
  for (let column = BY_INSTANCE; column < space.data.inputs.length; column++) {
    executor.checkCancelled();
    const offset = orderStart(space.rows.length, column);
    kernel.renumber(offset + start, offset + middle, offset + end, middle);
  }
}
