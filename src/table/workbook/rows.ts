// A sheet's XML as rows of cells. A formula gives the value that was saved with it, and is never run.
import type { Book } from "./book";
import type { Merge } from "./merges";
import { readXml, unescapeCell } from "./xml";

/** Excel's own limit is 1,048,576 rows, which some libraries pass. */
const MOST_ROWS = 2 ** 22;
const MOST_COLUMNS = 2 ** 14;

export interface SheetCell {
  /** Counted from 0. */
  column: number;
  /** `n` for a number, `s` for a shared string's index, `b`, `e` for an error, `d` for an ISO date, or else text. */
  type: string;
  style: number;
  /** Empty for a formula that was saved without its value. */
  value: string;
  hasFormula: boolean;
}

export interface RowListener {
  /** Takes the cells that hold anything. Rows count from 1. */
  row(row: number, cells: SheetCell[]): void;
  /** Comes after all the rows. */
  merge?(merge: Merge): void;
  pause(share: number): boolean;
}

/** The column of `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** `A2:A11`. A wider range is a title or a note, and no value of one column. */
function mergeOf(range: string): Merge | undefined {
  const [, letters, first, last] = /^([A-Z]{1,3})(\d+):\1(\d+)$/.exec(range) ?? [];
  return letters ? { column: columnOf(letters), firstRow: Number(first), lastRow: Number(last) } : undefined;
}

export function readRows({ archive }: Book, path: string, listener: RowListener): void {
  let row = 0;
  let cells: SheetCell[] = [];
  let cell: SheetCell = { column: -1, type: "n", style: 0, value: "", hasFormula: false };
  let [isValue, isPhonetic] = [false, false];
  readXml(archive, path, {
    open(name, attributes) {
      isValue = name === "v" || (name === "t" && !isPhonetic);
      // A row or a cell that gives no place follows the one before it.
      if (name === "c") {
        const { r: reference, t: type = "n", s: style } = attributes();
        cell = {
          column: reference ? columnOf(reference) : cell.column + 1,
          type,
          style: Number(style ?? 0),
          value: "",
          hasFormula: false,
        };
      } else if (name === "row") {
        row = Number(attributes().r ?? row + 1);
        cell = { ...cell, column: -1 };
      } else if (name === "f") cell.hasFormula = true;
      else if (name === "rPh") isPhonetic = true;
      else if (name === "mergeCell") {
        const merge = mergeOf(attributes().ref ?? "");
        if (merge) listener.merge?.(merge);
      }
    },
    text(text) {
      if (isValue) cell.value += text;
    },
    close(name) {
      isValue = false;
      if (name === "c" && (cell.value !== "" || (cell.hasFormula && cell.type === "n"))) {
        if (!(cell.column >= 0 && cell.column < MOST_COLUMNS && cells.length < MOST_COLUMNS))
          throw new Error("A cell is outside its sheet.");
        cell.value = unescapeCell(cell.value);
        cells.push(cell);
      } else if (name === "row" && cells.length > 0) {
        if (!(Number.isInteger(row) && row > 0 && row <= MOST_ROWS)) throw new Error("A row is outside its sheet.");
        listener.row(row, cells);
        cells = [];
      } else if (name === "rPh") isPhonetic = false;
    },
    pause: listener.pause,
  });
}
