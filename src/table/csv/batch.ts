// Reads a run of a streamed file's blocks into columns. Any thread can, since all that it needs is plain data.
import type { Executor } from "../../base/executor";
import { sum } from "../../base/numbers";
import type { Source } from "../../base/reading";
import { changedWhileRead, withBytes } from "../source";
import type { BatchColumn, BatchFindings, ReadBatch } from "../streamed";
import type { Column } from "../types";
import { Kind } from "../values/kinds";
import { plainSpelling } from "../values/labels";
import { Spellings } from "../values/spellings";
import { noFindings, type Plan } from "../values/tally";
import { fillCodes, fillValues } from "./fill";
import { type CsvRecord, parseRecords } from "./records";
import { noRowFindings, type RowShape, takeRows } from "./rows";
import type { CountedBlock } from "./survey";
import type { Dialect } from "./types";
import { csvCells, writtenLine } from "./write";

export interface CsvBatchInput {
  source: Source;
  dialect: Dialect;
  shape: RowShape;
  blocks: CountedBlock[];
  columns: BatchColumn[];
}

/** A long row's spare cells stay in its last one, so that none is lost and added ones stand under their names. */
function fitted(cells: string[], { dialect, shape: { width } }: CsvBatchInput): string[] {
  if (cells.length === width) return cells;
  const fitting = Array.from({ length: width }, (_, field) => cells[field] ?? "");
  if (cells.slice(width).some(Boolean)) fitting[width - 1] = cells.slice(width - 1).join(dialect.delimiter);
  return fitting;
}

/** Most lines are already as they would be written, and are passed on whole. */
function lineWriter(input: CsvBatchInput, delimiter: string): (row: CsvRecord, line: string) => string {
  const { dialect, shape } = input;
  const asItIs = delimiter === dialect.delimiter && dialect.quote !== "'" ? writtenLine(delimiter) : undefined;
  return ({ cells }, line) =>
    cells.length === shape.width && asItIs?.test(line) ? line : csvCells(fitted(cells, input), delimiter);
}

export function categoryOf(name: string, codes: Int32Array, { texts, counts }: Spellings, plan: Plan): Column {
  const markers = ["", ...(plan.missingMarkers ?? [])];
  const isMissing = texts.map((text) => markers.includes(plainSpelling(text)));
  const missing = sum(counts.filter((_, code) => isMissing[code]));
  for (let row = 0; missing > 0 && row < codes.length; row++) if (isMissing[codes[row]]) codes[row] = -1;
  return { name, type: "category", codes, levels: texts, missing };
}

export function readCsvBatch(input: CsvBatchInput, executor: Executor, delimiter?: string): Promise<ReadBatch> {
  const capacity = sum(input.blocks.map(({ records }) => records));
  const lines = new Int32Array(capacity);
  const spellings = input.columns.map(({ plan }) => (plan.type === "category" ? new Spellings() : undefined));
  const cells = spellings.map((known) => (known ? new Int32Array(capacity) : new Float64Array(capacity)));
  const found: BatchFindings = { rowCount: 0, rows: noRowFindings(), columns: input.columns.map(noFindings) };
  const write = delimiter === undefined ? undefined : lineWriter(input, delimiter);
  const written: string[] = [];
  return withBytes(input.source, (bytes) => {
    for (const block of input.blocks) {
      executor.checkCancelled();
      const text = bytes.text(block.start, block.end);
      const rows = takeRows(parseRecords(text, input.dialect, block.line), input.shape, found.rows);
      if (rows.length > block.records) throw changedWhileRead(input.source);
      for (const [at, { field, plan }] of input.columns.entries()) {
        const known = spellings[at];
        if (known) fillCodes(rows, field, cells[at] as Int32Array, found.rowCount, known);
        else fillValues(rows, field, plan, cells[at] as Float64Array, found.rowCount, found.columns[at]);
      }
      const textLines = write ? text.split("\n") : [];
      for (const row of rows) {
        lines[found.rowCount++] = row.line;
        if (write) written.push(write(row, textLines[row.line - block.line]));
      }
    }
    const { rowCount } = found;
    const columns = input.columns.map(({ name, plan }, at): Column => {
      const [known, own] = [spellings[at], cells[at].subarray(0, rowCount)];
      if (known) return categoryOf(name, own as Int32Array, known, plan);
      const { tally, strays } = found.columns[at];
      const missing = tally.kinds[Kind.Empty] + tally.kinds[Kind.Marker] + strays.count;
      return { name, type: plan.type === "date" ? "date" : "number", values: own as Float64Array, missing };
    });
    return { batch: { rowCount, columns, text: { lines: lines.subarray(0, rowCount) } }, found, written };
  });
}
