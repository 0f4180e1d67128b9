// Gives a tree's document its panel, and joins that to the rest of the editor.
import * as vscode from "vscode";
import { context, tickStep } from "../context";
import type { TreeDocument } from "../document/document";
import { shortestNames } from "../files/paths";
import { rememberEncoding } from "../files/snapshot";
import { tableRequestOf } from "../files/tree-files";
import { reportingFailure } from "../messages";
import { dropClosed, listProblems } from "../problems";
import { rememberRecipe } from "../recipes";
import { perform } from "./actions";
import { TreePanel } from "./panel";
import { markClosed, markUsed, panels } from "./registry";
import { linkToTable } from "./table-link";

/** A tree with no file is named after its table, with as many folders as tell it from the others. */
function nameTabs(): void {
  const drafts = panels.filter(({ origin }) => !origin.isSaved);
  const names = shortestNames(drafts.map(({ origin }) => origin.uri.path));
  drafts.forEach(({ view }, at) => {
    view.title = `Tree: ${names[at]}`;
  });
}

export function attachPanel(view: vscode.WebviewPanel, document: TreeDocument): void {
  const panel = new TreePanel(view, document);
  const link = linkToTable(panel);
  if (!panel.origin.isSaved) view.iconPath = vscode.Uri.joinPath(context.extensionUri, "media/icon.png");
  markUsed(panel);
  nameTabs();
  view.onDidChangeViewState(() => view.active && markUsed(panel));
  view.onDidDispose(() => {
    link.dispose();
    markClosed(panel);
    nameTabs();
    dropClosed();
  });
  panel.onAction((action) => reportingFailure(() => perform(panel, action)));
  panel.files.onDidChange(nameTabs);

  const rememberChoices = (): void => {
    const { origin, files } = panel;
    if (document.isAwaitingTarget) return;
    if (document.recipe && !origin.isSaved && files.tableUri) rememberRecipe(origin.uri, document.recipe);
  };
  rememberChoices();
  panel.onDidChoose(rememberChoices);
  panel.onDidChange(() => panel.showing.node !== undefined && tickStep("nodeSelected"));
  panel.onDidDraw(() => tickStep("treeDrawn"));
  let checkedKey: string | undefined;
  // A tree can be drawn while its table's last change is still being looked into, so this waits for both.
  panel.onDidChange(async () => {
    if (!panel.matchesText || checkedKey === panel.modelKey) return;
    checkedKey = panel.modelKey;
    const { inputs, recipe: drawn } = await panel.tree();
    if (!inputs.table || !panel.files.tableUri) return;
    if (!panel.origin.isSaved) rememberEncoding(inputs.table);
    listProblems(inputs.table, { reading: tableRequestOf(inputs, drawn).reading, options: drawn?.options });
  });
}
