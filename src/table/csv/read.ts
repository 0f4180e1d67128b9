// Reads a table: lay out the head, survey the file, parse its parts in parallel, then judge each column as a whole.
// Types are guessed from the first rows, so nearly every file is parsed once. A column that the whole file shows to
// be otherwise is parsed again.

import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { type ColumnChoices, quoteNames, type Reading, type Source } from "../../base/reading";
import { checkFileSize } from "../limits";
import { changedWhileRead, withBytes } from "../source";
import type { Table } from "../types";
import { markersNotice } from "../values/notices";
import { onLines } from "../values/occurrences";
import { type ChosenPlan, choicesFor, choosePlans, readsOtherwise } from "../values/tally";
import { holdsSerialDates, tallyRows } from "./fill";
import { finishCategory, finishValues } from "./finish";
import { QUOTES } from "./layout/dialect";
import { type FileLayout, noRows } from "./layout/layout";
import { listFlaws, rowNotices, sampleNotice, sumsNotice } from "./notices";
import { type FileBlocks, PART_BYTES, type Pass, readFields } from "./parts";
import { csvText } from "./positions";
import { layOutAndSurvey } from "./survey";

/** How the work is cut up. Only which rows a sample takes depends on it. */
export interface Chunking {
  blockBytes?: number;
  partBytes?: number;
}

function checkRows(name: string, { rowCount, rows }: Pass, layout: FileLayout, parsed: number): void {
  if (rows.long.count * 2 > parsed) {
    const [{ line, text: cells }] = rows.long.first;
    throw new InputError(
      `Most rows of ${name} have more cells than its header, which has ${layout.names.length}: line ${line} has ${cells} (see ${onLines(rows.long)}). ` +
        "Put quotes around cells that hold the separator, such as numbers with commas, or set the separator or the header line.",
      { line, settings: ["delimiter", "quote", "headerLine"] },
    );
  }
  if (rowCount === 0) throw noRows(name);
}

/** Reads every column, and again those whose first rows were misleading. */
async function readColumns(
  file: FileBlocks,
  layout: FileLayout,
  choices: ColumnChoices[],
  executor: Executor,
): Promise<[Pass, ChosenPlan[]]> {
  const firstRows = layout.firstRows.filter(({ line }) => line < file.shape.endLine);
  const firstTallies = choices.map((given, field) => {
    executor.checkCancelled();
    return tallyRows(firstRows, field, given);
  });
  const guesses = choosePlans(firstTallies, choices, file.dialect.delimiter);
  const fields = choices.map((_, field) => field);
  const pass = await readFields(file, fields, guesses, executor);
  // A sample keeps fewer rows than were looked at.
  const isSample = file.blocks[0]?.seed !== undefined;
  const parsed = isSample
    ? file.blocks.reduce((sum, block) => sum + (block.rows > 0 ? block.records : 0), 0)
    : pass.rowCount + pass.rows.long.count;
  checkRows(file.source.name, pass, layout, parsed);

  const tallies = pass.columns.map(({ tally }) => tally);
  const plans = choosePlans(tallies, choices, file.dialect.delimiter);
  const misread = fields.filter((field) => readsOtherwise(guesses[field], plans[field], tallies[field]));
  if (misread.length > 0) {
    const again = await readFields(file, misread, plans, executor);
    if (again.rowCount !== pass.rowCount) throw changedWhileRead(file.source);
    for (const column of again.columns) pass.columns[column.field] = column;
  }
  return [pass, plans];
}

export async function readTable(
  source: Source,
  reading: Reading,
  executor: Executor,
  chunking: Chunking = {},
): Promise<Table> {
  const { sample } = reading;
  const [layout, survey] = await withBytes(source, (bytes) => {
    if (!sample) checkFileSize(source.name, bytes.size);
    if (bytes.size > PART_BYTES) executor.expect?.(Math.ceil(bytes.size / PART_BYTES));
    return layOutAndSurvey(bytes, reading, executor, chunking);
  });
  const { dialect, header, frame } = layout;
  const { delimiter } = dialect;
  const shape = { ...layout.shape, endLine: survey.endLine };
  const file = { source, dialect, shape, blocks: survey.blocks, partBytes: chunking.partBytes ?? PART_BYTES };
  const choices = choicesFor(layout.names, reading);
  for (const [field, given] of choices.entries()) {
    if (!given.type && holdsSerialDates(given.name, layout.firstRows, field)) given.type = "date";
  }
  const [pass, plans] = await readColumns(file, layout, choices, executor);
  const { rowCount } = pass;
  const lines = pass.lines.subarray(0, rowCount);

  const finished = pass.columns.map((read, field) => {
    executor.checkCancelled();
    return read.spellings
      ? finishCategory(read, choices[field], lines, executor)
      : finishValues(read, choices[field], plans[field], rowCount, delimiter);
  });
  // A separator at the end of every line makes no column.
  const lastUsed = finished.findLastIndex(
    ({ column }, field) => column.missing < rowCount || (header && field < shape.named),
  );
  finished.length = Math.max(1, lastUsed + 1);
  const columns = finished.map(({ column }) => column);
  for (const [field, column] of columns.entries()) {
    // Each time pandas reads and writes a file, its last index gets such a name.
    if ((field === 0 && layout.hasRowIndex) || (field > 0 && /^Unnamed: 0(?:\.\d+)?$/.test(column.name)))
      column.isRowIndex = true;
  }

  const notices = layout.notices.concat(
    rowNotices(pass.rows, shape),
    sumsNotice(columns, pass.lines[rowCount - 1]),
    finished.flatMap((column) => column.notices),
    markersNotice(finished.map(({ column, markers }) => ({ name: column.name, markers }))),
  );
  notices.unshift(...sampleNotice(rowCount, survey.records, sample));
  return {
    rowCount,
    columns,
    reading: {
      ...reading,
      delimiter,
      quote: quoteNames.find((quote) => QUOTES[quote] === dialect.quote),
      headerLine: header?.line ?? reading.headerLine ?? 0,
      ...(header && { headerRows: frame.headerRows }),
      columns: finished.map((column) => column.choices),
    },
    // Cloned, since text cut from a block keeps the whole block alive.
    notices: structuredClone(notices),
    text: csvText({
      source,
      dialect,
      header,
      names: columns.map(({ name }) => name),
      blocks: survey.blocks,
      lines,
      extraLines: pass.extraLines.subarray(0, rowCount),
      flaws: structuredClone(
        listFlaws(
          pass.rows,
          shape,
          finished.flatMap(({ flaws }) => flaws),
        ),
      ),
    }),
  };
}
