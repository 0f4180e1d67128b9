// A file as it is now, unsaved edits included, in the form that the engine reads.
import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { sum } from "../../base/numbers";
import type { Source } from "../../base/reading";
import { sharedArray } from "../../platform/shared-memory";
import { documentOf, nameOf } from "./addresses";
import { recall } from "./memory";

/** Handing a larger file's text to or from the editor would stall the extension host. */
export const SMALL_FILE_BYTES = 2 * 2 ** 20;
const CHARACTERS_PER_TURN = 2 ** 19;

export interface Snapshot {
  uri: vscode.Uri;
  source: Source;
  size: number;
  /** Differs whenever the text may. */
  stamp: string;
}

const documentNumbers = new WeakMap<vscode.TextDocument, number>();
let documentCount = 0;
const copies = new WeakMap<vscode.TextDocument, Snapshot>();

/** Versions start again at 1 when a file is reopened, so the document is numbered too. */
function stampOfText(document: vscode.TextDocument): string {
  if (!documentNumbers.has(document)) documentNumbers.set(document, ++documentCount);
  return `${documentNumbers.get(document)}.${document.version}`;
}

/** Asked of Node, since VS Code's own file system first makes a trip to the window, and every hover comes here. */
function statusOnDisk({ fsPath }: vscode.Uri): Promise<Stats | undefined> {
  return stat(fsPath).catch(() => undefined);
}

function stampOfFile(status: Stats | undefined): string {
  return `${status?.mtimeMs}.${status?.size}`;
}

/** Copies a piece at a time, to leave the host free in between. Undefined if the text changed meanwhile. */
async function copyText(document: vscode.TextDocument): Promise<Uint8Array | undefined> {
  const { version, lineCount } = document;
  const pieces: Buffer[] = [];
  for (let line = 0, step = 1; line < lineCount; ) {
    const text = document.getText(new vscode.Range(line, 0, line + step, 0));
    pieces.push(Buffer.from(text));
    line += step;
    step = Math.ceil(step * Math.min(8, CHARACTERS_PER_TURN / text.length));
    await setImmediate();
    if (document.version !== version) return undefined;
  }
  const bytes = sharedArray(Uint8Array, sum(pieces.map(({ length }) => length)));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
    await setImmediate();
  }
  return bytes;
}

async function snapshotOfText(document: vscode.TextDocument): Promise<Snapshot> {
  const { uri } = document;
  for (;;) {
    const stamp = stampOfText(document);
    const earlier = copies.get(document);
    if (earlier?.stamp === stamp) return earlier;
    const bytes = await copyText(document);
    if (!bytes) continue;
    const source = { id: uri.toString(), name: nameOf(uri), bytes, version: stamp };
    copies.set(document, { uri, source, size: bytes.length, stamp });
  }
}

async function encodingOf(uri: vscode.Uri, size: number, known: string | undefined): Promise<string | undefined> {
  const chosen = documentOf(uri)?.encoding ?? recall(uri)?.encoding ?? known;
  if (chosen) return chosen;
  const setting = vscode.workspace.getConfiguration("files", { uri, languageId: "plaintext" }).get<string>("encoding");
  if (size > SMALL_FILE_BYTES) return setting;
  // Opening it applies all of the editor's rules. Why a file will not open is for the engine to say.
  return vscode.workspace.openTextDocument(uri).then(
    ({ encoding }) => encoding,
    () => setting,
  );
}

/** `knownEncoding` serves for a file that is not open. */
export async function takeSnapshot(uri: vscode.Uri, knownEncoding?: string): Promise<Snapshot> {
  const document = documentOf(uri);
  if (uri.scheme !== "file") return snapshotOfText(document ?? (await vscode.workspace.openTextDocument(uri)));
  const status = await statusOnDisk(uri);
  if (document && (document.isDirty || !status)) return snapshotOfText(document);
  const size = status?.size ?? 0;
  const encoding = await encodingOf(uri, size, knownEncoding);
  const source = { id: uri.toString(), name: nameOf(uri), path: uri.fsPath, encoding };
  return { uri, source, size, stamp: stampOfFile(status) };
}

/** The snapshot is a file on disk that has been written since, so the engine can no longer see what it held. */
export async function isOverwritten({ uri, source, stamp }: Snapshot): Promise<boolean> {
  return "path" in source && stampOfFile(await statusOnDisk(uri)) !== stamp;
}

export async function isOutdated(snapshot: Snapshot): Promise<boolean> {
  const { uri, source, stamp } = snapshot;
  const document = documentOf(uri);
  // The copy is all that is left of a closed untitled document.
  if ("bytes" in source) return document ? stampOfText(document) !== stamp : uri.scheme === "file";
  const encoding = document?.encoding ?? recall(uri)?.encoding ?? source.encoding;
  return document?.isDirty || encoding !== source.encoding || isOverwritten(snapshot);
}
