// Which files are tables and which are saved trees.
import * as vscode from "vscode";
import { host } from "#host";
import { isBinaryTable, tableEndings } from "../../base/table-formats";
import { recall } from "./memory";

const MAX_LISTED = 1000;
const MAX_FOLDERS_WALKED = 300;
const SKIPPED_FOLDERS = ["node_modules", "site-packages", ".git"];

export { tableEndings };

/** Rainbow CSV's. Without it a table is plain text. */
const tableLanguages = ["csv", "tsv", "csv (semicolon)", "csv (pipe)", "csv (whitespace)", "dynamic csv"];

export function hasTableEnding(uri: vscode.Uri): boolean {
  return tableEndings.includes(host.posix.extname(uri.path).slice(1).toLowerCase());
}

export function isSavedTree(uri: vscode.Uri): boolean {
  return /\.tree\.json$/i.test(uri.path);
}

/** Whatever has been trained on counts too, whatever its name. */
export function isTable({ uri, languageId }: vscode.TextDocument): boolean {
  if (isBinaryTable(uri.path)) return false;
  return hasTableEnding(uri) || tableLanguages.includes(languageId) || recall(uri) !== undefined;
}

/** A glob for names with these endings, in any letter case. */
function globFor(endings: readonly string[]): string {
  const anyCase = (ending: string): string =>
    ending.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return `**/*.{${endings.map(anyCase).join(",")}}`;
}

/** Level by level, so that a large workspace's deepest folders are the ones left out. */
async function walk(top: vscode.Uri, endings: string[]): Promise<vscode.Uri[]> {
  const found: vscode.Uri[] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const [name, type] of await vscode.workspace.fs.readDirectory(folder).then(undefined, () => [])) {
      const uri = vscode.Uri.joinPath(folder, name);
      if (type & vscode.FileType.Directory) {
        if (folders.length < MAX_FOLDERS_WALKED && !SKIPPED_FOLDERS.includes(name)) folders.push(uri);
      } else if (endings.some((ending) => name.toLowerCase().endsWith(`.${ending}`))) found.push(uri);
    }
  }
  return found.slice(0, MAX_LISTED);
}

/** The nearest to the top first. */
export async function workspaceFiles(endings: string[]): Promise<vscode.Uri[]> {
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  // A virtual file system need not come with a search, and `findFiles` would wait for one for ever.
  const found = folders.some(({ scheme }) => scheme === "file" || scheme === "vscode-remote")
    ? await vscode.workspace.findFiles(globFor(endings), `**/{${SKIPPED_FOLDERS.join(",")}}/**`, MAX_LISTED)
    : (await Promise.all(folders.map((folder) => walk(folder, endings)))).flat();
  const depth = ({ path }: vscode.Uri): number => path.split("/").length;
  return found.sort((a, b) => depth(a) - depth(b) || a.path.localeCompare(b.path));
}
