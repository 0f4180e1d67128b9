// A model ready to be shown and questioned, whether just trained or opened from a file.
import { type Evaluated, evaluate, scoreRows } from "../analysis/evaluate";
import { byName, gainShares } from "../analysis/importances";
import { findWarnings } from "../analysis/warnings";
import { InputError, type Notice, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import type { Source } from "../base/reading";
import {
  applyEdits,
  fitModel,
  growthOptions,
  metricFor,
  resolveOptions,
  type TrainedModel,
  type TrainingSet,
  trainedModel,
} from "../learn";
import { type DecisionOptions, splitOptions } from "../model/costs";
import { loadModel } from "../model/format/load";
import { parseModel } from "../model/format/parse";
import { saveSignature } from "../model/format/save";
import type { Edit, SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import { type Options, parseOptions, type ResolvedOptions } from "../model/options";
import type { TreeView } from "../model/views";
import { hashSource, readText } from "../table/source";
import { Answers } from "./answers";
import type { Saved, Subject, Training } from "./api";
import { decidedModel } from "./decided-model";
import { passOverGoneColumns } from "./gone-columns";
import { checkRoomToOpen } from "./model-size";
import { type CachedTable, type CachedTrainingSet, TableCache, versionOf } from "./table-cache";

/** The table, training set and options behind a model. */
export interface TrainingSource extends CachedTrainingSet {
  cachedTable: CachedTable;
  options: ResolvedOptions;
}

export interface CachedModel {
  model: Model;
  /** The saved model without its trees. */
  head: Omit<SavedModel, "nodes" | "ensemble">;
  notices: Notice[];
  editsApplied: boolean[];
  trainedOn?: TrainingSource;
  evaluated?: Evaluated;
  /** For a model from a file: the file's own content, and how its table has fared. */
  saved?: SavedModel;
  sourceState?: TreeView["sourceState"];
  /** How long it took to score, once it was fitted. */
  scoreMs?: number;
  answers: Answers;
  /** Lists of rows, which may be long, so that few are kept. */
  rowLists: Answers;
  /** The same model with other cutoffs or costs. */
  decided: Answers;
}

const noAnswers = (): Pick<CachedModel, "answers" | "rowLists" | "decided"> => ({
  answers: new Answers(),
  rowLists: new Answers(3),
  decided: new Answers(2),
});

async function train(
  trainedOn: TrainingSource,
  edits: Edit[],
  notices: Notice[],
  executor: Executor,
): Promise<CachedModel> {
  const { cachedTable, options } = trainedOn;
  const trainer = trainedOn.trainer.on(executor);
  const { trainingSet } = trainer;
  const { training } = trainer.foldSplitter.main(options);
  executor.report({ message: "Growing" });
  const { pruning, ...fitted } = await fitModel(trainer, training, options);
  let { predictor } = fitted;
  let editsApplied = edits.map(() => false);
  if (predictor.method === "tree") {
    const { tree, applied } = await applyEdits(
      trainer,
      training,
      growthOptions(options, trainingSet, pruning?.minLeaf),
      { tree: predictor.tree, pruning },
      edits,
    );
    [predictor, editsApplied] = [{ method: "tree", tree }, applied];
  }
  const fittedAt = performance.now();

  executor.report({ message: "Scoring" });
  const evaluated = await evaluate(trainer, options, predictor);
  const applied = edits.filter((_, at) => editsApplied[at]);
  if (evaluated && applied.length > 0 && evaluated.evaluation.method !== "holdout")
    evaluated.evaluation.excludesEdits = true;
  const { signature, table } = trainingSet;
  const model = { ...signature, predictor };
  const metric = metricFor(options, trainingSet);
  const head = {
    ...saveSignature(signature),
    options,
    edits: applied.length > 0 ? applied : undefined,
    reading: table.reading,
    pruning,
    metric,
    training: await scoreRows(trainedModel(trainer, options, model), training.rows, metric),
    evaluation: evaluated?.evaluation,
    importances: byName(signature.features, gainShares(predictor, signature.features.length).entries()),
  };
  const ofData = [...cachedTable.table.notices, ...trainingSet.notices];
  const ofModel = [...fitted.notices, ...(await findWarnings(trainer, options, head, predictor))];
  const warnings = [...ofData, ...ofModel]
    .filter(({ level }) => level === "warning")
    .map(({ kind, message, column }) => ({ kind, message, column }));
  return {
    model,
    ...noAnswers(),
    head: { ...head, warnings },
    notices: [...ofData, ...notices, ...ofModel],
    editsApplied,
    trainedOn,
    evaluated,
    scoreMs: performance.now() - fittedAt,
  };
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
  const { cachedTable, trainer, options } = trainedOn;
  const ofData = [...cachedTable.table.notices, ...trainer.trainingSet.notices];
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
    return "modelFile" in subject ? this.open(subject, executor) : this.train(subject, executor);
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

  private async train(training: Training, executor: Executor): Promise<CachedModel> {
    const { notices, deciding = {}, ...trainedOn } = await this.trainingSource(training, executor);
    const { edits = [] } = training;
    const plain = await trainedOn.models.get([trainedOn.options, edits, notices], executor, () =>
      train(trainedOn, edits, notices, executor),
    );
    return plain.decided.get([deciding], executor, async () => ({
      ...(await decidedModel(plain, trainedModelOf(plain, executor), trainedOn.options, deciding)),
      ...noAnswers(),
    }));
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
