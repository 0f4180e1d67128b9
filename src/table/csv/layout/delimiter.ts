// Finds the separator. Papaparse's own guess fails on short files and is drawn to decimal commas.
import { UsageError } from "../../../base/errors";
import { isValue } from "../../values/cells";
import { looseName } from "../../values/labels";
import { measureRecords } from "../blocks";
import { type CsvRecord, isFilled, parseRecords, usualWidth } from "../records";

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

/** Above zero if `delimiter` makes a table: more for rows of one width, and for cells that are numbers or dates. */
function score(text: string, delimiter: string, knownNames: ReadonlySet<string>): number {
  if (!text.includes(delimiter)) return 0;
  const all = wholeRecords(text, delimiter).filter(({ cells }) => cells.length > 0);
  const uncommented = all.filter(({ cells }) => !/^(?:#[# ]|```)/.test(cells[0]));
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
  const values = sample.filter(isValue).length / Math.max(1, sample.filter(isFilled).length);
  // Under the wrong separator, cells keep the quotes of the right one, or are cut across its tabs.
  const torn = sample.filter((cell) => /["\t]/.test(cell)).length / sample.length;
  const startsAtOnce = records[0].cells.length === width ? 0.2 : 0;
  return 1 + regular.length / records.length + values / 2 - torn / 2 + startsAtOnce + (named ? 1 : 0);
}

/** Spaces part words too, so they count only where they give rows of one width, each with a number or date. */
function isSpaced(text: string): boolean {
  const records = wholeRecords(text, " ").filter(({ cells }) => cells.length > 0 && !cells[0].startsWith("#"));
  const [first, ...rows] = records.slice(0, 200);
  const width = usualWidth(rows);
  const isRow = ({ cells }: CsvRecord): boolean => cells.length === width && cells.slice(0, 50).some(isValue);
  // One column of values such as `5 kg` or `31 Jan 2024`.
  if (text.split("\n", 200).filter(isValue).length * 2 > rows.length) return false;
  return rows.length > 1 && first.cells.length >= Math.max(2, width - 1) && rows.every(isRow);
}

/** A spreadsheet that opened a file under the wrong separator saves each whole row as one quoted cell. */
export function separatorInsideQuotes(records: CsvRecord[]): string | undefined {
  const lines = records.filter(({ cells }) => cells.length > 0).slice(0, 50);
  if (lines.length < 3 || lines.some(({ cells }) => cells.length > 1)) return undefined;
  return CANDIDATES.find((delimiter) => {
    const rows = lines.map(({ cells }) => wholeRecords(cells[0], delimiter)[0]?.cells ?? []);
    const isEven = rows.every((cells) => cells.length > 1 && cells.length === rows[0].length);
    return isEven && !isValue(lines[1].cells[0]) && rows[1].some(isValue);
  });
}

/** `text` is the head of the file. */
export function findDelimiter(text: string, knownNames: ReadonlySet<string>): string {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  if (declared && declared !== '"') return declared;
  const scores = CANDIDATES.map((delimiter) => score(text, delimiter, knownNames));
  const best = Math.max(...scores);
  if (best > 0) return CANDIDATES[scores.indexOf(best)];
  if (!knownNames.has(looseName(text.slice(0, text.indexOf("\n")))) && isSpaced(text)) return " ";
  // One column: any separator will do that splits no row.
  const splitsNothing = (delimiter: string): boolean =>
    wholeRecords(text, delimiter).every(({ cells }) => cells.length < 2);
  return [",", ...CANDIDATES].find(splitsNothing) ?? "\t";
}
