// Simpler models than the one trained. They answer as it does for every row that each split can place by itself.
import type { SavedEnsemble, SavedModel, SavedNode } from "../model/format/schema";

/** A row that would be shared out takes the heaviest branch, which is how `predict` names its leaf. */
export function unshared(nodes: readonly SavedNode[]): SavedNode[] {
  return nodes.map((node) =>
    node.split?.missingGoesTo === "all" ? { ...node, split: { ...node.split, missingGoesTo: undefined } } : node,
  );
}

function plainTree(nodes: readonly SavedNode[]): SavedNode[] {
  return unshared(nodes).map((node) => (node.split ? { ...node, split: { ...node.split, surrogates: [] } } : node));
}

function plainEnsemble(ensemble: SavedEnsemble): SavedEnsemble {
  return { ...ensemble, trees: ensemble.trees.map((tree) => ({ ...tree, nodes: plainTree(tree.nodes) })) };
}

/** The model with no surrogates and no shared rows: it asks only what its drawing shows. */
export function plainModel(model: SavedModel): SavedModel {
  const { ensemble } = model;
  if (!ensemble) return { ...model, nodes: plainTree(model.nodes) };
  if ("trees" in ensemble) return { ...model, ensemble: plainEnsemble(ensemble) };
  const { parts, top } = ensemble;
  return { ...model, ensemble: { ...ensemble, parts: parts.map(plainEnsemble), top: top && plainTree(top) } };
}
