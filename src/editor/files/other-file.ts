// The files of a request that holds a tree against another table, or against another tree.
import type * as vscode from "vscode";
import type { Request, TableRequest } from "../../engine/api";
import type { OtherFile, Recipe } from "../../protocol/messages";
import { isSame } from "./addresses";
import { recall } from "./memory";
import { takeSnapshot } from "./snapshot";
import { type TreeFiles, tableRequestOf } from "./tree-files";

/** A table to apply a tree to. Every row is read, though the tree may have been trained on a sample. */
export async function wholeTable(uri: vscode.Uri, inputs: TreeFiles, recipe: Recipe | null): Promise<TableRequest> {
  const isOwn = isSame(uri, inputs.table?.uri);
  const { source } = await takeSnapshot(uri, isOwn ? inputs.saved?.summary.model.source?.encoding : undefined);
  const chosen = isOwn ? tableRequestOf(inputs, recipe).reading : recall(uri)?.reading;
  return { source, reading: chosen && { ...chosen, sample: undefined } };
}

/** Two trees' answers are compared on the newer one's table. */
export async function otherFileRequest(
  method: OtherFile["method"],
  other: vscode.Uri,
  inputs: TreeFiles,
  recipe: Recipe | null,
): Promise<Omit<Request<"check">, "subject"> | Omit<Request<"diff">, "subject">> {
  if (method === "check") return { input: await wholeTable(other, inputs, recipe) };
  const { source: older } = await takeSnapshot(other, "utf8");
  return { older, input: inputs.table && (await wholeTable(inputs.table.uri, inputs, recipe)) };
}
