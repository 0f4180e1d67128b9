// A run in the saved format: whole, as text, or in outline for work that need not spell out an ensemble's trees.
import type { Crew } from "../base/crew";
import type { SavedModel } from "../model/format";
import { saveNodes, savePredictor } from "../model/save";
import { serializeModel } from "../model/serialize";
import { checkSavable, withinLimit } from "./model-size";
import type { Run } from "./runs";

/** A single tree in full; an ensemble without its trees. */
export function outlineOf({ saved, head, model }: Run): SavedModel {
  const { predictor } = model;
  return { ...head, nodes: saved?.nodes ?? (predictor.method === "tree" ? saveNodes(predictor.tree, model) : []) };
}

/** `path` is the table's path from where the model will be kept. */
export async function savedSource(
  { saved, basis }: Run,
  path: string | undefined,
  crew: Crew,
): Promise<SavedModel["source"]> {
  if (saved) return saved.source && path ? { ...saved.source, path } : saved.source;
  if (!basis) return undefined;
  const { encoding } = basis.shelf.source;
  const sha256 = await basis.shelf.hash(crew);
  return { path, sha256, encoding: /^utf-?8$/i.test(encoding ?? "") ? undefined : encoding };
}

export async function savedForm(run: Run, sourcePath: string | undefined, crew: Crew): Promise<SavedModel> {
  const { saved, head, model } = run;
  if (!saved) checkSavable(model);
  const source = await savedSource(run, sourcePath, crew);
  return saved ? { ...saved, source } : { ...head, source, ...savePredictor(model, () => crew.checkCancelled()) };
}

/** The text can be read more than once, and the saved form is built only once. */
export async function savedText(run: Run, sourcePath: string | undefined, crew: Crew): Promise<Iterable<string>> {
  const saved = await savedForm(run, sourcePath, crew);
  return { [Symbol.iterator]: () => withinLimit(serializeModel(saved)) };
}
