// Which files are tables and which are saved trees.
import { posix } from "node:path";
import * as vscode from "vscode";
import { recall } from "./memory";

const MAX_LISTED = 1000;

export const tableEndings = ["csv", "tsv"];
/** Rainbow CSV's. Without it a table is plain text. */
const tableLanguages = ["csv", "tsv", "csv (semicolon)", "csv (pipe)", "csv (whitespace)", "dynamic csv"];

export function hasTableEnding(uri: vscode.Uri): boolean {
  return tableEndings.includes(posix.extname(uri.path).slice(1).toLowerCase());
}

export function isSavedTree(uri: vscode.Uri): boolean {
  return /\.tree\.json$/i.test(uri.path);
}

/** Whatever has been trained on counts too, whatever its name. */
export function isTable({ uri, languageId }: vscode.TextDocument): boolean {
  return hasTableEnding(uri) || tableLanguages.includes(languageId) || recall(uri) !== undefined;
}

/** A glob for names with these endings, in any letter case. */
function globFor(endings: readonly string[]): string {
  const anyCase = (ending: string): string =>
    ending.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return `**/*.{${endings.map(anyCase).join(",")}}`;
}

/** The nearest to the top first. */
export async function workspaceFiles(endings: string[]): Promise<vscode.Uri[]> {
  const found = await vscode.workspace.findFiles(
    globFor(endings),
    "**/{node_modules,site-packages,.git}/**",
    MAX_LISTED,
  );
  const depth = ({ path }: vscode.Uri): number => path.split("/").length;
  return found.sort((a, b) => depth(a) - depth(b) || a.path.localeCompare(b.path));
}
