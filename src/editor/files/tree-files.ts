// The files behind a tree: a table, or a saved tree and the table that it names.
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import type { Reply, Subject, TableRequest } from "../../engine/api";
import type { Recipe } from "../../protocol/messages";
import { engine } from "../engine";
import { folderOf, isFile } from "./addresses";
import { isOutdated, type Snapshot, takeSnapshot } from "./snapshot";

export interface TreeFiles {
  saved?: Snapshot & { summary: Reply<"summarizeModel"> };
  /** Where the table is, or should be. */
  tableUri?: vscode.Uri;
  table?: Snapshot;
}

/** What a tree comes from. */
export interface Origin {
  uri: vscode.Uri;
  isSaved: boolean;
}

export async function loadTreeFiles({ uri, isSaved }: Origin): Promise<TreeFiles> {
  if (!isSaved) return { tableUri: uri, table: await takeSnapshot(uri) };
  // JSON is UTF-8, whatever the editor's setting for other files.
  const file = await takeSnapshot(uri, "utf8");
  const saved = { ...file, summary: await engine().call("summarizeModel", { modelFile: file.source }) };
  const { model } = saved.summary;
  if (!model.source?.path) return { saved };
  const tableUri = vscode.Uri.joinPath(folderOf(uri), model.source.path);
  return {
    saved,
    tableUri,
    table: (await isFile(tableUri)) ? await takeSnapshot(tableUri, model.source.encoding) : undefined,
  };
}

export async function haveChanged({ saved, table, tableUri }: TreeFiles): Promise<boolean> {
  if (saved && (await isOutdated(saved))) return true;
  return table ? isOutdated(table) : tableUri !== undefined && isFile(tableUri);
}

/** A null recipe is a saved tree as it was saved. */
export function tableRequestOf({ saved, table }: TreeFiles, recipe: Recipe | null): TableRequest {
  if (!table) {
    throw new InputError(
      `This needs the table that ${saved?.source.name} was trained on, which was not found. Put it back, or train on another table.`,
    );
  }
  return { source: table.source, reading: recipe ? recipe.reading : saved?.summary.model.reading };
}

export function subjectOf(inputs: TreeFiles, recipe: Recipe | null): Subject {
  if (!recipe && inputs.saved) return { modelFile: inputs.saved.source, source: inputs.table?.source };
  return { ...tableRequestOf(inputs, recipe), options: recipe?.options ?? {}, edits: recipe?.edits };
}
