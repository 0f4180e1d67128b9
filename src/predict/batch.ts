// Predicts one batch of a file's rows. This is the part of a prediction that runs on every thread.
import type { Executor, Job } from "../base/executor";
import { batchOf } from "../model/bound-table";
import { decide } from "../model/decisions/decision";
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import { allRows, predictOutputs } from "../model/predict";
import { type BatchInput, readBatch } from "../table/jobs";
import type { BatchFindings } from "../table/streamed";
import type { Occurrences } from "../table/values/occurrences";
import { Binding } from "./binding";
import { ShiftCounter, type ShiftCounts } from "./check/shift-counts";
import { isImported } from "./expected";
import { LineWriter, type OutputDialect } from "./lines";
import { Router } from "./routes";
import { type SelectedRows, Selection } from "./selection";

/** What is the same for every batch. */
interface Setup {
  saved: SavedModel;
  model: Model;
  /** The expected columns that the file lacks. */
  absent: Set<string>;
  asTrained: boolean;
  /** Absent when no CSV is wanted. */
  output?: OutputDialect;
  /** Whether the caller wants the rows as the model reads them. */
  returnsRows: boolean;
}

export interface PredictedBatch {
  found: BatchFindings;
  lines: Int32Array;
  outputs: Float64Array;
  decided: Float64Array;
  /** `targets` is NaN for a row that is not scored. `passed` rows pass the model's filter, and `counted` are reported. */
  scored: { targets: Float64Array; weights?: Float64Array; passed: number; counted: number };
  /** For each feature and then the target, if it has labels. */
  unseen: (Occurrences | undefined)[];
  bySurrogate: Occurrences;
  shiftCounts: ShiftCounts;
  /** The CSV, in pieces. */
  texts: string[];
  rows?: { data: SelectedRows["data"]; selected: SelectedRows };
}

/** A level that training met is no news, though no split lists it. Such levels come last, so the splits' codes hold. */
export function withTrainingLevels(model: Model, { profile = [] }: SavedModel): Model {
  const met = new Map(profile.map(({ column, levels = [] }) => [column, levels]));
  const features = model.features.map((feature) => ({
    ...feature,
    levels: feature.levels && [...new Set([...feature.levels, ...(met.get(feature.name) ?? [])])],
  }));
  return { ...model, features };
}

class BatchPredictor {
  private readonly binding: Binding;
  private readonly selection: Selection;
  private readonly router: Router;
  private readonly shifts: ShiftCounter;
  private readonly writer?: LineWriter;

  constructor(private readonly setup: Setup) {
    const { saved, model, output } = setup;
    this.binding = new Binding(withTrainingLevels(model, saved), isImported(saved));
    this.selection = new Selection(saved, setup.asTrained);
    this.selection.without(setup.absent);
    this.router = new Router(model);
    this.shifts = new ShiftCounter(saved, model);
    this.writer = output && new LineWriter(saved, model, output);
  }

  async predict(input: BatchInput, executor: Executor): Promise<PredictedBatch> {
    const { model, output, asTrained, returnsRows } = this.setup;
    const { batch: read, found, written } = await readBatch(input, executor, output?.delimiter);
    const batch = { ...read, columns: this.binding.columnsOf(read) };
    const { lines } = batch.text;
    const data = this.binding.bind(batch, batch.columns);
    const everyRow = allRows(batch.rowCount);
    const outputs = predictOutputs(model.predictor, batchOf({ data, executor }, everyRow));
    const decided = decide(outputs, model.classes.length, model.decision);
    const routes = this.router.follow(data.inputs, lines, executor.checkCancelled);
    const selected = this.selection.of(data, batch.columns);
    const counted = asTrained ? selected.rows : everyRow;
    const targets = new Float64Array(batch.rowCount).fill(NaN);
    for (const row of counted) targets[row] = selected.data.targets[row];
    return {
      found,
      lines,
      outputs,
      decided,
      scored: { targets, weights: selected.rowWeights, passed: selected.passed.length, counted: counted.length },
      unseen: this.binding.matchers.map((matcher) => matcher?.takeUnseen()),
      bySurrogate: routes.bySurrogate,
      shiftCounts: this.shifts.count(batch, data, selected.rows),
      texts: this.writer?.write(written, batch.columns, { outputs, decided }, routes) ?? [],
      rows: returnsRows ? { data, selected } : undefined,
    };
  }
}

/** A model may take longer to send than a batch takes to predict, so each thread keeps the last that it was sent. */
let kept: { id: number; predictor: BatchPredictor } | undefined;

/** Gives nothing if this thread lacks the setup of that `id`. */
export const predictBatchJob: Job<{ id: number; setup?: Setup; input: BatchInput }, PredictedBatch | undefined> = {
  name: "predict-batch",
  run({ id, setup, input }, executor) {
    if (setup && kept?.id !== id) kept = { id, predictor: new BatchPredictor(setup) };
    return kept?.id === id ? kept.predictor.predict(input, executor) : undefined;
  },
};

let lastId = 0;

/** A function that predicts batches on the executor's threads, or with `inPlace` on this one. */
export function batchPredictor(
  setup: Setup,
  executor: Executor,
  inPlace: boolean,
): (input: BatchInput) => Promise<PredictedBatch> {
  if (inPlace) {
    const predictor = new BatchPredictor(setup);
    return (input) => predictor.predict(input, executor);
  }
  const id = ++lastId;
  const sent = { ...setup, saved: { ...setup.saved, ensemble: undefined } };
  let started = 0;
  return async (input) =>
    (await executor.run(predictBatchJob, { id, input, setup: started++ < executor.size ? sent : undefined })) ??
    (executor.run(predictBatchJob, { id, input, setup: sent }) as Promise<PredictedBatch>);
}
