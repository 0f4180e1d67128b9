// A file as it is now, unsaved edits included, in the form that the engine reads.
import type { Stats } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { sum } from "../../base/numbers";
import type { Source } from "../../base/reading";
import { sharedArray } from "../../platform/shared-memory";
import { documentOf, nameOf } from "./addresses";
import { recall, remember } from "./memory";
import { recognize } from "./moves";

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

function defaultEncoding(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getConfiguration("files", { uri, languageId: "plaintext" }).get<string>("encoding");
}

const decodings = new WeakMap<vscode.TextDocument, { version: number; isSound: boolean }>();

function isSoundUtf8(document: vscode.TextDocument): boolean {
  const { version, encoding } = document;
  if (encoding !== "utf8") return false;
  if (decodings.get(document)?.version !== version) {
    decodings.set(document, { version, isSound: !document.getText().includes("\ufffd") });
  }
  return decodings.get(document)?.isSound === true;
}

/** VS Code forgets a choice of encoding with the file's tab, and then opens the file in the default one again. */
function chosenEncoding(uri: vscode.Uri, document: vscode.TextDocument | undefined): string | undefined {
  const kept = recall(uri)?.encoding;
  if (!document || !kept) return document?.encoding ?? kept;
  return document.encoding === defaultEncoding(uri) && !isSoundUtf8(document) ? kept : document.encoding;
}

/** Unicode's encodings need no remembering: VS Code tells them by their first bytes. */
export function rememberEncoding({ uri, source }: Snapshot): void {
  if (!("path" in source) || !documentOf(uri)) return;
  const isChosen = source.encoding !== defaultEncoding(uri) && !source.encoding?.startsWith("utf");
  remember(uri, { encoding: isChosen ? source.encoding : undefined });
}

async function encodingOf(uri: vscode.Uri, size: number, known: string | undefined): Promise<string | undefined> {
  const open = documentOf(uri);
  if (open) return chosenEncoding(uri, open);
  if (known || size > SMALL_FILE_BYTES) return recall(uri)?.encoding ?? known ?? defaultEncoding(uri);
  // Opening it applies all of the editor's rules. Why a file will not open is for the engine to say.
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  return chosenEncoding(uri, document) ?? defaultEncoding(uri);
}

/** `knownEncoding` serves for a file that is not open. */
export async function takeSnapshot(uri: vscode.Uri, knownEncoding?: string): Promise<Snapshot> {
  const document = documentOf(uri);
  if (uri.scheme !== "file") return snapshotOfText(document ?? (await vscode.workspace.openTextDocument(uri)));
  const [status] = await Promise.all([statusOnDisk(uri), recognize(uri)]);
  if (document && (document.isDirty || !status)) return snapshotOfText(document);
  const size = status?.size ?? 0;
  const encoding = await encodingOf(uri, size, knownEncoding);
  const source = { id: uri.toString(), name: nameOf(uri), path: uri.fsPath, encoding };
  return { uri, source, size, stamp: stampOfFile(status) };
}

/** A snapshot that outlasts the file's being overwritten. */
export async function copyOfFile({ uri, source, size, stamp }: Snapshot): Promise<Snapshot> {
  if ("bytes" in source) return { uri, source, size, stamp };
  const content = await readFile(source.path);
  const bytes = sharedArray(Uint8Array, content.length);
  bytes.set(content);
  return { uri, source: { id: source.id, name: source.name, bytes, version: stamp }, size, stamp };
}

/** Differs whenever the file has been written. Undefined if there is none. */
export async function stampOnDisk(uri: vscode.Uri): Promise<string | undefined> {
  const status = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  return status && `${status.mtime}.${status.size}`;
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
  const encoding = chosenEncoding(uri, document) ?? source.encoding;
  return document?.isDirty || encoding !== source.encoding || isOverwritten(snapshot);
}
