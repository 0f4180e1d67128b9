// A model in the saved format: whole, or in outline for work that need not spell out an ensemble's trees.
import type { Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { filterFormula } from "../expression/filter";
import { FILTER_NAME, formulasFor } from "../expression/formulas";
import { profileOf } from "../learn";
import { loadModel } from "../model/format/load";
import { savePredictor, saveSingleTree } from "../model/format/save";
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import type { Subject, TableRequest } from "./api";
import type { CachedModel, ModelCache } from "./model-cache";
import { checkSavable } from "./model-size";
import { withRowCounts } from "./row-counts";

/** A single tree in full; an ensemble without its trees. */
export function outlineOf({ saved, head, model, trainedOn }: CachedModel): SavedModel {
  const { predictor } = model;
  if (saved || predictor.method !== "tree") return { ...head, nodes: saved?.nodes ?? [] };
  const nodes = saveSingleTree(predictor.tree, model);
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

/** The formulas of the model's filter and row weights. */
export function selectionOf({ saved, trainedOn }: CachedModel): SavedModel["selection"] {
  if (saved || !trainedOn) return saved?.selection;
  const { table } = trainedOn.trainer.trainingSet;
  const formulas = [...(table.derived ?? []), ...filterFormula(table)];
  const selection = formulasFor(formulas, [FILTER_NAME, trainedOn.options.weights ?? FILTER_NAME]);
  return selection.length > 0 ? selection : undefined;
}

/** What a check of another table needs to know of the training rows. Nothing shown needs it, so it is made late. */
async function ofTrainingRows(
  cached: CachedModel,
  executor: Executor,
): Promise<Pick<SavedModel, "profile" | "selection">> {
  const { trainedOn } = cached;
  if (!trainedOn) return {};
  const { trainer, options, answers } = trainedOn;
  const { id, rows } = trainer.foldSplitter.main(options).training;
  const profile = await answers.get(["profile", id], executor, () =>
    profileOf(trainer.trainingSet, rows, executor.checkCancelled),
  );
  return { profile, selection: selectionOf(cached) };
}

/** A model to apply to other tables, in the words of `input` if there is one. An ensemble's `saved` may lack its trees. */
export async function portable(
  models: ModelCache,
  subject: Subject,
  executor: Executor,
  { input, neverGuesses = false }: { input?: TableRequest; neverGuesses?: boolean } = {},
): Promise<{ saved: SavedModel; model: Model; notices: Notice[] }> {
  if ("modelFile" in subject) {
    const adapted = await models.adapted(subject, input, neverGuesses, executor);
    return { ...adapted, model: loadModel(adapted.saved) };
  }
  const cached = await models.of(subject, executor);
  const saved = { ...outlineOf(cached), ...(await ofTrainingRows(cached, executor)) };
  // A single tree is loaded from its saved form, so that it reports the same unseen levels as its file would.
  return { saved, model: cached.model.predictor.method === "tree" ? loadModel(saved) : cached.model, notices: [] };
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
  const ofRows = await ofTrainingRows(cached, executor);
  if (model.predictor.method === "tree") return { ...outlineOf(cached), ...ofRows, source };
  return { ...head, ...ofRows, source, ...savePredictor(model, () => executor.checkCancelled()) };
}
