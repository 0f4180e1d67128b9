// "Train Decision Tree", "Compare Models", and the hover's link that changes the target.
import type * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import { nextSampleRows, onSheet, type Reading } from "../../base/reading";
import { isBinaryTable } from "../../base/table-formats";
import { formatCount } from "../../base/text";
import type { Options } from "../../model/options";
import type { TableSummary } from "../../model/views";
import type { Recipe } from "../../protocol/messages";
import { recipeOf } from "../../protocol/recipe";
import { engine, withProgress } from "../engine";
import { nameOf, tabsOf } from "../files/addresses";
import { reopenWithEncoding } from "../files/encoding";
import { isSavedTree } from "../files/kinds";
import { recall, remember } from "../files/memory";
import { recognize } from "../files/moves";
import { showFile } from "../files/show";
import { SMALL_FILE_BYTES, takeSnapshot } from "../files/snapshot";
import { type Offers, reportFailure, tell } from "../messages";
import { draftOf, openAwaitingPanel, openPanel } from "../panel/open";
import type { TreePanel } from "../panel/panel";
import { panelOf, panelOfTable, panels } from "../panel/registry";
import { rememberRecipe, startingRecipe, withOptions } from "../recipes";
import { setGivenTarget } from "./give-table";
import { findTable } from "./pick-file";
import { pickSheet } from "./pick-sheet";
import { pickTarget } from "./pick-target";
import { TrainingAhead } from "./train-ahead";
import { findTree, showComparison } from "./trees";

export async function readTable(
  uri: vscode.Uri,
  given?: Reading,
  options?: Options,
): Promise<{ table: TableSummary; reading: Reading; size: number }> {
  return withProgress(`Reading ${nameOf(uri)}`, async (call) => {
    const { source, size } = await takeSnapshot(uri);
    const reading = given ?? recall(uri)?.reading ?? {};
    // A derived column can be the target.
    const { derive } = options ?? recall(uri)?.options ?? {};
    return {
      table: await engine().call("describeTable", { source, reading, options: { derive } }, call),
      reading,
      size,
    };
  });
}

/** The table to train on: of a workbook, the sheet that the user picks. */
async function readPickedSheet(uri: vscode.Uri, shown?: Recipe | null): ReturnType<typeof readTable> {
  const reading = shown?.reading ?? recall(uri)?.reading ?? {};
  return readTable(uri, onSheet(reading, await pickSheet(uri, reading.sheet)), shown?.options);
}

/** The remedies for a table that could not be read, when there is no panel yet to offer them. */
function remediesFor(error: unknown, uri: vscode.Uri, retry: () => Promise<void>): Offers {
  const { kind, remedy, line } = toFailure(error);
  const reading = recall(uri)?.reading ?? {};
  const retryWith = (next: Reading) => (): Promise<void> => {
    remember(uri, { reading: next });
    return retry();
  };
  const offers: Offers = {};
  if (remedy === "reopen-with-encoding") {
    offers["Reopen with Encoding"] = async () => (await reopenWithEncoding(uri)) && retry();
  }
  if (remedy === "sample") {
    const rows = nextSampleRows(reading);
    offers[`Use a Sample of ${formatCount(rows)} Rows`] = retryWith({ ...reading, sample: { rows, seed: 0 } });
  }
  if (line !== undefined && !isBinaryTable(uri.path)) offers[`Go to Line ${line}`] = () => showFile(uri, { line });
  if (kind !== "internal" && Object.keys(reading).length > 0) offers["Forget My Reading Choices"] = retryWith({});
  return offers;
}

/** An open panel keeps its options, so that asking again loses nothing. */
async function askForRecipe(
  uri: vscode.Uri,
  table: TableSummary,
  reading: Reading,
  shown?: Recipe | null,
  onLook?: (recipe: Recipe) => void,
): Promise<Recipe> {
  const before = shown ?? startingRecipe(uri, table, reading);
  // A lone column leaves nothing to ask. The panel says what is wrong, and can change the separator.
  if (table.columns.length < 2) return shown ?? { ...before, options: { ...before.options, target: undefined } };
  const isThere = table.columns.some(({ name }) => name === before.options.target);
  const recipeFor = (target: string): Recipe =>
    shown ? withOptions(shown, table, { target }) : startingRecipe(uri, table, reading, { target });
  const preselected = isThere ? before.options.target : table.likelyTarget;
  return recipeFor(await pickTarget(table, preselected, (target) => onLook?.(recipeFor(target))));
}

