// "Open LightGBM or XGBoost Model".
import * as vscode from "vscode";
import { modelEndings } from "../../base/model-formats";
import { engine } from "../engine";
import { uriOfTab } from "../files/addresses";
import { workspaceFiles } from "../files/kinds";
import { otherModelIn } from "../files/other-models";
import { takeSnapshot } from "../files/snapshot";
import { openSavedTree } from "../panel/open";
import { panelOf } from "../panel/registry";
import { pickOtherModel } from "./pick-file";

async function modelsInWorkspace(): Promise<vscode.Uri[]> {
  const models: vscode.Uri[] = [];
  for (const uri of await workspaceFiles(modelEndings)) {
    if ((await otherModelIn(uri).catch(() => null)) === "readable") models.push(uri);
  }
  return models;
}

/** The one whose text is in the active tab, or one that the user picks. */
async function findModel(): Promise<vscode.Uri> {
  const active = uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab);
  const isAtHand = active && !panelOf(active) && (await otherModelIn(active)) === "readable";
  return isAtHand ? active : pickOtherModel(modelsInWorkspace());
}

/** The panel will ask the same, but only after VS Code has made its editor. */
async function readAhead(uri: vscode.Uri): Promise<void> {
  const { source } = await takeSnapshot(uri, "utf8");
  await engine().call("readHead", { modelFile: source });
}

/** The file is read while its panel starts, so it is the panel that tells of any fault in it. */
export async function openModel(named?: vscode.Uri): Promise<void> {
  const uri = named ?? (await findModel());
  readAhead(uri).catch(() => {});
  await openSavedTree(uri);
}
