// "Export Decision Tree": code opens beside the tree, and pictures go to a file.
import * as vscode from "vscode";
import type { Exported } from "../../engine/api";
import { engine, withProgress } from "../engine";
import { nameOf } from "../files/addresses";
import { diskOf } from "../files/disk";
import { addressForBrowser } from "../files/paths";
import { columnBeside, showText } from "../files/show";
import { SMALL_FILE_BYTES } from "../files/snapshot";
import { subjectOf } from "../files/tree-files";
import { askWhereToSave, refuseToReplace, suggestedPlace, writeFile } from "../files/write";
import { tell } from "../messages";
import { linkToCode } from "../panel/code-link";
import type { CurrentTree } from "../panel/panel";
import type { ExportOptions } from "./export-menu";

type Format = ExportOptions["format"];

/** What has a language is read as text. */
const formats: Record<Format, { ending: string; language?: string }> = {
  python: { ending: "_tree.py", language: "python" },
  typescript: { ending: ".ts", language: "typescript" },
  javascript: { ending: ".mjs", language: "javascript" },
  sql: { ending: ".sql", language: "sql" },
  rules: { ending: "-rules.txt", language: "plaintext" },
  dot: { ending: ".dot", language: "dot" },
  mermaid: { ending: ".mmd", language: "mermaid" },
  svg: { ending: ".svg" },
  png: { ending: ".png" },
  html: { ending: ".html" },
};

/** `modelKey` names the panel's model as it was when the export was asked for. */
type Rendered = Exported & { format: Format; modelKey?: string };

/** A PNG's text is the SVG that it will be drawn from. */
export async function render(
  { inputs, recipe, member, panel }: CurrentTree,
  { format, ...choices }: ExportOptions,
): Promise<Rendered> {
  const modelKey = panel?.modelKey;
  const isForPng = format === "png";
  const request = {
    ...choices,
    subject: subjectOf(inputs, recipe),
    member,
    format: isForPng ? "svg" : format,
    isForPng,
  };
  return { ...(await withProgress("Exporting", (call) => engine().call("export", request, call))), format, modelKey };
}

export async function writeExport(
  { origin, inputs, panel }: CurrentTree,
  { format, text }: Rendered,
  out: vscode.Uri,
): Promise<void> {
  await refuseToReplace(out, [origin.uri, inputs.tableUri]);
  await writeFile(out, format === "png" && panel ? await panel.rasterize(text) : text);
}

export async function showExport(
  { origin, panel }: CurrentTree,
  { format, text, spans, modelKey }: Rendered,
): Promise<void> {
  const { ending, language = format } = formats[format];
  const document = await showText(text, language, panel?.view.viewColumn, suggestedPlace(origin.uri, ending));
  if (panel && modelKey && spans) linkToCode(panel, modelKey, document, spans);
}

export function openExport({ panel }: CurrentTree, file: vscode.Uri): Thenable<unknown> {
  return vscode.commands.executeCommand("vscode.open", file, columnBeside(panel?.view.viewColumn));
}

/** VS Code escapes the letters of a `Uri`, and passes a string on as it is. */
function openInBrowser({ authority, path }: vscode.Uri): Thenable<boolean> {
  return vscode.env.openExternal(addressForBrowser(authority, path) as unknown as vscode.Uri);
}

export async function exportTree(tree: CurrentTree, { copies, ...choices }: ExportOptions): Promise<void> {
  const rendered = await render(tree, choices);
  if (copies && (await tree.panel?.copyPicture(rendered.text)))
    return tell("info", "Copied the picture. Paste it into a slide.");
  if (copies) {
    return tell("warning", "The picture could not be put on the clipboard.", {
      "Save It": () => exportTree(tree, choices),
    });
  }
  const { ending, language } = formats[rendered.format];
  if (language && rendered.text.length <= SMALL_FILE_BYTES) return showExport(tree, rendered);
  const out = await askWhereToSave(tree.origin.uri, choices.slide ? `-slide${ending}` : ending, "Export Decision Tree");
  await writeExport(tree, choices.slide && /\.svg$/i.test(out.path) ? { ...rendered, format: "svg" } : rendered, out);
  const isForBrowser = rendered.format === "html" && diskOf(out) && !vscode.env.remoteName;
  // VS Code itself shows only a page's source.
  const advice = rendered.format === "html" && !isForBrowser ? " To read it, download it from the Explorer." : "";
  tell("info", `Exported ${nameOf(out)}.${advice}`, {
    Open: () => (isForBrowser ? openInBrowser(out) : openExport(tree, out)),
  });
}
