// The commands as programs call them.
import type * as vscode from "vscode";
import { UsageError } from "../../base/errors";
import type { OtherFile } from "../../protocol/messages";
import { engine, withProgress } from "../engine";
import { nameOf } from "../files/addresses";
import { loadTreeFiles, subjectOf, tableRequestOf } from "../files/tree-files";
import { openSavedTree } from "../panel/open";
import type { CurrentTree } from "../panel/panel";
import { panels } from "../panel/registry";
import { startingRecipe } from "../recipes";
import { type Arguments, type AutomatedName, required } from "./arguments";
import { lastCommitOf, reportAgainst } from "./check";
import { openExport, render, showExport, writeExport } from "./export";
import { tableAtHand } from "./pick-file";
import { predictTable } from "./predict";
import { saveTree } from "./save";
import { readTable } from "./train";
import { savedTree, showComparison, withPanel } from "./trees";

async function treeOfTable(
  { file, options, reading }: Arguments,
  token?: vscode.CancellationToken,
): Promise<CurrentTree> {
  const uri = file ?? tableAtHand();
  if (!uri) throw new UsageError('No table is open. Name one with the argument "file".');
  const read = await readTable(uri, reading);
  const origin = { uri, isSaved: false };
  const [inputs, recipe] = [await loadTreeFiles(origin), startingRecipe(uri, read.table, read.reading, options)];
  // A column that a program names wrongly is an error, which later questions would pass over.
  const request = { ...tableRequestOf(inputs, recipe), options: recipe.options };
  await withProgress(`Reading ${nameOf(uri)}`, (call) => engine().call("prepare", request, call), token);
  return { origin, inputs, recipe };
}

export function treeOf(given: Arguments, token?: vscode.CancellationToken): Promise<CurrentTree> {
  if (given.model) return savedTree(given.model);
  const namesTable = given.file ?? given.options ?? given.reading;
  return namesTable || panels.length === 0 ? treeOfTable(given, token) : panels[0].tree();
}

function pathOf(uri: vscode.Uri): string {
  return uri.scheme === "file" ? uri.fsPath : uri.toString();
}

async function against(
  method: OtherFile["method"],
  tree: CurrentTree,
  other: vscode.Uri,
  show: boolean = true,
): Promise<unknown> {
  const report = await reportAgainst(tree, method, other);
  if (show) (await withPanel(tree)).panel.showOtherFile(method, other);
  return report;
}

export const automated: Record<AutomatedName, (given: Arguments) => Promise<unknown>> = {
  async train(given) {
    const tree = await treeOfTable(given);
    const subject = subjectOf(tree.inputs, tree.recipe);
    const title = `Training on ${nameOf(tree.origin.uri)}`;
    const saved = await withProgress(title, (call) => engine().call("serialize", { subject }, call));
    if (given.show ?? true) await withPanel(tree);
    return JSON.parse(new TextDecoder().decode(saved));
  },

  async compare(given) {
    const tree = await treeOf(given);
    const subject = subjectOf(tree.inputs, tree.recipe);
    const comparison = await withProgress("Comparing models", (call) => engine().call("compare", { subject }, call));
    if (given.show ?? true) await showComparison(tree);
    return comparison;
  },

  async open(given) {
    const uri = required(given, "model");
    const { saved } = (await savedTree(uri)).inputs;
    const summary = saved && (await engine().call("summarizeModel", { modelFile: saved.source }));
    await openSavedTree(uri);
    return summary;
  },

  async save(given) {
    const out = required(given, "out");
    await saveTree(await treeOf(given), out);
    return pathOf(out);
  },

  async predict(given) {
    const { out, show = !out } = given;
    const input = required(given, "input");
    return predictTable(await treeOf(given), { input, out, show });
  },

  async check(given) {
    const input = required(given, "input");
    return against("check", await treeOf(given), input, given.show);
  },

  async diff(given) {
    const tree = await treeOf(given);
    return against("diff", tree, given.older ?? (await lastCommitOf(tree.origin)), given.show);
  },

  async export(given) {
    const { out, show = !out, dialect, table, details, plain, slide, title } = given;
    const format = required(given, "format");
    if (format === "png") required(given, "out");
    const found = await treeOf(given);
    const tree = { ...(format === "png" ? await withPanel(found) : found), member: given.member ?? found.member };
    const rendered = await render(tree, { format, dialect, table, details, plain, slide, title });
    if (out) await writeExport(tree, rendered, out);
    if (show) await (out ? openExport(tree, out) : showExport(tree, rendered));
    return out ? pathOf(out) : rendered.text;
  },
};
