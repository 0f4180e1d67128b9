// Counts rows by the leaf at which they end. A row is never divided: where it would be shared out, it takes the
// heaviest branch, as the `leaf` of a prediction does.
import type { BoundTable } from "../model/bound-table";
import type { Tally } from "../model/format/schema";
import type { Inputs } from "../model/model";
import { answer, descendAll, nextNode, UNPLACED } from "../model/route";
import { splitAt, type Tree } from "../model/tree";

interface Sums {
  rows: number;
  weight: number;
  squaredWeights: number;
  counts: number[];
  mean: number;
  spread: number;
}

/** Rows can be added a batch at a time. */
export class LeafCounter {
  private readonly byNode = new Map<number, Sums>();

  constructor(private readonly tree: Tree) {}

  /** A row with no target or no weight counts as a row, and in nothing else. */
  add(
    { data, rowWeights }: Pick<BoundTable, "data" | "rowWeights">,
    rows: Int32Array,
    checkCancelled?: () => void,
  ): this {
    const { tree, byNode } = this;
    const { inputs, targets, classCount } = data;
    descendAll(tree, inputs, rows, checkCancelled).forEach((reached, at) => {
      const row = rows[at];
      let end = reached;
      for (let next = reached; next >= 0; next = nextNode(tree, end, inputs, row)) end = next;
      let sums = byNode.get(end);
      if (!sums) {
        sums = { rows: 0, weight: 0, squaredWeights: 0, counts: new Array(classCount).fill(0), mean: 0, spread: 0 };
        byNode.set(end, sums);
      }
      sums.rows++;
      const weight = rowWeights ? rowWeights[row] : 1;
      if (Number.isNaN(targets[row]) || !(weight > 0)) return;
      sums.weight += weight;
      sums.squaredWeights += weight * weight;
      if (classCount > 0) {
        sums.counts[targets[row]] += weight;
        return;
      }
      // Welford's update: a large offset does not cancel the variance.
      const step = targets[row] - sums.mean;
      sums.mean += (weight / sums.weight) * step;
      sums.spread += weight * step * (targets[row] - sums.mean);
    });
    return this;
  }

  /** Rounded, since the last digits would depend on the order of the rows. `ids` renumbers the nodes. */
  tallies(ids?: readonly number[]): Tally[] {
    const settled = (value: number): number => Number(value.toPrecision(12));
    const tallies = Array.from(this.byNode, ([id, { rows, weight, squaredWeights, counts, mean, spread }]): Tally => {
      const effectiveRows = weight > 0 ? settled((weight * weight) / squaredWeights) : 0;
      return {
        node: ids?.[id] ?? id,
        rows,
        weight: settled(weight),
        effectiveRows: effectiveRows === rows ? undefined : effectiveRows,
        ...(counts.length > 0
          ? { counts: counts.map(settled) }
          : { mean: settled(mean), variance: weight > 0 ? settled(spread / weight) : 0 }),
      };
    });
    return tallies.sort((a, b) => a.node - b.node);
  }
}

/**
 * Raises each split's entry in `needs` to how many of its rules for a gap some row needs: its surrogates in order, and
 * after them the default branch. 0 is left where every row that comes by has a value that the split knows.
 */
export function addGapNeeds(
  needs: Int32Array,
  tree: Tree,
  inputs: Inputs,
  rowCount: number,
  checkCancelled: () => void,
): Int32Array {
  for (let row = 0; row < rowCount; row++) {
    if (row % 8192 === 0) checkCancelled();
    for (let id = 0; id >= 0 && tree.column[id] >= 0; id = nextNode(tree, id, inputs, row)) {
      const value = inputs[tree.column[id]][row];
      if (value <= tree.threshold[id] || value > tree.threshold[id]) continue;
      const { threshold, details: { levels, surrogates = [] } = {} } = splitAt(tree, id);
      if (answer({ threshold, levels }, value) !== UNPLACED) continue;
      const placing = surrogates.findIndex(
        (surrogate) => answer(surrogate, inputs[surrogate.column][row]) !== UNPLACED,
      );
      needs[id] = Math.max(needs[id], 1 + (placing < 0 ? surrogates.length : placing));
    }
  }
  return needs;
}
