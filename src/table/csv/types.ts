// Places in a CSV file.
import type { Source } from "../../base/reading";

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
  source: Source;
  delimiter: string;
  /** The columns' names, in the order of the fields. */
  names: string[];
  /** `shift` is 1 where the header has no cell over the row labels, as R writes it. */
  header?: Block & { shift: number };
  blocks: Block[];
  lines: Int32Array;
  extraLines: Int32Array;
  /** The first thousand, by line. */
  flaws: Flaw[];
}
