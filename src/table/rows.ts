// A table's rows as the user knows them: by their lines and their cells. With no text, row n is on line n + 1.

import { lastAtMost } from "../base/numbers";
import { formatValue } from "../base/text";
import type { Column, Table, TableText } from "./types";

type Lines = Pick<TableText, "lines" | "extraLines">;

export function lineOf({ text }: { text?: Pick<TableText, "lines"> }, row: number): number {
  return text ? text.lines[row] : row + 1;
}

export function lastLineOf(table: Table, row: number): number {
  return lineOf(table, row) + (table.text?.extraLines[row] ?? 0);
}

/** The row that has any of its text on the line. */
export function rowAtLine({ lines, extraLines }: Lines, line: number): number | undefined {
  const row = lastAtMost(lines.length, (index) => lines[index], line);
  return row >= 0 && line <= lines[row] + extraLines[row] ? row : undefined;
}

export function spellCell(column: Column, row: number): string {
  if (column.type === "category") return column.levels[column.codes[row]] ?? "";
  return Number.isNaN(column.values[row]) ? "" : formatValue(column.values[row], column.type);
}

/** Visits the rows' cells as the text has them, or else as their values are spelled. */
export async function visitRows(
  { text, columns }: Table,
  rows: Iterable<number>,
  visit: (cells: string[]) => void,
): Promise<void> {
  if (text) return text.visitCells(rows, visit);
  for (const row of rows) visit(columns.map((column) => spellCell(column, row)));
}
