// Fills columns from a part of a Parquet file. A page with none of the wanted rows is not unpacked.
import type { DecodedArray } from "hyparquet/src/types.js";
import type { Executor } from "../../base/executor";
import { firstWhere } from "../../base/numbers";
import { checkLabels } from "../limits";
import { type Bytes, withBytes } from "../source";
import { decoding, type Libraries, loadLibraries } from "../typed/binary";
import type { Decoding, Sink } from "../typed/types";
import { quoted } from "../values/labels";
import { PageReader, pageHeaders } from "./pages";
import type { Meaning, ParquetPart, StoredColumn } from "./types";
import { speller, toNumbers } from "./values";

/** Writes the values at `places`, or all in their order, from the sink's row `first` on. */
type Writer = (places: Int32Array | undefined, first: number) => void;

function gather(numbers: Float64Array, places: Int32Array, values: Float64Array, first: number): void {
  for (let at = 0; at < places.length; at++) {
    const place = places[at];
    if (place >= numbers.length) throw new Error("A row's value is outside its dictionary.");
    if (place < 0) values[first + at] = NaN;
    else values[first + at] = numbers[place];
  }
}

function valueWriter(numbers: Float64Array, values: Float64Array): Writer {
  return (places, first) => (places ? gather(numbers, places, values, first) : values.set(numbers, first));
}

/** A value is spelled when a row first has it, since a dictionary may hold many that no wanted row has. */
function textWriter(count: number, spell: (place: number) => string, codes: Int32Array, texts: string[]): Writer {
  const codeOf = new Int32Array(count);
  return (places, first) => {
    for (let at = 0; at < (places?.length ?? count); at++) {
      const place = places ? places[at] : at;
      if (place >= count) throw new Error("A row's value is outside its dictionary.");
      if (place >= 0) codeOf[place] ||= texts.push(spell(place)) - 1;
      codes[first + at] = place < 0 ? 0 : codeOf[place];
    }
  };
}

function writerFor(sink: Sink, stored: DecodedArray, meaning: Meaning, libraries: Libraries): Writer {
  if ("values" in sink) return valueWriter(toNumbers(stored, meaning, libraries), sink.values);
  return textWriter(stored.length, speller(stored, meaning, libraries), sink.codes, sink.texts);
}

interface Context {
  bytes: Bytes;
  part: ParquetPart;
  picked?: Int32Array;
  libraries: Libraries;
  executor: Pick<Executor, "checkCancelled">;
}

function decodeColumn({ bytes, part, picked, libraries, executor }: Context, column: StoredColumn, sink: Sink): void {
  const wanted = picked?.length ?? part.rowCount;
  /** How many of the wanted rows come before that row of the part. */
  const wantedBefore = (row: number): number => (picked ? firstWhere(0, wanted, (at) => picked[at] >= row) : row);
  let groupEnd = 0;
  for (const { chunks, rowCount } of part.groups) {
    let row = groupEnd;
    groupEnd += rowCount;
    const last = wantedBefore(groupEnd);
    if (wantedBefore(row) === last) continue;
    const reader = new PageReader(bytes, column, chunks[column.chunk], libraries);
    let dictionary: (() => DecodedArray) | undefined;
    let fromDictionary: Writer | undefined;
    for (const place of pageHeaders(bytes, chunks[column.chunk], rowCount, libraries)) {
      executor.checkCancelled();
      if (place.header.type === "DICTIONARY_PAGE") dictionary = () => reader.dictionary(place);
      const [start, from, to] = [row, wantedBefore(row), wantedBefore(row + place.rows)];
      row += place.rows;
      if (from === last) break;
      if (from === to) continue;
      const { values, places: all } = reader.page(place);
      const places = picked ? picked.slice(from, to).map((own) => (all ? all[own - start] : own - start)) : all;
      if (values) writerFor(sink, values, column.meaning, libraries)(places, from);
      else {
        fromDictionary ??= writerFor(sink, dictionary?.() ?? [], column.meaning, libraries);
        fromDictionary(places, from);
      }
      if ("texts" in sink) checkLabels(bytes.source.name, 0);
    }
  }
}

/** A row's line is its number in the file, from 1. */
function numberRows(lines: Int32Array, firstRow: number, picked?: Int32Array): void {
  for (let at = 0; at < lines.length; at++) lines[at] = firstRow + (picked ? picked[at] : at) + 1;
}

export async function decodeParquet(
  part: ParquetPart,
  { picked, lines, sinks }: Decoding,
  executor: Pick<Executor, "checkCancelled">,
): Promise<void> {
  const libraries = await loadLibraries();
  numberRows(lines, part.firstRow, picked);
  await withBytes(part.source, (bytes) => {
    for (const sink of sinks) {
      const column = part.columns[sink.field];
      if ("chunk" in column) {
        const context = { bytes, part, picked, libraries, executor };
        decoding(part.source, `the column ${quoted(column.name)}`, () => decodeColumn(context, column, sink));
      } else {
        const counted = Float64Array.from(lines, (line) => column.start + (line - 1) * column.step);
        writerFor(sink, counted, { kind: "float" }, libraries)(undefined, 0);
      }
    }
  });
}
