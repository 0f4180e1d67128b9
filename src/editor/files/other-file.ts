// The files of a request that holds a tree against another table, or against another tree.
import type * as vscode from "vscode";
import { onSheet } from "../../base/reading";
import { formatOf } from "../../base/table-formats";
import type { Request, TableRequest } from "../../engine/api";
import type { OtherFile, Recipe } from "../../protocol/messages";
import { isSame, nameOf } from "./addresses";
import { recall } from "./memory";
import { takeSnapshot } from "./snapshot";
import { type TreeFiles, tableRequestOf } from "./tree-files";

/** The sheet that a tree is to be applied to travels with the workbook's address, as its fragment. */
export function withSheet(uri: vscode.Uri, sheet: string | undefined): vscode.Uri {
  return sheet === undefined ? uri : uri.with({ fragment: sheet });
}

export function withoutSheet(address: vscode.Uri): vscode.Uri {
  return formatOf(address.path) === "workbook" ? address.with({ fragment: "" }) : address;
}

/** `years.xlsx (2024)`, if a sheet was chosen. */
export function nameWithSheet(address: vscode.Uri): string {
  return withoutSheet(address).fragment === address.fragment
    ? nameOf(address)
    : `${nameOf(address)} (${address.fragment})`;
}

/** A table to apply a tree to. Every row is read, though the tree may have been trained on a sample. */
export async function wholeTable(address: vscode.Uri, inputs: TreeFiles, recipe: Recipe | null): Promise<TableRequest> {
  const uri = withoutSheet(address);
  const isOwn = isSame(uri, inputs.table?.uri);
  const { source } = await takeSnapshot(uri, isOwn ? inputs.saved?.head.source?.encoding : undefined);
  const known = isOwn ? tableRequestOf(inputs, recipe).reading : recall(uri)?.reading;
  const chosen = address.fragment === uri.fragment ? known : onSheet(known ?? {}, address.fragment);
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
