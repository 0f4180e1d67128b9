// Finding a table's columns by name, and seeing one as categories.
import { closest, distance } from "fastest-levenshtein";
import { InputError, type Remedy } from "../base/errors";
import { compareCodePoints, formatValue, listSome } from "../base/text";
import { isInSharedMemory, newArray } from "../platform/shared-memory";
import type { CategoryColumn, Column, Table } from "./types";

function foldCase(name: string): string {
  return name.normalize("NFC").trim().toLowerCase();
}

function columnsCalled({ columns }: Table, name: string): Column[] {
  const exact = columns.find((column) => column.name === name);
  return exact ? [exact] : columns.filter((column) => foldCase(column.name) === foldCase(name));
}

export function hasColumn(table: Table, name: string): boolean {
  return columnsCalled(table, name).length === 1;
}

/** Finds a column by its exact name or, where only one column fits, in any letter case. */
export function findColumn(table: Table, name: string, remedy?: Remedy): Column {
  const alike = columnsCalled(table, name);
  if (alike.length === 1) return alike[0];
  const names = table.columns.map((column) => column.name);
  const nearest = alike[0]?.name ?? closest(name, names);
  const isNear = distance(foldCase(name), foldCase(nearest)) <= Math.max(2, name.length / 3);
  const hint = isNear ? `Did you mean "${nearest}"?` : `Choose one of: ${listSome(names, 12)}.`;
  throw new InputError(`There is no column "${name}". ${hint}`, { remedy });
}

export function findColumns(table: Table, names: readonly string[] = []): Set<Column> {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return new Set(names.map((name) => byName.get(name) ?? findColumn(table, name)));
}

/** A column's values as unordered categories. */
export function asCategory(column: Column): CategoryColumn {
  if (column.type === "category") return column;
  const { name, missing, type, values } = column;
  const named = Array.from(new Set(values))
    .filter((value) => !Number.isNaN(value))
    .map((value) => ({ value, level: formatValue(value, type) }))
    .sort((a, b) => compareCodePoints(a.level, b.level));
  const codeOf = new Map(named.map(({ value }, code) => [value, code]));
  const codes = newArray(Int32Array, values.length, isInSharedMemory(values));
  for (let row = 0; row < values.length; row++) codes[row] = codeOf.get(values[row]) ?? -1;
  return { name, missing, type: "category", codes, levels: named.map(({ level }) => level) };
}

/** A column's numbers, or its levels' codes. */
export function valuesOf(column: Column): Float64Array | Int32Array {
  return column.type === "category" ? column.codes : column.values;
}
