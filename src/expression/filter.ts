// A table's rows for which a condition is true, as a table of their own.
import { InputError, type Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import type { Formula } from "../base/formula";
import { countOf, formatCount } from "../base/text";
import { selectRows } from "../table/select";
import type { Table } from "../table/types";
import { checkCondition } from "./check";
import { inputsIn, scopeOf, visitValues } from "./columns";
import { FILTER_NAME } from "./formulas";
import { absentLevelNotices } from "./notices";
import { isNull } from "./terms";

/** As in SQL, a row for which the condition is NULL is not among them. Refuses a condition that keeps no row. */
export function rowsWhere(table: Table, condition: string, executor: Executor): [Int32Array, Notice[]] {
  const term = checkCondition(condition, scopeOf(table));
  const rows = new Int32Array(table.rowCount);
  let [count, unknown] = [0, 0];
  visitValues(term, table, executor, (value, row) => {
    if (value === 1) rows[count++] = row;
    else if (isNull(value)) unknown++;
  });
  const notices = absentLevelNotices(term, table);
  if (count === 0) {
    const hint = unknown === table.rowCount ? "It is NULL in every row. IS NULL finds a missing value." : "Widen it.";
    throw new InputError(`No row passes the filter. ${notices[0]?.message ?? hint}`, { settings: ["where"] });
  }
  if (unknown > 0) {
    const message = `The filter leaves out ${countOf(unknown, "row")} for which a missing value makes it neither true nor false.`;
    notices.push({ kind: "unknown-condition", level: "info", message });
  }
  return [rows.subarray(0, count), notices];
}

/** A filtered table's condition, as a formula for other tables' rows. */
export function filterFormula({ filter, columns, rowCount }: Table): Formula[] {
  if (!filter) return [];
  // Among the rows that passed, text may be left with only true and false, or a condition with neither.
  const whole = { rowCount, columns: columns.map((column) => column.origin?.column ?? column) };
  const inputs = inputsIn(checkCondition(filter.condition, scopeOf(whole)), whole);
  return [{ name: FILTER_NAME, expression: filter.condition, inputs }];
}

export function filterTable(table: Table, condition: string, executor: Executor): Table {
  const [rows, notices] = rowsWhere(table, condition, executor);
  const message = `The filter keeps ${formatCount(rows.length)} of ${countOf(table.rowCount, "row")}: ${condition}`;
  return {
    ...selectRows(table, rows, executor),
    filter: { condition, totalRows: table.rowCount },
    notices: [...table.notices, { kind: "filter", level: "info", message }, ...notices],
  };
}
