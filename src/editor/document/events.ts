// The event by which VS Code hears of changes to trees. It is wanted at activation, before the rest is loaded.
import * as vscode from "vscode";

export const documentChanges = new vscode.EventEmitter<
  vscode.CustomDocumentEditEvent | vscode.CustomDocumentContentChangeEvent
>();
