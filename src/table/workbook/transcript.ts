// Writes a sheet as CSV in memory, one line for each row. Titles, headers of several rows, notes and totals are laid
// out in a sheet just as in the CSV files that are saved from one, so the CSV reader finds them.
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { sum } from "../../base/numbers";
import { encodeUtf8 } from "../../base/text";
import { sharedArray } from "../../platform/shared-memory";
import { BREAK_IN_CELL } from "../csv/records";
import { LONGEST_TEXT } from "../source";
import { isIsoDate } from "../typed/own-types";
import { spellBoolean } from "../typed/types";
import { quoted } from "../values/labels";
import { addOccurrence, noOccurrences, type Occurrences } from "../values/occurrences";
import { tooLargeWorkbook } from "./archive";
import { type Book, checkHeap, readStrings, readStyles, type SheetEntry } from "./book";
import { spellSerial } from "./dates";
import { type Merge, mergeFiller } from "./merges";
import { readRows, type SheetCell } from "./rows";

/** Parts a row's cells until it is known which columns are used. */
const BETWEEN = "\0";
const PIECE_CHARACTERS = 2 ** 20;

export interface Transcript {
  bytes: Uint8Array;
  /** For each field, the first and last row of each run of numbers and dates. */
  valueRuns: number[][];
  /** Formulas that were saved without their values. */
  uncomputed: Occurrences;
  /** The formulas, if all have the 0 that stands in for a value that was never worked out. */
  zeroed: Occurrences;
  merges: Merge[];
  /** The bytes again, with these merged cells' values in each of their rows. */
  filled(merges: Merge[]): Uint8Array;
}

function csvText(text: string): string {
  if (!/[",\r\n\0]/.test(text)) return text;
  return `"${text
    .replace(/\r\n?|\n/g, BREAK_IN_CELL)
    .replaceAll(BETWEEN, "")
    .replaceAll('"', '""')}"`;
}

/** Only the `used` columns are written, so a stray cell far to the right adds one field and not thousands. */
function encodeRows(rows: string[], used: number[], merges: Merge[], onPiece: (length: number) => void): Uint8Array {
  const pieces: Uint8Array[] = [];
  const fill = mergeFiller(merges);
  let length = 0;
  // The mark tells Excel the encoding of the predictions that are made from this.
  let text = "\ufeff";
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row]?.split(BETWEEN);
    if (cells) fill(row + 1, cells);
    text += cells ? `${used.map((column) => cells[column] ?? "").join(",")}\n` : "\n";
    if (text.length < PIECE_CHARACTERS && row < rows.length - 1) continue;
    length += text.length;
    onPiece(length);
    pieces.push(encodeUtf8(text));
    text = "";
  }
  const bytes = sharedArray(Uint8Array, sum(pieces.map(({ length }) => length)));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}

export function transcribe(book: Book, sheet: SheetEntry, executor: Executor): Transcript {
  const { name } = book.archive.bytes.source;
  const [strings, styles] = [readStrings(book, executor), readStyles(book)];
  const spell = ({ type, value, style }: SheetCell): string => {
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return spellBoolean(value === "1" || value === "true");
    if (type !== "n" || value === "" || !Number.isFinite(Number(value))) return value;
    return spellSerial(Number(value), styles[style] ?? "number", book.countsFrom1904);
  };
  const rows: string[] = [];
  /** By the sheet's columns. One that holds nothing has no entry. */
  const runs: number[][] = [];
  const [uncomputed, zeroed] = [noOccurrences(), noOccurrences()];
  let isComputed = !book.wantsComputing;
  const merges: Merge[] = [];
  const checkLength = (characters: number): void => {
    if (characters > LONGEST_TEXT)
      throw tooLargeWorkbook(`The sheet ${quoted(sheet.name)} of ${name} holds over 500 MB of text.`);
  };
  let [characters, filledRows, width] = [0, 0, 0];
  readRows(book, sheet.path, {
    row(row, cells) {
      const texts: string[] = [];
      for (const cell of cells) {
        const { column, type } = cell;
        const text = spell(cell);
        if (cell.value === "") addOccurrence(uncomputed, row, "");
        else if (cell.hasFormula && cell.value !== "0") isComputed = true;
        else if (cell.hasFormula) addOccurrence(zeroed, row, "");
        if (text === "") continue;
        texts[column] = type === "n" ? text : csvText(text);
        characters += text.length;
        if (!runs[column]) width++;
        runs[column] ??= [];
        if (type !== "n" && type !== "d" && !isIsoDate(text)) continue;
        const own = runs[column];
        if (own.at(-1) === row - 1) own[own.length - 1] = row;
        else own.push(row, row);
      }
      if (texts.length === 0) return;
      characters += texts.length;
      checkLength(Math.max(characters, ++filledRows * width));
      rows[row - 1] = texts.join(BETWEEN);
    },
    merge: (merge) => merges.push(merge),
    pause(share) {
      executor.checkCancelled();
      executor.report({ message: `Unpacking ${name}`, share });
      checkHeap(name, 0);
      return false;
    },
  });
  if (rows.length === 0)
    throw new InputError(`The sheet ${quoted(sheet.name)} of ${name} is empty. Choose another, or add a table to it.`, {
      settings: ["sheet"],
    });
  const used = runs.flatMap((_, column) => column);
  const filled = (own: Merge[]): Uint8Array =>
    encodeRows(rows, used, own, (length) => {
      executor.checkCancelled();
      checkLength(length);
    });
  return {
    bytes: filled([]),
    valueRuns: used.map((column) => runs[column]),
    uncomputed,
    zeroed: isComputed ? noOccurrences() : zeroed,
    merges,
    filled,
  };
}
