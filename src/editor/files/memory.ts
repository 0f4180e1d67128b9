// What the user chose for each table, kept across windows and restarts.
import type * as vscode from "vscode";
import type { Reading } from "../../base/reading";
import type { Options } from "../../model/options";
import { context } from "../context";
import { documentOf } from "./addresses";

export interface Remembered {
  /** The target, and the use of each column. */
  options?: Options;
  reading?: Reading;
  /** For a file too large for the editor to say its encoding. */
  encoding?: string;
}

const KEY = "tables";
const MAX_TABLES = 500;

/** An untitled document's name passes to the next one, so its choices end with it. */
const untitled = new WeakMap<vscode.TextDocument, Remembered>();

function stored(): Record<string, Remembered> {
  return context.globalState.get(KEY, {});
}

export function recall(uri: vscode.Uri): Remembered | undefined {
  if (uri.scheme !== "untitled") return stored()[uri.toString()];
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
  const others = Object.entries(stored()).filter(([key]) => key !== uri.toString());
  context.globalState.update(KEY, Object.fromEntries([...others, [uri.toString(), after]].slice(-MAX_TABLES)));
}
