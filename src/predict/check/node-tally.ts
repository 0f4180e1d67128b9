// A tally for every node of a tree, from those of the nodes at which rows end.

import type { SavedNode, Tally } from "../../model/format/schema";

/** Chan's rule joins the means and variances, and Kish's the effective rows. */
function join(a: Tally, b: Tally): Tally {
  const weight = a.weight + b.weight;
  const squares = (each: Tally): number => (each.weight > 0 ? each.weight ** 2 / (each.effectiveRows ?? each.rows) : 0);
  const share = b.weight / (weight || 1);
  const step = (b.mean ?? 0) - (a.mean ?? 0);
  return {
    node: a.node,
    rows: a.rows + b.rows,
    weight,
    effectiveRows: weight ** 2 / (squares(a) + squares(b) || 1),
    counts: b.counts?.map((count, label) => count + (a.counts?.[label] ?? 0)) ?? a.counts,
    mean: (a.mean ?? 0) + share * step,
    variance: (1 - share) * (a.variance ?? 0) + share * (b.variance ?? 0) + share * (1 - share) * step * step,
  };
}

export function talliesByNode(nodes: readonly SavedNode[], ends: readonly Tally[]): Tally[] {
  const tallies = nodes.map((_, node): Tally => ({ node, rows: 0, weight: 0 }));
  for (const tally of ends) tallies[tally.node] = tally;
  for (let id = nodes.length - 1; id >= 0; id--) {
    for (const child of nodes[id].children ?? []) tallies[id] = join(tallies[id], tallies[child]);
  }
  return tallies;
}
