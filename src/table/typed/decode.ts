// Decodes a part of a typed file, whatever its format.
import type { Executor } from "../../base/executor";
import { decodeJsonLines, type JsonLinesPart } from "../json-lines/decode";
import { decodeParquet } from "../parquet/decode";
import type { ParquetPart } from "../parquet/types";
import type { Decoding, Part, Texts } from "./types";

export function decodePart(part: Part, into: Decoding, executor: Pick<Executor, "checkCancelled">): Promise<void> {
  return part.format === "parquet"
    ? decodeParquet(part as ParquetPart, into, executor)
    : decodeJsonLines(part as JsonLinesPart, into, executor);
}

export function textSink(field: number, codes: Int32Array): Texts & { field: number } {
  return { field, codes, texts: [""] };
}

/** Every cell of the picked rows, as text. */
export async function spellRows(
  part: Part,
  picked: Int32Array,
  width: number,
  executor: Pick<Executor, "checkCancelled">,
): Promise<Texts[]> {
  const sinks = Array.from({ length: width }, (_, field) => textSink(field, new Int32Array(picked.length)));
  await decodePart(part, { picked, lines: new Int32Array(picked.length), sinks }, executor);
  return sinks;
}
