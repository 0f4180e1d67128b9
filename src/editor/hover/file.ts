// The hover on a string in code: a model's summary, or an offer to train on a table.
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import { countOf } from "../../base/text";
import { modelName, originSentence } from "../../model/origin";
import { evaluationName, modelNames } from "../../model/words";
import { PREFIX } from "../context";
import { engine } from "../engine";
import { asMarkdown } from "../escape";
import { nameOf } from "../files/addresses";
import { hasTableEnding, isSavedTree } from "../files/kinds";
import { findNamedFile } from "../files/named-file";
import { otherModelIn } from "../files/other-models";
import { takeSnapshot } from "../files/snapshot";
import { scoreText } from "../score-text";
import type { FileName } from "./file-names";
import { commandLink, hoverOf } from "./markdown";

async function describeSavedTree(uri: vscode.Uri): Promise<string[]> {
  const { source } = await takeSnapshot(uri, "utf8");
  const { model, method, trees, leaves, depth, rootTitle } = await engine().call("summarizeModel", {
    modelFile: source,
  });
  const { options = {}, evaluation, training, metric, importances = {} } = model;
  const { origin, classes } = model;
  const kind =
    method || origin ? modelName(origin, method ?? "cart") : `${modelNames[options.algorithm ?? "cart"]} tree`;
  // LightGBM's and XGBoost's files do not name their target.
  const isUnnamed = origin && /^target_*$/.test(model.target);
  const outcome = classes ? `one of ${countOf(classes.length, "class", "classes")}` : "a number";
  const target = isUnnamed ? outcome : `**${asMarkdown(model.target, 60)}**`;
  const size = [...(method ? [countOf(trees, "tree")] : []), countOf(leaves, "leaf", "leaves"), `depth ${depth}`];
  const leading = Object.entries(importances)
    .filter(([, share]) => share > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 3)
    .map(([name]) => asMarkdown(name, 40));
  const facts = [
    origin?.objective && originSentence(origin, (text) => asMarkdown(text, 40)),
    options.where && `Learned only from rows where ${asMarkdown(options.where, 120)}`,
    rootTitle && `First split: ${asMarkdown(rootTitle, 120)}`,
    evaluation &&
      `Scored by ${evaluationName(evaluation, (name) => asMarkdown(name, 40))}: ${scoreText(evaluation, metric)}`,
    training && `On its ${countOf(training.rows, "training row")}: ${scoreText(training, metric)}`,
    leading.length > 0 && `Relies most on ${leading.join(", ")}`,
  ];
  return [
    `${origin ? asMarkdown(kind, 80) : kind} that predicts ${target} · ${size.join(" · ")}`,
    facts.filter(Boolean).join("  \n"),
    commandLink(`Open the ${origin && method ? "model" : "tree"} beside the code`, "open", uri),
  ];
}

async function describe(uri: vscode.Uri): Promise<string[] | undefined> {
  if (hasTableEnding(uri)) return [`${commandLink("Train Decision Tree", "train", uri)} on ${asMarkdown(nameOf(uri))}`];
  try {
    return isSavedTree(uri) || (await otherModelIn(uri)) ? await describeSavedTree(uri) : undefined;
  } catch (error) {
    if (error instanceof InputError) return [asMarkdown(error.message, 500)];
    throw error;
  }
}

export async function fileHover(document: vscode.TextDocument, name: FileName): Promise<vscode.Hover | undefined> {
  if (!vscode.workspace.getConfiguration(PREFIX, document.uri).get("hover.fileNames")) return undefined;
  const notebook = vscode.workspace.notebookDocuments.find((book) =>
    book.getCells().some((cell) => cell.document === document),
  );
  const uri = await findNamedFile((notebook ?? document).uri, name.path);
  const paragraphs = uri && (await describe(uri));
  return paragraphs && hoverOf(paragraphs, name.range);
}
