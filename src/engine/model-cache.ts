// A model ready to be shown and questioned, whether just trained or opened from a file.
import { findWarnings } from "../analysis/warnings";
import { InputError, type Notice, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import type { Source } from "../base/reading";
import { growTop, growthOptions, resolveOptions, type TrainedModel, type TrainingSet, trainedModel } from "../learn";
import type { BoundModel } from "../model/bound-table";
import { type DecisionOptions, splitOptions } from "../model/decisions/costs";
import { loadModel } from "../model/format/load";
import { saveSignature } from "../model/format/save";
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import { isEnsemble, type Options, parseOptions } from "../model/options";
import type { ModelHead } from "../model/views";
import { hashSource, versionOf } from "../table/source";
import type { Saved, Subject, TableRequest, Training } from "./api";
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
import { giveTable } from "./given/given-table";
import { adaptToFile } from "./given/streamed";
import { passOverGoneColumns } from "./gone-columns";
import { type ModelFile, readModelFile } from "./model-file";
import { type CachedTable, TableCache } from "./table-cache";

export type { CachedModel, TrainingSource };

/** Up to so many cells a tree is scored so soon that showing it first would only flicker. */
const INSTANT_CELLS = 5000;
/** From so many cells a tree takes long enough for its top to be worth showing. */
const SLOW_CELLS = 200_000;

async function decided(plain: CachedModel, deciding: DecisionOptions, executor: Executor): Promise<CachedModel> {
  const { options } = trainingSourceOf(plain);
  return { ...(await decidedModel(plain, trainedModelOf(plain, executor), options, deciding)), ...noAnswers() };
}

export function headOf({ nodes: _nodes, ensemble: _ensemble, ...head }: SavedModel): ModelHead {
  return head;
}

function recordedWarnings({ warnings }: SavedModel): Notice[] | undefined {
  return warnings?.map((warning) => ({ ...warning, level: "warning" }));
}

/** A file that records no warnings is looked over again, if its table is there. */
async function noticesOfSaved(
  saved: SavedModel,
  { predictor }: Model,
  trainedOn: TrainingSource | undefined,
  executor: Executor,
): Promise<Notice[]> {
  const recorded = recordedWarnings(saved);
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
  private readonly files = new LruCache<ModelFile>(2);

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

  /** The first tree of a large booster that is not yet read whole. Matching a given table takes all the trees. */
  async preview(subject: Subject, executor: Executor): Promise<CachedModel | undefined> {
    if (!("modelFile" in subject) || subject.given) return undefined;
    const saved = (await this.modelFile(subject.modelFile, executor)).preview();
    if (!saved) return undefined;
    const notices = recordedWarnings(saved) ?? [];
    return {
      model: loadModel(saved),
      ...noAnswers(),
      head: headOf(saved),
      notices,
      editsApplied: [],
      stage: "preview",
    };
  }

  async readHead(file: Source, executor: Executor): Promise<ModelHead> {
    const read = await this.modelFile(file, executor);
    return headOf(read.preview() ?? read.whole());
  }

  async readModel(file: Source, executor: Executor): Promise<SavedModel> {
    return (await this.modelFile(file, executor)).whole();
  }

  private async modelFile(file: Source, executor: Executor): Promise<ModelFile> {
    const key = JSON.stringify([file.id, await versionOf(file)]);
    return this.files.get(key, executor, () => readModelFile(file));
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

  private async open(subject: Saved, executor: Executor): Promise<CachedModel> {
    const { modelFile, source, given, target } = subject;
    const files = [modelFile, source, given?.source].map(async (file) => file && [file.id, await versionOf(file)]);
    const key = JSON.stringify([await Promise.all(files), given && { reading: given.reading, target }]);
    return this.opened.get(key, executor, async () => {
      const file = await this.readModel(modelFile, executor);
      // One workbook holds both the sheet that a tree learned from and those that it did not.
      const sheet = given?.reading?.sheet;
      const isOtherSheet = sheet !== undefined && sheet !== file.reading?.sheet;
      const trainedOn = source && !isOtherSheet ? await this.unchangedBasis(file, source, executor) : undefined;
      const onTable = given && !trainedOn ? await this.onTable(file, { ...given, target }, executor) : {};
      const { saved = file, model = loadModel(file, trainedOn?.trainer.trainingSet.signature.features) } = onTable;
      const ofTable = onTable.given ? [...onTable.given.notices, ...onTable.given.cachedTable.table.notices] : [];
      return {
        ...onTable,
        model,
        ...noAnswers(),
        head: headOf(saved),
        notices: [...ofTable, ...(await noticesOfSaved(saved, model, trainedOn, executor))],
        editsApplied: (saved.edits ?? []).map(() => true),
        trainedOn,
        saved,
        sourceState: trainedOn ? "same" : source ? "changed" : saved.source && "absent",
      };
    });
  }

  /** A saved model in the words of a file that it is to be applied to, with what that assumed. */
  async adapted(
    subject: Saved,
    input: TableRequest | undefined,
    neverGuesses: boolean,
    executor: Executor,
  ): Promise<{ saved: SavedModel; notices: Notice[] }> {
    const onGiven = subject.given && (await this.open(subject, executor)).saved;
    const saved = onGiven ?? (await this.readModel(subject.modelFile, executor));
    if (!input) return { saved, notices: [] };
    const adapted = await adaptToFile(
      saved,
      input,
      { target: onGiven ? undefined : subject.target, neverGuesses },
      this.tables,
      executor,
    );
    // What a reader had to say of another library's file bears on every prediction, unlike our warnings of training.
    const ofFile = adapted.saved.origin ? recordedWarnings(adapted.saved) : undefined;
    return { saved: adapted.saved, notices: [...adapted.notices, ...(ofFile ?? [])] };
  }

  /** A model is still worth drawing when the table that it was given does not suit it. */
  private async onTable(
    saved: SavedModel,
    request: TableRequest & Pick<Saved, "target">,
    executor: Executor,
  ): Promise<Partial<Pick<CachedModel, "saved" | "model" | "given" | "givenFault">>> {
    try {
      return await giveTable(saved, request, this.tables, executor);
    } catch (error) {
      if (error instanceof InputError) return { givenFault: error };
      throw error;
    }
  }

  private async unchangedBasis(
    saved: SavedModel,
    source: Source,
    executor: Executor,
  ): Promise<TrainingSource | undefined> {
    try {
      if (!saved.options || !saved.source || (await hashSource(source, executor)) !== saved.source.sha256)
        return undefined;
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

/** The table that a model's rows are in, as its file has it: the one that it was given, or else its own. */
export function cachedTableOf(cached: CachedModel): CachedTable {
  if (cached.givenFault) throw cached.givenFault;
  return (cached.given ?? trainingSourceOf(cached)).cachedTable;
}

/** A model on its rows: those of the table that it was given, or else of its own. */
export function boundModelOf(cached: CachedModel, executor: Executor): BoundModel {
  const { given, givenFault, model } = cached;
  if (givenFault) throw givenFault;
  if (!given) return trainedModelOf(cached, executor);
  return { ...given.bound, model, executor, trainingRows: new Int32Array(), heldOutRows: new Int32Array() };
}

export function trainedModelOf(cached: CachedModel, executor: Executor): TrainedModel {
  const { trainer, options } = trainingSourceOf(cached);
  return trainedModel(
    trainer.on(executor),
    growthOptions(options, trainer.trainingSet, cached.head.pruning?.minLeaf),
    cached.model,
  );
}
