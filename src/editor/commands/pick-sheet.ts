// Asks which of a workbook's sheets to read.
import type * as vscode from "vscode";
import { formatOf } from "../../base/table-formats";
import { engine, withProgress } from "../engine";
import { asLabel } from "../escape";
import { nameOf } from "../files/addresses";
import { recall } from "../files/memory";
import { withSheet } from "../files/other-file";
import { takeSnapshot } from "../files/snapshot";
import { pickOne } from "./pick-one";

/** Asks only if several sheets hold tables. A `usual` sheet that is gone gives way to the one that is left. */
export async function pickSheet(uri: vscode.Uri, usual: string | undefined): Promise<string | undefined> {
  if (formatOf(uri.path) !== "workbook") return undefined;
  const sheets = await withProgress<string[]>(`Reading ${nameOf(uri)}`, async (call) =>
    engine().call("listSheets", { source: (await takeSnapshot(uri)).source }, call),
  );
  if (sheets.length < 2) return usual === undefined ? undefined : sheets[0];
  const items = sheets.map((name) => ({ name, label: asLabel(name) }));
  const first = sheets.find((name) => name === usual) ?? sheets[0];
  return pickOne({ title: nameOf(uri), placeholder: "Choose a sheet", items, usual: first });
}

/** The address of a table to apply a tree to. */
export async function withPickedSheet(uri: vscode.Uri): Promise<vscode.Uri> {
  return withSheet(uri, await pickSheet(uri, recall(uri)?.reading?.sheet));
}
