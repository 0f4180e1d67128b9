// Places in a CSV file.
import type { Source } from "../../base/reading";

/** How cells are parted and quoted. */
export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  /** Empty where quotes are text like any other. */
  quote: string;
}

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

/** `shift` is 1 where the header has no cell over the row labels (R), and -1 where its first cell is a `#` (NumPy). */
export type HeaderBlock = Block & { shift: number };

/** What finds a row's text again without reading the file from its start. */
export interface Places {
  source: Source;
  dialect: Dialect;
  /** The columns' names, in the order of the fields. */
  names: string[];
  header?: HeaderBlock;
  blocks: Block[];
  lines: Int32Array;
  extraLines: Int32Array;
  /** The first thousand, by line. */
  flaws: Flaw[];
}
