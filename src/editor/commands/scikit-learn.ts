// Inserts the Python function that saves a tree that scikit-learn fitted.
import * as vscode from "vscode";
import { scikitLearnSnippet } from "../../engine/api";
import { showText } from "../files/show";

/** Inserts the function above the cursor's line, so that no statement is cut in two, or else in a new document. */
export async function insertScikitLearnFunction(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "python") {
    await showText(scikitLearnSnippet, "python");
    return;
  }
  const line = editor.document.lineAt(editor.selection.active);
  const snippet = new vscode.SnippetString().appendText(scikitLearnSnippet + (line.isEmptyOrWhitespace ? "" : "\n\n"));
  await editor.insertSnippet(snippet, new vscode.Position(line.lineNumber, line.firstNonWhitespaceCharacterIndex));
}
