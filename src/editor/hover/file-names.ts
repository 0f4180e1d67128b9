// Finds a string in code that names a table or a saved tree. It runs on every hover, so it reads one line and no file.
import * as vscode from "vscode";

export const codeLanguages = ["python", "r", "javascript", "javascriptreact", "typescript", "typescriptreact"];

const NAME_IN_QUOTES = /(["'`])((?:(?!\1).)+\.(?:tree\.json|csv|tsv))\1/gi;
/** No path is longer, and minified code has very long lines. */
const REACH = 500;

export interface FileName {
  path: string;
  range: vscode.Range;
}

export function fileNameAt(document: vscode.TextDocument, { line, character }: vscode.Position): FileName | undefined {
  const from = Math.max(0, character - REACH);
  const text = document.lineAt(line).text.slice(from, character + REACH);
  for (const { 0: literal, 2: path, index } of text.matchAll(NAME_IN_QUOTES)) {
    const range = new vscode.Range(line, from + index, line, from + index + literal.length);
    if (range.start.character <= character && character < range.end.character) return { path, range };
  }
  return undefined;
}
