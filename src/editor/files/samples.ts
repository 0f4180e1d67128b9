// The files in the extension's own storage: the tables that come with it, and the trees that summarise models.
import * as vscode from "vscode";
import { host } from "#host";
import { context } from "../context";
import { folderOf, isFile, isSame, stemOf } from "./addresses";
import { recall, remember } from "./memory";

export const samples = [
  { name: "iris.csv", target: "species", about: "150 flowers of 3 species", credit: "R. A. Fisher" },
  {
    name: "penguins.csv",
    target: "species",
    about: "344 penguins, with categories and gaps",
    credit: "K. Gorman, Palmer Station LTER; A. Horst (CC0)",
  },
  {
    name: "diabetes.csv",
    target: "progression",
    about: "442 patients, and a number to predict",
    credit: "Efron, Hastie, Johnstone and Tibshirani, 2004",
  },
  {
    name: "subscribers.csv",
    target: "outcome",
    about: "3,000 subscribers, and whom to offer a discount",
    credit: "Made up for this extension",
  },
];
export type SampleTable = (typeof samples)[number];

function ownFolder(name: "samples" | "summaries"): vscode.Uri {
  const storage = context.globalStorageUri;
  return vscode.Uri.joinPath(host.disk ? vscode.Uri.file(storage.fsPath) : storage, name);
}

export function isSample(uri: vscode.Uri): boolean {
  return isSame(folderOf(uri), ownFolder("samples"));
}

/** The user's own copy, which they may edit, and which outlasts an update of the extension. */
export async function copyOf({ name, target }: SampleTable): Promise<vscode.Uri> {
  const copy = vscode.Uri.joinPath(ownFolder("samples"), name);
  if (!(await isFile(copy))) {
    await vscode.workspace.fs.copy(vscode.Uri.joinPath(context.extensionUri, "media/samples", name), copy);
  }
  if (!recall(copy)) remember(copy, { options: { target } });
  return copy;
}

export function summaryPlaceFor(model: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(ownFolder("summaries"), `${stemOf(model)}-summary.tree.json`);
}

export function isSummary(uri: vscode.Uri): boolean {
  return isSame(folderOf(uri), ownFolder("summaries"));
}
