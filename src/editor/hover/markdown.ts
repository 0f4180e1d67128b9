// The Markdown of our hovers: its links, and the trust that they need.
import * as vscode from "vscode";
import { type CommandName, commandId } from "../context";

const linked = ["train", "chooseTarget", "open", "reopenWithEncoding"] as const satisfies CommandName[];

export function commandLink(label: string, name: (typeof linked)[number], uri: vscode.Uri): string {
  // VS Code decodes a link's query twice, and the argument is text, which no host's address is rewritten in.
  const once = encodeURIComponent(JSON.stringify([uri.toString()]));
  const query = encodeURIComponent(once).replace(/[()]/g, (bracket) => (bracket === "(" ? "%28" : "%29"));
  return `[${label}](command:${commandId(name)}?${query} "${label}")`;
}

export function hoverOf(paragraphs: (string | undefined)[], range?: vscode.Range): vscode.Hover {
  const text = new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
  text.isTrusted = { enabledCommands: linked.map(commandId) };
  return new vscode.Hover(text, range);
}
