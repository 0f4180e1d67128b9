// A table made ready for learning: a target, features, and the rows that can be learned from.

import { InputError, type Notice, UsageError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { countOf, formatCount, listSome } from "../../base/text";
import type { BoundTable } from "../../model/bound-table";
import type { Feature, Signature } from "../../model/model";
import { isForNumbers, mayBeAuto, type Options, ROWS_FOR_AUTO, type Task } from "../../model/options";
import { sharedArray } from "../../platform/shared-memory";
import { asCategory, findColumn, findColumns, valuesOf } from "../../table/columns";
import { lineOf } from "../../table/rows";
import type { Column, Table } from "../../table/types";
import { sortColumns } from "../presort/presort";
import type { Dataset } from "./dataset";
import { chooseFeatures } from "./features";
import { fewValues, inferTask, MAX_CLASSES } from "./roles";
import { checkDivides, findRowColumns, readAmounts, readGroups, readTimes } from "./row-columns";
import { targetNotices } from "./target-notices";

/** Past this, sums of squares overflow. */
const MAX_MAGNITUDE = 1e100;

export interface TrainingSet extends BoundTable {
  signature: Signature;
  /** With an exposure, the targets are rates, and the row weights include it. */
  data: Dataset;
  /** By table row. A group is NaN where the row has none. */
  exposures?: Float64Array;
  groups?: Float64Array;
  times?: Float64Array;
  /** Whether a row can reach a split that cannot place it: by a missing value, or by a level not seen there. */
  hasUnplaceableRows: boolean;
  /** Its features and thresholds are chosen as for automatic pruning. */
  isAuto: boolean;
  notices: Notice[];
}

export type TrainingSetOptions = Pick<
  Options,
  | "target"
  | "task"
  | "features"
  | "include"
  | "ignore"
  | "categorical"
  | "weights"
  | "exposure"
  | "group"
  | "time"
  | "criterion"
> & {
  /** Near-unique identifiers are left out, and thresholds are short, unless a named pruning keeps its own rules. */
  isAuto: boolean;
};

/** The options that the training set depends on. An exposure, or a criterion for numbers, says that the target is one. */
export function trainingSetOptions(options: Options): TrainingSetOptions {
  const { target, features, include, ignore, categorical, weights, exposure, group, time } = options;
  const task = options.task ?? (exposure !== undefined || isForNumbers(options.criterion) ? "regression" : undefined);
  // Only this criterion asks anything of the target's values.
  const criterion = options.criterion === "poisson" && exposure === undefined ? "poisson" : undefined;
  return {
    target,
    task,
    features,
    include,
    ignore,
    categorical,
    weights,
    exposure,
    group,
    time,
    criterion,
    isAuto: mayBeAuto(options),
  };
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

/** Counts cannot be negative. With an exposure, each becomes a rate. */
function readRates(table: Table, name: string, counts: Float64Array, exposures?: Float64Array): Float64Array {
  const row = counts.findIndex((count) => count < 0);
  if (row >= 0) {
    const line = lineOf(table, row);
    throw new InputError(
      `"${name}" is negative on line ${line}, so it is no count. Correct it, or predict it as an amount, with no exposure.`,
      { line, settings: ["criterion", "exposure"] },
    );
  }
  return exposures ? rowByRow(counts, exposures, (count, exposure) => count / exposure) : counts;
}

function rowByRow(a: Float64Array, b: Float64Array, combine: (a: number, b: number) => number): Float64Array {
  const combined = sharedArray(Float64Array, a.length);
  for (let row = 0; row < a.length; row++) combined[row] = combine(a[row], b[row]);
  return combined;
}

function droppedNotice(table: Table, rows: number[], kind: string, why: string): Notice[] {
  if (rows.length === 0) return [];
  const lines = rows.map((row) => lineOf(table, row));
  const where = `${rows.length === 1 ? "line" : "lines"} ${listSome(lines)}`;
  const message = `${countOf(rows.length, "row")} with ${why} ${rows.length === 1 ? "is" : "are"} left out (${where}).`;
  return [{ kind, level: "warning", message, lines: lines.slice(0, 5) }];
}

/** What a row needs in order to be learned from. */
interface Need {
  kind: string;
  /** What a row is left out with. */
  lack: string;
  values?: Float64Array;
  mustBePositive?: boolean;
}

function usableRows(table: Table, all: Need[]): [Int32Array, Notice[]] {
  const needs = all.flatMap(({ values, ...need }) => (values ? [{ ...need, values, lacking: [] as number[] }] : []));
  const isLeftOut = new Uint8Array(table.rowCount);
  for (const { values, mustBePositive, lacking } of needs) {
    const least = mustBePositive ? 0 : -Infinity;
    for (let row = 0; row < values.length; row++) {
      if (values[row] > least || isLeftOut[row]) continue;
      isLeftOut[row] = 1;
      lacking.push(row);
    }
  }
  const rows = sharedArray(Int32Array, table.rowCount);
  let count = 0;
  for (let row = 0; row < table.rowCount; row++) if (!isLeftOut[row]) rows[count++] = row;
  if (count === 0) {
    const lacks = needs.filter(({ lacking }) => lacking.length > 0).map(({ lack }) => lack);
    throw new InputError(
      `No row can be learned from: each has ${lacks.join(", or ")}. Choose other columns for these.`,
    );
  }
  return [
    rows.subarray(0, count),
    needs.flatMap(({ lacking, kind, lack }) => droppedNotice(table, lacking, kind, lack)),
  ];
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
  const { weights, exposure, group, time } = findRowColumns(table, options, target);
  if (exposure && task === "classification") {
    throw new UsageError(
      `An exposure is for counts, and "${target.name}" is predicted as classes. Leave one of them out.`,
      {
        settings: ["exposure", "task"],
      },
    );
  }
  const { targets: values, classes } = readTargets(table, target, task);
  const given = weights && readAmounts(table, weights, "weight");
  const exposures = exposure && readAmounts(table, exposure, "exposure");
  const [groups, times] = [group && readGroups(group), time && readTimes(time)];
  const isCount = task === "regression" && (exposure || options.criterion === "poisson");
  const targets = isCount ? readRates(table, target.name, values, exposures) : values;
  const rowWeights = given && exposures ? rowByRow(given, exposures, (a, b) => a * b) : (given ?? exposures);
  const [rows, rowNotices] = usableRows(table, [
    { kind: "missing-target", lack: `no "${target.name}"`, values },
    { kind: "no-weight", lack: "a weight that is 0 or missing", values: given, mustBePositive: true },
    { kind: "no-exposure", lack: "an exposure that is 0 or missing", values: exposures, mustBePositive: true },
    { kind: "no-time", lack: `no "${time?.name}"`, values: times },
  ]);
  // A count over no exposure is no rate.
  for (let row = 0; exposures && row < rowCount; row++) if (!(exposures[row] > 0)) targets[row] = NaN;
  if (group && groups) checkDivides(group, groups, rows, "group");
  if (time && times) checkDivides(time, times, rows, "time");
  const taken = [target, weights, exposure, group].filter((column) => column !== undefined);
  const isAuto = options.isAuto && rows.length >= ROWS_FOR_AUTO;
  const [chosen, columnNotices] = chooseFeatures(table, { ...options, isAuto }, taken);

  const read = chosen.map((column) => (categorical.has(column) ? asCategory(column) : column));
  const features = read.map(({ name, type, ...column }, at): Feature => {
    const { type: own } = chosen[at];
    return "levels" in column
      ? { name, type, from: own === "category" ? undefined : own, levels: column.levels }
      : { name, type };
  });
  const inputs = read.map(valuesOf);
  const levelCounts = features.map(({ levels }) => (levels ? Math.max(1, levels.length) : 0));
  const shortens = features.map(({ type }) => (isAuto ? type : undefined));
  const orders = await sortColumns(read, executor);
  const signature: Signature = { task, target: target.name, exposure: exposure?.name, classes, features };
  return {
    table,
    signature,
    data: { rowCount, inputs, orders, levelCounts, shortens, classCount: classes.length, targets },
    rows,
    rowWeights,
    exposures,
    groups,
    times,
    hasUnplaceableRows: read.some(({ type, missing }) => type === "category" || missing > 0),
    isAuto,
    notices: [...(asked ? [] : targetNotices(target, classes.length, chosen)), ...rowNotices, ...columnNotices],
  };
}
