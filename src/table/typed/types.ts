// A file whose cells have types of their own, Parquet or JSON Lines, as the code that they share sees it.
import type { Notice } from "../../base/errors";
import type { ColumnType, Source } from "../../base/reading";

export interface Field {
  /** As the file has it. Empty for row labels. */
  title: string;
  /** Text and booleans are a category. Absent where the cells are of several types, and are judged as a CSV file's. */
  type?: ColumnType;
  /** Its numbers are stored as integers, which a double may have to round. */
  isInteger?: boolean;
  isRowIndex?: boolean;
}

/** A run of rows that any thread can decode. Each format adds what finds them in the file. */
export interface Part {
  format: "parquet" | "json-lines";
  source: Source;
  rowCount: number;
  /** How many of its rows a stream takes at once. */
  batchRows: number;
}

export interface TypedFile {
  fields: Field[];
  parts: Part[];
  notices: Notice[];
}

/** Cells as text: each row's place in `texts`, which may repeat itself. */
export interface Texts {
  codes: Int32Array;
  texts: string[];
}

/** Where a field's cells go: as values, with NaN for none, or spelled out, with `texts[0]` empty for none. */
export type Sink = { field: number } & ({ values: Float64Array } | Texts);

/** What a format's decoder fills in. */
export interface Decoding {
  /** The part's rows that are wanted, ascending. Absent for all. */
  picked?: Int32Array;
  lines: Int32Array;
  sinks: Sink[];
}

/** Booleans are spelled as pandas writes them, so that its CSV file gives the same labels. */
export function spellBoolean(value: boolean): string {
  return value ? "True" : "False";
}
