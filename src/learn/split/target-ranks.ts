// A node's rows in the order of their targets, which every search by absolute error reads.
import { firstWhere } from "../../base/numbers";
import { sortedTargets } from "../criteria/criterion";
import { ROW_SHIFT } from "../data/dataset";
import { integerScratch } from "../workspace/scratch";
import type { NodeSpan } from "./cuts";

export interface TargetRanks {
  /** By rank: the instance, and its target less the node's median. */
  instances: Int32Array;
  distances: Float64Array;
  /** By instance. */
  rankOf: Int32Array;
}

const [instanceScratch, rankScratch, tieScratch] = [0, 1, 2].map(integerScratch);
/** Holds one node, since the arrays are borrowed, and holds it weakly, since a node holds its workspace. */
let latest = new WeakMap<NodeSpan, TargetRanks>();

/** Sorting plain numbers and looking each up is quicker than sorting instances by a comparison. */
function rankTargets({ space, start, end, summary }: NodeSpan): TargetRanks {
  const { entries, targets } = space;
  const size = end - start;
  const sorted = sortedTargets(space, { entries, from: start, to: end });
  const [instances, rankOf] = [instanceScratch.borrow(size), rankScratch.borrow(targets.length)];
  const ties = tieScratch.borrow(size).fill(0, 0, size);
  for (let at = start; at < end; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    const first = firstWhere(0, size, (rank) => sorted[rank] >= targets[instance]);
    rankOf[instance] = first + ties[first]++;
    instances[rankOf[instance]] = instance;
  }
  return { instances, distances: sorted.map((target) => target - summary.outputs[0]), rankOf };
}

/** Good until another node is asked for. */
export function targetRanksOf(node: NodeSpan): TargetRanks {
  const ranks = latest.get(node) ?? rankTargets(node);
  if (!latest.has(node)) latest = new WeakMap([[node, ranks]]);
  return ranks;
}
