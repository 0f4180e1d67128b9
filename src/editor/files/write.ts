// Where our files go, and writing them whole or not at all.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { platform } from "#platform";
import { Cancelled, InputError, UsageError } from "../../base/errors";
import { encodeUtf8 } from "../../base/text";
import { folderOf, isSame, nameOf, stemOf } from "./addresses";
import { isSample } from "./samples";

/** Suggests `origin`'s folder and name, followed by `suffix`. */
export async function askWhereToSave(origin: vscode.Uri, suffix: string, title: string): Promise<vscode.Uri> {
  const home = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const isWritable = vscode.workspace.fs.isWritableFileSystem(origin.scheme) && origin.scheme !== "untitled";
  const folder = isWritable && !isSample(origin) ? folderOf(origin) : home;
  const defaultUri = vscode.Uri.joinPath(folder, stemOf(origin) + suffix);
  const chosen = await vscode.window.showSaveDialog({ title, defaultUri });
  if (!chosen) throw new Cancelled();
  return chosen;
}

export function refuseToReplace(destination: vscode.Uri, inputs: (vscode.Uri | undefined)[]): void {
  if (!inputs.some((input) => isSame(input, destination))) return;
  throw new UsageError(`That would replace ${nameOf(destination)}, which it is made from. Choose another name.`);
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
