// What VS Code asks of a custom editor: to open, show, save, revert and back up a tree.
import * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import { commandId } from "../context";
import { keyOf, nameOf, stemOf, tabsOf } from "../files/addresses";
import { isSavedTree } from "../files/kinds";
import { movedUri } from "../files/moves";
import { stampOnDisk } from "../files/snapshot";
import { tell } from "../messages";
import { attachPanel } from "../panel/attach";
import { TreeDocument } from "./document";
import { documentChanges } from "./events";
import { handOver, takeOver } from "./handover";
import { type StoredTree, storedTree } from "./store";
import { writeTree } from "./write-tree";

const documents = new Set<TreeDocument>();
/** Steps to take again once VS Code can hear of them. */
const replays = new WeakMap<TreeDocument, StoredTree["unsaved"]>();

export function openDocument(uri: vscode.Uri, { backupId }: vscode.CustomDocumentOpenContext): TreeDocument {
  const { draft, unsaved = [] } = storedTree(uri) ?? {};
  const table = draft && vscode.Uri.parse(draft.table);
  const isClosed = draft?.isTableClosed || (table?.scheme === "untitled" && tabsOf(table).length === 0);
  const origin = table ? { uri: table, isSaved: false, isClosed } : { uri, isSaved: true };
  const document = new TreeDocument(uri, origin, draft?.recipe ?? null, (change) => documentChanges.fire(change));
  const handed = takeOver(uri);
  document.view = handed?.view;
  document.isAwaitingTarget = handed?.isAwaitingTarget ?? false;
  // A window that is reloaded within a second of a change has no backup yet, but its tab comes back marked.
  const wasUnsaved = backupId !== undefined || tabsOf(uri).some(({ isDirty }) => isDirty);
  replays.set(document, handed?.unsaved ?? (wasUnsaved ? unsaved : []));
  documents.add(document);
  return document;
}

export function showDocument(document: TreeDocument, view: vscode.WebviewPanel): void {
  for (const recipe of replays.get(document) ?? []) document.change(recipe);
  replays.delete(document);
  document.store();
  attachPanel(view, document);
  view.onDidDispose(() => documents.delete(document));
}

/** VS Code shows any other error as a failure to save. */
async function cancellably(work: Promise<void>): Promise<void> {
  return work.catch((error) => {
    throw toFailure(error).kind === "cancelled" ? new vscode.CancellationError() : error;
  });
}

async function confirmOverwrite(document: TreeDocument): Promise<void> {
  const { uri } = document.files.origin;
  const stamp = await stampOnDisk(uri);
  if (!stamp || stamp === document.savedStamp) return;
  const question = `${nameOf(uri)} has changed on disk since you began to change it here. Overwrite it?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Overwrite"))) {
    throw new vscode.CancellationError();
  }
}

export async function saveDocument(document: TreeDocument): Promise<void> {
  const { origin } = document.files;
  const [inputs, { recipe }] = [await document.files.current(), document];
  if (document.isDirty) await confirmOverwrite(document);
  // Ctrl+S comes here even with nothing to save.
  else if (!inputs.isTableMoved && (await stampOnDisk(origin.uri))) return;
  await cancellably(document.saveWith(() => writeTree({ inputs, recipe }, origin.uri)));
}

/** The ending is what opens a file as a tree, and a system's dialog may leave it out. */
function offerEnding(file: vscode.Uri): void {
  const proper = vscode.Uri.joinPath(file, "..", `${stemOf(file)}.tree.json`);
  tell("info", `${nameOf(file)} opens as a tree only if its name ends in .tree.json.`, {
    async [`Rename to ${nameOf(proper)}`]() {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(file, proper);
      if (await vscode.workspace.applyEdit(edit)) await vscode.commands.executeCommand(commandId("open"), proper);
    },
  });
}

/** VS Code then replaces the editor with one on the new file. */
export async function saveDocumentAs(document: TreeDocument, destination: vscode.Uri): Promise<void> {
  if (keyOf(destination) === keyOf(document.uri)) return saveDocument(document);
  await cancellably(writeTree({ inputs: await document.files.current(), recipe: document.recipe }, destination));
  handOver(destination, { view: document.view, unsaved: [] });
  if (!isSavedTree(destination)) offerEnding(destination);
}

/** VS Code opens a renamed file in a new editor, and drops the old one's unsaved changes. */
export function prepareForRename({ files }: vscode.FileWillRenameEvent): void {
  for (const { oldUri, newUri } of files) {
    for (const { uri, view, unsaved } of documents) {
      const renamed = movedUri(uri, { from: oldUri.toString(), to: newUri.toString() });
      if (renamed !== uri) handOver(renamed, { view, unsaved });
    }
  }
}
