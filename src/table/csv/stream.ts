// Cuts a CSV file into batches, laid out so that it shows the columns that a model expects.
import type { Executor } from "../../base/executor";
import type { Reading, Source } from "../../base/reading";
import { type Bytes, withBytes } from "../source";
import type { StreamedFile } from "../streamed";
import { looseName } from "../values/labels";
import type { CsvBatchInput } from "./batch";
import { type FileLayout, findLayout } from "./layout/layout";
import { rowNotices } from "./notices";
import { type CountedBlock, layOutAndSurvey } from "./survey";

/** A batch ends with the block that takes it past either. */
const BATCH_BYTES = 2 ** 19;
const BATCH_ROWS = 4096;

function groupBlocks(blocks: CountedBlock[]): CountedBlock[][] {
  const batches: CountedBlock[][] = [];
  let rows = 0;
  for (const block of blocks) {
    const last = batches.at(-1);
    if (last && rows < BATCH_ROWS && block.start - last[0].start < BATCH_BYTES) last.push(block);
    else {
      batches.push([block]);
      rows = 0;
    }
    rows += block.records;
  }
  return batches;
}

/** The file's own layout, unless that shows none of the names and the layout of the first table does. */
function layoutNaming(bytes: Bytes, reading: Reading, first: Reading, names: string[]): FileLayout {
  const known = new Set(names.map(looseName));
  const namesAny = (layout: FileLayout): boolean => layout.names.some((name) => known.has(looseName(name)));
  const own = findLayout(bytes, reading, known);
  if (namesAny(own)) return own;
  // Only a file with no header must be told so: a header is found by its names.
  const headerLine = reading.headerLine ?? (first.headerLine === 0 || first.headerRows === 0 ? 0 : undefined);
  const delimiter = reading.delimiter ?? (own.names.length > 1 ? own.dialect.delimiter : first.delimiter);
  const inherited = findLayout(bytes, { ...reading, headerLine, delimiter }, known);
  return namesAny(inherited) ? inherited : own;
}

/** `first` is how the table with the `expected` columns was read, and `reading` is what the user asks of this file. */
export function streamCsv(
  source: Source,
  expected: string[],
  first: Reading,
  reading: Reading,
  executor: Executor,
): Promise<StreamedFile<CsvBatchInput>> {
  return withBytes(source, (bytes): StreamedFile<CsvBatchInput> => {
    if (bytes.size > 2 * BATCH_BYTES) executor.expect?.(Math.ceil(bytes.size / BATCH_BYTES));
    const layOut = (choices: Reading): FileLayout => layoutNaming(bytes, choices, first, expected);
    const whole = { ...reading, sample: undefined };
    const [layout, survey] = layOutAndSurvey(bytes, whole, executor, { willHold: false }, layOut);
    const { dialect, names } = layout;
    const batches = groupBlocks(survey.blocks);
    const shape = { ...layout.shape, endLine: survey.endLine, keepsLongRows: true };
    return {
      names,
      header: layout.header ? layout.headerCells : names,
      reading,
      delimiter: dialect.delimiter,
      needsByteOrderMark: !bytes.isPlainUtf8(),
      capacity: survey.records,
      batchCount: batches.length,
      firstRows: layout.firstRows.filter(({ line }) => line < shape.endLine),
      batch: (index, columns, keepsEmptyRows) => ({
        source,
        dialect,
        shape: { ...shape, keepsEmptyRows },
        columns,
        blocks: batches[index],
      }),
      notices: (rows) => layout.notices.concat(rowNotices(rows, shape)),
    };
  });
}
