// Finds the file that a path in code, or in a notebook's output, stands for.
import * as vscode from "vscode";
import { host } from "#host";
import { folderOf, isFile } from "./addresses";
import { uriOfFullPath } from "./disk";

/** A program may be run from its own folder, or from the workspace's. */
function placesFor(program: vscode.Uri, written: string): vscode.Uri[] {
  // A web address or a network share: looking there would use the network.
  if (/^(\w{2,}:|[\\/]{2})/.test(written)) return [];
  const path = written.replace(/\\+/g, "/").replace(/^~(?=\/)/, () => host.disk?.home() ?? "~");
  if (host.paths.isAbsolute(path)) return [uriOfFullPath(path)];
  const own = vscode.workspace.getWorkspaceFolder(program);
  const roots = (own ? [own] : (vscode.workspace.workspaceFolders ?? [])).map((folder) => folder.uri);
  return [folderOf(program), ...roots].map((folder) => vscode.Uri.joinPath(folder, path));
}

export async function findNamedFile(program: vscode.Uri, written: string): Promise<vscode.Uri | undefined> {
  for (const uri of placesFor(program, written)) if (await isFile(uri)) return uri;
  return undefined;
}
