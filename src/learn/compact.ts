// Gives a branch of a large table a workspace of its own. Its rows then lie together, so they stay in the processor's
// cache, and the partitioning kernel can reach them.
import type { Crew } from "../base/crew";
import { kernelArena } from "./arena";
import type { NodeSpan } from "./cuts";
import { MISSING, NEW_VALUE, ROW_SHIFT } from "./dataset";
import { membersOf, sampleOf } from "./scatter";
import { spare } from "./scratch";
import { BY_MEMBER, newWorkspace, orderStart } from "./workspace";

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
  crew: Crew,
  use: (node: NodeSpan) => Promise<Result>,
): Promise<Result> {
  const { space, start, end, summary } = node;
  const [size, orders] = [end - start, space.data.inputs.length + 1];
  const pays = levelsLeft > FEW_LEVELS || space.rows.length > CACHED_ROWS;
  // A part of uneven weights could happen to be whole, and be summed another way than on one thread.
  const arena = pays && space.hasWholeWeights && kernelArena({ members: size, orders, mostMembers: size });
  if (!arena) return use(node);
  try {
    const members = membersOf(node, BY_MEMBER);
    const placeOf = spare[1].borrow(space.rows.length);
    for (let place = 0; place < size; place++) placeOf[members[place]] = place;
    for (let column = BY_MEMBER; column < orders + BY_MEMBER; column++) {
      crew.checkCancelled();
      const [from, to] = [orderStart(space.rows.length, column) + start, orderStart(size, column)];
      arena.entries.set(space.entries.subarray(from, from + size), to);
      renumber(arena.entries.subarray(to, to + size), placeOf);
    }
    const own = newWorkspace(space.data, sampleOf(space, members), arena, false);
    return await use({ space: own, start: 0, end: size, summary });
  } finally {
    arena.giveBack();
  }
}
