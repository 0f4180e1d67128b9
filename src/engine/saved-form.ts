// A model in the saved format: whole, or in outline for work that need not spell out an ensemble's trees.
import type { Executor } from "../base/executor";
import { saveNodes, savePredictor } from "../model/format/save";
import type { SavedModel } from "../model/format/schema";
import type { CachedModel } from "./model-cache";
import { checkSavable } from "./model-size";
import { withRowCounts } from "./row-counts";

/** A single tree in full; an ensemble without its trees. */
export function outlineOf({ saved, head, model, trainedOn }: CachedModel): SavedModel {
  const { predictor } = model;
  if (saved || predictor.method !== "tree") return { ...head, nodes: saved?.nodes ?? [] };
  const nodes = saveNodes(predictor.tree, model);
  return { ...head, nodes: trainedOn ? withRowCounts(nodes, predictor.tree, trainedOn) : nodes };
}

/** `path` is the table's path from where the model will be kept. */
export async function savedSource(
  { saved, trainedOn }: CachedModel,
  path: string | undefined,
  executor: Executor,
): Promise<SavedModel["source"]> {
  if (saved) return saved.source && path ? { ...saved.source, path } : saved.source;
  if (!trainedOn) return undefined;
  const { encoding } = trainedOn.cachedTable.source;
  const sha256 = await trainedOn.cachedTable.hash(executor);
  return { path, sha256, encoding: /^utf-?8$/i.test(encoding ?? "") ? undefined : encoding };
}

export async function savedForm(
  cached: CachedModel,
  sourcePath: string | undefined,
  executor: Executor,
): Promise<SavedModel> {
  const { saved, head, model } = cached;
  if (!saved) checkSavable(model);
  const source = await savedSource(cached, sourcePath, executor);
  if (saved) return { ...saved, source };
  if (model.predictor.method === "tree") return { ...outlineOf(cached), source };
  return { ...head, source, ...savePredictor(model, () => executor.checkCancelled()) };
}
