// Streams a typed file: cuts its parts into batches, and reads one into the columns that a model expects.
import type { Executor } from "../../base/executor";
import { sum } from "../../base/numbers";
import type { Reading, Source } from "../../base/reading";
import { categoryOf } from "../csv/batch";
import { noRowFindings } from "../csv/rows";
import { csvCell } from "../csv/write";
import type { BatchColumn, ReadBatch, StreamedFile } from "../streamed";
import type { Column } from "../types";
import { Kind } from "../values/kinds";
import { noFindings } from "../values/tally";
import { checkValues, countSpellings, readSpellings, takesValues } from "./cells";
import { decodePart, spellRows, textSink } from "./decode";
import { openTyped } from "./open";
import type { Field, Part, Sink } from "./types";

export interface TypedBatchInput {
  part: Part;
  /** The batch's rows in its part. The end is exclusive. */
  from: number;
  to: number;
  fields: Field[];
  columns: BatchColumn[];
}

export async function streamTyped(
  source: Source,
  reading: Reading,
  executor: Executor,
): Promise<StreamedFile<TypedBatchInput>> {
  const file = await openTyped(source, reading, 0, executor);
  const { fields, parts } = file;
  const runs = parts.flatMap((part) => {
    const { rowCount, batchRows } = part;
    return Array.from({ length: Math.ceil(rowCount / batchRows) }, (_, at) => ({
      part,
      from: at * batchRows,
      to: Math.min(rowCount, (at + 1) * batchRows),
    }));
  });
  return {
    names: file.names,
    header: fields.map(({ title }) => title),
    reading: file.reading,
    delimiter: ",",
    needsByteOrderMark: false,
    capacity: sum(parts.map(({ rowCount }) => rowCount)),
    batchCount: runs.length,
    firstRows: [],
    batch: (index, columns) => ({ ...runs[index], fields, columns }),
    notices: () => file.notices,
  };
}

async function writeRows(
  { part, fields }: TypedBatchInput,
  picked: Int32Array,
  delimiter: string,
  executor: Executor,
): Promise<string[]> {
  const columns = await spellRows(part, picked, fields.length, executor);
  for (const [field, column] of columns.entries()) {
    // A number holds no separator, and no spreadsheet would run it.
    if (fields[field].type !== "number") column.texts = column.texts.map((text) => csvCell(text, delimiter));
  }
  const cells = columns.map(() => "");
  return Array.from(picked, (_, row) => {
    for (let field = 0; field < cells.length; field++) cells[field] = columns[field].texts[columns[field].codes[row]];
    return cells.join(delimiter);
  });
}

export async function readTypedBatch(
  input: TypedBatchInput,
  executor: Executor,
  delimiter?: string,
): Promise<ReadBatch> {
  const { part, from, to, fields } = input;
  const rowCount = to - from;
  const picked = new Int32Array(rowCount).map((_, at) => from + at);
  const lines = new Int32Array(rowCount);
  const sinks = input.columns.map(
    ({ field, plan }): Sink =>
      takesValues(fields[field], plan)
        ? { field, values: new Float64Array(rowCount) }
        : textSink(field, new Int32Array(rowCount)),
  );
  await decodePart(part, { picked, lines, sinks }, executor);
  const findings = sinks.map(noFindings);
  const columns = input.columns.map(({ name, field, plan }, at): Column => {
    const sink = sinks[at];
    if ("codes" in sink && plan.type === "category")
      return categoryOf(name, sink.codes, countSpellings(sink, lines), plan);
    const values = "values" in sink ? sink.values : new Float64Array(rowCount);
    findings[at] =
      "values" in sink
        ? checkValues(values, lines, fields[field])
        : readSpellings(sink.codes, countSpellings(sink, lines), lines, plan, values);
    const { tally, strays } = findings[at];
    const missing = tally.kinds[Kind.Empty] + tally.kinds[Kind.Marker] + strays.count;
    return { name, type: plan.type === "date" ? "date" : "number", values, missing };
  });
  return {
    batch: { rowCount, columns, text: { lines } },
    found: { rowCount, rows: noRowFindings(), columns: findings },
    written: delimiter === undefined ? [] : await writeRows(input, picked, delimiter, executor),
  };
}
