// Places in a Parquet file. It holds groups of rows; a group has a chunk for each column, and a chunk is a run of pages.
import type { CompressionCodec, ParquetType } from "hyparquet/src/types.js";
import type { Part } from "../typed/types";

/** What a column's stored values stand for. */
export type Meaning =
  | { kind: "boolean" | "text" | "uuid" | "float" | "float16" | "days" | "julian" }
  | { kind: "integer"; isUnsigned: boolean }
  | { kind: "decimal"; scale: number }
  | { kind: "timestamp" | "time"; perMillisecond: number };

export interface StoredColumn {
  name: string;
  /** Its place among a group's chunks. */
  chunk: number;
  type: ParquetType;
  /** The size of a value of a fixed length. */
  bytes?: number;
  isOptional: boolean;
  meaning: Meaning;
}

/** An index that pandas records by its first value and its step. */
export interface CountedColumn {
  name: string;
  start: number;
  step: number;
}

export interface Chunk {
  start: number;
  end: number;
  codec: CompressionCodec;
  /** As the footer declares it. */
  unpackedBytes: number;
}

export interface RowGroup {
  rowCount: number;
  chunks: Chunk[];
}

export interface ParquetPart extends Part {
  /** How many of the file's rows come before it. */
  firstRow: number;
  /** One for each field. */
  columns: (StoredColumn | CountedColumn)[];
  groups: RowGroup[];
}
