// "Save Decision Tree".
import { posix } from "node:path";
import * as vscode from "vscode";
import { commandId } from "../context";
import { engine, withProgress } from "../engine";
import { folderOf, isSame, nameOf } from "../files/addresses";
import { isSavedTree } from "../files/kinds";
import { subjectOf } from "../files/tree-files";
import { askWhereToSave, refuseToReplace, writeFile } from "../files/write";
import { tell } from "../messages";
import type { CurrentTree } from "../panel/panel";

/** The table's path from a file. It is undefined for an untitled table, or one on another drive. */
function relativePath(from: vscode.Uri, table: vscode.Uri | undefined): string | undefined {
  if (!table || table.scheme !== from.scheme || table.authority !== from.authority) return undefined;
  // VS Code gives a Windows drive's letter in either case.
  const [start, end] = [folderOf(from), table].map(({ path }) =>
    path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()),
  );
  const path = posix.relative(start, end);
  return /(^|\/)[a-z]:\//.test(path) ? undefined : path;
}

/** The ending is what opens the file as a tree. A name that lacks it is put to the user again, with it. */
async function askForName(origin: vscode.Uri): Promise<vscode.Uri> {
  let chosen = origin;
  do chosen = await askWhereToSave(chosen, ".tree.json", "Save Decision Tree as NAME.tree.json");
  while (!isSavedTree(chosen));
  return chosen;
}

export async function saveTree({ origin, inputs, recipe, panel }: CurrentTree, out?: vscode.Uri): Promise<void> {
  const destination = out ?? (await askForName(origin.uri));
  refuseToReplace(destination, [inputs.tableUri]);
  const request = { subject: subjectOf(inputs, recipe), sourcePath: relativePath(destination, inputs.tableUri) };
  const name = nameOf(destination);
  await writeFile(
    destination,
    await withProgress(`Saving ${name}`, (call) => engine().call("serialize", request, call)),
  );
  if (panel && isSame(destination, origin.uri)) {
    panel.files.refresh();
    panel.show(null);
  } else if (!out) {
    tell("info", `Saved ${name}.`, { Open: () => vscode.commands.executeCommand(commandId("open"), destination) });
  }
}
