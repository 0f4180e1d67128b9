// The one question that training asks.
import * as vscode from "vscode";
import { Cancelled } from "../../base/errors";
import { countOf } from "../../base/text";
import type { ColumnSummary, TableSummary } from "../../model/views";
import { asLabel } from "../escape";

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

export function pickTarget(table: TableSummary, preselected: string | undefined): Promise<string> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { name: string }>();
  picker.title = `${table.name} (${countOf(table.rows, "row")})`;
  picker.placeholder = "Choose the column to predict";
  picker.items = table.columns.map((column) => ({
    name: column.name,
    label: asLabel(column.name),
    description: describe(column),
    iconPath: new vscode.ThemeIcon(icons[column.type]),
  }));
  picker.activeItems = picker.items.filter(({ name }) => name === preselected);
  // An editor that is still opening takes the focus for a moment.
  picker.ignoreFocusOut = true;
  return new Promise<string>((resolve, reject) => {
    picker.onDidAccept(() => {
      const [chosen] = picker.selectedItems;
      if (chosen) resolve(chosen.name);
    });
    picker.onDidHide(() => reject(new Cancelled()));
    picker.show();
  }).finally(() => picker.dispose());
}
