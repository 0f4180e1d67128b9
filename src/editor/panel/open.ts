// Opens trees. One that has no file yet is an untitled document, whose address is where saving will suggest to put it.
import * as vscode from "vscode";
import type { Recipe, ReleasedState } from "../../protocol/messages";
import { TREE_VIEW } from "../context";
import { type Handover, handOver } from "../document/handover";
import { storedTrees, storeTree } from "../document/store";
import { keyOf, tabsOf } from "../files/addresses";
import { suggestedPlace } from "../files/write";
import type { TreePanel } from "./panel";
import { panelOf, panelOfDocument, panels } from "./registry";

/** The group after the file's, or after the active one. An empty window is not split. */
function columnFor(uri: vscode.Uri): vscode.ViewColumn {
  const group = tabsOf(uri)[0]?.group ?? vscode.window.tabGroups.activeTabGroup;
  const holdsPanel = panels.some(({ view }) => view.visible && view.viewColumn === group.viewColumn);
  return group.tabs.length === 0 || (holdsPanel && tabsOf(uri).length === 0) ? group.viewColumn : group.viewColumn + 1;
}

async function openDocument(uri: vscode.Uri, options: vscode.TextDocumentShowOptions): Promise<TreePanel> {
  await vscode.commands.executeCommand("vscode.openWith", uri, TREE_VIEW, { preview: false, ...options });
  return panelOfDocument(uri);
}

async function openDraft(
  table: vscode.Uri,
  recipe: Recipe,
  options: vscode.TextDocumentShowOptions,
  handover?: Handover,
): Promise<TreePanel> {
  let uri: vscode.Uri;
  let copy = 0;
  do uri = suggestedPlace(table, `${++copy > 1 ? `-${copy}` : ""}.tree.json`).with({ scheme: "untitled" });
  while (tabsOf(uri).length > 0);
  if (handover) handOver(uri, handover);
  await storeTree(uri, { draft: { table: table.toString(), recipe }, unsaved: [] });
  return openDocument(uri, options);
}

/** The table's unsaved tree. A tab that has not been shown since the window opened is shown, and so gets its panel. */
export async function draftOf(table: vscode.Uri): Promise<TreePanel | undefined> {
  const open = panelOf(table);
  if (open) return open;
  for (const [address, { draft }] of storedTrees()) {
    const uri = vscode.Uri.parse(address);
    const [tab] = draft && !draft.isTableClosed && keyOf(draft.table) === keyOf(table) ? tabsOf(uri) : [];
    if (tab) return openDocument(uri, { viewColumn: tab.group.viewColumn, preserveFocus: true });
  }
  return undefined;
}

const opening = new Map<string, Promise<TreePanel>>();

/** A table has one unsaved tree. A recipe that `isGiven` by a program does not mark it unsaved. */
export async function openPanel(table: vscode.Uri, recipe: Recipe, isGiven?: boolean): Promise<TreePanel> {
  const key = keyOf(table);
  const found = await draftOf(table);
  const open = found ?? (opening.has(key) ? await opening.get(key) : undefined);
  if (!open) {
    const opened = openDraft(table, recipe, { viewColumn: columnFor(table) }).finally(() => opening.delete(key));
    opening.set(key, opened);
    return opened;
  }
  await open.files.catchUp();
  open.view.reveal();
  open.choose(recipe, isGiven);
  return open;
}

/** A page takes longer to load than its tree to grow, so it loads behind the list of targets. `openPanel` fills it. */
export function openAwaitingPanel(table: vscode.Uri, guess: Recipe): Promise<TreePanel> {
  const place = { viewColumn: columnFor(table), preserveFocus: true };
  return openDraft(table, guess, place, { unsaved: [], isAwaitingTarget: true });
}

export function openSavedTree(uri: vscode.Uri, column?: vscode.ViewColumn): Promise<TreePanel> {
  return openDocument(uri, { viewColumn: column ?? panelOf(uri)?.view.viewColumn ?? columnFor(uri) });
}

/** Version 0.1.0 showed a table's tree in a plain webview, which is replaced by a document when it is restored. */
export async function restoreReleasedPanel(view: vscode.WebviewPanel, state: unknown): Promise<void> {
  const { uri, recipe, past = [], future: _, ...look } = (state ?? {}) as ReleasedState;
  const table = uri === undefined ? undefined : vscode.Uri.parse(uri);
  if (table && recipe && (table.scheme !== "untitled" || tabsOf(table).length > 0)) {
    const unsaved = [...past, recipe].filter((step) => step !== null);
    const place = { viewColumn: view.viewColumn, preserveFocus: !view.active };
    await openDraft(table, { ...unsaved[0], edits: [] }, place, { view: look, unsaved });
  }
  view.dispose();
}
