// Small questions about a file's address: its name, its document, its tabs.
import * as vscode from "vscode";
import { host } from "#host";
import { addressKey } from "./paths";

export function nameOf(uri: vscode.Uri): string {
  return host.posix.basename(uri.path);
}

/** `iris`, for `iris.csv` and `iris.tree.json`. */
export function stemOf(uri: vscode.Uri): string {
  return nameOf(uri).replace(/(?<=.)(\.tree\.json|\.[^.]*)$/i, "");
}

export function folderOf(uri: vscode.Uri): vscode.Uri {
  // A query, such as a Git revision's, names the file itself.
  return uri.with({ path: host.posix.dirname(uri.path), query: "", fragment: "" });
}

/** Equal for two addresses of one file. */
export function keyOf(address: vscode.Uri | string): string {
  return addressKey(address.toString(), host.system);
}

export function isSame(a: vscode.Uri | undefined, b: vscode.Uri | undefined): boolean {
  return a !== undefined && b !== undefined && keyOf(a) === keyOf(b);
}

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSame(document.uri, uri));
}

/** A tab knows its file even when the file is too large for its text to reach extensions. */
export function uriOfTab(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** The one in the active group comes first. */
export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter((tab) => isSame(uriOfTab(tab), uri)).sort((a, b) => +b.group.isActive - +a.group.isActive);
}

export async function isFile(uri: vscode.Uri): Promise<boolean> {
  if (uri.scheme === "untitled") return false;
  const status = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  // A link to a file has both types.
  return ((status?.type ?? 0) & vscode.FileType.File) !== 0;
}
