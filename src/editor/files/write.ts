// Where our files go, and writing them whole or not at all.
import * as vscode from "vscode";
import { host } from "#host";
import { Cancelled, InputError, UsageError } from "../../base/errors";
import { encodeUtf8 } from "../../base/text";
import { context } from "../context";
import { folderOf, isFile, isSame, nameOf, stemOf } from "./addresses";
import { diskOf, fileId, isWritable } from "./disk";
import { hasTableEnding } from "./kinds";
import { recall } from "./memory";
import { otherModelIn } from "./other-models";
import { isSample, isSummary } from "./samples";

/** Where a file goes that cannot go beside its origin. A browser's own storage is the last resort. */
function homeFolder(): vscode.Uri {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => isWritable(uri));
  return folder?.uri ?? (host.disk ? vscode.Uri.file(host.disk.home()) : context.globalStorageUri);
}

export function placeBeside(origin: vscode.Uri | undefined, name: string): vscode.Uri {
  const isUsers = origin && isWritable(origin) && !isSample(origin) && !isSummary(origin);
  return vscode.Uri.joinPath(isUsers ? folderOf(origin) : homeFolder(), name);
}

/** `origin`'s folder and name, followed by `suffix`. */
export function suggestedPlace(origin: vscode.Uri, suffix: string): vscode.Uri {
  return placeBeside(origin, stemOf(origin) + suffix);
}

export async function askWhereToSave(origin: vscode.Uri, suffix: string, title: string): Promise<vscode.Uri> {
  const chosen = await vscode.window.showSaveDialog({ title, defaultUri: suggestedPlace(origin, suffix) });
  if (!chosen) throw new Cancelled();
  return chosen;
}

/** Refuses the inputs, under any of their names, any table, and another library's model. A result that `isTable` may replace an earlier one. */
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
  if (await otherModelIn(destination)) throw refusal("which is another library's model");
}

async function isReadOnly(uri: vscode.Uri): Promise<boolean> {
  const status = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  const isLocked = ((status?.permissions ?? 0) & vscode.FilePermission.Readonly) !== 0;
  return isLocked || vscode.workspace.fs.isWritableFileSystem(uri.scheme) === false;
}

export async function writeFile(uri: vscode.Uri, content: string | Uint8Array): Promise<void> {
  const disk = diskOf(uri);
  if (!disk && (await isReadOnly(uri))) {
    throw new InputError(`Cannot write ${nameOf(uri)}: that place is read-only. Choose another.`);
  }
  try {
    await vscode.workspace.fs.createDirectory(folderOf(uri));
    if (disk) await disk.write(uri.fsPath, content);
    else await vscode.workspace.fs.writeFile(uri, typeof content === "string" ? encodeUtf8(content) : content);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot write ${nameOf(uri)}: ${(error as Error).message}. Choose another place.`);
  }
}
