// Text to records of cells, each with its line. This is the only place that parses CSV.
import Papa from "papaparse";
import { mendQuotes } from "./quotes";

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

/** `text` holds whole records, and its lines end in line feeds. */
export function parseRecords(text: string, delimiter: string, firstLine: number): CsvRecord[] {
  if (text === "") return [];
  const strict = mendQuotes(text.endsWith("\n") ? text : `${text}\n`, delimiter);
  // The core parser skips the guessing and streaming of `Papa.parse`. Its "fast" mode is the slower one.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
  const rows: string[][] = parser.parse(strict, 0, true).data;
  const spansLines = strict.includes('"') && countLineFeeds(strict) > rows.length;
  const records: CsvRecord[] = [];
  let lines: string[] | undefined;
  let line = firstLine;
  for (const cells of rows) {
    let lastLine = line;
    if (spansLines) for (const cell of cells) lastLine += countLineFeeds(cell);
    if (cells.length === 1 && cells[0].trim() === "") {
      // Only the text tells an empty line from `""`, which is a missing value in a table of one column.
      lines ??= strict.split("\n");
      if (!lines[line - firstLine].includes('"')) cells.pop();
    }
    records.push({ cells, line, lastLine });
    line = lastLine + 1;
  }
  return records;
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

export function isBlank({ cells }: CsvRecord): boolean {
  return !cells.some(isFilled);
}

/** How many cells there are up to the last that holds anything. */
export function filledWidth(cells: string[]): number {
  return cells.findLastIndex(isFilled) + 1;
}
