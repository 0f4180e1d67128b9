// The one question that training asks.
import * as vscode from "vscode";
import { countOf } from "../../base/text";
import type { ColumnSummary, TableSummary } from "../../model/views";
import { asLabel } from "../escape";
import { pickOne } from "./pick-one";

const icons = { number: "symbol-number", category: "symbol-enum", date: "calendar" };

function describe({ type, task, distinct, missing, leftOut, expression }: ColumnSummary): string {
  const parts = [
    expression !== undefined && `= ${asLabel(expression)}`,
    type,
    task === "classification" ? countOf(distinct, "class", "classes") : task,
    leftOut?.replace("-", " "),
    missing > 0 && `${countOf(missing, "row")} missing`,
    !task && "cannot be the target",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** `onLook` hears of each column that Enter would choose. */
export function pickTarget(
  table: TableSummary,
  preselected: string | undefined,
  onLook?: (column: string) => void,
): Promise<string> {
  const items = table.columns.map((column) => ({
    name: column.name,
    label: asLabel(column.name),
    description: describe(column),
    iconPath: new vscode.ThemeIcon(icons[column.type]),
  }));
  const title = `${table.name} (${countOf(table.rows, "row")})`;
  return pickOne({ title, placeholder: "Choose the column to predict", items, usual: preselected, onLook });
}
