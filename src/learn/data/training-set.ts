// A table made ready for learning: a target, features, and the rows that can be learned from.

import { InputError, type Notice, UsageError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { countOf, formatCount, listSome } from "../../base/text";
import type { BoundTable } from "../../model/bound-table";
import type { Feature, Signature } from "../../model/model";
import type { Options, Task } from "../../model/options";
import { sharedArray } from "../../platform/shared-memory";
import { asCategory, findColumn, findColumns, valuesOf } from "../../table/columns";
import { lineOf } from "../../table/rows";
import type { Column, Table } from "../../table/types";
import { sortColumns } from "../presort/presort";
import type { Dataset } from "./dataset";
import { chooseFeatures } from "./features";
import { fewValues, inferTask, MAX_CLASSES } from "./roles";

/** Past this, sums of squares overflow. */
const MAX_MAGNITUDE = 1e100;
const MAX_WEIGHT = 1e30;

export interface TrainingSet extends BoundTable {
  signature: Signature;
  data: Dataset;
  /** Whether a row can reach a split that cannot place it: by a missing value, or by a level not seen there. */
  hasUnplaceableRows: boolean;
  notices: Notice[];
}

export type TrainingSetOptions = Pick<
  Options,
  "target" | "task" | "features" | "include" | "ignore" | "categorical" | "weights"
>;

/** The options that the training set depends on. A criterion for numbers says that the target is one. */
export function trainingSetOptions(options: Options): TrainingSetOptions {
  const { target, features, include, ignore, categorical, weights, criterion } = options;
  const task = options.task ?? (criterion === "mse" || criterion === "mae" ? "regression" : undefined);
  return { target, task, features, include, ignore, categorical, weights };
}

function badTarget(message: string, line?: number): InputError {
  return new InputError(message, { remedy: "choose-target", line });
}

function taskFor(target: Column, asked: Task | undefined, rowCount: number): Task {
  const { name } = target;
  if (target.missing === rowCount) throw badTarget(`"${name}" has no values to predict. Choose another target.`);
  const task = asked ?? inferTask(target, rowCount) ?? (target.type === "date" ? "regression" : "classification");
  if (task === "regression" && target.type !== "number") {
    const held = target.type === "date" ? "dates" : "text";
    throw badTarget(
      `Regression predicts a number, and "${name}" holds ${held}. Choose another target, or classification.`,
    );
  }
  if (task === "regression") return task;
  if (target.type === "category" ? target.levels.length <= MAX_CLASSES : fewValues(target, MAX_CLASSES)) return task;
  throw badTarget(
    `"${name}" has more different values than the limit of ${formatCount(MAX_CLASSES)} classes. Choose another target${target.type === "number" ? ", or regression" : ""}.`,
  );
}

function readTargets(table: Table, target: Column, task: Task): { targets: Float64Array; classes: string[] } {
  if (task === "regression" && target.type !== "category") {
    const row = target.values.findIndex((value) => Math.abs(value) > MAX_MAGNITUDE);
    if (row < 0) return { targets: target.values, classes: [] };
    const line = lineOf(table, row);
    throw badTarget(
      `"${target.name}" is beyond ±${MAX_MAGNITUDE} on line ${line}. Correct it, or rescale the column.`,
      line,
    );
  }
  const { codes, levels } = asCategory(target);
  const targets = sharedArray(Float64Array, codes.length);
  for (let row = 0; row < codes.length; row++) targets[row] = codes[row] < 0 ? NaN : codes[row];
  return { targets, classes: levels };
}

function readWeights(table: Table, column: Column, target: Column): Float64Array {
  if (column === target) throw new UsageError(`"${column.name}" cannot be both the target and the row weights.`);
  if (column.type !== "number") {
    throw new InputError(`Row weights are numbers, and "${column.name}" does not hold numbers. Choose another column.`);
  }
  const row = column.values.findIndex((weight) => weight !== 0 && (weight < 1 / MAX_WEIGHT || weight > MAX_WEIGHT));
  if (row < 0) return column.values;
  const line = lineOf(table, row);
  const fault = column.values[row] < 0 ? "negative" : `outside ${1 / MAX_WEIGHT} to ${MAX_WEIGHT}`;
  throw new InputError(`The weight on line ${line} is ${fault}. Correct it, or choose another column of weights.`, {
    line,
  });
}

function droppedNotice(table: Table, rows: number[], kind: string, why: string): Notice[] {
  if (rows.length === 0) return [];
  const lines = rows.map((row) => lineOf(table, row));
  const where = `${rows.length === 1 ? "line" : "lines"} ${listSome(lines)}`;
  const message = `${countOf(rows.length, "row")} with ${why} ${rows.length === 1 ? "is" : "are"} left out (${where}).`;
  return [{ kind, level: "warning", message, lines: lines.slice(0, 5) }];
}

function usableRows(table: Table, name: string, targets: Float64Array, weights?: Float64Array): [Int32Array, Notice[]] {
  const rows = sharedArray(Int32Array, table.rowCount);
  const withoutTarget: number[] = [];
  const withoutWeight: number[] = [];
  let count = 0;
  for (let row = 0; row < table.rowCount; row++) {
    if (Number.isNaN(targets[row])) withoutTarget.push(row);
    else if (weights && !(weights[row] > 0)) withoutWeight.push(row);
    else rows[count++] = row;
  }
  if (count === 0) throw new InputError("No row has both a target and a weight above 0. Choose other row weights.");
  const notices = [
    ...droppedNotice(table, withoutTarget, "missing-target", `no "${name}"`),
    ...droppedNotice(table, withoutWeight, "no-weight", "a weight that is 0 or missing"),
  ];
  return [rows.subarray(0, count), notices];
}

function targetNotices(target: Column, { task, classes }: Signature, asked: Task | undefined): Notice[] {
  if (asked || task === "regression" || target.type !== "number") return [];
  const message = `"${target.name}" holds only ${countOf(classes.length, "whole number")}, so they are predicted as classes. For amounts, set the task to regression.`;
  return classes.length > 2
    ? [{ kind: "inferred-task", settings: ["task"], level: "info", message, column: target.name }]
    : [];
}

export async function prepareTrainingSet(
  table: Table,
  options: TrainingSetOptions,
  executor: Executor,
): Promise<TrainingSet> {
  const { rowCount, columns } = table;
  if (columns.length < 2) {
    throw new InputError(
      `The table has only one column, "${columns[0].name}". A tree needs a target and at least one other column: add one, or set the separator if the columns ran together.`,
      { settings: ["delimiter"] },
    );
  }
  const target = findColumn(table, options.target ?? columns[columns.length - 1].name, "choose-target");
  const categorical = findColumns(table, options.categorical);
  const asked = options.task ?? (categorical.has(target) ? "classification" : undefined);
  const task = taskFor(target, asked, rowCount);
  const { targets, classes } = readTargets(table, target, task);
  const weightColumn = options.weights === undefined ? undefined : findColumn(table, options.weights);
  const rowWeights = weightColumn && readWeights(table, weightColumn, target);
  const [rows, rowNotices] = usableRows(table, target.name, targets, rowWeights);
  const [chosen, columnNotices] = chooseFeatures(table, options, weightColumn ? [target, weightColumn] : [target]);

  const read = chosen.map((column) => (categorical.has(column) ? asCategory(column) : column));
  const features = read.map(({ name, type, ...column }, at): Feature => {
    const { type: own } = chosen[at];
    return "levels" in column
      ? { name, type, from: own === "category" ? undefined : own, levels: column.levels }
      : { name, type };
  });
  const inputs = read.map(valuesOf);
  const levelCounts = features.map(({ levels }) => (levels ? Math.max(1, levels.length) : 0));
  const orders = await sortColumns(read, executor);
  const signature: Signature = { task, target: target.name, classes, features };
  return {
    table,
    signature,
    data: { rowCount, inputs, orders, levelCounts, classCount: classes.length, targets },
    rows,
    rowWeights,
    hasUnplaceableRows: read.some(({ type, missing }) => type === "category" || missing > 0),
    notices: [...targetNotices(target, signature, asked), ...rowNotices, ...columnNotices],
  };
}
