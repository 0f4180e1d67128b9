// A table: typed columns in shared memory, together with what was assumed to read them.
import type { Notice } from "../base/errors";
import type { Formula } from "../base/formula";
import type { ColumnChoices, ColumnType, Reading, TextRange } from "../base/reading";

export type LeftOutReason = "identifier" | "free-text" | "empty";

interface ColumnBase {
  /** Unique within the table, and never empty. */
  name: string;
  /** How many rows have no value. */
  missing: number;
  /** The row labels that pandas and R write before the first named column. */
  isRowIndex?: boolean;
  /**
   * In a filtered table: the whole column. For every 32 of its rows, `kept` has a word with a bit for each that is here,
   * and then how many earlier rows are. That is small enough for scattered reads to stay in the processor's cache.
   */
  origin?: { column: Column; rowCount: number; kept: Int32Array };
  /** What the learners have worked out about the column, kept for as long as it is. */
  cache?: { order?: Int32Array; leftOut?: LeftOutReason | null; isNearlyUniqueId?: boolean };
}

export interface NumberColumn extends ColumnBase {
  type: "number" | "date";
  /** NaN where missing, never infinite or -0. A date is milliseconds since 1970 in UTC. */
  values: Float64Array;
  /** What its cells would lose as labels, if its type was only guessed: words, or perhaps the zero of `1.10`. */
  loses?: "words" | "zeros";
}

export interface CategoryColumn extends ColumnBase {
  type: "category";
  /** Indexes into `levels`; -1 where missing. */
  codes: Int32Array;
  /** In code point order. Each is used by some row. */
  levels: string[];
}

export type Column = NumberColumn | CategoryColumn;

/** The cell at a place in a table's text. */
export interface CellLocation {
  column: string;
  /** Absent on the header, and on a row that is not part of the table. */
  row?: number;
  isHeader: boolean;
  range: TextRange;
}

export interface Diagnostic {
  /** Absent when the whole row is meant. */
  column?: string;
  range: TextRange;
  message: string;
}

/** The text that a table was read from. */
export interface TableText {
  /** The line on which each row starts, counted from 1. */
  lines: Int32Array;
  /** For each row, the line breaks inside its cells. */
  extraLines: Int32Array;
  /** Visits the rows' cells as they are written, one for each column. Rows in ascending order cost least. */
  visitCells(rows: Iterable<number>, visit: (cells: string[]) => void): Promise<void>;
  locate(line: number, character: number): Promise<CellLocation | null>;
  /** The first cells and rows that could not be read as they stand. */
  diagnostics(): Promise<Diagnostic[]>;
}

export interface Table {
  rowCount: number;
  columns: Column[];
  notices: Notice[];
  /** Every choice that was made to read it, whether found or given. */
  reading: Reading;
  /** Absent for a table that did not come from text. */
  text?: TableText;
  /** The formulas of its last columns, which are not in its file. */
  derived?: Formula[];
  /** Present if it holds only those of the file's rows that pass a condition. */
  filter?: { condition: string; totalRows: number };
}

/** A column that a file is expected to have, with the choices that it was first read by. */
export interface ExpectedColumn extends ColumnChoices {
  type: ColumnType;
  countsBooleans?: boolean;
}

/** Some rows of a stream. `columns` are the expected ones, and a category's levels are its cells as written. */
export interface RowBatch extends Pick<Table, "rowCount" | "columns"> {
  text: Pick<TableText, "lines">;
}
