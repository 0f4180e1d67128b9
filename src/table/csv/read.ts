// Reads a table: lay out the head, survey the file, parse its parts in parallel, then judge each column as a whole.
// Types are guessed from the first rows, so nearly every file is parsed once. A column that the whole file shows to
// be otherwise is parsed again.

import { InputError, type Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { ColumnChoices, Reading, Source } from "../../base/reading";
import { formatCount } from "../../base/text";
import { checkFileSize } from "../limits";
import { changedWhileRead, withBytes } from "../source";
import type { Column, Table } from "../types";
import { readCell } from "../values/cells";
import { Kind } from "../values/kinds";
import { findLevels } from "../values/levels";
import { categoryNotices, markersNotice, valueNotices } from "../values/notices";
import { onLines } from "../values/occurrences";
import {
  type Choices,
  type ChosenPlan,
  choicesFor,
  choosePlans,
  doubtfulNumbers,
  readsOtherwise,
} from "../values/tally";
import { holdsSerialDates, tallyRows } from "./fill";
import { type FileLayout, findLayout, noRows } from "./layout/layout";
import { listFlaws, rowNotices, sumsNotice } from "./notices";
import { type FileBlocks, PART_BYTES, type Pass, type ReadColumn, readFields } from "./parts";
import { csvText } from "./positions";
import { surveyFile } from "./survey";

/** How the work is cut up. Only which rows a sample takes depends on it. */
export interface Chunking {
  blockBytes?: number;
  partBytes?: number;
}

interface FinishedColumn {
  column: Column;
  choices: ColumnChoices;
  /** The missing markers that occur. */
  markers: string[];
  notices: Notice[];
}

function finishCategory(read: ReadColumn, given: Choices, rowCount: number, executor: Executor): FinishedColumn {
  const { name } = given;
  const spellings = read.spellings as NonNullable<ReadColumn["spellings"]>;
  const { levels, levelOf, markers, notices } = findLevels(
    name,
    spellings,
    { given: given.missingMarkers ?? [], only: given.onlyTheseMarkers },
    executor,
  );
  const codes = read.cells.subarray(0, rowCount) as Int32Array;
  for (let row = 0; row < rowCount; row++) codes[row] = levelOf[codes[row]];
  const missing = spellings.counts.reduce((sum, count, code) => sum + (levelOf[code] < 0 ? count : 0), 0);
  if (!given.type) {
    const code = read.tally.kinds[Kind.Text]
      ? spellings.texts.findIndex((text) => readCell(text).kind === Kind.Text)
      : -1;
    const word = code < 0 ? undefined : { text: spellings.texts[code], line: spellings.firstLines[code] };
    notices.push(...categoryNotices(name, read.tally, levels.length, word));
  }
  return {
    column: { name, type: "category", codes, levels, missing },
    choices: {
      name,
      type: "category",
      missingMarkers: [...new Set([...(given.missingMarkers ?? []), ...markers.sort()])],
    },
    markers,
    notices,
  };
}

function finishValues(
  read: ReadColumn,
  name: string,
  plan: ChosenPlan,
  rowCount: number,
  delimiter: string,
): FinishedColumn {
  const { tally, strays } = read;
  const type = plan.type === "date" ? "date" : "number";
  const markers = [...(tally.markers ?? [])].sort();
  const choices: ColumnChoices = {
    name,
    type,
    missingMarkers: [...new Set([...(plan.missingMarkers ?? []), ...markers])],
  };
  // A guess that settled nothing is not worth holding a later file to.
  if (type === "number" && (plan.basis !== "guess" || doubtfulNumbers(tally) > 0)) choices.decimal = plan.decimal;
  if (type === "date" && (plan.basis !== "guess" || tally.doubtful)) choices.dateOrder = plan.dateOrder;
  const missing = tally.kinds[Kind.Empty] + tally.kinds[Kind.Marker] + strays.count;
  return {
    column: { name, type, values: read.cells.subarray(0, rowCount) as Float64Array, missing },
    choices,
    markers,
    notices: valueNotices(name, read, plan, delimiter),
  };
}

function checkRows(name: string, { rowCount, rows }: Pass, layout: FileLayout, parsed: number): void {
  if (rows.long.count * 2 > parsed) {
    const [{ line, text: cells }] = rows.long.first;
    throw new InputError(
      `Most rows of ${name} have more cells than its header, which has ${layout.names.length}: line ${line} has ${cells} (see ${onLines(rows.long)}). ` +
        "Put quotes around cells that hold the separator, such as numbers with commas, or set the separator or the header line.",
      { line, settings: ["delimiter", "headerLine"] },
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
  const guesses = choosePlans(firstTallies, choices, file.delimiter);
  const fields = choices.map((_, field) => field);
  const pass = await readFields(file, fields, guesses, executor);
  // A sample keeps fewer rows than were looked at.
  const isSample = file.blocks[0]?.seed !== undefined;
  const parsed = isSample
    ? file.blocks.reduce((sum, block) => sum + (block.rows > 0 ? block.records : 0), 0)
    : pass.rowCount + pass.rows.long.count;
  checkRows(file.source.name, pass, layout, parsed);

  const tallies = pass.columns.map(({ tally }) => tally);
  const plans = choosePlans(tallies, choices, file.delimiter);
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
  const { layout, survey } = await withBytes(source, (bytes) => {
    if (!sample) checkFileSize(source.name, bytes.size);
    if (bytes.size > PART_BYTES) executor.expect?.(Math.ceil(bytes.size / PART_BYTES));
    const layout = findLayout(bytes, reading);
    return { layout, survey: surveyFile(bytes, layout, executor, { sample, blockBytes: chunking.blockBytes }) };
  });
  const { delimiter, header } = layout;
  const shape = { ...layout.shape, endLine: survey.endLine };
  const file = { source, delimiter, shape, blocks: survey.blocks, partBytes: chunking.partBytes ?? PART_BYTES };
  const choices = choicesFor(layout.names, reading);
  for (const [field, given] of choices.entries()) {
    if (!given.type && holdsSerialDates(given.name, layout.firstRows, field)) given.type = "date";
  }
  const [pass, plans] = await readColumns(file, layout, choices, executor);
  const { rowCount } = pass;

  const finished = pass.columns.map((read, field) => {
    executor.checkCancelled();
    return read.spellings
      ? finishCategory(read, choices[field], rowCount, executor)
      : finishValues(read, choices[field].name, plans[field], rowCount, delimiter);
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
  if (sample && sample.rows < survey.records) {
    const message = `This is a random sample of ${formatCount(rowCount)} of the file's ${formatCount(survey.records)} rows.`;
    notices.unshift({ kind: "sample", level: "info", message });
  }
  return {
    rowCount,
    columns,

    reading: {
      ...reading,
      delimiter,
      headerLine: header?.line ?? 0,
      columns: finished.map((column) => column.choices),
    },
    // Cloned, since text cut from a block keeps the whole block alive.
    notices: structuredClone(notices),
    text: csvText({
      source,
      delimiter,
      header,
      names: columns.map(({ name }) => name),
      blocks: survey.blocks,
      lines: pass.lines.subarray(0, rowCount),
      extraLines: pass.extraLines.subarray(0, rowCount),
      flaws: structuredClone(listFlaws(pass.rows, shape, pass.columns)),
    }),
  };
}
