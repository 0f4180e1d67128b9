// A weighted tree's nodes with their rows by class, so that a weighted share can be shown beside the real one.

import { eachNodeSample } from "../learn";
import type { SavedNode } from "../model/format/schema";
import type { Tree } from "../model/tree";
import type { TrainingSource } from "./model-cache";

/** Adds `rowCounts` to the nodes of a single tree that learned classes from weighted rows. */
export function withRowCounts(nodes: SavedNode[], tree: Tree, { trainer, options }: TrainingSource): SavedNode[] {
  const { data, rowWeights } = trainer.trainingSet;
  if (data.classCount === 0 || !(rowWeights || options.classWeight === "balanced")) return nodes;
  const sample = trainer.sample(trainer.foldSplitter.main(options).training, options);
  eachNodeSample(data, tree, sample, (id, { rows, shares }) => {
    const counts: number[] = new Array(data.classCount).fill(0);
    for (let at = 0; at < rows.length; at++) counts[data.targets[rows[at]]] += shares ? shares[at] : 1;
    nodes[id].rowCounts = counts;
  });
  return nodes;
}
