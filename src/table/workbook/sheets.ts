// Which of a workbook's sheets hold tables, and which one is read.
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { Source } from "../../base/reading";
import { listSome } from "../../base/text";
import { withBytes } from "../source";
import { decoding, loadLibraries } from "../typed/binary";
import { quoted } from "../values/labels";
import { Archive } from "./archive";
import { type Book, openBook, type SheetEntry } from "./book";
import { readRows } from "./rows";

/** A table shows itself within so many filled rows: as a header and two more, each of at least two cells. */
const ROWS_TRIED = 1000;
const TABLE_ROWS = 3;

export async function withBook<Result>(source: Source, use: (book: Book) => Result): Promise<Result> {
  const libraries = await loadLibraries();
  return withBytes(source, (bytes) =>
    decoding(source, "its content", () => use(openBook(new Archive(bytes, libraries)))),
  );
}

/** The visible sheets that hold a table or, if none does, those that hold anything. Only their heads are read. */
export function tableSheets(book: Book, executor: Executor): SheetEntry[] {
  const visible = book.sheets.filter(({ isHidden }) => !isHidden);
  if (visible.length === 1) return visible;
  const heads = visible.map((sheet) => {
    const head = { sheet, filled: 0, wide: 0 };
    readRows(book, sheet.path, {
      row(_, cells) {
        head.filled++;
        if (cells.length > 1) head.wide++;
      },
      pause() {
        executor.checkCancelled();
        return head.wide >= TABLE_ROWS || head.filled >= ROWS_TRIED;
      },
    });
    return head;
  });
  const tables = heads.filter(({ wide }) => wide >= TABLE_ROWS);
  return (tables.length > 0 ? tables : heads.filter(({ filled }) => filled > 0)).map(({ sheet }) => sheet);
}

export function listSheets(source: Source, executor: Executor): Promise<string[]> {
  return withBook(source, (book) => tableSheets(book, executor).map(({ name }) => name));
}

export function sheetNames(sheets: SheetEntry[]): string {
  return listSome(
    sheets.map(({ name }) => quoted(name)),
    20,
  );
}

/** The sheet that was asked for, else the only one of `tables`, else the `usual` one: that a model was trained on. */
export function chooseSheet(book: Book, tables: SheetEntry[], asked?: string, usual?: string): SheetEntry {
  const { name } = book.archive.bytes.source;
  const advice = { settings: ["sheet"] };
  // Excel lets no two sheets differ only in case.
  const called = (wanted?: string) => (sheet: SheetEntry) => sheet.name.toLowerCase() === wanted?.toLowerCase();
  if (asked !== undefined) {
    const sheet = book.sheets.find(called(asked));
    if (sheet) return sheet;
    throw new InputError(`${name} has no sheet ${quoted(asked)}. Choose one of ${sheetNames(book.sheets)}.`, advice);
  }
  if (tables.length === 0) throw new InputError(`${name} is empty. Add a row of column names, then rows of data.`);
  const sheet = tables.length === 1 ? tables[0] : tables.find(called(usual));
  if (sheet) return sheet;
  throw new InputError(`Several sheets of ${name} hold tables. Choose one of ${sheetNames(tables)}.`, advice);
}
