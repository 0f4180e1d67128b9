// A saved model in other words or another order, which predicts just what it did.
import type { Rule, SavedEnsemble, SavedModel, SavedNode } from "../../model/format/schema";
import { depthFirst } from "../../model/nodes";

/** The kind of warning that marks a category whose levels a file has only as codes. */
export const CODES_WARNING = "category-codes";

export interface Renaming {
  columns: Map<string, string>;
  /** By a column's old name: the label of each of its numbered levels. */
  levels: Map<string, string[]>;
  target: string;
  classes?: string[];
}

export function renamed(saved: SavedModel, { columns, levels, target, classes = saved.classes }: Renaming): SavedModel {
  const relabelled = (label: string): string => classes?.[saved.classes?.indexOf(label) ?? -1] ?? label;
  const decision = saved.decision && { ...saved.decision, positive: relabelled(saved.decision.positive) };
  const head = { ...saved, target, classes, decision };
  if (columns.size === 0 && levels.size === 0) return head;

  const nameOf = (name: string): string => columns.get(name) ?? name;
  function renamedRule<Asked extends Rule>(rule: Asked): Asked {
    const labels = levels.get(rule.column);
    const categories = labels ? rule.categories?.map((codes) => codes.map((code) => labels[+code])) : rule.categories;
    return { ...rule, column: nameOf(rule.column), categories };
  }
  const renamedNodes = (nodes: SavedNode[]): SavedNode[] =>
    nodes.map((node) => {
      if (!node.split) return node;
      const { surrogates, tiedWith } = node.split;
      const split = {
        ...renamedRule(node.split),
        surrogates: surrogates?.map(renamedRule),
        tiedWith: tiedWith?.map(nameOf),
      };
      return { ...node, split };
    });
  const renamedEnsemble = (ensemble: SavedEnsemble): SavedEnsemble => ({
    ...ensemble,
    trees: ensemble.trees.map((tree) => ({ ...tree, nodes: renamedNodes(tree.nodes) })),
  });
  const { ensemble, importances } = saved;
  return {
    ...head,
    columns: saved.columns.map((column) => ({
      ...column,
      name: nameOf(column.name),
      ...(levels.has(column.name) && { from: undefined, levels: levels.get(column.name) }),
    })),
    warnings: saved.warnings?.filter(({ kind, column = "" }) => kind !== CODES_WARNING || !levels.has(column)),
    importances:
      importances && Object.fromEntries(Object.entries(importances).map(([name, share]) => [nameOf(name), share])),
    nodes: renamedNodes(saved.nodes),
    ensemble:
      ensemble &&
      ("trees" in ensemble ? renamedEnsemble(ensemble) : { ...ensemble, parts: ensemble.parts.map(renamedEnsemble) }),
  };
}

/** A single tree numbered as it is in memory, so that a node's number means the same to a drawing and to its rows. */
export function inDepthFirstOrder(saved: SavedModel): SavedModel {
  if (saved.ensemble) return saved;
  const order = depthFirst(saved.nodes);
  const places = new Int32Array(order.length);
  for (const [place, id] of order.entries()) places[id] = place;
  const nodes = order.map((id) => {
    const node = saved.nodes[id];
    return node.children ? { ...node, children: node.children.map((child) => places[child]) } : node;
  });
  return { ...saved, nodes, heldOut: saved.heldOut?.map((tally) => ({ ...tally, node: places[tally.node] })) };
}
