// How much the reader takes on, and the refusals past that.

import { platform } from "#platform";
import { InputError } from "../base/errors";
import { formatCount } from "../base/text";

export const limits = {
  /** A sample may be drawn from a file of any size. */
  fileBytes: 8 * 2 ** 30,
  rows: 50_000_000,
  columns: 100_000,
  /** One row, with the line breaks in its quoted cells. */
  rowBytes: 32 * 2 ** 20,
  /** Different texts in one column. */
  levels: 10_000_000,
  /** Unpacked: a page of a Parquet file, and the XML of a sheet or of a workbook's strings. */
  pageBytes: 2 ** 30,
  sheetBytes: 2 * 2 ** 30,
  /** The list of contents of either. */
  footerBytes: 256 * 2 ** 20,
  /** Lines are numbered in an Int32Array. */
  lines: 2 ** 31 - 1,
};

/** A value, its place in a sort order, and the learner's workspace. */
const BYTES_PER_CELL = 20;
/** So little is worth trying however short of memory the system says it is. */
const ALWAYS_AT_HAND = 256 * 2 ** 20;

function gigabytes(bytes: number): string {
  return `${formatCount(bytes / 2 ** 30)} GB`;
}

function tooLarge(cause: string): InputError {
  return new InputError(`${cause} Use a sample of its rows.`, { remedy: "sample", settings: ["sample"] });
}

export function memoryAtHand(): number {
  return Math.max(ALWAYS_AT_HAND, platform.memory().available);
}

export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= limits.fileBytes) return;
  throw tooLarge(`${name} is ${gigabytes(bytes)}, and the limit is ${gigabytes(limits.fileBytes)}.`);
}

export function checkColumnCount(name: string, columns: number): void {
  if (columns <= limits.columns) return;
  throw new InputError(`${name} has more columns than the limit of ${formatCount(limits.columns)}. Remove some.`);
}

export function checkTableSize(name: string, rows: number, columns: number, memory: number): void {
  if (rows > limits.rows) throw tooLarge(`${name} has more rows than the limit of ${formatCount(limits.rows)}.`);
  if (rows * columns * BYTES_PER_CELL <= memory) return;
  const fitting = formatCount(Number((memory / columns / BYTES_PER_CELL).toPrecision(2)));
  throw tooLarge(
    `${name} is too large for the ${gigabytes(memory)} of memory at hand, which holds about ${fitting} rows.`,
  );
}

/** Labels live on the JavaScript heap, and running out of that would end the thread with no message. */
export function checkLabels(name: string, mostLevels: number): void {
  const heap = platform.heap();
  if (mostLevels <= limits.levels && heap.used < heap.limit * 0.6) return;
  throw tooLarge(`${name} holds more different texts than fit in memory.`);
}
