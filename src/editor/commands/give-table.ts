// Gives a panel's saved model a table, and says which of its columns is the target.
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import { nextSampleRows } from "../../base/reading";
import type { Reply, Saved } from "../../engine/api";
import { askForItem } from "../ask";
import { engine, withProgress } from "../engine";
import { asLabel } from "../escape";
import { nameOf } from "../files/addresses";
import { type GivenChoice, recallGiven, rememberGiven } from "../files/given";
import { recall, remember } from "../files/memory";
import { recognize } from "../files/moves";
import { loadTreeFiles, subjectOf } from "../files/tree-files";
import type { TreePanel } from "../panel/panel";
import { pickTableToGive } from "./pick-file";
import { pickSheet } from "./pick-sheet";

async function choose(panel: TreePanel, choice: GivenChoice | undefined): Promise<void> {
  await rememberGiven(panel.origin.uri, choice);
  panel.files.refresh();
}

/** Undefined if the table does not suit the model, which the panel says beside the ways to mend it. */
async function findTarget({ origin }: TreePanel, choice: GivenChoice): Promise<Reply<"findTarget"> | undefined> {
  const subject = subjectOf(await loadTreeFiles(origin, choice), null) as Saved;
  const title = `Reading ${nameOf(vscode.Uri.parse(choice.table))}`;
  return withProgress(title, (call) => engine().call("findTarget", { subject }, call)).catch((error) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

async function askForTarget(possible: string[]): Promise<string | null> {
  const items = [
    ...possible.map((target) => ({ label: asLabel(target), target })),
    { label: "$(circle-slash) None of these", description: "rows and paths, with no scores", target: null },
  ];
  return (await askForItem(items, { placeHolder: "Choose the column that the model predicts" })).target;
}

/** Without `known`, the user picks the table. */
export async function giveTable(panel: TreePanel, known?: vscode.Uri): Promise<void> {
  const uri = known ?? (await pickTableToGive());
  await recognize(uri);
  const sheet = await pickSheet(uri, recall(uri)?.reading?.sheet);
  // A table that is remembered is followed when it moves, and has hovers whatever its name.
  remember(uri, {});
  const choice = { table: uri.toString(), sheet };
  const found = await findTarget(panel, choice);
  const isInDoubt = found?.target === undefined && found?.isUnnamed && found.possibleTargets.length > 0;
  await choose(panel, { ...choice, target: isInDoubt ? await askForTarget(found.possibleTargets) : undefined });
}

export function takeTableAway(panel: TreePanel): Promise<void> {
  return choose(panel, undefined);
}

/** Without `target`, the user picks it. */
export async function setGivenTarget(panel: TreePanel, target?: string | null): Promise<void> {
  const given = recallGiven(panel.origin.uri);
  if (!given) return;
  const choice = { ...given, target: undefined };
  const ask = async (): Promise<string | null> =>
    askForTarget((await findTarget(panel, choice))?.possibleTargets ?? []);
  await choose(panel, { ...choice, target: target === undefined ? await ask() : target });
}

export function sampleGivenTable({ files }: TreePanel): void {
  if (!files.tableUri) return;
  const { reading = {} } = recall(files.tableUri) ?? {};
  remember(files.tableUri, { reading: { ...reading, sample: { rows: nextSampleRows(reading), seed: 0 } } });
  files.refresh();
}
