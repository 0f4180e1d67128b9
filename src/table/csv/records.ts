// Text to records of cells, each with its line. This is the only place that parses CSV.
import Papa from "papaparse";
import { maskQuoted, mendQuotes } from "./quotes";
import type { Dialect } from "./types";

/** A noncharacter that stands for a line break in a quoted cell, where each row must take one line: in a sheet's transcript. */
export const BREAK_IN_CELL = "\ufdd0";

export interface CsvRecord {
  /** None for an empty line. */
  cells: string[];
  line: number;
  lastLine: number;
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Where spaces separate cells, they also align them. */
function withSingleSpaces(text: string, dialect: Dialect): string {
  const masked = maskQuoted(text, dialect);
  return text.replace(/[ \t]+/g, (spaces, at: number) => {
    if (masked[at] === '"') return spaces;
    return at === 0 || text[at - 1] === "\n" || text[at + spaces.length] === "\n" ? "" : " ";
  });
}

/** `text` holds whole records, and its lines end in line feeds. */
export function parseRecords(text: string, dialect: Dialect, firstLine: number): CsvRecord[] {
  const { delimiter, quote } = dialect;
  if (text === "") return [];
  const mended = mendQuotes(text.endsWith("\n") ? text : `${text}\n`, dialect);
  const strict = delimiter === " " ? withSingleSpaces(mended, dialect) : mended;
  // The core parser skips the guessing and streaming of `Papa.parse`.
  const parser = new Papa.Parser({ delimiter, newline: "\n", ...(quote ? { quoteChar: quote } : { fastMode: true }) });
  const rows: string[][] = parser.parse(strict, 0, true).data;
  const spansLines = quote !== "" && strict.includes(quote) && countLineFeeds(strict) > rows.length;
  const records: CsvRecord[] = [];
  let lines: string[] | undefined;
  let line = firstLine;
  for (const cells of rows) {
    let lastLine = line;
    if (spansLines) for (const cell of cells) lastLine += countLineFeeds(cell);
    if (cells.length === 1 && cells[0].trim() === "") {
      // Only the text tells an empty line from `""`, which is a missing value in a table of one column.
      lines ??= strict.split("\n");
      if (lines[line - firstLine].trim() === "") cells.pop();
    }
    records.push({ cells, line, lastLine });
    line = lastLine + 1;
  }
  if (strict.includes(BREAK_IN_CELL))
    for (const record of records) record.cells = record.cells.map((cell) => cell.replaceAll(BREAK_IN_CELL, "\n"));
  return records;
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

export function isBlank({ cells }: CsvRecord): boolean {
  return !cells.some(isFilled);
}

/** Whether an empty line lies between the two. */
export function isApart(before: CsvRecord, record: CsvRecord): boolean {
  return record.line > before.lastLine + 1;
}

/** A comment, a declaration of Weka's, or a label such as `Account:`. */
export function isRemark({ cells }: CsvRecord): boolean {
  return /^\s*(?:[#%](?: |$)|##|\/\/|@(?:relation|attribute|data)\b)|\S:\s*$/i.test(cells[0]);
}

/** A sentence with commas in it: each is followed by a space, as in `row` none is. */
export function isProse({ cells }: CsvRecord, row: CsvRecord): boolean {
  return cells.slice(1).every((cell) => cell.startsWith(" ")) && !row.cells.some((cell) => cell.startsWith(" "));
}

/** How many cells there are up to the last that holds anything. */
export function filledWidth(cells: string[]): number {
  return cells.findLastIndex(isFilled) + 1;
}

/** The commonest number of cells among the records that have several; the larger on a tie. */
export function usualWidth(records: CsvRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 1;
}
