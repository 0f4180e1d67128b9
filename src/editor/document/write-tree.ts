// Writes a tree as a `.tree.json` that names its table.
import type * as vscode from "vscode";
import type { Recipe } from "../../protocol/messages";
import { engine, withProgress } from "../engine";
import { nameOf } from "../files/addresses";
import { pathToRecord, subjectOf, type TreeFiles } from "../files/tree-files";
import { refuseToReplace, writeFile } from "../files/write";

export async function writeTree(
  { inputs, recipe }: { inputs: TreeFiles; recipe: Recipe | null },
  destination: vscode.Uri,
): Promise<void> {
  await refuseToReplace(destination, [inputs.tableUri]);
  // A table that the tree was only given is none that it learned from.
  const table = inputs.given && !recipe ? inputs.given.ownUri : inputs.tableUri;
  const request = { subject: subjectOf(inputs, recipe), sourcePath: pathToRecord(destination, table) };
  const title = `Saving ${nameOf(destination)}`;
  await writeFile(destination, await withProgress(title, (call) => engine().call("serialize", request, call)));
}
