// The open panels, the most recently used first.
import type * as vscode from "vscode";
import { setFlag } from "../context";
import { isSame } from "../files/addresses";
import type { TreePanel } from "./panel";

export let panels: readonly TreePanel[] = [];

function setPanels(next: TreePanel[]): void {
  panels = next;
  setFlag("hasTree", panels.length > 0);
}

export function markUsed(panel: TreePanel): void {
  setPanels([panel, ...panels.filter((other) => other !== panel)]);
}

export function markClosed(panel: TreePanel): void {
  setPanels(panels.filter((other) => other !== panel));
}

/** The panel of this table or saved tree itself. */
export function panelOf(uri: vscode.Uri): TreePanel | undefined {
  return panels.find(({ origin, files }) => isSame(origin.isSaved ? origin.uri : files.tableUri, uri));
}

/** The panel that a table's editor follows, which may be a saved tree's. */
export function panelOfTable(uri: vscode.Uri): TreePanel | undefined {
  return panels.find(({ files }) => isSame(files.tableUri, uri));
}
