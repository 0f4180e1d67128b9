// Searches by absolute error, on a node's rows sorted once by their targets. The cost of any set of rows is the sum of
// the upper half of its weight less that of the lower half.
import { sizeOf } from "../criteria/criterion";
import { NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { integerScratch } from "../workspace/scratch";
import type { NodeSpan, Scan } from "./cuts";
import type { Level } from "./levels";
import { targetRanksOf } from "./target-ranks";

const [previousScratch, nextScratch, levelScratch] = [0, 1, 2].map(integerScratch);

/** Gives the cost of the levels' rows when each level is in the group that `groups` has for it. Good until the next call. */
export function groupingCost(node: NodeSpan, levels: Level[]): (groups: number[]) => number {
  const { weights } = node.space;
  const { instances, distances, rankOf } = targetRanksOf(node);
  const levelAt = levelScratch.borrow(distances.length).fill(-1, 0, distances.length);
  levels.forEach(({ entries, from, to }, level) => {
    for (let at = from; at < to; at++) levelAt[rankOf[entries[at] >> ROW_SHIFT]] = level;
  });
  const halves = levels.map((level) => sizeOf(weights, level) / 2);
  const lowerLeft = new Float64Array(levels.length);
  return (groups) => {
    for (let level = 0; level < groups.length; level++) lowerLeft[level] = 0;
    for (let level = 0; level < groups.length; level++) lowerLeft[groups[level]] += halves[level];
    let cost = 0;
    for (let rank = 0; rank < distances.length; rank++) {
      if (levelAt[rank] < 0) continue;
      const group = groups[levelAt[rank]];
      const weight = weights ? weights[instances[rank]] : 1;
      const lower = Math.min(weight, lowerLeft[group]);
      lowerLeft[group] -= lower;
      cost += (weight - 2 * lower) * distances[rank];
    }
    return cost;
  };
}

/** A scan's unweighted rows as a list in order of rank. Taking one out moves the middle by a step at most. */
class ShrinkingRows {
  private readonly previous: Int32Array;
  private readonly next: Int32Array;
  private size: number;
  /** The rank of the row that has half the others, rounded up, below it. */
  private middle = 0;
  private lowerSum = 0;
  private total = 0;

  constructor(
    private readonly distances: Float64Array,
    rankOf: Int32Array,
    { entries, from, to }: Scan,
  ) {
    // The place past the last rank stands for both ends of the list.
    const end = distances.length;
    const previous = previousScratch.borrow(end + 1).fill(-1, 0, end);
    const next = nextScratch.borrow(end + 1);
    [this.previous, this.next, this.size] = [previous, next, to - from];
    for (let at = from; at < to; at++) previous[rankOf[entries[at] >> ROW_SHIFT]] = end;
    let last = end;
    for (let rank = 0, below = 0; rank < end; rank++) {
      if (previous[rank] < 0) continue;
      if (below++ === this.size >> 1) {
        this.middle = rank;
        this.lowerSum = this.total;
      }
      this.total += distances[rank];
      previous[rank] = last;
      next[last] = rank;
      last = rank;
    }
    next[last] = end;
  }

  cost(): number {
    return this.total - 2 * this.lowerSum - (this.size & 1) * this.distances[this.middle];
  }

  /** Some other row must remain. */
  remove(rank: number): void {
    const { previous, next, distances, middle } = this;
    next[previous[rank]] = next[rank];
    previous[next[rank]] = previous[rank];
    this.total -= distances[rank];
    if (rank < middle) this.lowerSum -= distances[rank];
    const wasOdd = this.size-- & 1;
    if (!wasOdd && rank >= middle) {
      this.middle = previous[middle];
      this.lowerSum -= distances[this.middle];
    } else if (wasOdd && rank <= middle) {
      if (rank < middle) this.lowerSum += distances[middle];
      this.middle = next[middle];
    }
  }
}

/** Writes the improvement of each cut of unweighted rows at its position less `from`. */
export function absoluteImprovements(node: NodeSpan, scan: Scan, improvements: Float64Array): Float64Array {
  const { entries, from, to } = scan;
  const { distances, rankOf } = targetRanksOf(node);
  const left = new ShrinkingRows(distances, rankOf, scan);
  const uncut = left.cost();
  for (let at = to - 1; at > from; at--) {
    left.remove(rankOf[entries[at] >> ROW_SHIFT]);
    if (entries[at] & NEW_VALUE) improvements[at - from] = uncut - left.cost();
  }
  const right = new ShrinkingRows(distances, rankOf, scan);
  for (let at = from + 1; at < to; at++) {
    right.remove(rankOf[entries[at - 1] >> ROW_SHIFT]);
    if (entries[at] & NEW_VALUE) improvements[at - from] -= right.cost();
  }
  return improvements;
}
