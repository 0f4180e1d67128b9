// A table's columns at a glance.
import type { Executor } from "../base/executor";
import { distinctCount, inferTask, isNamedAsIdentifier, likelyTarget, sortColumns, whyLeftOut } from "../learn";
import { isCommonLevel } from "../model/disclosure";
import { histogram, levelCounts } from "../model/distributions";
import type { Distribution, TableSummary } from "../model/views";
import type { CategoryColumn, Column, Table } from "../table/types";

/** A column that is named as an identifier may still hold a few kinds, as `plan_id` does. */
const FEW_CODES = 20;

function rowsByLevel({ levels, codes }: CategoryColumn): Int32Array {
  const counts = new Int32Array(levels.length);
  for (const code of codes) if (code >= 0) counts[code]++;
  return counts;
}

export function distributionOf(column: Column): Distribution {
  return column.type === "category" ? levelCounts(column.levels, rowsByLevel(column)) : histogram(column.values);
}

export function commonLevels({ columns, rowCount }: Table, executor: Executor): [string, string[]][] {
  return columns.flatMap((column): [string, string[]][] => {
    executor.checkCancelled();
    if (column.type !== "category" || whyLeftOut(column, rowCount)) return [];
    const { name, levels } = column;
    if (isNamedAsIdentifier(column) && levels.length > FEW_CODES) return [];
    const counts = rowsByLevel(column);
    return [[name, levels.filter((_, code) => isCommonLevel(counts[code], levels.length, rowCount))]];
  });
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
