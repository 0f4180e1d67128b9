// Some of a table's rows as a table of their own, made from its columns and not from its file.
import type { Executor } from "../base/executor";
import { sharedArray } from "../platform/shared-memory";
import { rowAtLine } from "./rows";
import type { CategoryColumn, Column, NumberColumn, Table, TableText } from "./types";

function selectValues({ values: all }: NumberColumn, rows: Int32Array): Pick<NumberColumn, "values" | "missing"> {
  const values = sharedArray(Float64Array, rows.length);
  let missing = 0;
  for (let at = 0; at < rows.length; at++) {
    values[at] = all[rows[at]];
    missing += +Number.isNaN(values[at]);
  }
  return { values, missing };
}

/** Levels that none of the rows has are dropped, and the rest keep their order. */
function selectCodes(column: CategoryColumn, rows: Int32Array): Pick<CategoryColumn, "codes" | "levels" | "missing"> {
  const counts = new Int32Array(column.levels.length + 1);
  for (let at = 0; at < rows.length; at++) counts[column.codes[rows[at]] + 1]++;
  const levels: string[] = [];
  const recoded = counts.map((count, at) => (at > 0 && count > 0 ? levels.push(column.levels[at - 1]) - 1 : -1));
  const codes = sharedArray(Int32Array, rows.length);
  for (let at = 0; at < rows.length; at++) codes[at] = recoded[column.codes[rows[at]] + 1];
  return { codes, levels, missing: counts[0] };
}

function selectText(text: TableText, rows: Int32Array): TableText {
  const places = { lines: rows.map((row) => text.lines[row]), extraLines: rows.map((row) => text.extraLines[row]) };
  return {
    ...places,
    visitCells: (some, visit) =>
      text.visitCells(
        Int32Array.from(some, (row) => rows[row]),
        visit,
      ),
    async locate(line, character) {
      const found = await text.locate(line, character);
      return found && { ...found, row: rowAtLine(places, line) };
    },
    diagnostics: () => text.diagnostics(),
  };
}

/** `rows` are ascending. Each column remembers its `origin`, whose order spares it a sort of its own. */
export function selectRows(table: Table, rows: Int32Array, executor: Executor): Table {
  const { rowCount } = table;
  const kept = sharedArray(Int32Array, 2 * Math.ceil(rowCount / 32));
  for (let at = rows.length - 1; at >= 0; at--) {
    const word = 2 * (rows[at] >> 5);
    kept[word] |= 1 << (rows[at] & 31);
    kept[word + 1] = at;
  }
  const columns = table.columns.map((column): Column => {
    executor.checkCancelled();
    const made = { cache: undefined, origin: { column, rowCount, kept } };
    return column.type === "category"
      ? { ...column, ...made, ...selectCodes(column, rows) }
      : { ...column, ...made, ...selectValues(column, rows) };
  });
  return { ...table, rowCount: rows.length, columns, text: table.text && selectText(table.text, rows) };
}
