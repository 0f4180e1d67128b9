// Follows tables that are renamed or moved, in the editor or outside it, and untitled ones that are saved.
import * as vscode from "vscode";
import { host } from "#host";
import { context } from "../context";
import { documentOf, folderOf, isFile } from "./addresses";
import { fileId } from "./disk";
import { moveGiven } from "./given";
import { hasTableEnding, tableEndings, workspaceFiles } from "./kinds";
import { checkMemory, formerAddress, moveMemory, recall } from "./memory";
import { afterMove, type Move } from "./paths";

const KEY = "moves";
const MAX_MOVES = 200;

const moves = new vscode.EventEmitter<Move>();
export const onDidMove = moves.event;

/** The oldest first. A saved tree finds its table by them until it is saved again. */
export function recentMoves(): Move[] {
  return context.workspaceState.get(KEY, []);
}

export function movedUri(uri: vscode.Uri, move: Move): vscode.Uri {
  const address = afterMove(uri.toString(), move, host.system);
  return address === uri.toString() ? uri : vscode.Uri.parse(address);
}

export function recordMove(from: vscode.Uri, to: vscode.Uri): void {
  const move = { from: from.toString(), to: to.toString() };
  moveMemory(move);
  moveGiven(move);
  if (from.scheme !== "untitled") context.workspaceState.update(KEY, [...recentMoves(), move].slice(-MAX_MOVES));
  moves.fire(move);
}

/** VS Code does not say which untitled document a new file came from. Saving may tidy its white space. */
export function noticeSaved(saved: vscode.TextDocument): void {
  const essence = (document: vscode.TextDocument): string => document.getText().replace(/\s+/g, "");
  const source = vscode.workspace.textDocuments.find(
    (document) =>
      document.isUntitled &&
      recall(document.uri) &&
      document.lineAt(0).text.trim() === saved.lineAt(0).text.trim() &&
      essence(document) === essence(saved),
  );
  if (source) recordMove(source.uri, saved.uri);
}

/** Brings what is remembered of a table up to date with the file that now has its name. */
export async function recognize(uri: vscode.Uri): Promise<void> {
  await checkMemory(uri);
  const former = recall(uri) ? undefined : await formerAddress(uri);
  if (former && !recall(uri)) recordMove(vscode.Uri.parse(former), uri);
}

/** Looks for a table that another program has moved, in its old folder and in the workspace. */
export async function searchIfMoved(uri: vscode.Uri): Promise<void> {
  const id = recall(uri)?.file?.id;
  if (!id || documentOf(uri)?.isDirty || (await isFile(uri))) return;
  const neighbours = await vscode.workspace.fs.readDirectory(folderOf(uri)).then(undefined, () => []);
  const candidates = [
    ...neighbours.map(([name]) => vscode.Uri.joinPath(folderOf(uri), name)).filter(hasTableEnding),
    ...(await workspaceFiles(tableEndings)),
  ];
  const ids = await Promise.all(candidates.map(fileId));
  if (ids.includes(id) && recall(uri)) recordMove(uri, candidates[ids.indexOf(id)]);
}
