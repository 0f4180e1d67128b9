// Puts files and new text in front of the user.
import * as vscode from "vscode";
import type { TextRange } from "../../base/reading";
import { documentOf, isFile, tabsOf } from "./addresses";

export function toRange({ line, character, endLine, endCharacter }: TextRange): vscode.Range {
  return new vscode.Range(line - 1, character, endLine - 1, endCharacter);
}

/** The group before the given one, where a panel's table usually is, or else the one after it. */
export function columnBeside(column: vscode.ViewColumn | undefined): vscode.ViewColumn {
  if (column === undefined) return vscode.ViewColumn.Active;
  return column > vscode.ViewColumn.One ? column - 1 : vscode.ViewColumn.Two;
}

/** Works on files too large for `showTextDocument`. `beside` is a group to leave in view. */
export async function showFile(
  uri: vscode.Uri,
  { line, beside, preserveFocus }: { line?: number; beside?: vscode.ViewColumn; preserveFocus?: boolean } = {},
): Promise<void> {
  const open = tabsOf(uri).find(({ group }) => group.viewColumn !== beside);
  const options: vscode.TextDocumentShowOptions = {
    viewColumn: open?.group.viewColumn ?? columnBeside(beside),
    selection: line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0),
    preview: false,
    preserveFocus,
  };
  await vscode.commands.executeCommand("vscode.openWith", uri, "default", options);
}

/** Shows an untitled document that saving puts at `place`, or under a numbered name if that is taken. */
async function showNamed(content: string, place: vscode.Uri, beside?: vscode.ViewColumn): Promise<vscode.TextDocument> {
  let file = place;
  for (let copy = 2; documentOf(file.with({ scheme: "untitled" })) || (await isFile(file)); copy++) {
    file = place.with({ path: place.path.replace(/\.[^.]*$/, `_${copy}$&`) });
  }
  // Only `openTextDocument` ties the document to its place: opened by a command, it is named after its first line.
  const document = await vscode.workspace.openTextDocument(file.with({ scheme: "untitled" }));
  const editor = await vscode.window.showTextDocument(document, { viewColumn: columnBeside(beside), preview: false });
  const start = new vscode.Position(0, 0);
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, start, content);
  await vscode.workspace.applyEdit(edit);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection);
  // An unsaved document that is not shown within moments also gets a tab in the active group.
  const strays = tabsOf(document.uri).filter(({ group }) => group.viewColumn !== editor.viewColumn);
  if (editor.viewColumn !== undefined) await vscode.window.tabGroups.close(strays, true);
  return document;
}

/**
 * Opens text as an untitled document, in plain text if no extension knows the language. Without a `place` on disk,
 * VS Code names it after its first line.
 */
export async function showText(
  content: string,
  language: string,
  beside?: vscode.ViewColumn,
  place?: vscode.Uri,
): Promise<vscode.TextDocument> {
  if (place?.scheme === "file") return showNamed(content, place, beside);
  const isKnown = (await vscode.languages.getLanguages()).includes(language);
  const document = await vscode.workspace.openTextDocument({ content, language: isKnown ? language : "plaintext" });
  await vscode.window.showTextDocument(document, { viewColumn: columnBeside(beside), preview: false });
  return document;
}
