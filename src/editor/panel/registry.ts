// The open panels, the most recently used first.
import * as vscode from "vscode";
import { setFlag } from "../context";
import { isSame } from "../files/addresses";
import { nextEvent } from "../next-event";
import type { TreePanel } from "./panel";

export let panels: readonly TreePanel[] = [];

const changes = new vscode.EventEmitter<void>();

function setPanels(next: TreePanel[]): void {
  panels = next;
  setFlag("hasTree", panels.length > 0);
  changes.fire();
}

export function markUsed(panel: TreePanel): void {
  setPanels([panel, ...panels.filter((other) => other !== panel)]);
}

export function markClosed(panel: TreePanel): void {
  setPanels(panels.filter((other) => other !== panel));
}

/** A command that opens an editor may return before VS Code has asked for its content, so this waits. */
export async function panelOfDocument(uri: vscode.Uri): Promise<TreePanel> {
  for (;;) {
    const panel = panels.find(({ document }) => isSame(document.uri, uri));
    if (panel) return panel;
    await nextEvent(changes.event);
  }
}

/** The panel of this table or tree itself. */
export function panelOf(uri: vscode.Uri): TreePanel | undefined {
  return panels.find(
    ({ origin, files, document }) => isSame(document.uri, uri) || (!origin.isSaved && isSame(files.tableUri, uri)),
  );
}

/** The panel that a table's editor follows, which may be a saved tree's. */
export function panelOfTable(uri: vscode.Uri): TreePanel | undefined {
  return panels.find(({ files }) => isSame(files.tableUri, uri));
}
