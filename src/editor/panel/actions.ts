// What the panel's buttons ask the editor to do.
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import { isBinaryTable } from "../../base/table-formats";
import type { RowFilter } from "../../model/views";
import type { PanelAction } from "../../protocol/messages";
import { pickOtherFile } from "../commands/check";
import { exportTree } from "../commands/export";
import { pickFormat } from "../commands/export-menu";
import { giveTable, sampleGivenTable, setGivenTarget, takeTableAway } from "../commands/give-table";
import { predict } from "../commands/predict";
import { saveTree } from "../commands/save";
import { summarise } from "../commands/summarise";
import { engine, withProgress } from "../engine";
import { nameOf } from "../files/addresses";
import { reopenWithEncoding } from "../files/encoding";
import { showFile, showText } from "../files/show";
import { SMALL_FILE_BYTES } from "../files/snapshot";
import { subjectOf } from "../files/tree-files";
import { askWhereToSave, refuseToReplace, suggestedPlace, writeFile } from "../files/write";
import type { CurrentTree, TreePanel } from "./panel";

async function openRows({ origin, inputs, recipe, member, panel }: CurrentTree, filter: RowFilter): Promise<void> {
  const request = { subject: subjectOf(inputs, recipe), member, filter };
  const text = await withProgress("Collecting the rows", (call) => engine().call("rowsAsCsv", request, call));
  const beside = panel?.view.viewColumn;
  if (text.length <= SMALL_FILE_BYTES) {
    await showText(text, "csv", beside, suggestedPlace(origin.uri, "-rows.csv"));
    return;
  }
  const destination = await askWhereToSave(origin.uri, "-rows.csv", "Save the Rows");
  await refuseToReplace(destination, [origin.uri, inputs.tableUri], true);
  await writeFile(destination, text);
  await showFile(destination, { beside });
}

async function saveSegments({ origin, inputs, recipe, member, panel }: CurrentTree): Promise<void> {
  const request = { subject: subjectOf(inputs, recipe), member };
  const { text } = await withProgress("Counting the segments", (call) => engine().call("segmentsAsCsv", request, call));
  const destination = await askWhereToSave(origin.uri, "-segments.csv", "Save the Segments");
  refuseToReplace(destination, [origin.uri, inputs.tableUri]);
  await writeFile(destination, text);
  await showFile(destination, { beside: panel?.view.viewColumn });
}

/** A saved tree that does not load has no table, and its faults are on its own lines. */
function fileOf({ files, origin }: TreePanel): vscode.Uri {
  if (!files.tableUri && !origin.isSaved) throw new InputError(`${nameOf(origin.uri)} has been closed.`);
  return files.tableUri ?? origin.uri;
}

export async function perform(panel: TreePanel, action: PanelAction): Promise<unknown> {
  const beside = panel.view.viewColumn;
  switch (action.name) {
    case "save":
      return saveTree(await panel.tree());
    case "predict":
      return predict(await panel.tree());
    case "summarise":
      return summarise(await panel.tree());
    case "export":
      return exportTree(await panel.tree(), action.format ? { format: action.format } : await pickFormat());
    case "openRows":
      return openRows(await panel.tree(), action.filter);
    case "saveSegments":
      return saveSegments(await panel.tree());
    case "check":
    case "diff":
      return panel.showOtherFile(action.name, await pickOtherFile(action.name, panel.origin));
    case "giveTable":
      return giveTable(panel, action.own ? panel.files.tableUri : undefined);
    case "takeTableAway":
      return takeTableAway(panel);
    case "sampleGivenTable":
      return sampleGivenTable(panel);
    case "setGivenTarget":
      return setGivenTarget(panel, action.target);
    case "copyText":
      return vscode.env.clipboard.writeText(action.text);
    case "openSource":
      return showFile(fileOf(panel), { beside });
    case "revealLine":
      if (isBinaryTable(fileOf(panel).path)) return undefined;
      return showFile(fileOf(panel), { beside, line: action.line, preserveFocus: true });
    case "reopenWithEncoding":
      return (await reopenWithEncoding(fileOf(panel), beside)) && panel.files.refresh();
    case "reload":
      return panel.loadPage();
    case "refresh":
      return panel.files.refresh();
  }
}
