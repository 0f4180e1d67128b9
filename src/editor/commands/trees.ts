// Which tree a command is about.
import * as vscode from "vscode";
import { engine, withProgress } from "../engine";
import { uriOfTab } from "../files/addresses";
import { isSavedTree } from "../files/kinds";
import { otherModelIn } from "../files/other-models";
import { loadTreeFiles, subjectOf } from "../files/tree-files";
import { openPanel, openSavedTree } from "../panel/open";
import type { CurrentTree, TreePanel } from "../panel/panel";
import { panelOf, panels } from "../panel/registry";
import { pickSavedTree } from "./pick-file";

export async function savedTree(uri: vscode.Uri): Promise<CurrentTree> {
  const origin = { uri, isSaved: true };
  return { origin, inputs: await loadTreeFiles(origin), recipe: null };
}

/** The one named, or the active tab's, or the last one used, or else a saved one that the user picks. */
export async function findTree(named?: vscode.Uri): Promise<CurrentTree> {
  const uri = named ?? uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab);
  const own = uri && panelOf(uri);
  if (own) return own.tree();
  if (uri && (isSavedTree(uri) || (await otherModelIn(uri)))) return savedTree(uri);
  return panels[0]?.tree() ?? savedTree(await pickSavedTree());
}

export async function withPanel(tree: CurrentTree): Promise<CurrentTree & { panel: TreePanel }> {
  const { origin, recipe } = tree;
  tree.panel?.view.reveal(undefined, true);
  const panel = tree.panel ?? (await (recipe ? openPanel(origin.uri, recipe, true) : openSavedTree(origin.uri)));
  return { ...tree, panel };
}

/** Refuses a saved tree whose table is gone or has changed, which has no comparison to show. */
export async function showComparison(tree: CurrentTree): Promise<void> {
  const { panel, inputs, recipe } = await withPanel(tree);
  const request = { subject: subjectOf(inputs, recipe), filter: { node: 0 }, offset: 0, limit: 0 };
  if (!recipe) await withProgress("Reading the table", (call) => engine().call("listRows", request, call));
  panel.showComparison();
}
