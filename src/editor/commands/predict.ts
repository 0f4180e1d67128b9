// "Predict with Decision Tree".
import * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import { isBinaryTable } from "../../base/table-formats";
import { countOf } from "../../base/text";
import type { Reply } from "../../engine/api";
import { commandId } from "../context";
import { engine, withProgress } from "../engine";
import { folderOf } from "../files/addresses";
import { diskOf } from "../files/disk";
import { reopenWithEncoding } from "../files/encoding";
import { nameWithSheet, wholeTable, withoutSheet } from "../files/other-file";
import { showFile, showText } from "../files/show";
import { SMALL_FILE_BYTES, takeSnapshot } from "../files/snapshot";
import { subjectOf } from "../files/tree-files";
import { askWhereToSave, refuseToReplace, suggestedPlace, writeFile } from "../files/write";
import { type Offers, reportFailure, tell } from "../messages";
import type { CurrentTree } from "../panel/panel";
import { scoreText } from "../score-text";
import { pickTableToPredict } from "./pick-file";

type Report = Reply<"predict">;

const ENDING = "-predictions.csv";
/** About how many times longer a packed table is as CSV. */
const PACKING = 10;

interface PredictionFiles {
  input: vscode.Uri;
  /** Without it the predictions are returned as text. */
  out?: vscode.Uri;
  show: boolean;
}

function announce({ rows, scores, metric, notices }: Report, input: vscode.Uri, check: () => unknown): void {
  const score = scores ? `: ${scoreText(scores, metric)}` : "";
  const summary = `Predicted ${countOf(rows, "row")} of ${nameWithSheet(input)}${score}.`;
  const warnings = notices.filter(({ level }) => level === "warning");
  const [first, ...others] = [...warnings, ...notices.filter((notice) => !warnings.includes(notice))];
  const offers: Offers = notices.some(({ kind }) => kind === "shifted-column") ? { "Check the Table": check } : {};
  if (first) {
    const detail = [first, ...others].map(({ message }) => message).join("\n\n");
    offers[others.length ? `Show All ${others.length + 1} Notes` : "Details"] = () =>
      vscode.window.showInformationMessage(summary, { modal: true, detail });
  }
  tell(warnings.length ? "warning" : "info", first ? `${summary} ${first.message}` : summary, offers);
}

export async function predictTable(
  { origin, inputs, recipe, panel }: CurrentTree,
  { input, out, show }: PredictionFiles,
): Promise<Report> {
  const file = withoutSheet(input);
  if (out) {
    await refuseToReplace(out, [file, origin.uri, inputs.tableUri], true);
    if (diskOf(out)) await vscode.workspace.fs.createDirectory(folderOf(out));
  }
  const report = await withProgress<Report>(`Predicting ${nameWithSheet(input)}`, async (call) => {
    const table = await wholeTable(input, inputs, recipe);
    const request = { subject: subjectOf(inputs, recipe), input: table };
    if (!out) return engine().call("predict", { ...request, asText: true }, call);
    if (diskOf(out)) return engine().call("predict", { ...request, out: out.fsPath }, call);
    // Only a disk can be written to a piece at a time.
    const { text = "", ...rest } = await engine().call(
      "predict",
      { ...request, asText: true, textFor: out.path },
      call,
    );
    await writeFile(out, text);
    return rest;
  });
  if (show) {
    const beside = panel?.view.viewColumn;
    const place = suggestedPlace(file, ENDING);
    await (out ? showFile(out, { beside }) : showText(report.text ?? "", "csv", beside, place));
    announce(report, input, () => {
      if (!panel) return vscode.commands.executeCommand(commandId("check"), { model: origin.uri, input });
      panel.view.reveal();
      return panel.showOtherFile("check", input);
    });
  }
  return report;
}

/** A small result opens unsaved, and a large one goes to a file. */
export async function predict(tree: CurrentTree, chosen?: vscode.Uri): Promise<void> {
  const input = chosen ?? (await pickTableToPredict());
  const file = withoutSheet(input);
  const isLarge = (await takeSnapshot(file)).size * (isBinaryTable(file.path) ? PACKING : 1) > SMALL_FILE_BYTES / 4;
  const out = isLarge ? await askWhereToSave(file, ENDING, "Save the Predictions") : undefined;
  try {
    await predictTable(tree, { input, out, show: true });
  } catch (error) {
    const reopen = async (): Promise<unknown> => (await reopenWithEncoding(input)) && predict(tree, input);
    reportFailure(error, toFailure(error).remedy === "reopen-with-encoding" ? { "Reopen with Encoding": reopen } : {});
  }
}
