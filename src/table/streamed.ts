// What a format provides to be read in batches, and what reading one batch gives.
import type { Notice } from "../base/errors";
import type { Reading } from "../base/reading";
import type { CsvRecord } from "./csv/records";
import type { RowFindings } from "./csv/rows";
import type { RowBatch } from "./types";
import type { Findings, Plan } from "./values/tally";

/** An expected column, where the file has it, and how it is read. */
export interface BatchColumn {
  name: string;
  field: number;
  plan: Plan;
}

/** What reading a batch showed, with an entry for each of the input's `columns`. */
export interface BatchFindings {
  rowCount: number;
  rows: RowFindings;
  columns: Findings[];
}

export interface ReadBatch {
  batch: RowBatch;
  found: BatchFindings;
  /** Each row's own cells as a line of CSV with no line end, if a separator was given for that. */
  written: string[];
}

export interface StreamedFile<Input> {
  /** All the file's columns: by their unique names, and as its header spells them. */
  names: string[];
  header: string[];
  /** The user's choices, with those that the file's own types settle. */
  reading: Reading;
  /** How a CSV that is made from this file is best written. */
  delimiter: string;
  needsByteOrderMark: boolean;
  /** The most rows that there can be. */
  capacity: number;
  batchCount: number;
  /** The rows from which it is guessed how cells are written. */
  firstRows: CsvRecord[];
  /** Plain data, from which any thread can read that batch. */
  batch(index: number, columns: BatchColumn[], keepsEmptyRows: boolean): Input;
  /** What was assumed about its layout and its rows. */
  notices(rows: RowFindings): Notice[];
}
