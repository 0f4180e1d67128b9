// The files behind a tree: a table, or a saved tree and the table that it names.
import * as vscode from "vscode";
import { host } from "#host";
import { InputError } from "../../base/errors";
import { onSheet, type Reading } from "../../base/reading";
import type { Subject, TableRequest } from "../../engine/api";
import type { ModelHead } from "../../model/views";
import type { Recipe } from "../../protocol/messages";
import { engine } from "../engine";
import { documentOf, isFile, isSame, nameOf } from "./addresses";
import type { GivenChoice } from "./given";
import { recall } from "./memory";
import { recentMoves, searchIfMoved } from "./moves";
import { placesAfterMoves, recordedPath, resolveRecordedPath } from "./paths";
import { isOutdated, type Snapshot, takeSnapshot } from "./snapshot";

export interface TreeFiles {
  saved?: Snapshot & { head: ModelHead };
  /** Where the table is, or should be. */
  tableUri?: vscode.Uri;
  table?: Snapshot;
  /** The table is not where the saved tree says. */
  isTableMoved?: boolean;
  /** Present when the table is one that the saved tree was given. `ownUri` is that of the table that it names. */
  given?: { reading?: Reading; target?: string | null; ownUri?: vscode.Uri };
}

/** What a tree comes from. */
export interface Origin {
  uri: vscode.Uri;
  isSaved: boolean;
  /** The table was an untitled document, and its name may be another's by now. */
  isClosed?: boolean;
  /** An earlier content of the saved tree's file, to use in its place. */
  content?: Snapshot;
}

/** The table's path as the tree in `file` records it. Undefined for an untitled table, or one on another file system. */
export function pathToRecord(file: vscode.Uri, table: vscode.Uri | undefined): string | undefined {
  if (table?.scheme !== file.scheme) return undefined;
  if (file.scheme === "file") return recordedPath(file.fsPath, table.fsPath, host.paths);
  return table.authority === file.authority ? recordedPath(file.path, table.path, host.posix) : undefined;
}

function recordedTable(file: vscode.Uri, path: string): vscode.Uri {
  if (file.scheme === "file") return vscode.Uri.file(resolveRecordedPath(file.fsPath, path, host.paths));
  // A query, such as a Git revision's, names the file itself.
  return file.with({ path: resolveRecordedPath(file.path, path, host.posix), query: "", fragment: "" });
}

/** The table of a saved tree, after either has been renamed or moved. */
async function movedTable(file: vscode.Uri, path: string): Promise<vscode.Uri | undefined> {
  await searchIfMoved(recordedTable(file, path));
  const tableOf = (tree: string): string => recordedTable(vscode.Uri.parse(tree), path).toString();
  for (const place of placesAfterMoves(file.toString(), tableOf, recentMoves(), host.system)) {
    if (await isFile(vscode.Uri.parse(place))) return vscode.Uri.parse(place);
  }
  return undefined;
}

async function withGivenTable(
  saved: NonNullable<TreeFiles["saved"]>,
  file: vscode.Uri,
  { table, sheet, target }: GivenChoice,
): Promise<TreeFiles> {
  const { source, reading } = saved.head;
  const [tableUri, ownUri] = [vscode.Uri.parse(table), source?.path ? recordedTable(file, source.path) : undefined];
  const isOwn = isSame(tableUri, ownUri);
  const chosen = recall(tableUri)?.reading;
  const known = isOwn ? { ...reading, sample: chosen?.sample ?? reading?.sample } : chosen;
  const given = { reading: sheet === undefined ? known : onSheet(known ?? {}, sheet), target, ownUri };
  const isThere = tableUri.scheme === "untitled" ? documentOf(tableUri) !== undefined : await isFile(tableUri);
  if (!isThere) return { saved, tableUri, given };
  return { saved, tableUri, given, table: await takeSnapshot(tableUri, isOwn ? source?.encoding : undefined) };
}

export async function loadTreeFiles(
  { uri, isSaved, isClosed, content }: Origin,
  given?: GivenChoice,
): Promise<TreeFiles> {
  if (isClosed) throw new InputError(`${nameOf(uri)} was closed without being saved, so its tree cannot be trained.`);
  if (!isSaved) return { tableUri: uri, table: await takeSnapshot(uri) };
  // JSON is UTF-8, whatever the editor's setting for other files.
  const file = content ?? (await takeSnapshot(uri, "utf8"));
  const saved = { ...file, head: await engine().call("readHead", { modelFile: file.source }) };
  if (given) return withGivenTable(saved, uri, given);
  const { path, encoding } = saved.head.source ?? {};
  if (!path) return { saved };
  const recorded = recordedTable(uri, path);
  const tableUri = (await isFile(recorded)) ? recorded : await movedTable(uri, path);
  if (!tableUri) return { saved, tableUri: recorded };
  return { saved, tableUri, table: await takeSnapshot(tableUri, encoding), isTableMoved: tableUri !== recorded };
}

export async function haveChanged({ saved, table, tableUri }: TreeFiles): Promise<boolean> {
  if (saved && (await isOutdated(saved))) return true;
  return table ? isOutdated(table) : tableUri !== undefined && isFile(tableUri);
}

/** A null recipe is a saved tree as it was saved. */
export function tableRequestOf({ saved, table, given }: TreeFiles, recipe: Recipe | null): TableRequest {
  if (!table) {
    throw new InputError(
      `This needs the table that ${saved?.source.name} was trained on, which was not found. Put it back, or train on another table.`,
    );
  }
  return { source: table.source, reading: recipe ? recipe.reading : (given ?? saved?.head)?.reading };
}

export function subjectOf(inputs: TreeFiles, recipe: Recipe | null): Subject {
  const { saved, table, given } = inputs;
  if (!recipe && saved) {
    const onGiven = given && table && { given: tableRequestOf(inputs, null), target: given.target };
    return { modelFile: saved.source, source: table?.source, ...onGiven };
  }
  return {
    ...tableRequestOf(inputs, recipe),
    options: recipe?.options ?? {},
    edits: recipe?.edits,
    mayLackColumns: true,
  };
}
