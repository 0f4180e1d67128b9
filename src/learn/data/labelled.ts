// Which columns of numbers are wanted as labels, where their values would lose something of their cells.
import type { Options } from "../../model/options";
import { findColumn, hasColumn } from "../../table/columns";
import type { Column, NumberColumn, Table } from "../../table/types";
import { fewRepeatedValues } from "./roles";
import { trainingSetOptions } from "./training-set";

/** A name that is not found is left to training to report. */
export function labelledColumns(table: Table, options: Options): NumberColumn[] {
  const { target, task, categorical = [] } = trainingSetOptions(options);
  const find = (name?: string): Column[] =>
    name !== undefined && hasColumn(table, name) ? [findColumn(table, name)] : [];
  const [named, [predicted]] = [new Set(categorical.flatMap(find)), find(target)];
  return table.columns.filter((column): column is NumberColumn => {
    if (column.type === "category" || !column.loses) return false;
    if (column !== predicted) return named.has(column);
    if (task) return task === "classification";
    return named.has(column) || (column.loses === "words" && fewRepeatedValues(column, table.rowCount) !== undefined);
  });
}
