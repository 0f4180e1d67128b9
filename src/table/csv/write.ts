// Writes CSV that is safe to open in a spreadsheet.
import { InputError } from "../../base/errors";
import { visitRows } from "../rows";
import { LONGEST_TEXT } from "../source";
import type { Table } from "../types";
import { readNumber } from "../values/numbers";

/** Spreadsheets pass over leading spaces, and in East Asian locales take the full-width signs too. */
const FORMULA_SIGNS = "+=@＝＋－＠-";
const STARTS_FORMULA = new RegExp(String.raw`^[\t\r]|^\s*[${FORMULA_SIGNS}]`);
/** Opened under another separator, the text after one of these would start a cell of its own. */
const QUOTED_FOR = '",;\t|\r\n\ufeff';
const NEEDS_QUOTES = new RegExp(`[${QUOTED_FOR}]|^ | $`);

/** Most cells, which one test then clears. */
const PLAIN = /^(?:-\d+(?:\.\d+)?|[\w.]*)$/;

/** A signed number calls nothing, and nor does the lone dash that stands for no value. But `-A$1` names a cell. */
function couldRun(cell: string): boolean {
  if (!STARTS_FORMULA.test(cell) || /^ *-+ *$/.test(cell)) return false;
  return !(/^ *[-+][^a-z\d]*\d/i.test(cell) && cell.length < 100 && readNumber(cell.trim()));
}

/** An apostrophe before a cell makes a spreadsheet show it as text. */
export function csvCell(cell: string, delimiter: string): string {
  if (PLAIN.test(cell) && !cell.includes(delimiter)) return cell;
  const safe = couldRun(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(safe) || safe.includes(delimiter) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function csvCells(cells: readonly string[], delimiter: string): string {
  return cells.map((cell) => csvCell(cell, delimiter)).join(delimiter);
}

/** Matches only lines in which `csvCell` would change no cell. `delimiter` is a comma, semicolon, tab or pipe. */
export function writtenLine(delimiter: string): RegExp {
  const cell = String.raw`(?:[^${QUOTED_FOR}\s${FORMULA_SIGNS}][^${QUOTED_FOR}]*(?<! )|-\d+(?:\.\d+)?|)`;
  return new RegExp(`^${cell}(?:[${delimiter}]${cell})*$`);
}

/** A row as CSV, with its line end. A lone empty cell is quoted, or it would be an empty line. */
export function csvLine(cells: readonly string[], delimiter: string = ","): string {
  return `${csvCells(cells, delimiter) || '""'}\n`;
}

/** Gathers text, and refuses before it outgrows a string. */
export class TextCollector {
  text = "";

  constructor(private readonly remedy: string) {}

  add(text: string): void {
    if (this.text.length + text.length > LONGEST_TEXT)
      throw new InputError(`The result is over 500 MB. ${this.remedy}`);
    this.text += text;
  }
}

/** The rows' own cells under the columns' names, with the file's separator. */
export async function rowsAsCsv(table: Table, rows: Int32Array): Promise<string> {
  const delimiter = table.reading.delimiter === " " ? "," : table.reading.delimiter;
  const csv = new TextCollector("Choose fewer rows.");
  // Row labels stay unnamed, so that they are read as such again.
  const names = table.columns.map(({ name, isRowIndex }) => (isRowIndex ? "" : name));
  csv.add(csvLine(names, delimiter));
  await visitRows(table, rows, (cells) => csv.add(csvLine(cells, delimiter)));
  return csv.text;
}
