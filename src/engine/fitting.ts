// Training in its two steps: the fit, which can be shown at once, and the scores, which take several more fits.
import { type Evaluated, evaluate, scoreRows } from "../analysis/evaluate";
import { byName, gainShares } from "../analysis/importances";
import { findWarnings } from "../analysis/warnings";
import type { InputError, Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { applyEdits, fitModel, growthOptions, metricFor, trainedModel } from "../learn";
import { saveSignature } from "../model/format/save";
import type { Edit, SavedModel } from "../model/format/schema";
import type { Model, Predictor } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import type { ModelHead, TreeView } from "../model/views";
import { Answers } from "./answers";
import type { GivenTable } from "./given/given-table";
import type { CachedTable, CachedTrainingSet } from "./table-cache";

/** The table, training set and options behind a model. */
export interface TrainingSource extends CachedTrainingSet {
  cachedTable: CachedTable;
  options: ResolvedOptions;
}

export interface CachedModel {
  model: Model;
  head: ModelHead;
  notices: Notice[];
  editsApplied: boolean[];
  trainedOn?: TrainingSource;
  /** In place of `trainedOn`. `model`, `head` and `saved` are then in this table's words. */
  given?: GivenTable;
  /** Why the table that was given is of no use. */
  givenFault?: InputError;
  evaluated?: Evaluated;
  /** For a model from a file: the file's own content, and how its table has fared. */
  saved?: SavedModel;
  sourceState?: TreeView["sourceState"];
  /** Absent once the model is whole and scored. */
  stage?: TreeView["stage"];
  /** How long it took to score, once it was fitted. */
  scoreMs?: number;
  answers: Answers;
  /** Lists of rows, which may be long, so that few are kept. */
  rowLists: Answers;
  /** The same model with other cutoffs or costs. */
  decided: Answers;
}

export const noAnswers = (): Pick<CachedModel, "answers" | "rowLists" | "decided"> => ({
  answers: new Answers(),
  rowLists: new Answers(3),
  decided: new Answers(2),
});

/** A model that can be drawn and questioned, and the place for the same with its scores. */
export interface Fitted {
  trainedOn: TrainingSource;
  unscored: CachedModel;
  /** The learner's notices. */
  ofModel: Notice[];
  scored: Answers;
}

export function noticesOfData({ cachedTable, trainer }: TrainingSource): Notice[] {
  return [...cachedTable.table.notices, ...trainer.trainingSet.notices];
}

export function unscoredModel(trainedOn: TrainingSource, predictor: Predictor, notices: Notice[]): CachedModel {
  const { options, trainer } = trainedOn;
  const { signature, table } = trainer.trainingSet;
  const head = {
    ...saveSignature(signature),
    options,
    reading: table.reading,
    metric: metricFor(options, trainer.trainingSet),
    importances: byName(signature.features, gainShares(predictor, signature.features.length).entries()),
  };
  return {
    model: { ...signature, predictor },
    ...noAnswers(),
    head,
    notices: [...noticesOfData(trainedOn), ...notices],
    editsApplied: [],
    trainedOn,
    stage: "unscored",
  };
}

export async function fitUnscored(
  trainedOn: TrainingSource,
  edits: Edit[],
  ofOptions: Notice[],
  executor: Executor,
): Promise<Fitted> {
  const { options } = trainedOn;
  const trainer = trainedOn.trainer.on(executor);
  const { training } = trainer.foldSplitter.main(options);
  executor.report({ message: "Growing" });
  const { pruning, notices: ofModel, ...fitted } = await fitModel(trainer, training, options);
  let { predictor } = fitted;
  let editsApplied = edits.map(() => false);
  if (predictor.method === "tree") {
    const { tree, applied } = await applyEdits(
      trainer,
      training,
      growthOptions(options, trainer.trainingSet, pruning?.minLeaf),
      { tree: predictor.tree, pruning },
      edits,
    );
    [predictor, editsApplied] = [{ method: "tree", tree }, applied];
  }
  const fittedAt = performance.now();
  const applied = edits.filter((_, at) => editsApplied[at]);
  const plain = unscoredModel(trainedOn, predictor, [...ofOptions, ...ofModel]);
  const head = {
    ...plain.head,
    edits: applied.length > 0 ? applied : undefined,
    pruning,
    training: await scoreRows(trainedModel(trainer, options, plain.model), training.rows, plain.head.metric),
  };
  const unscored = { ...plain, head, editsApplied, scoreMs: performance.now() - fittedAt };
  return { trainedOn, unscored, ofModel, scored: new Answers(1) };
}

/** Adds the held-out scores, and the warnings, many of which rest on them. */
export async function scoreFitted({ trainedOn, unscored, ofModel }: Fitted, executor: Executor): Promise<CachedModel> {
  const started = performance.now();
  const [trainer, { options }, { predictor }] = [trainedOn.trainer.on(executor), trainedOn, unscored.model];
  executor.report({ message: "Scoring" });
  const evaluated = await evaluate(trainer, options, predictor);
  if (evaluated && unscored.head.edits && evaluated.evaluation.method !== "holdout")
    evaluated.evaluation.excludesEdits = true;
  const head = { ...unscored.head, evaluation: evaluated?.evaluation };
  const found = await findWarnings(trainer, options, head, predictor);
  const warnings = [...noticesOfData(trainedOn), ...ofModel, ...found]
    .filter(({ level }) => level === "warning")
    .map(({ kind, message, column }) => ({ kind, message, column }));
  return {
    ...unscored,
    ...noAnswers(),
    head: { ...head, warnings },
    notices: [...unscored.notices, ...found],
    evaluated,
    stage: undefined,
    scoreMs: (unscored.scoreMs ?? 0) + performance.now() - started,
  };
}
