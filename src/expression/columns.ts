// Between terms and a table's columns: the columns as an expression sees them, and a term's values as a new column.
import type { Formula } from "../base/formula";
import { compareCodePoints } from "../base/text";
import { newArray } from "../platform/shared-memory";
import { asCategory } from "../table/columns";
import type { Column, Table } from "../table/types";
import { isBoolean, tidyLabel } from "../table/values/labels";
import type { Scope } from "./check";
import { compile, type Reader } from "./evaluate";
import { valueTypeOf } from "./formulas";
import { columnsIn, isNull, type Term, type Value } from "./terms";

export type Rows = Pick<Table, "rowCount" | "columns">;

export interface Computing {
  checkCancelled(): void;
  /** Whether other threads will read the result. */
  isShared: boolean;
}

const ROWS_BETWEEN_CHECKS = 0xffff;

/** A column that holds only true and false is a condition. */
function inputOf(column: Column): Formula["inputs"][number] {
  const isCondition = column.type === "category" && column.levels.length > 0 && column.levels.every(isBoolean);
  return { name: column.name, type: isCondition ? "boolean" : column.type };
}

export function scopeOf({ columns }: Rows): Scope {
  return new Map(columns.map((column) => [column.name, valueTypeOf(inputOf(column))]));
}

export function inputsIn(term: Term, { columns }: Rows): Formula["inputs"] {
  const names = columnsIn(term);
  return columns.filter(({ name }) => names.has(name)).map(inputOf);
}

/** A column that is absent, or that holds text in place of numbers, is NULL in every row. */
function columnReader(column: Column | undefined, type: Term["type"]): Reader {
  if (!column) return () => NaN;
  if (type === "number" || type === "date") {
    if (column.type === "category") return () => NaN;
    const { values } = column;
    return (row) => values[row];
  }
  const { codes, levels } = asCategory(column);
  const values = levels.map(tidyLabel).map((label): Value => {
    if (type === "text") return label || NaN;
    return isBoolean(label) ? +(label.toLowerCase() === "true") : NaN;
  });
  return (row) => (codes[row] < 0 ? NaN : values[codes[row]]);
}

/** Calls `visit` with the term's value in each row. */
export function visitValues(
  term: Term,
  { rowCount, columns }: Rows,
  { checkCancelled }: Pick<Computing, "checkCancelled">,
  visit: (value: Value, row: number) => void,
): void {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const readers = new Map<string, Reader>();
  const read = compile(term, (name, type) => {
    if (!readers.has(name)) readers.set(name, columnReader(byName.get(name), type));
    return readers.get(name) as Reader;
  });
  for (let row = 0; row < rowCount; row++) {
    if ((row & ROWS_BETWEEN_CHECKS) === 0) checkCancelled();
    visit(read(row), row);
  }
}

function labelOf(value: Value): string {
  if (typeof value === "string") return tidyLabel(value);
  return isNull(value) ? "" : String(value === 1);
}

/** A condition gives the levels false and true. Text is tidied as a cell is, so an empty one is missing. */
export function computeColumn(name: string, term: Term, rows: Rows, computing: Computing): Column {
  let missing = 0;
  if (term.type === "number" || term.type === "date") {
    const values = newArray(Float64Array, rows.rowCount, computing.isShared);
    visitValues(term, rows, computing, (value, row) => {
      // Adding 0 turns -0 into 0.
      values[row] = (value as number) + 0;
      if (isNull(value)) missing++;
    });
    return { name, type: term.type, values, missing };
  }
  const codes = newArray(Int32Array, rows.rowCount, computing.isShared);
  const seen = new Map<Value, number>();
  visitValues(term, rows, computing, (value, row) => {
    if (!seen.has(value)) seen.set(value, seen.size);
    codes[row] = seen.get(value) as number;
  });
  const labels = Array.from(seen.keys(), labelOf);
  const levels = [...new Set(labels)].filter(Boolean).sort(compareCodePoints);
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  const recoded = labels.map((label) => codeOf.get(label) ?? -1);
  for (let row = 0; row < codes.length; row++) {
    codes[row] = recoded[codes[row]];
    if (codes[row] < 0) missing++;
  }
  return { name, type: "category", codes, levels, missing };
}
