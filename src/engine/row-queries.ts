// A run's rows as the file has them: pages of cells, and ranges of lines.
import { evaluate, predictRows } from "../analysis/evaluate";
import { answerText, filterRows } from "../analysis/rows";
import type { Crew } from "../base/crew";
import { Memo } from "../base/memo";
import { firstWhere } from "../base/numbers";
import type { Source } from "../base/reading";
import type { RowFilter, RowPage } from "../model/views";
import { lastLineOfRow, readCells } from "../table/positions";
import type { Table } from "../table/types";
import { basisOf, type Run, studyOf } from "./runs";

interface Asked {
  member?: number;
  filter: RowFilter;
}

const lists = new WeakMap<Run, Memo<Int32Array>>();

function isOfEvaluation(filter: RowFilter): boolean {
  return "scores" in filter && filter.scores === "evaluation";
}

export async function rowsOf(
  run: Run,
  { member, filter }: Asked,
  crew: Crew,
): Promise<{ source: Source; table: Table; rows: Int32Array }> {
  const recent = lists.get(run) ?? new Memo<Int32Array>(3);
  lists.set(run, recent);
  const rows = await recent.get(JSON.stringify([member, filter]), crew, async () => {
    const study = studyOf(run, crew);
    // A file keeps its scores but not each row's answer, which the same folds give again.
    if (isOfEvaluation(filter)) run.evaluated ??= await evaluate(study.trainer, study.options, run.model.predictor);
    return filterRows(study, member, filter, run.evaluated);
  });
  const { source, table } = basisOf(run).shelf;
  return { source, table, rows };
}

export async function listRows(
  run: Run,
  asked: Asked & { offset: number; limit: number },
  crew: Crew,
): Promise<RowPage> {
  const { source, table, rows } = await rowsOf(run, asked, crew);
  const { trainer, model, training } = studyOf(run, crew);
  const { targets, classCount } = trainer.problem.data;
  const page = rows.slice(asked.offset, asked.offset + asked.limit);
  const cells = await readCells(source, table, [...page]);
  const unseen = isOfEvaluation(asked.filter) ? run.evaluated?.predicted : undefined;
  const predicted = predictRows(trainer, model.predictor, page).map((answer, at) => unseen?.[page[at]] ?? answer);
  const wasTrainedOn = (row: number): boolean =>
    training.rows[firstWhere(0, training.rows.length, (at) => training.rows[at] >= row)] === row;
  return {
    total: rows.length,
    header: table.columns.map(({ name }) => name),
    rows: Array.from(page, (row, at) => ({
      row,
      line: table.lines[row],
      cells: cells[at],
      predicted: answerText(model, predicted[at]),
      wrong: classCount > 0 && predicted[at] !== targets[row],
      heldOut: unseen !== undefined || !wasTrainedOn(row),
    })),
  };
}

export async function rowLines(
  run: Run,
  asked: Asked & { within?: [number, number] },
  crew: Crew,
): Promise<[number, number][]> {
  const { table, rows: listed } = await rowsOf(run, asked, crew);
  const rows = "rows" in asked.filter ? listed.toSorted() : listed;
  const [from, to] = asked.within ?? [1, Number.POSITIVE_INFINITY];
  const runs: [number, number][] = [];
  let at = firstWhere(0, rows.length, (place) => lastLineOfRow(table, rows[place]) >= from);
  for (; at < rows.length && table.lines[rows[at]] <= to; at++) {
    const last = runs.at(-1);
    if (last?.[1] === table.lines[rows[at]] - 1) last[1] = lastLineOfRow(table, rows[at]);
    else runs.push([table.lines[rows[at]], lastLineOfRow(table, rows[at])]);
  }
  return runs;
}
