// Gives users the Python functions that save and show the models that other libraries fitted.
import * as vscode from "vscode";
import { Cancelled } from "../../base/errors";
import { scikitLearnSnippet } from "../../engine/api";
import { isFile } from "../files/addresses";
import { showText } from "../files/show";
import { placeBeside, writeFile } from "../files/write";
import { tell } from "../messages";

const MODULE = "save_tree.py";
const IMPORT = "from save_tree import save_tree, show_tree";

/** Inserts above the cursor's line, so that no statement is cut in two, and at its indentation. Returns that line. */
async function insertAbove(editor: vscode.TextEditor, code: string, gap: string): Promise<number> {
  const line = editor.document.lineAt(editor.selection.active);
  const snippet = new vscode.SnippetString().appendText(code + (line.isEmptyOrWhitespace ? "" : gap));
  await editor.insertSnippet(snippet, new vscode.Position(line.lineNumber, line.firstNonWhitespaceCharacterIndex));
  return line.lineNumber;
}

/** Among someone's own code, the module's imports and helpers must not take the place of their names. */
function enclosed(module: string): string {
  const body = module.replace(/^(?=.)/gm, "    ");
  return `def _tree_functions():\n${body}\n    return save_tree, show_tree\n\n\nsave_tree, show_tree = _tree_functions()\n`;
}

/** Puts the functions at the cursor of Python code, folded, or else in a new document. */
export async function insertScikitLearnFunction(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "python") {
    await showText(scikitLearnSnippet, "python");
    return;
  }
  const line = await insertAbove(editor, enclosed(scikitLearnSnippet), "\n\n");
  await vscode.commands.executeCommand("editor.fold", { selectionLines: [line], levels: 1, direction: "down" });
}

async function mayWrite(place: vscode.Uri): Promise<boolean> {
  if (!(await isFile(place))) return true;
  const present = await vscode.workspace.decode(await vscode.workspace.fs.readFile(place), { encoding: "utf8" });
  if (present.replaceAll("\r\n", "\n") === scikitLearnSnippet) return false;
  const question = `There is already a ${MODULE} here, which differs from this version's. Replace it?`;
  if (await vscode.window.showWarningMessage(question, { modal: true }, "Replace")) return true;
  throw new Cancelled();
}

/** Writes the functions as a module beside the code or notebook at hand, and imports them at its cursor. */
export async function addPythonModule(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const origin = vscode.window.activeNotebookEditor?.notebook.uri ?? editor?.document.uri;
  const place = placeBeside(origin, MODULE);
  if (await mayWrite(place)) await writeFile(place, scikitLearnSnippet);
  const isImporter = editor?.document.languageId === "python" && editor.document.uri.path !== place.path;
  if (isImporter && !editor.document.getText().includes("from save_tree import")) {
    await insertAbove(editor, `${IMPORT}\n`, "");
  }
  tell("info", `${vscode.workspace.asRelativePath(place)} is ready. Use it with: ${IMPORT}`);
}
