// Every command. From a menu, the palette or a link it asks for what it lacks and shows what went wrong. Given an
// object it asks nothing, returns its result and throws.
import * as vscode from "vscode";
import type { OtherFile } from "../../protocol/messages";
import type { CommandName } from "../context";
import { reopenWithEncoding } from "../files/encoding";
import { reportingFailure } from "../messages";
import { openSavedTree } from "../panel/open";
import { isAutomated, parseArguments, toUri } from "./arguments";
import { automated } from "./automation";
import { pickOtherFile } from "./check";
import { exportTree } from "./export";
import { pickFormat } from "./export-menu";
import { openModel } from "./open-model";
import { findTable, pickSample, pickSavedTree } from "./pick-file";
import { predict } from "./predict";
import { saveTree } from "./save";
import { addPythonModule, insertScikitLearnFunction } from "./scikit-learn";
import { summarise } from "./summarise";
import { changeTarget, compareModels, train } from "./train";
import { findTree, withPanel } from "./trees";

async function holdAgainst(method: OtherFile["method"], uri?: vscode.Uri): Promise<void> {
  const tree = await findTree(uri);
  const other = await pickOtherFile(method, tree.origin);
  (await withPanel(tree)).panel.showOtherFile(method, other);
}

const interactive: Record<CommandName, (uri?: vscode.Uri) => Promise<unknown>> = {
  train: async (uri) => train(uri ?? (await findTable())),
  trainSample: async () => train(await pickSample()),
  compare: compareModels,
  chooseTarget: async (uri) => changeTarget(uri ?? (await findTable())),
  open: async (uri) => openSavedTree(uri ?? (await pickSavedTree())),
  openModel,
  save: async (uri) => saveTree(await findTree(uri)),
  predict: async (uri) => predict(await findTree(uri)),
  check: (uri) => holdAgainst("check", uri),
  diff: (uri) => holdAgainst("diff", uri),
  summarise: async (uri) => summarise(await findTree(uri)),
  async export(uri) {
    const tree = await findTree(uri);
    // Asked first: a panel that is opening would take the keyboard from the list.
    const choices = await pickFormat();
    await exportTree(await withPanel(tree), choices);
  },
  insertScikitLearnFunction,
  addPythonModule,
  reopenWithEncoding: async (uri) => reopenWithEncoding(uri ?? (await findTable())),
};

export async function runCommand(name: CommandName, argument: unknown): Promise<unknown> {
  const isPlace = argument instanceof vscode.Uri || typeof argument === "string";
  if (!isPlace && typeof argument === "object" && argument !== null && isAutomated(name)) {
    const given = parseArguments(name, argument);
    const result = await automated[name](given);
    return given.json ? JSON.stringify(result) : result;
  }
  await reportingFailure(() => interactive[name](isPlace ? toUri(argument) : undefined));
  return undefined;
}
