// Finds the separator. Papaparse's own guess fails on short files and is drawn to decimal commas.
import { UsageError } from "../base/problems";
import { measureRecords } from "./blocks";
import { readCell } from "./cells";
import { typeOfKind } from "./kinds";
import { looseName } from "./labels";
import { type CsvRecord, parseRecords } from "./records";

/** On a tie the earlier wins: a comma is the likeliest to be part of a cell. */
const CANDIDATES = ["\t", ";", "|", ","];
const NAMES = new Map(Object.entries({ tab: "\t", "\\t": "\t", comma: ",", semicolon: ";", pipe: "|", space: " " }));

export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*(?:\n|$)/i;

export function givenDelimiter(given: string): string {
  const delimiter = NAMES.get(given.toLowerCase()) ?? given;
  if (delimiter.length === 1 && !/["\r\n\ufeff]/.test(delimiter)) return delimiter;
  throw new UsageError(`The separator must be one character other than a quote, or "tab", and not "${given}".`);
}

/** The records up to the first that is left open. */
export function wholeRecords(text: string, delimiter: string): CsvRecord[] {
  return parseRecords(text.slice(0, measureRecords(text, delimiter).length), delimiter, 1);
}

/** The commonest number of cells among the records that have several; the larger on a tie. */
export function usualWidth(records: CsvRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 1;
}

function isValue(cell: string): boolean {
  return typeOfKind(readCell(cell).kind) !== undefined;
}

/** Above zero if `delimiter` makes a table: more for rows of one width, and for cells that are numbers or dates. */
function score(text: string, delimiter: string, knownNames: ReadonlySet<string>): number {
  if (!text.includes(delimiter)) return 0;
  const all = wholeRecords(text, delimiter).filter(({ cells }) => cells.length > 0);
  const uncommented = all.filter(({ cells }) => !/^(?:# |```)/.test(cells[0]));
  const records = (uncommented.length > 0 ? uncommented : all).slice(0, 200);
  const first = records.findIndex(({ cells }) => cells.length > 1);
  if (first < 0) return 0;
  const split = records.filter(({ cells }) => cells.length > 1);
  // One column of text, in which the character turns up now and then.
  if (first > 0 && (split.length < 2 || split.length * 2 <= records.length - first)) return 0;
  // One column, under its name, of numbers that have commas in them.
  if (first > 0 && delimiter === "," && split.every(({ cells }) => isValue(cells.join(",")))) return 0;
  const isKnown = (cell: string): boolean => knownNames.has(looseName(cell));
  const named = knownNames.size > 0 ? records.slice(0, 30).find(({ cells }) => cells.some(isKnown)) : undefined;
  if (named?.cells.length === 1) return 0;

  const width = usualWidth(records);
  const regular = records.filter(({ cells }) => cells.length === width);
  const sample = regular.slice(-10).flatMap(({ cells }) => cells.slice(0, 50));
  const values = sample.filter(isValue).length / sample.length;
  // Under the wrong separator, cells keep the quotes of the right one.
  const torn = sample.filter((cell) => cell.includes('"')).length / sample.length;
  const startsAtOnce = records[0].cells.length === width ? 0.2 : 0;
  return 1 + regular.length / records.length + values / 2 - torn / 2 + startsAtOnce + (named ? 1 : 0);
}

/** `text` is the head of the file. */
export function findDelimiter(text: string, knownNames: ReadonlySet<string>): string {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  if (declared && declared !== '"') return declared;
  const scores = CANDIDATES.map((delimiter) => score(text, delimiter, knownNames));
  const best = Math.max(...scores);
  if (best > 0) return CANDIDATES[scores.indexOf(best)];
  // One column: any separator will do that splits no row.
  const splitsNothing = (delimiter: string): boolean =>
    wholeRecords(text, delimiter).every(({ cells }) => cells.length < 2);
  return [",", ...CANDIDATES].find(splitsNothing) ?? "\t";
}
