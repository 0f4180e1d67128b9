// Gives a branch of a large table a workspace of its own. Its rows then lie together, so they stay in the processor's
// cache, and the partitioning kernel can reach them.
import type { Executor } from "../../base/executor";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import type { NodeSpan } from "../split/cuts";
import { kernelArena } from "./arena";
import { instancesOf, sampleOf } from "./scatter";
import { spare } from "./scratch";
import { BY_INSTANCE, newWorkspace, orderStart } from "./workspace";

/** A branch of few levels does not earn back its copy, unless the table is too long for the cache. */
const FEW_LEVELS = 7;
const CACHED_ROWS = 2_000_000;

function renumber(entries: Int32Array, placeOf: Int32Array): void {
  for (let at = 0; at < entries.length; at++) {
    entries[at] = (placeOf[entries[at] >> ROW_SHIFT] << ROW_SHIFT) | (entries[at] & (MISSING | NEW_VALUE));
  }
}

/** Lends `use` the same node, in a copy where that pays. Rows keep their order, so every sum comes out the same. */
export async function withCompacted<Result>(
  node: NodeSpan,
  levelsLeft: number,
  executor: Executor,
  use: (node: NodeSpan) => Promise<Result>,
): Promise<Result> {
  const { space, start, end, summary } = node;
  const [size, orders] = [end - start, space.data.inputs.length + 1];
  const pays = levelsLeft > FEW_LEVELS || space.rows.length > CACHED_ROWS;
  // A part of uneven weights could happen to be whole, and be summed another way than on one thread.
  const arena = pays && space.hasWholeWeights && kernelArena({ instances: size, orders, mostInstances: size });
  if (!arena) return use(node);
  try {
    const instances = instancesOf(node, BY_INSTANCE);
    const placeOf = spare[1].borrow(space.rows.length);
    for (let place = 0; place < size; place++) placeOf[instances[place]] = place;
    for (let column = BY_INSTANCE; column < orders + BY_INSTANCE; column++) {
      executor.checkCancelled();
      const [from, to] = [orderStart(space.rows.length, column) + start, orderStart(size, column)];
      arena.entries.set(space.entries.subarray(from, from + size), to);
      renumber(arena.entries.subarray(to, to + size), placeOf);
    }
    const own = newWorkspace(space.data, sampleOf(space, instances), arena, false);
    return await use({ space: own, start: 0, end: size, summary });
  } finally {
    arena.giveBack();
  }
}
