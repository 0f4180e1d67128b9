// A model's rows as the file has them: pages of cells, and ranges of lines.
import { type Evaluated, evaluate, predictRows, withDecision } from "../analysis/evaluate";
import { answerText, filterRows } from "../analysis/rows";
import type { Executor } from "../base/executor";
import { firstWhere } from "../base/numbers";
import type { RowFilter, RowPage } from "../model/views";
import { lastLineOf, lineOf, visitRows } from "../table/rows";
import type { Table } from "../table/types";
import { boundModelOf, type CachedModel, cachedTableOf, trainedModelOf, trainingSourceOf } from "./model-cache";

interface Asked {
  member?: number;
  filter: RowFilter;
}

function isOfEvaluation(filter: RowFilter): boolean {
  return "scores" in filter && filter.scores === "evaluation";
}

/** A file keeps its scores but not each row's answer, which the same folds give again. */
export async function evaluatedOf(cached: CachedModel, executor: Executor): Promise<Evaluated | undefined> {
  if (cached.evaluated) return cached.evaluated;
  const { trainer } = trainedModelOf(cached, executor);
  const { options } = trainingSourceOf(cached);
  const { predictor, decision } = cached.model;
  const evaluated = await evaluate(trainer, options, predictor);
  cached.evaluated = evaluated && decision ? withDecision(trainer, options, evaluated, decision) : evaluated;
  return cached.evaluated;
}

export async function rowsOf(
  cached: CachedModel,
  { member, filter }: Asked,
  executor: Executor,
): Promise<{ table: Table; rows: Int32Array }> {
  const rows = await cached.rowLists.get([member, filter], executor, async () => {
    return filterRows(
      boundModelOf(cached, executor),
      member,
      filter,
      isOfEvaluation(filter) ? await evaluatedOf(cached, executor) : undefined,
    );
  });
  return { table: cachedTableOf(cached).table, rows };
}

export async function listRows(
  cached: CachedModel,
  asked: Asked & { offset: number; limit: number },
  executor: Executor,
): Promise<RowPage> {
  const { table, rows } = await rowsOf(cached, asked, executor);
  const bound = boundModelOf(cached, executor);
  const {
    model,
    trainingRows,
    data: { targets, classCount },
  } = bound;
  const page = rows.slice(asked.offset, asked.offset + asked.limit);
  const cells: string[][] = [];
  await visitRows(table, page, (row) => cells.push(row));
  const unseen = isOfEvaluation(asked.filter) ? cached.evaluated?.predicted : undefined;
  const predicted = predictRows(bound, page).map((answer, at) => unseen?.[page[at]] ?? answer);
  const wasTrainedOn = (row: number): boolean =>
    trainingRows[firstWhere(0, trainingRows.length, (at) => trainingRows[at] >= row)] === row;
  return {
    total: rows.length,
    header: table.columns.map(({ name }) => name),
    rows: Array.from(page, (row, at) => ({
      row,
      line: lineOf(table, row),
      cells: cells[at],
      predicted: answerText(model, predicted[at]),
      wrong: classCount > 0 && predicted[at] !== targets[row] && !Number.isNaN(targets[row]),
      heldOut: unseen !== undefined || !(cached.given || wasTrainedOn(row)),
    })),
  };
}

export async function rowLines(
  cached: CachedModel,
  asked: Asked & { within?: [number, number] },
  executor: Executor,
): Promise<[number, number][]> {
  const { table, rows: listed } = await rowsOf(cached, asked, executor);
  const rows = "rows" in asked.filter || "predictedAs" in asked.filter ? listed.toSorted() : listed;
  const [from, to] = asked.within ?? [1, Infinity];
  const runs: [number, number][] = [];
  let at = firstWhere(0, rows.length, (place) => lastLineOf(table, rows[place]) >= from);
  for (; at < rows.length && lineOf(table, rows[at]) <= to; at++) {
    const last = runs.at(-1);
    if (last?.[1] === lineOf(table, rows[at]) - 1) last[1] = lastLineOf(table, rows[at]);
    else runs.push([lineOf(table, rows[at]), lastLineOf(table, rows[at])]);
  }
  return runs;
}
