// The Markdown of our hovers: its links, and the trust that they need.
import * as vscode from "vscode";
import { type CommandName, commandId } from "../context";

/** The only commands that a hover may run, with their tooltips. */
const linked = {
  train: "Train a decision tree on this table",
  chooseTarget: "Change the target",
  open: "Open the saved tree",
  reopenWithEncoding: "Read the file in another encoding",
} satisfies Partial<Record<CommandName, string>>;

export function commandLink(label: string, name: keyof typeof linked, uri: vscode.Uri): string {
  // VS Code decodes a link's query twice, and a bracket would end the link.
  const once = encodeURIComponent(JSON.stringify([uri.toString()]));
  const query = encodeURIComponent(once).replace(/[()]/g, (bracket) => (bracket === "(" ? "%28" : "%29"));
  return `[${label}](command:${commandId(name)}?${query} "${linked[name]}")`;
}

export function hoverOf(paragraphs: (string | undefined)[], range?: vscode.Range): vscode.Hover {
  const text = new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
  text.isTrusted = { enabledCommands: (Object.keys(linked) as CommandName[]).map(commandId) };
  return new vscode.Hover(text, range);
}
