// What passes from a tree's editor to the one that VS Code is about to open in its place.
import type * as vscode from "vscode";
import type { ViewState } from "../../protocol/messages";
import { keyOf } from "../files/addresses";
import type { StoredTree } from "./store";

export interface Handover extends Pick<StoredTree, "unsaved"> {
  view?: ViewState;
  isAwaitingTarget?: boolean;
}

const waiting = new Map<string, Handover>();

export function handOver(uri: vscode.Uri, handover: Handover): void {
  waiting.set(keyOf(uri), handover);
}

export function takeOver(uri: vscode.Uri): Handover | undefined {
  const handover = waiting.get(keyOf(uri));
  waiting.delete(keyOf(uri));
  return handover;
}
