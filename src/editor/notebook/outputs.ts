// Answers a notebook's renderer: finds the model of a cell's output, and gives a tree of it or opens it in the panel.
import * as v from "valibot";
import * as vscode from "vscode";
import { InputError, toFailure } from "../../base/errors";
import type { Source } from "../../base/reading";
import { inSharedMemory } from "../../platform/shared-memory";
import type { DrawReply, FromRenderer, InlineTree } from "../../protocol/notebook";
import { context } from "../context";
import { engine } from "../engine";
import { folderOf, isFile, keyOf } from "../files/addresses";
import { statusOf } from "../files/disk";
import { findNamedFile } from "../files/named-file";
import { takeSnapshot } from "../files/snapshot";
import { writeFile } from "../files/write";
import { reportingFailure } from "../messages";
import { openSavedTree } from "../panel/open";
import { parseOutput, type StoredOutput, unpack } from "./stored-output";

/** Opening a notebook reads no larger file: the stored preview stands in for it. */
const MAX_UNASKED_BYTES = 64 * 2 ** 20;

/** The scripts of other outputs share the renderer's page. */
const messageSchema: v.GenericSchema<FromRenderer> = v.variant("type", [
  v.object({
    type: v.literal("draw"),
    id: v.number(),
    output: v.unknown(),
    member: v.pipe(v.number(), v.integer(), v.minValue(0)),
  }),
  v.object({ type: v.literal("open"), output: v.unknown() }),
]);

function absent({ name, path }: StoredOutput): InputError {
  const where = path === undefined ? "" : `, and ${path} is not here`;
  return new InputError(`${name} is too large to be stored in the notebook${where}. Run the cell again.`);
}

async function fileOf({ path }: StoredOutput, notebook: vscode.Uri): Promise<vscode.Uri | undefined> {
  return path === undefined ? undefined : findNamedFile(notebook, path);
}

/** A notebook chooses the path, so with no click only a file of its own project is read. */
async function mayReadUnasked(file: vscode.Uri, notebook: vscode.Uri): Promise<boolean> {
  const isOwn = vscode.workspace.getWorkspaceFolder(file) || keyOf(file).startsWith(`${keyOf(folderOf(notebook))}/`);
  return Boolean(isOwn) && ((await statusOf(file))?.size ?? 0) <= MAX_UNASKED_BYTES;
}

async function sourceOf(output: StoredOutput, notebook: vscode.Uri): Promise<{ source: Source; isPreview: boolean }> {
  const { name, model, preview } = output;
  const file = model ? undefined : await fileOf(output, notebook);
  if (file && (await mayReadUnasked(file, notebook))) {
    return { source: (await takeSnapshot(file, "utf8")).source, isPreview: false };
  }
  const packed = model ?? preview;
  if (!packed) throw file ? new InputError(`${name} is drawn only in the panel.`) : absent(output);
  const source = { id: `output:${name}`, name, bytes: inSharedMemory(await unpack(packed)), version: packed };
  return { source, isPreview: !model };
}

async function inlineTree(output: StoredOutput, member: number, notebook: vscode.Uri): Promise<InlineTree> {
  const { source, isPreview } = await sourceOf(output, notebook);
  const { model, criterion, ensemble } = await engine().call("train", { subject: { modelFile: source }, member });
  return { model, criterion, ensemble, name: output.name, isPreview };
}

/** The panel shows files, so a stored model becomes one in the extension's own storage, in a folder for its content. */
async function storedAsFile(name: string, packed: string): Promise<vscode.Uri> {
  const bytes = await unpack(packed);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const folder = Array.from(digest.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const safeName = name.replace(/^\.*$|[^\p{L}\p{N} ._-]/gu, "_");
  const file = vscode.Uri.joinPath(context.globalStorageUri, "notebook-models", folder, safeName);
  if (!(await isFile(file))) await writeFile(file, bytes);
  return file;
}

async function openInPanel(output: StoredOutput, editor: vscode.NotebookEditor): Promise<void> {
  const { name, model } = output;
  const file = (await fileOf(output, editor.notebook.uri)) ?? (model && (await storedAsFile(name, model)));
  if (!file) throw absent(output);
  await openSavedTree(file, editor.viewColumn && editor.viewColumn + 1);
}

export async function answerRenderer(
  messaging: vscode.NotebookRendererMessaging,
  { editor, message }: { editor: vscode.NotebookEditor; message: unknown },
): Promise<void> {
  if (!v.is(messageSchema, message)) return;
  if (message.type === "open") {
    await reportingFailure(() => openInPanel(parseOutput(message.output), editor));
    return;
  }
  const { id, output, member } = message;
  let reply: DrawReply;
  try {
    reply = { id, tree: await inlineTree(parseOutput(output), member, editor.notebook.uri) };
  } catch (error) {
    reply = { id, failure: toFailure(error).message };
  }
  await messaging.postMessage(reply, editor);
}
