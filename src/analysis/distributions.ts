// A table's columns at a glance.
import type { Executor } from "../base/executor";
import { distinctCount, inferTask, likelyTarget, sortColumns, whyLeftOut } from "../learn";
import { histogram, levelCounts } from "../model/distributions";
import type { Distribution, TableSummary } from "../model/views";
import type { Column, Table } from "../table/types";

export function distributionOf(column: Column): Distribution {
  if (column.type !== "category") return histogram(column.values);
  const counts = new Int32Array(column.levels.length);
  for (const code of column.codes) if (code >= 0) counts[code]++;
  return levelCounts(column.levels, counts);
}

export async function summarizeTable(
  table: Table,
  name: string,
  isAuto: boolean,
  executor: Executor,
): Promise<TableSummary> {
  const { rowCount, reading, notices, filter } = table;
  const numeric = table.columns.filter(({ type }) => type !== "category");
  const orders = (await sortColumns(numeric, executor)).reverse();
  const columns = table.columns.map((column) => {
    executor.checkCancelled();
    return {
      name: column.name,
      type: column.type,
      missing: column.missing,
      distinct: column.type === "category" ? column.levels.length : distinctCount(orders.pop() as Int32Array),
      leftOut: whyLeftOut(column, rowCount, isAuto),
      expression: table.derived?.find(({ name }) => name === column.name)?.expression,
      task: inferTask(column, rowCount),
    };
  });
  return { name, rows: rowCount, columns, likelyTarget: likelyTarget(table), reading, notices, filter };
}
