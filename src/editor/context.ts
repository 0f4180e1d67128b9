// The extension's names in the manifest, and what VS Code hands it on activation.
import * as vscode from "vscode";
import { OrderedMemento } from "./ordered-memento";

export const PREFIX = "decisionTreeExplorer";
/** The plain webview in which version 0.1.0 showed a table's tree. */
export const RELEASED_PANEL_VIEW = `${PREFIX}.panel`;
export const TREE_VIEW = `${PREFIX}.savedTree`;
export const NOTEBOOK_RENDERER = `${PREFIX}.notebook`;

export const commandNames = [
  "train",
  "trainSample",
  "compare",
  "chooseTarget",
  "open",
  "openModel",
  "save",
  "predict",
  "check",
  "diff",
  "summarise",
  "export",
  "insertScikitLearnFunction",
  "addPythonModule",
  "reopenWithEncoding",
] as const;
export type CommandName = (typeof commandNames)[number];

export function commandId(name: CommandName): string {
  return `${PREFIX}.${name}`;
}

export const toolNames = ["rankColumns", "explainTree", "listSegments", "checkTree"] as const;
export type ToolName = (typeof toolNames)[number];

export let context: Omit<vscode.ExtensionContext, "globalState">;
export let globalState: OrderedMemento;

export function setContext(given: vscode.ExtensionContext): void {
  context = given;
  globalState = new OrderedMemento(given.globalState);
}

/** Sets a context key, for the manifest's `when` clauses. */
export function setFlag(name: string, value: boolean): void {
  vscode.commands.executeCommand("setContext", `${PREFIX}.${name}`, value);
}

const ticking = new Set<string>();

/**
 * The flag is only pulsed: the walkthrough never ticks a step whose flag was up when it loaded. A flag makes the window
 * review its menus, so it waits until what the user asked for is on show.
 */
export function tickStep(name: "treeDrawn" | "nodeSelected" | "columnHovered"): void {
  if (ticking.has(name)) return;
  ticking.add(name);
  setTimeout(() => {
    ticking.delete(name);
    setFlag(name, true);
    setFlag(name, false);
  }, 1000);
}
