// A file as it is now, unsaved edits included, in the form that the engine reads.
import * as vscode from "vscode";
import { host } from "#host";
import { sum } from "../../base/numbers";
import { isEditorText, type Source } from "../../base/reading";
import { isBinaryTable } from "../../base/table-formats";
import { encodeUtf8 } from "../../base/text";
import type { Disk } from "../../platform/host";
import { inSharedMemory, sharedArray } from "../../platform/shared-memory";
import { documentOf, nameOf } from "./addresses";
import { diskOf, hasFileSystem, readCopy, stampOf, statusOf } from "./disk";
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

/** A binary table is read from its file, even if an editor has been made to show it as text. */
function textOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  return isBinaryTable(uri.path) ? undefined : documentOf(uri);
}

/** Versions start again at 1 when a file is reopened, so the document is numbered too. */
function stampOfText(document: vscode.TextDocument): string {
  if (!documentNumbers.has(document)) documentNumbers.set(document, ++documentCount);
  return `${documentNumbers.get(document)}.${document.version}`;
}

/** Copies a piece at a time, to leave the host free in between. Undefined if the text changed meanwhile. */
async function copyText(document: vscode.TextDocument): Promise<Uint8Array | undefined> {
  const { version, lineCount } = document;
  const pieces: Uint8Array[] = [];
  for (let line = 0, step = 1; line < lineCount; ) {
    const text = document.getText(new vscode.Range(line, 0, line + step, 0));
    pieces.push(encodeUtf8(text));
    line += step;
    step = Math.ceil(step * Math.min(8, CHARACTERS_PER_TURN / text.length));
    await host.nextTurn();
    if (document.version !== version) return undefined;
  }
  const bytes = sharedArray(Uint8Array, sum(pieces.map(({ length }) => length)));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
    await host.nextTurn();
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
  if (isEditorText(source) || !textOf(uri)) return;
  const isChosen = source.encoding !== defaultEncoding(uri) && !source.encoding?.startsWith("utf");
  remember(uri, { encoding: isChosen ? source.encoding : undefined });
}

async function encodingOf(uri: vscode.Uri, size: number, known: string | undefined): Promise<string | undefined> {
  if (isBinaryTable(uri.path)) return undefined;
  const open = textOf(uri);
  if (open) return chosenEncoding(uri, open);
  if (known || size > SMALL_FILE_BYTES) return recall(uri)?.encoding ?? known ?? defaultEncoding(uri);
  // Opening it applies all of the editor's rules. Why a file will not open is for the engine to say.
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  return chosenEncoding(uri, document) ?? defaultEncoding(uri);
}

/** `knownEncoding` serves for a file that is not open. */
export async function takeSnapshot(uri: vscode.Uri, knownEncoding?: string): Promise<Snapshot> {
  const document = textOf(uri);
  if (!hasFileSystem(uri)) return snapshotOfText(document ?? (await vscode.workspace.openTextDocument(uri)));
  const [status] = await Promise.all([statusOf(uri), recognize(uri)]);
  if (document && (document.isDirty || !status)) return snapshotOfText(document);
  const size = status?.size ?? 0;
  const stamp = stampOf(status);
  const content = diskOf(uri) ? { path: uri.fsPath } : { bytes: await readCopy(uri, status), version: stamp };
  const encoding = (await encodingOf(uri, size, knownEncoding)) ?? "utf8";
  return { uri, source: { id: uri.toString(), name: nameOf(uri), encoding, ...content }, size, stamp };
}

/** A snapshot that outlasts the file's being overwritten. */
export async function copyOfFile({ uri, source, size, stamp }: Snapshot): Promise<Snapshot> {
  if ("bytes" in source) return { uri, source: { ...source, encoding: undefined }, size, stamp };
  const bytes = inSharedMemory(await (host.disk as Disk).read(source.path));
  return { uri, source: { id: source.id, name: source.name, bytes, version: stamp }, size, stamp };
}

/** Differs whenever the file has been written. Undefined if there is none. */
export async function stampOnDisk(uri: vscode.Uri): Promise<string | undefined> {
  const status = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  return status && `${status.mtime}.${status.size}`;
}

/** The snapshot is a file on disk that has been written since, so the engine can no longer see what it held. */
export async function isOverwritten({ uri, source, stamp }: Snapshot): Promise<boolean> {
  return "path" in source && stampOf(await statusOf(uri)) !== stamp;
}

export async function isOutdated({ uri, source, stamp }: Snapshot): Promise<boolean> {
  const document = textOf(uri);
  // The copy is all that is left of a closed untitled document.
  if (isEditorText(source)) return document ? stampOfText(document) !== stamp : hasFileSystem(uri);
  const encoding = chosenEncoding(uri, document) ?? source.encoding;
  return document?.isDirty || encoding !== source.encoding || stampOf(await statusOf(uri)) !== stamp;
}
