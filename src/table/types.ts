// A table: typed columns in shared memory, together with what was assumed to read them.
import type { Notice } from "../base/problems";
import type { Reading } from "../base/reading";

interface ColumnBase {
  /** Unique within the table, and never empty. */
  name: string;
  /** How many rows have no value. */
  missing: number;
  /** The row labels that pandas and R write before the first named column. */
  isRowIndex?: boolean;
}

export interface NumberColumn extends ColumnBase {
  type: "number" | "date";
  /** NaN where missing, never infinite or -0. A date is milliseconds since 1970 in UTC. */
  values: Float64Array;
}

export interface CategoryColumn extends ColumnBase {
  type: "category";
  /** Indexes into `levels`; -1 where missing. */
  codes: Int32Array;
  /** In code point order. Each is used by some row. */
  levels: string[];
}

export type Column = NumberColumn | CategoryColumn;

/** A cell or row that could not be read as it stands. */
export interface Flaw {
  line: number;
  /** Absent when the whole row is meant. */
  column?: number;
  message: string;
}

/** A run of whole records: its bytes, and the line it starts on. */
export interface Block {
  start: number;
  end: number;
  line: number;
}

/** What finds a row's text again without reading the file from its start. */
export interface Places {
  /** `shift` is 1 where the header has no cell over the row labels, as R writes it. */
  header?: Block & { shift: number };
  blocks: Block[];
  /** For each row, the line breaks inside its quoted cells. */
  extraLines: Int32Array;
}

export interface Table {
  rowCount: number;
  /** In the order of the file's fields. */
  columns: Column[];
  /** The line on which each row starts, counted from 1. */
  lines: Int32Array;
  /** Every choice that was made, whether found or given, with an entry for each column. */
  reading: Reading & Required<Pick<Reading, "delimiter" | "headerLine" | "columns">>;
  notices: Notice[];
  /** The first thousand, by line. */
  flaws: Flaw[];
  places: Places;
}
