// The table that each saved model was given, kept across windows and restarts. The model's file knows nothing of it.
import type * as vscode from "vscode";
import { host } from "#host";
import { globalState } from "../context";
import { keyOf } from "./addresses";
import { afterMove, type Move } from "./paths";

export interface GivenChoice {
  /** The text of its URI. */
  table: string;
  /** Of a workbook. By default the one that is remembered for it, or the only one. */
  sheet?: string;
  /** Null for none. By default the model's own, or the evident one. */
  target?: string | null;
}

const KEY = "givenTables";
const MAX_MODELS = 500;

/** By the text of each model's URI, the oldest first. */
function stored(): [string, GivenChoice][] {
  return Object.entries(globalState.get(KEY, {}));
}

function store(entries: [string, GivenChoice][]): PromiseLike<void> {
  return globalState.update(KEY, Object.fromEntries(entries.slice(-MAX_MODELS)));
}

export function recallGiven(model: vscode.Uri): GivenChoice | undefined {
  return stored().findLast(([address]) => keyOf(address) === keyOf(model))?.[1];
}

export function rememberGiven(model: vscode.Uri, choice: GivenChoice | undefined): PromiseLike<void> {
  const others = stored().filter(([address]) => keyOf(address) !== keyOf(model));
  return store(choice ? [...others, [model.toString(), choice]] : others);
}

/** Either the model or its table may be what has moved. */
export function moveGiven(move: Move): void {
  const moved = (address: string): string => afterMove(address, move, host.system);
  store(stored().map(([model, choice]) => [moved(model), { ...choice, table: moved(choice.table) }]));
}
