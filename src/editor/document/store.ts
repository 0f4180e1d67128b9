// What each open tree needs to come back after a reload or an exit. VS Code itself keeps only its address.
import * as vscode from "vscode";
import { host } from "#host";
import type { Recipe } from "../../protocol/messages";
import { context } from "../context";
import { keyOf, tabsOf } from "../files/addresses";
import { afterMove, type Move } from "../files/paths";

export interface StoredTree {
  /** For a tree with no file: its table, and the recipe that it is not marked unsaved with. */
  draft?: { table: string; recipe: Recipe; isTableClosed?: boolean };
  /** The steps since it was last saved. Null is the tree in the file. */
  unsaved: (Recipe | null)[];
}

const KEY = "trees";
/** Closed ones are kept for "Reopen Closed Editor". */
const MAX_TREES = 100;

export function storedTrees(): [string, StoredTree][] {
  return Object.entries(context.workspaceState.get(KEY, {}));
}

export function storedTree(uri: vscode.Uri): StoredTree | undefined {
  return storedTrees().find(([address]) => keyOf(address) === keyOf(uri))?.[1];
}

export async function storeTree(uri: vscode.Uri, tree: StoredTree): Promise<void> {
  const others = storedTrees().filter(([address]) => keyOf(address) !== keyOf(uri));
  const kept = others.filter(
    ([address], at) => at > others.length - MAX_TREES || tabsOf(vscode.Uri.parse(address)).length > 0,
  );
  if (tree.draft || tree.unsaved.length > 0) kept.push([uri.toString(), tree]);
  await context.workspaceState.update(KEY, Object.fromEntries(kept));
}

/** A tab that has not been shown since the window opened has no document to follow its table. */
export function moveStoredTables(move: Move): void {
  for (const [address, { draft, unsaved }] of storedTrees()) {
    const table = draft && !draft.isTableClosed && afterMove(draft.table, move, host.system);
    if (table && table !== draft.table) storeTree(vscode.Uri.parse(address), { draft: { ...draft, table }, unsaved });
  }
}
