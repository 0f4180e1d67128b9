// Which of a table's columns are a model's: by name, or by position where the model's have no names.
import { InputError } from "../../base/errors";
import { countOf, listSome } from "../../base/text";
import { whyLeftOut } from "../../learn";
import type { SavedModel } from "../../model/format/schema";
import { isImported } from "../../predict/expected";
import type { Column, Table } from "../../table/types";
import { looseName, quoted } from "../../table/values/labels";

/** What LightGBM, XGBoost and scikit-learn call the columns of an array. */
const NUMBERED = /^(?:Column_|f|x)(\d+)$/;

export function hasUnnamedColumns(saved: SavedModel): boolean {
  return isImported(saved) && saved.columns.every(({ name }, at) => NUMBERED.exec(name)?.[1] === String(at));
}

/** The column of each name that has one. Failing the exact name, LightGBM's spelling of it, then any case and spacing. */
export function matchByName(wanted: readonly string[], { columns }: Pick<Table, "columns">): Map<string, Column> {
  const found = new Map<string, Column>();
  const spellings = [(name: string) => name, (name: string) => name.replaceAll(" ", "_"), looseName];
  for (const spell of spellings) {
    const taken = new Set(found.values());
    const free = new Map<string, Column | undefined>();
    for (const column of columns) {
      if (!taken.has(column)) free.set(spell(column.name), free.has(spell(column.name)) ? undefined : column);
    }
    for (const name of wanted) {
      const column = found.has(name) ? undefined : free.get(spell(name));
      if (column && free.delete(spell(name))) found.set(name, column);
    }
  }
  return found;
}

/** The columns that may have been an array's, with `spare` more. Identifiers are left out while there are too many. */
export function arrayColumns(table: Table, count: number, spare: number, target?: Column): Column[] {
  const columns = table.columns.filter((column) => column !== target && !column.isRowIndex);
  const useful = columns.filter((column) => !whyLeftOut(column, table.rowCount));
  return columns.length > count && useful.length >= count && useful.length <= count + spare ? useful : columns;
}

export function matchByPosition(saved: SavedModel, columns: Column[], tableName: string): Map<string, Column> {
  const names = saved.columns.map(({ name }) => name);
  if (columns.length === names.length) return new Map(names.map((name, at) => [name, columns[at]]));
  throw new InputError(
    `The model's ${countOf(names.length, "column has", "columns have")} no names, so they are matched by position, and ` +
      `${tableName} has ${columns.length} to match. Keep only the model's columns, in order, and the target; or name them ${listSome(names.map(quoted), 3)}.`,
  );
}
