// "Train Decision Tree", "Compare Models", and the hover's link that changes the target.
import type * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import { nextSampleRows, type Reading } from "../../base/reading";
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
import { draftOf, openPanel } from "../panel/open";
import { panelOf, panelOfTable, panels } from "../panel/registry";
import { rememberRecipe, startingRecipe, withOptions } from "../recipes";
import { findTable } from "./pick-file";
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
  if (line !== undefined) offers[`Go to Line ${line}`] = () => showFile(uri, { line });
  if (kind !== "internal" && Object.keys(reading).length > 0) offers["Forget My Reading Choices"] = retryWith({});
  return offers;
}

/** An open panel keeps its options, so that asking again loses nothing. */
async function askForRecipe(
  uri: vscode.Uri,
  table: TableSummary,
  reading: Reading,
  shown?: Recipe | null,
): Promise<Recipe> {
  const before = shown ?? startingRecipe(uri, table, reading);
  // A lone column leaves nothing to ask. The panel says what is wrong, and can change the separator.
  if (table.columns.length < 2) return shown ?? { ...before, options: { ...before.options, target: undefined } };
  const isThere = table.columns.some(({ name }) => name === before.options.target);
  const target = await pickTarget(table, isThere ? before.options.target : table.likelyTarget);
  return shown ? withOptions(shown, table, { target }) : startingRecipe(uri, table, reading, { target });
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

export async function train(uri: vscode.Uri, tab?: "compare"): Promise<void> {
  const ahead = new TrainingAhead(uri);
  try {
    await recognize(uri);
    const panel = await draftOf(uri);
    const shown = panel?.document.recipe;
    const { table, reading, size } = await readTable(uri, shown?.reading, shown?.options);
    if (!shown) ahead.start(startingRecipe(uri, table, reading));
    const recipe = await askForRecipe(uri, table, reading, shown);
    if (!shown) ahead.start(recipe);
    const isInView = tabsOf(uri).some(({ isActive }) => isActive);
    if (!isInView && size <= SMALL_FILE_BYTES) {
      const inTheWay = panel ?? panels.find(({ view }) => view.active);
      await showFile(uri, { beside: inTheWay?.view.viewColumn });
    }
    const opened = await openPanel(uri, recipe);
    opened.queries.adopt(ahead.controller);
    if (tab) opened.showComparison();
    if (!panel) tellIfInherited(uri);
  } catch (error) {
    ahead.controller.abort();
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
  const model = tree?.inputs.saved?.summary.model;
  const shown = tree?.recipe ?? (model && recipeOf(model));
  const { table, reading } = await readTable(uri, shown?.reading, shown?.options);
  const recipe = await askForRecipe(uri, table, reading, shown);
  if (tree?.panel) tree.panel.choose(recipe);
  else rememberRecipe(uri, recipe);
}
