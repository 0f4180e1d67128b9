// The hover on a string in code: a saved tree's summary, or an offer to train on a table.
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import { countOf } from "../../base/text";
import { evaluationName, modelNames } from "../../model/words";
import { PREFIX } from "../context";
import { engine } from "../engine";
import { asMarkdown } from "../escape";
import { folderOf, isFile, nameOf } from "../files/addresses";
import { isSavedTree } from "../files/kinds";
import { takeSnapshot } from "../files/snapshot";
import { scoreText } from "../score-text";
import type { FileName } from "./file-names";
import { commandLink, hoverOf } from "./markdown";

/** A program may be run from its own folder, or from the workspace's. */
function placesFor(document: vscode.TextDocument, written: string): vscode.Uri[] {
  // A web address or a network share: looking there would use the network.
  if (/^(\w{2,}:|[\\/]{2})/.test(written)) return [];
  const path = written.replace(/\\+/g, "/").replace(/^~(?=\/)/, homedir);
  if (isAbsolute(path)) return [vscode.Uri.file(path)];
  const { uri } = vscode.workspace.notebookDocuments.find((book) => book.uri.path === document.uri.path) ?? document;
  const own = vscode.workspace.getWorkspaceFolder(uri);
  const roots = (own ? [own] : (vscode.workspace.workspaceFolders ?? [])).map((folder) => folder.uri);
  return [...(document.isUntitled ? [] : [folderOf(uri)]), ...roots].map((folder) => vscode.Uri.joinPath(folder, path));
}

async function describeSavedTree(uri: vscode.Uri): Promise<string[]> {
  const { source } = await takeSnapshot(uri, "utf8");
  const { model, trees, leaves, depth, rootTitle } = await engine().call("summarizeModel", { modelFile: source });
  const { options = {}, evaluation, training, metric, importances = {} } = model;
  const method = model.ensemble?.method ?? (options.ensemble === "none" ? undefined : options.ensemble);
  const kind = method ? modelNames[method] : `${modelNames[options.algorithm ?? "cart"]} tree`;
  const size = [...(method ? [countOf(trees, "tree")] : []), countOf(leaves, "leaf", "leaves"), `depth ${depth}`];
  const leading = Object.entries(importances)
    .filter(([, share]) => share > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 3)
    .map(([name]) => asMarkdown(name, 40));
  const facts = [
    options.where && `Learned only from rows where ${asMarkdown(options.where, 120)}`,
    rootTitle && `First split: ${asMarkdown(rootTitle, 120)}`,
    evaluation &&
      `Scored by ${evaluationName(evaluation, (name) => asMarkdown(name, 40))}: ${scoreText(evaluation, metric)}`,
    training && `On its ${countOf(training.rows, "training row")}: ${scoreText(training, metric)}`,
    leading.length > 0 && `Relies most on ${leading.join(", ")}`,
  ];
  return [
    `${kind} that predicts **${asMarkdown(model.target, 60)}** · ${size.join(" · ")}`,
    facts.filter(Boolean).join("  \n"),
    commandLink("Open the tree beside the code", "open", uri),
  ];
}

async function describe(uri: vscode.Uri): Promise<string[]> {
  if (!isSavedTree(uri)) return [`${commandLink("Train Decision Tree", "train", uri)} on ${asMarkdown(nameOf(uri))}`];
  try {
    return await describeSavedTree(uri);
  } catch (error) {
    if (error instanceof InputError) return [asMarkdown(error.message, 500)];
    throw error;
  }
}

export async function fileHover(document: vscode.TextDocument, name: FileName): Promise<vscode.Hover | undefined> {
  if (!vscode.workspace.getConfiguration(PREFIX, document.uri).get("hover.fileNames")) return undefined;
  for (const uri of placesFor(document, name.path)) {
    if (await isFile(uri)) return hoverOf(await describe(uri), name.range);
  }
  return undefined;
}
