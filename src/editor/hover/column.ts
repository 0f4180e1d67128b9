// The hover on a table's column: its best split against the target.
import * as vscode from "vscode";
import { InputError, toFailure } from "../../base/errors";
import { range } from "../../base/numbers";
import { encodeUtf8 } from "../../base/text";
import type { Subject, TableQuestion } from "../../engine/api";
import type { ColumnDetail, TableSummary } from "../../model/views";
import { PREFIX, tickStep } from "../context";
import { engine } from "../engine";
import { asMarkdown } from "../escape";
import { recall } from "../files/memory";
import { toRange } from "../files/show";
import { takeSnapshot } from "../files/snapshot";
import { subjectOf, type TreeFiles, tableRequestOf } from "../files/tree-files";
import type { CurrentTree } from "../panel/panel";
import { panelOfTable } from "../panel/registry";
import { startingRecipe } from "../recipes";
import { columnText } from "./column-text";
import { cutsWithoutTarget } from "./cuts-text";
import { commandLink, hoverOf } from "./markdown";

/** VS Code cuts a hover's Markdown at 100,000 characters. */
const MAX_CHART_LENGTH = 80_000;

/** How many columns on each side of a hovered one are worked out before the mouse gets there. */
const NEIGHBOURS = 20;

/** Enough to begin reading with, and little memory if the table is never looked at. */
const EARLY_THREADS = 2;

const running = new Map<AbortController, string>();

/**
 * Work goes on when the mouse moves away, or a large table would never get read, and stops when a hover finds the text
 * changed or is on another table.
 */
async function forVersionOf<Result>(
  { uri, version }: vscode.TextDocument,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const key = `${uri} ${version}`;
  for (const [other, otherKey] of running) if (otherKey !== key) other.abort();
  const controller = new AbortController();
  running.set(controller, key);
  return work(controller.signal).finally(() => running.delete(controller));
}

let prepared = { key: "", columns: new Set<string>() };

/** The nearest first. The engine remembers the answers. A failure is left for that column's own hover to report. */
function prepareNeighbours(
  document: vscode.TextDocument,
  subject: Subject,
  { columns }: TableSummary,
  column: string,
): void {
  const theme = chartTheme();
  const key = JSON.stringify([
    document.uri.toString(),
    document.version,
    theme,
    { ...subject, source: undefined, modelFile: undefined, given: undefined },
  ]);
  if (prepared.key !== key) prepared = { key, columns: new Set() };
  const mine = prepared;
  const at = columns.findIndex(({ name }) => name === column);
  const names = range(NEIGHBOURS + 1).flatMap((step) =>
    [at + step, at - step].flatMap((place) => columns[place]?.name ?? []),
  );
  forVersionOf(document, async (signal) => {
    for (const name of names) {
      if (prepared !== mine || mine.columns.has(name)) continue;
      mine.columns.add(name);
      await engine().call("drawColumn", { subject, column: name, theme }, { signal });
    }
  }).catch(() => {});
}

function chartTheme(): "light" | "dark" {
  const { Light, HighContrastLight } = vscode.ColorThemeKind;
  return [Light, HighContrastLight].includes(vscode.window.activeColorTheme.kind) ? "light" : "dark";
}

function chartImage(detail: ColumnDetail, svg: string): string | undefined {
  const data = btoa(Array.from(encodeUtf8(svg), (byte) => String.fromCharCode(byte)).join(""));
  if (!data || data.length > MAX_CHART_LENGTH) return undefined;
  const label = detail.role === "feature" && detail.curve ? "Gain against threshold" : "Rows by value";
  return `![${label}](data:image/svg+xml;base64,${data})`;
}

/** What a table's hovers go by: its panel's tree if one is open, and otherwise what is remembered of the file. */
async function tableFor(uri: vscode.Uri, tree?: CurrentTree): Promise<{ inputs: TreeFiles; request: TableQuestion }> {
  // The panel's copy of the text where it is current, so that the engine has the table already.
  const inputs =
    tree?.panel?.files.state === "current" ? tree.inputs : { ...tree?.inputs, table: await takeSnapshot(uri) };
  const recipe = tree ? tree.recipe : { options: {}, reading: recall(uri)?.reading ?? {}, edits: [] };
  const { where, derive } = (tree ? (tree.recipe ?? inputs.saved?.head) : recall(uri))?.options ?? {};
  return { inputs, request: { ...tableRequestOf(inputs, recipe), options: { where, derive } } };
}

function hoversOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getConfiguration(PREFIX, uri).get("hover.columns");
}

/** Starts the engine, and reads nothing. A failure is left for a hover to report. */
export function expectHovers({ uri }: vscode.TextDocument): void {
  if (hoversOf(uri) === "off") return;
  engine()
    .call("warmUp", { threads: EARLY_THREADS })
    .catch(() => {});
}

/** Reads and ranks a table before the mouse gets there. A failure is left for a hover to report. */
export function prepareHovers(document: vscode.TextDocument): void {
  const { uri } = document;
  if (hoversOf(uri) === "off" || panelOfTable(uri)) return;
  forVersionOf(document, async (signal) => {
    const { inputs, request } = await tableFor(uri);
    const table = await engine().call("describeTable", request, { signal });
    const subject = subjectOf(inputs, startingRecipe(uri, table, request.reading ?? {}));
    prepareNeighbours(document, subject, table, table.columns[0].name);
  }).catch(() => {});
}

async function describeCell(
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
  token: vscode.CancellationToken,
  { headerOnly, signal }: { headerOnly: boolean; signal: AbortSignal },
): Promise<vscode.Hover | undefined> {
  const { uri } = document;
  const call = { signal };
  const panel = panelOfTable(uri);
  const tree = await panel?.tree();
  const { inputs, request } = await tableFor(uri, tree);
  const hasNode = panel?.matchesText && panel.showing.node !== undefined;
  const node = hasNode ? panel.showing.node : undefined;

  const [cell, table] = await Promise.all([
    engine().call("locate", { ...request, line: line + 1, character }, call),
    engine().call("describeTable", request, call),
  ]);
  if (!cell || (headerOnly && !cell.isHeader) || token.isCancellationRequested) return undefined;
  const recipe = tree ? tree.recipe : startingRecipe(uri, table, request.reading ?? {});
  const question = { subject: subjectOf(inputs, recipe), column: cell.column };
  const cuts = inputs.given && (await engine().call("describeCuts", question, call));
  if (cuts && !cuts.hasTarget) {
    return hoverOf(cutsWithoutTarget(cuts, commandLink("Choose one", "chooseTarget", uri)), toRange(cell.range));
  }
  const askInNode = (): Promise<ColumnDetail | undefined> =>
    engine()
      .call("describeColumn", { ...question, member: tree?.member, node }, call)
      // No row of a given table need reach the node.
      .catch((error) => (cuts && error instanceof InputError ? undefined : Promise.reject(error)));
  const [detail, svg, inNode] = await Promise.all([
    engine().call("describeColumn", question, call),
    engine().call("drawColumn", { ...question, theme: chartTheme() }, call),
    node ? askInNode() : undefined,
  ]);

  // Later, so that it does not compete with showing this hover.
  setTimeout(() => prepareNeighbours(document, question.subject, table, cell.column), 50);
  tickStep("columnHovered");
  const isGuess = !tree && recall(uri)?.options?.target !== detail.target;
  const links = [commandLink("Change", "chooseTarget", uri), ...(tree ? [] : [commandLink("Train", "train", uri)])];
  return hoverOf(
    columnText(detail, { table, inNode, isGuess, links, cuts: cuts ?? undefined, chart: chartImage(detail, svg) }),
    toRange(cell.range),
  );
}

export async function columnHover(
  document: vscode.TextDocument,
  position: vscode.Position,
  token: vscode.CancellationToken,
): Promise<vscode.Hover | undefined> {
  const where = hoversOf(document.uri);
  if (where === "off") return undefined;
  try {
    const headerOnly = where === "header";
    return await forVersionOf(document, (signal) => describeCell(document, position, token, { headerOnly, signal }));
  } catch (error) {
    const { kind, message, remedy, settings = [] } = toFailure(error);
    if (kind === "internal") throw error;
    const part = settings[0] === "where" ? "filter" : settings[0] === "derive" ? "derived column" : undefined;
    const link =
      (part && commandLink(`Change the ${part}`, "train", document.uri)) ||
      (remedy === "reopen-with-encoding" && commandLink("Reopen with Encoding", "reopenWithEncoding", document.uri)) ||
      (remedy === "choose-target" && commandLink("Change the target", "chooseTarget", document.uri));
    // A file that is no table to train on must not nag at every move of the mouse.
    const isWanted = where === "header" ? position.line === 0 : Boolean(link) || position.line === 0;
    return kind !== "cancelled" && isWanted ? hoverOf([asMarkdown(message, 500), link || undefined]) : undefined;
  }
}
