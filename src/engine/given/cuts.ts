// Where a model cuts a column, and what those cuts would gain on all of a given table's rows.
import type { BoundModel } from "../../model/bound-table";
import type { SavedModel, SavedSplit } from "../../model/format/schema";
import type { ModelCuts } from "../../model/given";
import { depthFirst, savedTrees, weightOf } from "../../model/nodes";
import type { Criterion } from "../../model/options";
import { nextNode } from "../../model/route";
import type { Tree } from "../../model/tree";
import { treesOnColumns } from "../../predict/routes";
import { gainOf, summarizeRows, withTargets } from "./figures";

const STRONGEST = 2;
const MAX_MARKS = 100;

interface Cut {
  split: SavedSplit;
  splits: number;
  /** What its splits gained the model, as its file records that. */
  strength: number;
  /** The first of them: its tree, and its place among that tree's saved nodes. */
  tree: number;
  node: number;
}

/** The strongest first. */
function cutsOf(saved: SavedModel, column: string): Cut[] {
  const cuts = new Map<string, Cut>();
  for (const [tree, nodes] of savedTrees(saved).entries()) {
    for (const [node, at] of nodes.entries()) {
      const { split } = at;
      if (split?.column !== column) continue;
      const key = JSON.stringify(split.categories?.map((levels) => levels.toSorted()) ?? split.threshold);
      const cut = cuts.get(key) ?? { split, splits: 0, strength: 0, tree, node };
      cut.splits++;
      cut.strength += split.lossReduction ?? (split.gain ?? 0) * weightOf(at);
      cuts.set(key, cut);
    }
  }
  return [...cuts.values()].sort((a, b) => b.strength - a.strength || b.splits - a.splits);
}

function gainOnAll(bound: BoundModel, rows: Int32Array, tree: Tree, id: number, criterion: Criterion): number {
  const taken = rows.map((row) => nextNode(tree, id, bound.data.inputs, row));
  const parts = [...new Set(taken)].map((child) => rows.filter((_, at) => taken[at] === child));
  return gainOf(
    summarizeRows(bound, rows, criterion),
    parts.map((part) => summarizeRows(bound, part, criterion)),
  );
}

/** `saved` is the bound model's own form, with its trees. */
export function modelCuts(bound: BoundModel, saved: SavedModel, name: string, criterion: Criterion): ModelCuts {
  const feature = bound.model.features.find((each) => each.name === name);
  const cuts = cutsOf(saved, name);
  const rows = withTargets(bound, bound.rows);
  const [trees, nodesOfTrees] = [treesOnColumns(bound.model), savedTrees(saved)];
  const strongest = cuts.slice(0, STRONGEST).map(({ split, splits, tree, node }) => {
    const id = depthFirst(nodesOfTrees[tree]).indexOf(node);
    return { split, splits, gain: rows.length > 0 ? gainOnAll(bound, rows, trees[tree], id, criterion) : undefined };
  });
  const marks = cuts
    .slice(0, MAX_MARKS)
    .flatMap(({ split: { threshold }, strength }) =>
      typeof threshold === "number"
        ? { threshold, strength: cuts[0].strength > 0 ? Math.max(0, strength) / cuts[0].strength : 1 }
        : [],
    );
  return {
    column: name,
    type: feature?.type ?? "number",
    isFeature: feature !== undefined,
    hasTarget: rows.length > 0,
    splits: cuts.reduce((count, { splits }) => count + splits, 0),
    distinct: cuts.length,
    strongest,
    marks,
  };
}
