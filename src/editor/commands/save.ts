// "Save Decision Tree".
import * as vscode from "vscode";
import { commandId, TREE_VIEW } from "../context";
import { handOver } from "../document/handover";
import { writeTree } from "../document/write-tree";
import { isSame, nameOf } from "../files/addresses";
import { isSavedTree } from "../files/kinds";
import { otherModelIn } from "../files/other-models";
import { isSummary } from "../files/samples";
import { askWhereToSave, suggestedPlace } from "../files/write";
import { tell } from "../messages";
import type { CurrentTree, TreePanel } from "../panel/panel";

/** The ending is what opens the file as a tree. A name that lacks it is put to the user again, with it. */
async function askForName(origin: vscode.Uri): Promise<vscode.Uri> {
  let chosen = origin;
  do chosen = await askWhereToSave(chosen, ".tree.json", "Save Decision Tree as NAME.tree.json");
  while (!isSavedTree(chosen));
  return chosen;
}

/** VS Code suggests an untitled document's own address, which cannot change when the table moves. */
function hasOutdatedAddress({ origin, document }: TreePanel): boolean {
  return !origin.isSaved && suggestedPlace(origin.uri, ".tree.json").path !== document.uri.path;
}

/** Does what VS Code does after it has saved an untitled document. */
async function replaceWithFile(panel: TreePanel, file: vscode.Uri): Promise<void> {
  const { viewColumn } = panel.view;
  handOver(file, { view: panel.document.view, unsaved: [] });
  await vscode.commands.executeCommand("vscode.openWith", file, TREE_VIEW, { viewColumn, preview: false });
  await panel.runWhenActive("workbench.action.revertAndCloseActiveEditor");
}

/** With `out`, a copy is written, unless that is the tree's own file. Another library's file, or a summary, is only ever copied. */
export async function saveTree(tree: CurrentTree, out?: vscode.Uri): Promise<void> {
  const { origin } = tree;
  const panel = origin.isSaved && (isSummary(origin.uri) || (await otherModelIn(origin.uri))) ? undefined : tree.panel;
  if (panel && (out ? isSame(out, panel.document.uri) : !hasOutdatedAddress(panel))) {
    const isSaved = await vscode.workspace.save(panel.document.uri);
    if (out && !isSaved) throw new Error(`${nameOf(out)} was not saved.`);
    return;
  }
  const destination = out ?? (await askForName(origin.uri));
  await writeTree(tree, destination);
  if (out) return;
  if (panel) return replaceWithFile(panel, destination);
  const open = (): unknown => vscode.commands.executeCommand(commandId("open"), destination);
  tell("info", `Saved ${nameOf(destination)}.`, { Open: open });
}
