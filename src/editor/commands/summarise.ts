// "Summarise as One Tree".
import { askForItem } from "../ask";
import { engine, withProgress } from "../engine";
import { summaryPlaceFor } from "../files/samples";
import { subjectOf } from "../files/tree-files";
import { writeFile } from "../files/write";
import { openSavedTree } from "../panel/open";
import type { CurrentTree } from "../panel/panel";
import { giveTable } from "./give-table";
import { withPanel } from "./trees";

const sizes = [
  { maxLeaves: 12, description: "the main patterns" },
  { maxLeaves: 6, description: "for a slide" },
  { maxLeaves: 40, description: "more faithful" },
];

async function askForLeaves(): Promise<number> {
  const items = sizes.map((size) => ({ ...size, label: `Up to ${size.maxLeaves} leaves` }));
  return (await askForItem(items, { placeHolder: "Choose the summary's size" })).maxLeaves;
}

/** A saved model that has no table is given one first. */
async function withTable(tree: CurrentTree): Promise<CurrentTree> {
  if (tree.inputs.table) return tree;
  const { panel } = await withPanel(tree);
  await giveTable(panel);
  return panel.tree();
}

/** The summary opens from the extension's own storage, so looking at one leaves no file among the user's. */
export async function summarise(tree: CurrentTree): Promise<void> {
  const { origin, inputs, recipe, panel } = await withTable(tree);
  const request = { subject: subjectOf(inputs, recipe), maxLeaves: await askForLeaves() };
  const { file } = await withProgress("Summarising the model", (call) => engine().call("summaryTree", request, call));
  const place = summaryPlaceFor(origin.uri);
  await writeFile(place, file);
  // An earlier summary may be open, and files outside the workspace are not always watched.
  (await openSavedTree(place, panel?.view.viewColumn)).files.refresh();
}
