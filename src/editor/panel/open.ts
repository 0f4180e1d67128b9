// Opens and restores panels, and joins each to the rest of the editor.
import * as vscode from "vscode";
import type { PanelIdentity, Recipe } from "../../protocol/messages";
import { context, PANEL_VIEW, SAVED_TREE_VIEW, tickStep } from "../context";
import { isSame, nameOf, tabsOf } from "../files/addresses";
import { type Origin, tableRequestOf } from "../files/tree-files";
import { reportingFailure } from "../messages";
import { dropClosed, listProblems } from "../problems";
import { rememberRecipe } from "../recipes";
import { perform } from "./actions";
import { TreePanel } from "./panel";
import { markClosed, markUsed, panelOf, panels } from "./registry";
import { linkToTable } from "./table-link";

function attach(view: vscode.WebviewPanel, origin: Origin, recipe: Recipe | null): TreePanel {
  const panel = new TreePanel(view, origin, recipe);
  const link = linkToTable(panel);
  if (!origin.isSaved) view.iconPath = vscode.Uri.joinPath(context.extensionUri, "media/icon.png");
  markUsed(panel);
  view.onDidChangeViewState(() => view.active && markUsed(panel));
  view.onDidDispose(() => {
    link.dispose();
    markClosed(panel);
    dropClosed();
  });
  panel.onAction((action) => reportingFailure(() => perform(panel, action)));
  panel.onDidChange(() => {
    const { recipe: chosen, node } = panel.showing;
    if (chosen && !origin.isSaved && panel.files.tableUri) rememberRecipe(origin.uri, chosen);
    if (node !== undefined) tickStep("nodeSelected");
  });
  panel.onDidDraw(async () => {
    tickStep("treeDrawn");
    const { inputs, recipe: drawn } = await panel.tree();
    if (!inputs.table || !panel.matchesText || !panel.files.tableUri) return;
    listProblems(inputs.table, tableRequestOf(inputs, drawn).reading);
  });
  return panel;
}

/** The group after the file's, or after the active one. An empty window is not split. */
function columnFor(uri: vscode.Uri): vscode.ViewColumn {
  const group = tabsOf(uri)[0]?.group ?? vscode.window.tabGroups.activeTabGroup;
  const holdsPanel = panels.some(({ view }) => view.visible && view.viewColumn === group.viewColumn);
  return group.tabs.length === 0 || (holdsPanel && tabsOf(uri).length === 0) ? group.viewColumn : group.viewColumn + 1;
}

/** A table has one panel. */
export async function openPanel(uri: vscode.Uri, recipe: Recipe, tab?: "compare"): Promise<TreePanel> {
  let panel = panelOf(uri);
  if (panel) {
    await panel.files.catchUp();
    panel.view.reveal();
  } else {
    const view = vscode.window.createWebviewPanel(PANEL_VIEW, `Tree: ${nameOf(uri)}`, columnFor(uri));
    panel = attach(view, { uri, isSaved: false }, recipe);
  }
  panel.show(recipe, tab);
  return panel;
}

export async function openSavedTree(uri: vscode.Uri): Promise<TreePanel> {
  const column = panelOf(uri)?.view.viewColumn ?? columnFor(uri);
  await vscode.commands.executeCommand("vscode.openWith", uri, SAVED_TREE_VIEW, column);
  // The command may return before VS Code has asked for the editor's content.
  return (
    panelOf(uri) ??
    new Promise((resolve) => {
      const listener = savedTrees.event((panel) => {
        if (!isSame(panel.origin.uri, uri)) return;
        listener.dispose();
        resolve(panel);
      });
    })
  );
}

const savedTrees = new vscode.EventEmitter<TreePanel>();

export function showSavedTree(view: vscode.WebviewPanel, uri: vscode.Uri): void {
  savedTrees.fire(attach(view, { uri, isSaved: true }, null));
}

export function restorePanel(view: vscode.WebviewPanel, state: unknown): void {
  const { uri, recipe = null } = (state ?? {}) as Partial<PanelIdentity>;
  const table = uri === undefined ? undefined : vscode.Uri.parse(uri);
  const isGone = !table || (table.scheme === "untitled" && tabsOf(table).length === 0);
  // A hidden panel is restored only when it is shown, and by then its table may have another.
  if (isGone || panelOf(table)) view.dispose();
  else attach(view, { uri: table, isSaved: false }, recipe);
}
