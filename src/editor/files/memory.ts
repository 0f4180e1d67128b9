// What the user chose for each table, kept across windows and restarts.
import * as vscode from "vscode";
import { host } from "#host";
import type { Reading } from "../../base/reading";
import { formatOf } from "../../base/table-formats";
import type { Options } from "../../model/options";
import { globalState } from "../context";
import { documentOf, keyOf } from "./addresses";
import { fileId } from "./disk";
import { afterMove, type Move } from "./paths";

export interface Remembered {
  /** The target, and the use of each column. */
  options?: Options;
  reading?: Reading;
  /** For when the editor does not have the file open in it. */
  encoding?: string;
  /** The file that these were chosen for. */
  file?: { id: string; header: string };
  /** Another file with the same header has taken its place, and the user has not been told. */
  isInherited?: boolean;
}

const KEY = "tables";
const MAX_TABLES = 500;

/** An untitled document's name passes to the next one, so its choices end with it. */
const untitled = new WeakMap<vscode.TextDocument, Remembered>();

/** By the text of each URI, the oldest first. */
function stored(): [string, Remembered][] {
  return Object.entries(globalState.get(KEY, {}));
}

function store(entries: [string, Remembered][]): void {
  globalState.update(KEY, Object.fromEntries(entries.slice(-MAX_TABLES)));
}

export function recall(uri: vscode.Uri): Remembered | undefined {
  const key = keyOf(uri);
  if (uri.scheme !== "untitled") return stored().findLast(([address]) => keyOf(address) === key)?.[1];
  const document = documentOf(uri);
  return document && untitled.get(document);
}

export function remember(uri: vscode.Uri, change: Remembered): void {
  const before = recall(uri);
  const after = { ...before, ...change };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  if (uri.scheme === "untitled") {
    const document = documentOf(uri);
    if (document) untitled.set(document, after);
    return;
  }
  store([...stored().filter(([address]) => keyOf(address) !== keyOf(uri)), [uri.toString(), after]]);
  if (!after.file) checkMemory(uri);
}

/** Forgets a table, or all that are in a folder. */
export function forget(uri: vscode.Uri): void {
  const key = keyOf(uri);
  store(stored().filter(([address]) => !`${keyOf(address)}/`.startsWith(`${key}/`)));
}

export function moveMemory(move: Move): void {
  const from = vscode.Uri.parse(move.from);
  if (from.scheme === "untitled") {
    const [to, choices] = [vscode.Uri.parse(move.to), recall(from)];
    forget(to);
    if (choices) remember(to, choices);
    return;
  }
  const entries = stored().map(([address, choices]) => ({
    address: afterMove(address, move, host.system),
    before: address,
    choices,
  }));
  // The moved ones come last, and so replace whatever was known under their new names.
  entries.sort((a, b) => Number(a.address !== a.before) - Number(b.address !== b.before));
  store(entries.map(({ address, choices }) => [address, choices]));
}

/** The address under which a file was known before another program moved it. */
export async function formerAddress(uri: vscode.Uri): Promise<string | undefined> {
  const id = await fileId(uri);
  const [address] = (id && stored().find(([, { file }]) => file?.id === id)) || [];
  return address && (await fileId(vscode.Uri.parse(address))) !== id ? address : undefined;
}

/**
 * Keeps the choices from passing to another file of the same name. Git and many programs replace a file to change it,
 * so one with the same header keeps them, but for a sample, which suited the old file's size.
 */
export async function checkMemory(uri: vscode.Uri): Promise<void> {
  const id = recall(uri) && (await fileId(uri));
  const header = id && (await host.disk?.headerHash(uri.fsPath).catch(() => undefined));
  const known = recall(uri);
  if (!id || !header || !known) return;
  const file = { id, header };
  // Only a CSV file starts with its header, and Excel replaces a workbook at every save.
  if (!known.file || known.file.id === id || formatOf(uri.path) !== "csv") remember(uri, { file });
  else if (known.file.header !== header) forget(uri);
  else remember(uri, { file, reading: { ...known.reading, sample: undefined }, isInherited: true });
}
