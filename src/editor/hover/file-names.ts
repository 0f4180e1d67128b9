// Finds a string in code that may name a table or a model. It runs on every hover, so it reads one line and no file.
import * as vscode from "vscode";
import { modelEndings } from "../../base/model-formats";
import { tableEndings } from "../../base/table-formats";

export const codeLanguages = ["python", "r", "javascript", "javascriptreact", "typescript", "typescriptreact"];

/** A pickled model's hover says how to save it in a form that opens. */
const endings = [...tableEndings, ...modelEndings, "bin", "pkl", "pickle", "joblib"];
const NAME_IN_QUOTES = new RegExp(`(["'\`])((?:(?!\\1).)+\\.(?:${endings.join("|")}))\\1`, "gi");
/** What the libraries' own functions are given is a model, whatever its name. */
const NAME_IN_CALL = /(?<=(?:(?:save|load)_model\(|model_file ?=|[lx]gb\.load\() ?r?)(["'])((?:(?!\1).)+)\1/g;
/** No path is longer, and minified code has very long lines. */
const REACH = 500;

export interface FileName {
  path: string;
  range: vscode.Range;
}

export function fileNameAt(document: vscode.TextDocument, { line, character }: vscode.Position): FileName | undefined {
  const from = Math.max(0, character - REACH);
  const text = document.lineAt(line).text.slice(from, character + REACH);
  for (const { 0: literal, 2: path, index } of [...text.matchAll(NAME_IN_CALL), ...text.matchAll(NAME_IN_QUOTES)]) {
    const range = new vscode.Range(line, from + index, line, from + index + literal.length);
    if (range.start.character <= character && character < range.end.character) return { path, range };
  }
  return undefined;
}
