// A small tree that imitates a model: it learns the model's own answers, and is scored against them on other rows.

import { chunksOf, evaluate, outputsOf, scoreRows } from "../analysis/evaluate";
import { byName, gainShares } from "../analysis/importances";
import { InputError } from "../base/errors";
import { clamp, concatenate } from "../base/numbers";
import { compareCodePoints, countOf } from "../base/text";
import { formulasFor } from "../expression/formulas";
import {
  fitModel,
  metricFor,
  prepareWithDerived,
  resolveOptions,
  Trainer,
  trainedModel,
  trainingSetOptions,
} from "../learn";
import type { BoundModel } from "../model/bound-table";
import { decide } from "../model/decisions/decision";
import type { Fidelity } from "../model/explanations/views";
import { fidelitySentence } from "../model/explanations/words";
import { savePredictor, saveSignature } from "../model/format/save";
import type { SavedModel } from "../model/format/schema";
import { treesOf } from "../model/model";
import type { Options } from "../model/options";
import { widthOf } from "../model/predict";
import { leafCount } from "../model/tree";
import { selectRows } from "../table/select";
import type { Column } from "../table/types";
import { predictedOutputs } from "./outputs";
import { cellsOf, sampleOf } from "./sample";

const USUAL_LEAVES = 12;
const HELD_OUT = 0.25;
/** A tree of one leaf would agree with the model on this share of the rows, and say nothing. */
const NEARLY_ALL = 0.95;
const FEWEST_ROWS = 20;
/** The model answers for so many rows as take about this many walks down a tree, within these numbers. */
const ANSWERED = { walks: 20_000_000, leastRows: 10_000, mostRows: 100_000 };

/** The model's class for each row, or its number. If it gives nearly all one class, the probability of `interest` says more. */
async function answersOf(bound: BoundModel, rows: Int32Array, interest: number): Promise<Column> {
  const { model, data } = bound;
  const { classCount } = data;
  const decided: Float64Array[] = [];
  const numbers: Float64Array[] = [];
  for (const chunk of chunksOf(rows, classCount)) {
    const outputs = await outputsOf(bound, chunk);
    decided.push(decide(outputs, classCount, model.decision));
    numbers.push(outputs.filter((_, at) => at % widthOf(classCount) === interest));
  }
  const answers = concatenate(Float64Array, decided);
  const counts = new Int32Array(classCount);
  if (classCount > 0) for (const label of answers) counts[label]++;
  if (classCount === 0 || counts.some((count) => count >= NEARLY_ALL * rows.length)) {
    const name = `predicted ${predictedOutputs(model)[interest].name}`;
    return { name, type: "number", missing: 0, values: concatenate(Float64Array, numbers) };
  }
  const levels = model.classes.filter((_, label) => counts[label] > 0).sort(compareCodePoints);
  const codeOf = model.classes.map((label) => levels.indexOf(label));
  const codes = Int32Array.from(answers, (label) => codeOf[label]);
  return { name: `predicted ${model.target}`, type: "category", missing: 0, codes, levels };
}

export interface SummaryRequest {
  /** What the saved tree calls the model. */
  modelName: string;
  /** The class of interest; 0 for a number. */
  interest: number;
  maxLeaves?: number;
}

export async function summaryTree(
  bound: BoundModel,
  { modelName, interest, maxLeaves = USUAL_LEAVES }: SummaryRequest,
): Promise<{ saved: SavedModel; fidelity: Fidelity }> {
  const { model, table, executor } = bound;
  if (bound.rows.length < FEWEST_ROWS) {
    throw new InputError(
      `A summary needs ${FEWEST_ROWS} rows, to learn from some and be tested on others, and the table has ${countOf(bound.rows.length, "row")}. Use a longer one.`,
    );
  }
  const { walks, leastRows, mostRows } = ANSWERED;
  const { rows } = sampleOf(bound, clamp(walks / treesOf(model.predictor).length, leastRows, mostRows));
  executor.report({ message: "Predicting" });
  const answers = await answersOf(bound, rows, interest);
  const cells = cellsOf(bound).filter((column) => column !== undefined);
  const features = cells.map(({ name }) => name);
  while (features.includes(answers.name)) answers.name += "_";
  const { reading } = table;
  const sample = selectRows({ rowCount: table.rowCount, columns: cells, notices: [], reading }, rows, executor);

  const asked: Options = {
    target: answers.name,
    task: answers.type === "number" ? "regression" : "classification",
    features,
    categorical: model.features.flatMap(({ name, levels }) => (levels && features.includes(name) ? name : [])),
    maxLeaves,
    holdout: HELD_OUT,
    // Fidelity is how often the answers agree, however rare a class is.
    metric: answers.type === "number" ? "r2" : "accuracy",
  };
  const labelled = { ...sample, columns: [...sample.columns, answers] };
  const trainingSet = await prepareWithDerived(labelled, trainingSetOptions(asked), executor);
  const trainer = new Trainer(trainingSet, executor);
  const [options] = resolveOptions(asked, trainingSet);
  const { training } = trainer.foldSplitter.main(options);
  executor.report({ message: "Growing" });
  const { predictor, pruning } = await fitModel(trainer, training, options);
  const evaluation = (await evaluate(trainer, options, predictor))?.evaluation;
  if (!evaluation) throw new InputError("The table's rows are too alike to test a summary on. Use another table.");

  const derived = formulasFor(model.derived ?? [], features);
  const summary = { ...trainingSet.signature, derived: derived.length > 0 ? derived : undefined, predictor };
  const { accuracy: agreement, r2, baseline } = evaluation;
  const leaves = leafCount(treesOf(predictor)[0]);
  const fidelity = { rows: evaluation.rows, leaves, agreement, baseline: baseline.accuracy, r2 };
  const message = `This tree summarises ${modelName}, and its scores are against that model's answers. ${fidelitySentence(fidelity)}`;
  const saved: SavedModel = {
    ...saveSignature(summary),
    options,
    reading,
    pruning,
    metric: metricFor(options, trainingSet),
    training: await scoreRows(trainedModel(trainer, options, summary), training.rows),
    evaluation,
    importances: byName(summary.features, gainShares(predictor, summary.features.length).entries()),
    warnings: [{ kind: "summary-tree", message }],
    ...savePredictor(summary, executor.checkCancelled),
  };
  return { saved, fidelity };
}
