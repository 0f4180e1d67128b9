// Where our files go, and writing them whole or not at all.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { platform } from "#platform";
import { Cancelled, InputError, UsageError } from "../../base/errors";
import { encodeUtf8 } from "../../base/text";
import { folderOf, isFile, isSame, nameOf, stemOf } from "./addresses";
import { fileId } from "./identity";
import { hasTableEnding } from "./kinds";
import { recall } from "./memory";
import { isSample } from "./samples";

/** `origin`'s folder and name, followed by `suffix`. */
export function suggestedPlace(origin: vscode.Uri, suffix: string): vscode.Uri {
  const home = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const isWritable = vscode.workspace.fs.isWritableFileSystem(origin.scheme) && origin.scheme !== "untitled";
  return vscode.Uri.joinPath(isWritable && !isSample(origin) ? folderOf(origin) : home, stemOf(origin) + suffix);
}

export async function askWhereToSave(origin: vscode.Uri, suffix: string, title: string): Promise<vscode.Uri> {
  const chosen = await vscode.window.showSaveDialog({ title, defaultUri: suggestedPlace(origin, suffix) });
  if (!chosen) throw new Cancelled();
  return chosen;
}

/** Refuses the inputs, under any of their names, and any table. A result that `isTable` may replace an earlier one. */
export async function refuseToReplace(
  destination: vscode.Uri,
  inputs: (vscode.Uri | undefined)[],
  isTable: boolean = false,
): Promise<void> {
  const [id, ...ids] = await Promise.all([destination, ...inputs].map((uri) => uri && fileId(uri)));
  const refusal = (reason: string): UsageError =>
    new UsageError(`That would replace ${nameOf(destination)}, ${reason}. Choose another name.`);
  if ((id && ids.includes(id)) || inputs.some((input) => isSame(input, destination))) {
    throw refusal("which it is made from");
  }
  if (!(await isFile(destination))) return;
  if (recall(destination)?.options) throw refusal("which you have trained on");
  if (hasTableEnding(destination) && !isTable) throw refusal("which is a table");
}

export async function writeFile(uri: vscode.Uri, content: string | Uint8Array): Promise<void> {
  try {
    await vscode.workspace.fs.createDirectory(folderOf(uri));
    if (uri.scheme === "file") await platform.writeAtomically(uri.fsPath, (write) => write(content));
    else await vscode.workspace.fs.writeFile(uri, typeof content === "string" ? encodeUtf8(content) : content);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot write ${nameOf(uri)}: ${(error as Error).message}. Choose another place.`);
  }
}
