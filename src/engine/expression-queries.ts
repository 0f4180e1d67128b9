// Questions about a filter or a derived column that is being written, and a node's rows as a filter.
import { nodeConditions } from "../analysis/node-condition";
import { InputError } from "../base/errors";
import type { Executor } from "../base/executor";
import { deriveColumn } from "../expression/derive";
import { rowsWhere } from "../expression/filter";
import { parseExpression } from "../expression/syntax";
import { inferTask } from "../learn";
import { isStackTop } from "../model/members";
import type { ExpressionTrial } from "../model/views";
import { formatMeasure } from "../model/words";
import { spellCell } from "../table/rows";
import type { Request } from "./api";
import { type CachedModel, trainedModelOf } from "./model-cache";
import type { CachedTable } from "./table-cache";

const EXAMPLES = 4;
const ROWS_FOR_EXAMPLES = 1000;

/** `before` has the derived columns that the expression may name. Nothing is kept. */
export function tryExpression(
  before: CachedTable,
  { option, text }: Request<"tryExpression">,
  executor: Executor,
): ExpressionTrial {
  const { rowCount: totalRows, notices: known } = before.table;
  if (option === "where") {
    const [{ length: rows }, notices] = rowsWhere(before.table, text, executor);
    return { rows, totalRows, notices };
  }
  const { columns, notices } = deriveColumn(before.table, text, executor);
  const column = columns[columns.length - 1];
  const examples = new Set<string>();
  for (let row = 0; row < Math.min(totalRows, ROWS_FOR_EXAMPLES) && examples.size < EXAMPLES; row++) {
    const cell = spellCell(column, row);
    if (cell) examples.add(column.type === "number" && !/^-?\d+$/.test(cell) ? formatMeasure(Number(cell)) : cell);
  }
  const task = inferTask(column, totalRows);
  return {
    rows: totalRows - column.missing,
    totalRows,
    examples: [...examples],
    task,
    notices: notices.slice(known.length),
  };
}

/** The filter in force, narrowed to a node's rows. */
export function nodeFilter(cached: CachedModel, { member, node }: Request<"nodeFilter">, executor: Executor): string {
  if (isStackTop(cached.model, member)) {
    throw new InputError("This tree splits on other trees' answers, which no filter can name. Choose another tree.");
  }
  const bound = trainedModelOf(cached, executor);
  const conditions = nodeConditions(bound, member, node);
  const earlier = bound.table.filter?.condition;
  if (earlier === undefined) return conditions.join(" and ");
  const syntax = parseExpression(earlier);
  return [syntax.kind === "call" && syntax.name === "or" ? `(${earlier})` : earlier, ...conditions].join(" and ");
}
