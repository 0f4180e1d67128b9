// A model ready to be shown and questioned, whether just trained or opened from a file.
import { findWarnings } from "../analysis/warnings";
import { InputError, type Notice, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import type { Source } from "../base/reading";
import { growTop, growthOptions, resolveOptions, type TrainedModel, type TrainingSet, trainedModel } from "../learn";
import { type DecisionOptions, splitOptions } from "../model/decisions/costs";
import { loadModel } from "../model/format/load";
import { parseModel } from "../model/format/parse";
import { saveSignature } from "../model/format/save";
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import { isEnsemble, type Options, parseOptions } from "../model/options";
import { hashSource, readText } from "../table/source";
import type { Saved, Subject, Training } from "./api";
import { decidedModel } from "./decided-model";
import {
  type CachedModel,
  fitUnscored,
  noAnswers,
  noticesOfData,
  scoreFitted,
  type TrainingSource,
  unscoredModel,
} from "./fitting";
import { passOverGoneColumns } from "./gone-columns";
import { checkRoomToOpen } from "./model-size";
import { TableCache, versionOf } from "./table-cache";

export type { CachedModel, TrainingSource };

/** Up to so many cells a tree is scored so soon that showing it first would only flicker. */
const INSTANT_CELLS = 5000;
/** From so many cells a tree takes long enough for its top to be worth showing. */
const SLOW_CELLS = 200_000;

async function decided(plain: CachedModel, deciding: DecisionOptions, executor: Executor): Promise<CachedModel> {
  const { options } = trainingSourceOf(plain);
  return { ...(await decidedModel(plain, trainedModelOf(plain, executor), options, deciding)), ...noAnswers() };
}

/** A file that records no warnings is looked over again, if its table is there. */
async function noticesOfSaved(
  saved: SavedModel,
  { predictor }: Model,
  trainedOn: TrainingSource | undefined,
  executor: Executor,
): Promise<Notice[]> {
  const recorded = saved.warnings?.map((warning): Notice => ({ ...warning, level: "warning" }));
  if (!trainedOn) return recorded ?? [];
  const { trainer, options } = trainedOn;
  const ofData = noticesOfData(trainedOn);
  const others = recorded ?? (await findWarnings(trainer.on(executor), options, saved, predictor));
  const isRepeat = ({ kind, column }: Notice): boolean =>
    ofData.some((own) => own.kind === kind && own.column === column);
  return [...ofData, ...others.filter((notice) => !isRepeat(notice))];
}

/** Whether the table, as it is read today, gives the classes and columns that the model was trained on. */
function fits({ signature }: TrainingSet, saved: SavedModel): boolean {
  const outline = ({ classes, columns }: Pick<SavedModel, "classes" | "columns">): string =>
    JSON.stringify([classes, columns.map(({ name, type }) => [name, type])]);
  return outline(saveSignature(signature)) === outline(saved);
}

export class ModelCache {
  readonly tables = new TableCache();

  private readonly opened = new LruCache<CachedModel>(2);
  private readonly files = new LruCache<SavedModel>(2);

  of(subject: Subject, executor: Executor): Promise<CachedModel> {
    return "modelFile" in subject ? this.open(subject, executor) : this.train(subject, true, executor);
  }

  /** The model as soon as it is fitted, for drawing and for questions that need no score. */
  fitted(subject: Subject, executor: Executor): Promise<CachedModel> {
    return "modelFile" in subject ? this.open(subject, executor) : this.train(subject, false, executor);
  }

  /** The top of a tree, if the whole would be a while coming. Edits by hand could make it another tree's. */
  async top(subject: Subject, executor: Executor): Promise<CachedModel | undefined> {
    if ("modelFile" in subject || subject.edits?.length) return undefined;
    const { notices, deciding = {}, ...trainedOn } = await this.trainingSource(subject, executor);
    const { trainer, options, models } = trainedOn;
    if (trainer.cells < SLOW_CELLS || models.peek([options, [], notices])) return undefined;
    executor.report({ message: "Growing" });
    const tree = await growTop(trainer.on(executor), options);
    if (!tree) return undefined;
    return decided(
      { ...unscoredModel(trainedOn, { method: "tree", tree }, notices), stage: "top" },
      deciding,
      executor,
    );
  }

  /** The table, training set and options, with nothing trained. */
  async trainingSource(
    subject: Subject,
    executor: Executor,
  ): Promise<TrainingSource & { asked: Options; deciding?: DecisionOptions; notices: Notice[] }> {
    if ("modelFile" in subject) {
      const trainedOn = trainingSourceOf(await this.open(subject, executor));
      return { ...trainedOn, asked: trainedOn.options, notices: [] };
    }
    const { learning: given, deciding } = splitOptions(parseOptions(subject.options));
    const cachedTable = await (await this.tables.open(subject, executor)).with(given, executor);
    const [asked, gone] = subject.mayLackColumns ? passOverGoneColumns(given, cachedTable.table) : [given, []];
    const cached = await cachedTable.trainingSet(asked, executor);
    const [options, notices] = resolveOptions(asked, cached.trainer.trainingSet);
    return { ...cached, cachedTable, options, asked, deciding, notices: [...gone, ...notices] };
  }

  async readModel(file: Source, executor: Executor): Promise<SavedModel> {
    const key = JSON.stringify([file.id, await versionOf(file)]);
    return this.files.get(key, executor, async () => {
      const text = await readText(file);
      checkRoomToOpen(text, file.name);
      return parseModel(text, file.name);
    });
  }

  private async train(training: Training, needsScores: boolean, executor: Executor): Promise<CachedModel> {
    const { notices, deciding = {}, ...trainedOn } = await this.trainingSource(training, executor);
    const { trainer, options, models } = trainedOn;
    const { edits = [] } = training;
    const fitted = await models.get([options, edits, notices], executor, () =>
      fitUnscored(trainedOn, edits, notices, executor),
    );
    const plain =
      needsScores || (trainer.cells <= INSTANT_CELLS && !isEnsemble(options))
        ? await fitted.scored.get([], executor, () => scoreFitted(fitted, executor))
        : (fitted.scored.peek<CachedModel>([]) ?? fitted.unscored);
    return plain.decided.get([deciding], executor, () => decided(plain, deciding, executor));
  }

  private async open({ modelFile, source }: Saved, executor: Executor): Promise<CachedModel> {
    const key = JSON.stringify([
      modelFile.id,
      await versionOf(modelFile),
      source && [source.id, await versionOf(source)],
    ]);
    return this.opened.get(key, executor, async () => {
      const saved = await this.readModel(modelFile, executor);
      const { nodes: _nodes, ensemble: _ensemble, ...head } = saved;
      const trainedOn = source && (await this.unchangedBasis(saved, source, executor));
      const model = loadModel(saved, trainedOn?.trainer.trainingSet.signature.features);
      return {
        model,
        ...noAnswers(),
        head,
        notices: await noticesOfSaved(saved, model, trainedOn, executor),
        editsApplied: (saved.edits ?? []).map(() => true),
        trainedOn,
        saved,
        sourceState: trainedOn ? "same" : source ? "changed" : saved.source && "absent",
      };
    });
  }

  private async unchangedBasis(
    saved: SavedModel,
    source: Source,
    executor: Executor,
  ): Promise<TrainingSource | undefined> {
    try {
      if (!saved.options || (await hashSource(source, executor)) !== saved.source?.sha256) return undefined;
      const options = { ...saved.options, features: saved.columns.map(({ name }) => name) };
      const trainedOn = await this.trainingSource({ source, reading: saved.reading, options }, executor);
      const { trainingSet } = trainedOn.trainer;
      if (!fits(trainingSet, saved)) return undefined;
      // A file that counts no copies, of a table that has some, held its rows out one by one.
      const isSplit = saved.options.holdout && !saved.evaluation?.copies && trainedOn.trainer.foldSplitter.copies();
      const asked = isSplit ? { ...saved.options, splitCopies: true } : saved.options;
      return { ...trainedOn, options: resolveOptions(asked, trainingSet)[0] };
    } catch (error) {
      // The tree is still worth drawing.
      if (error instanceof InputError || error instanceof UsageError) return undefined;
      throw error;
    }
  }
}

export function trainingSourceOf({ trainedOn, sourceState }: CachedModel): TrainingSource {
  if (trainedOn) return trainedOn;
  throw new InputError(
    sourceState === "changed"
      ? "The table has changed since this tree was saved. Retrain the tree to look into its rows."
      : "This needs the table that the tree was trained on, which was not found.",
  );
}

export function trainedModelOf(cached: CachedModel, executor: Executor): TrainedModel {
  const { trainer, options } = trainingSourceOf(cached);
  return trainedModel(
    trainer.on(executor),
    growthOptions(options, trainer.trainingSet, cached.head.pruning?.minLeaf),
    cached.model,
  );
}