/** Says so when a file has the choices that were made for the one that it replaced. */
function tellIfInherited(uri: vscode.Uri): void {
  const { isInherited, options: { target, ...uses } = {}, reading } = recall(uri) ?? {};
  if (!isInherited) return;
  remember(uri, { isInherited: undefined });
  if (JSON.stringify({ ...uses, ...reading }) === "{}") return;
  tell("info", `${nameOf(uri)} has been replaced by a file with the same header, which keeps your choices for it.`, {
    async "Forget My Choices"() {
      remember(uri, { options: { target }, reading: {} });
      const { table } = await readTable(uri);
      await openPanel(uri, startingRecipe(uri, table, {}));
    },
  });
}

/** Brings a small table into view, beside the panel that would be in its way. */
async function showTable(uri: vscode.Uri, size: number, panel?: TreePanel): Promise<void> {
  if (isBinaryTable(uri.path) || tabsOf(uri).some(({ isActive }) => isActive) || size > SMALL_FILE_BYTES) return;
  const inTheWay = panel ?? panels.find(({ view }) => view.active);
  await showFile(uri, { beside: inTheWay?.view.viewColumn, preserveFocus: true });
}

/** A table's first tree. While its target is being chosen, the panel loads and the likeliest choice is trained. */
async function openFirstTree(uri: vscode.Uri): Promise<TreePanel> {
  const { table, reading, size } = await readPickedSheet(uri);
  const guess = startingRecipe(uri, table, reading);
  const ahead = new TrainingAhead(uri);
  ahead.start(guess);
  const asked = askForRecipe(uri, table, reading, undefined, (recipe) => ahead.startSoon(recipe));
  const awaiting = showTable(uri, size).then(() => openAwaitingPanel(uri, guess));
  try {
    const recipe = await asked;
    ahead.start(recipe);
    await awaiting;
    const panel = await openPanel(uri, recipe);
    panel.queries.adopt(ahead.controller);
    tellIfInherited(uri);
    return panel;
  } catch (error) {
    ahead.stop();
    const { document, view } = await awaiting;
    if (document.isAwaitingTarget) view.dispose();
    throw error;
  }
}

async function askAgain(uri: vscode.Uri, panel: TreePanel): Promise<TreePanel> {
  const shown = panel.document.recipe;
  const { table, reading, size } = await readPickedSheet(uri, shown);
  const recipe = await askForRecipe(uri, table, reading, shown && { ...shown, reading });
  await showTable(uri, size, panel);
  return openPanel(uri, recipe);
}

export async function train(uri: vscode.Uri, tab?: "compare"): Promise<void> {
  try {
    await recognize(uri);
    const panel = await draftOf(uri);
    const opened = await (panel ? askAgain(uri, panel) : openFirstTree(uri));
    if (tab) opened.showComparison();
  } catch (error) {
    reportFailure(
      error,
      remediesFor(error, uri, () => train(uri, tab)),
    );
  }
}

export async function compareModels(named?: vscode.Uri): Promise<void> {
  const uri = named ?? panels.find(({ view }) => view.active)?.origin.uri ?? (await findTable());
  if (!panelOf(uri) && !isSavedTree(uri)) return train(uri, "compare");
  await showComparison(await findTree(uri));
}

/** Changes the target of a table's hovers, and of its panel if there is one. */
export async function changeTarget(uri: vscode.Uri): Promise<void> {
  const tree = await panelOfTable(uri)?.tree();
  if (tree?.panel && tree.inputs.given && !tree.recipe) return setGivenTarget(tree.panel);
  const model = tree?.inputs.saved?.head;
  const shown = tree?.recipe ?? (model && recipeOf(model));
  const { table, reading } = await readTable(uri, shown?.reading, shown?.options);
  const recipe = await askForRecipe(uri, table, reading, shown);
  if (tree?.panel) tree.panel.choose(recipe);
  else rememberRecipe(uri, recipe);
}
