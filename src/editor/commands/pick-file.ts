// Finds the table at hand, or asks for a file.
import * as vscode from "vscode";
import { host } from "#host";
import { Cancelled } from "../../base/errors";
import { askForItem } from "../ask";
import { asLabel } from "../escape";
import { documentOf, nameOf, uriOfTab } from "../files/addresses";
import { hasTableEnding, isTable, tableEndings, workspaceFiles } from "../files/kinds";
import { copyOf, samples } from "../files/samples";
import { panels } from "../panel/registry";
import { withPickedSheet } from "./pick-sheet";

interface FileChoice extends vscode.QuickPickItem {
  resolve?(): Promise<vscode.Uri | undefined>;
}

/** Pasted or `.txt` text whose first lines have the same number of some separator. */
function looksLikeTable(document: vscode.TextDocument): boolean {
  const isPlain = document.languageId === "plaintext";
  if (!document.isUntitled && !isPlain) return false;
  const head = document.getText(new vscode.Range(0, 0, 10, 0));
  if (document.isUntitled && isPlain) return /[,;\t|]/.test(head);
  const [first, second] = head.split("\n").filter((line) => line.trim());
  const isEven = (mark: string): boolean =>
    first.includes(mark) && first.split(mark).length === second.split(mark).length;
  return second !== undefined && [",", ";", "\t", "|"].some(isEven);
}

function holdsTable(uri: vscode.Uri | undefined): uri is vscode.Uri {
  if (!uri) return false;
  const document = documentOf(uri);
  return hasTableEnding(uri) || (document !== undefined && (isTable(document) || looksLikeTable(document)));
}

/** The active tab's, or the active panel's, or one in view in another group. */
export function tableAtHand(): vscode.Uri | undefined {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const active = uriOfTab(activeTabGroup.activeTab) ?? vscode.window.activeTextEditor?.document.uri;
  const ofPanel = panels.find(({ view }) => view.active)?.files.tableUri;
  return ofPanel ?? [active, ...all.map(({ activeTab }) => uriOfTab(activeTab))].find(holdsTable);
}

function section(label: string, choices: FileChoice[]): FileChoice[] {
  return choices.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices] : [];
}

function fileChoice(uri: vscode.Uri): FileChoice {
  const folder = host.posix.dirname(vscode.workspace.asRelativePath(uri).replaceAll("\\", "/"));
  return { label: asLabel(nameOf(uri)), description: folder === "." ? "" : asLabel(folder), resolve: async () => uri };
}

function browseChoice(filters: Record<string, string[]>): FileChoice {
  const resolve = async (): Promise<vscode.Uri | undefined> =>
    (await vscode.window.showOpenDialog({ filters: { ...filters, "All files": ["*"] } }))?.[0];
  return { label: "Browse…", alwaysShow: true, resolve };
}

function sampleChoices(): FileChoice[] {
  return samples.map((sample) => ({
    label: host.posix.parse(sample.name).name,
    description: sample.about,
    detail: `Data: ${sample.credit}`,
    resolve: () => copyOf(sample),
  }));
}

async function pick(placeHolder: string, choices: FileChoice[] | Promise<FileChoice[]>): Promise<vscode.Uri> {
  const choice = await askForItem(choices, { placeHolder, matchOnDescription: true });
  const uri = await choice.resolve?.();
  if (!uri) throw new Cancelled();
  return uri;
}

async function tableChoices(extra: FileChoice[]): Promise<FileChoice[]> {
  const inWorkspace = await workspaceFiles(tableEndings);
  const listed = new Set(inWorkspace.map(String));
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(uriOfTab));
  const open = tabs.filter(holdsTable).filter((uri) => !listed.has(String(uri)));
  return [
    ...section("open", open.map(fileChoice)),
    ...section("workspace", inWorkspace.map(fileChoice)),
    ...section("samples", extra),
    ...section("", [browseChoice({ Tables: tableEndings })]),
  ];
}

export async function findTable(): Promise<vscode.Uri> {
  return tableAtHand() ?? pick("Choose a table to train on", tableChoices(sampleChoices()));
}

export function pickSample(): Promise<vscode.Uri> {
  return pick("Choose a sample table", sampleChoices());
}

export async function pickTableToPredict(): Promise<vscode.Uri> {
  return withPickedSheet(await pick("Choose the table to make predictions for", tableChoices([])));
}

export async function pickTableToCheck(): Promise<vscode.Uri> {
  return withPickedSheet(await pick("Choose the table to check the tree on", tableChoices([])));
}

export function pickTableToGive(): Promise<vscode.Uri> {
  return pick("Choose a table with the model's columns", tableChoices([]));
}

async function savedTreeChoices(): Promise<FileChoice[]> {
  return [...(await workspaceFiles(["tree.json"])).map(fileChoice), browseChoice({ "Saved trees": ["json"] })];
}

export function pickOlderTree(lastCommit?: () => Promise<vscode.Uri>): Promise<vscode.Uri> {
  const first = lastCommit ? [{ label: "$(git-commit) Its last commit", resolve: lastCommit }] : [];
  return pick(
    "Choose the earlier tree to compare this one with",
    savedTreeChoices().then((saved) => [...first, ...saved]),
  );
}

export function pickSavedTree(): Promise<vscode.Uri> {
  return pick('Choose a saved tree, or make one with "Train Decision Tree"', savedTreeChoices());
}

export function pickOtherModel(found: Promise<vscode.Uri[]>): Promise<vscode.Uri> {
  const choices = found.then((models) => [...models.map(fileChoice), browseChoice({})]);
  return pick("Choose a file that LightGBM's or XGBoost's save_model wrote", choices);
}
