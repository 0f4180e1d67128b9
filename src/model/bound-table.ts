// A table in the form that a model reads. Training makes one for its own model, and predict/binding.ts for any other.

import type { Executor } from "../base/executor";
import type { Table } from "../table/types";
import { isStackTop } from "./members";
import type { Inputs, Model } from "./model";
import { allRows, type Batch, predictOutputs, stackInputs, widthOf } from "./predict";

export interface BoundTable {
  table: Table;
  /** `targets` holds a class's index or the number for each row, and NaN where there is none. */
  data: { inputs: Inputs; targets: Float64Array; classCount: number };
  /** The rows with a weight, ascending. Each has a target, unless the table was given to a saved model. */
  rows: Int32Array;
  /** By table row. */
  rowWeights?: Float64Array;
}

/** All that scores, lists of rows and regions need. The model need not have been trained on the table. */
export interface BoundModel extends BoundTable {
  model: Model;
  executor: Executor;
  /** Which of `rows` the model learned from, and which it did not. Of a given table, neither is known. */
  trainingRows: Int32Array;
  heldOutRows: Int32Array;
}

export function batchOf({ data, executor }: Pick<BoundModel, "data" | "executor">, rows: Int32Array): Batch {
  return { inputs: data.inputs, classCount: data.classCount, rows, checkCancelled: executor.checkCancelled };
}

/** What a member reads for some table rows, and their numbers there. A stack's top tree reads its parts' answers. */
export function memberInputs(
  bound: BoundModel,
  member: number | undefined,
  rows: Int32Array,
): { inputs: Inputs; rows: Int32Array } {
  const { model, data } = bound;
  const { predictor, classes } = model;
  if (!("parts" in predictor) || !isStackTop(model, member)) return { inputs: data.inputs, rows };
  const outputs = predictor.parts.map((part) => predictOutputs(part, batchOf(bound, rows)));
  return { inputs: stackInputs(outputs, widthOf(classes.length)), rows: allRows(rows.length) };
}

/** How many of the rows each class has, or with `rowWeights` their weight. Every row must have a class. */
export function classSizes(
  { targets, classCount }: BoundTable["data"],
  rows: Int32Array,
  rowWeights?: Float64Array,
): number[] {
  const sizes = new Float64Array(classCount);
  for (let at = 0; at < rows.length && classCount > 0; at++)
    sizes[targets[rows[at]] | 0] += rowWeights ? rowWeights[rows[at]] : 1;
  return Array.from(sizes);
}
