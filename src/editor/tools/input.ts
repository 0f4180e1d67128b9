// What a language model gives a tool. VS Code passes it on unchecked, and its paths may lead anywhere.
import * as vscode from "vscode";
import { UsageError } from "../../base/errors";
import { type Arguments, parseArguments } from "../commands/arguments";
import type { ToolName } from "../context";
import { isFile } from "../files/addresses";
import { loadTreeFiles } from "../files/tree-files";

const LISTED = { usual: 10, most: 30 };
const orders = ["highest", "lowest"];

const ofTable = ["file", "target", "options", "reading", "limit", "show"];
const accepted: Record<ToolName, string[]> = {
  rankColumns: ofTable,
  explainTree: [...ofTable, "model"],
  listSegments: [...ofTable, "model", "positive", "order"],
  checkTree: [...ofTable, "model", "input"],
};

export interface ToolInput extends Arguments {
  /** With `model`: the column of `file` or `input` that it predicts. */
  target?: string;
  limit: number;
  positive?: string;
  isLowestFirst: boolean;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** With `..` resolved, so that a path cannot seem to be in a folder that it leaves. */
function plainPlace(uri: vscode.Uri | undefined): vscode.Uri | undefined {
  if (!uri || uri.scheme === "untitled") return uri;
  const schemes = ["file", ...(vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.scheme)];
  if (schemes.includes(uri.scheme)) return vscode.Uri.joinPath(uri, ".");
  throw new UsageError(`Only files are read, and no ${uri.scheme}: address. Give a path in the workspace.`);
}

export function parseInput(tool: ToolName, input: unknown): ToolInput {
  const takes = `This tool takes ${accepted[tool].join(", ")}.`;
  if (!isObject(input)) throw new UsageError(`The input must be an object. ${takes}`);
  // Models often write null or "" for what they mean to leave out.
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => (value ?? "") !== ""));
  const unknown = Object.keys(given).find((name) => !accepted[tool].includes(name));
  if (unknown) throw new UsageError(`There is no argument "${unknown}". ${takes} Training options go in "options".`);
  const { target, positive, options = {}, limit = LISTED.usual, order = orders[0], ...rest } = given;
  if (!rest.file && !rest.model) {
    const or = accepted[tool].includes("model") ? ', or a saved model with "model"' : "";
    throw new UsageError(`Name a table with "file"${or}: a path from the workspace folder, such as data/churn.csv.`);
  }
  if (tool === "checkTree" && !rest.input) throw new UsageError('Name the table to check the tree on with "input".');
  if (!isObject(options)) throw new UsageError('"options" must be an object, such as {"maxDepth": 3}.');
  if (typeof limit !== "number" || !Number.isInteger(limit) || limit < 1 || limit > LISTED.most) {
    throw new UsageError(`"limit" must be a whole number from 1 to ${LISTED.most}.`);
  }
  if (!orders.includes(order as string)) throw new UsageError(`"order" must be ${orders.join(" or ")}.`);
  if (isObject(positive) || Array.isArray(positive)) throw new UsageError('"positive" must be the name of one class.');
  if (target !== undefined && typeof target !== "string")
    throw new UsageError('"target" must be the name of a column.');
  const training = target === undefined || rest.model ? options : { ...options, target };
  const hasOptions = Object.keys(training).length > 0;
  if (rest.model && (hasOptions || rest.reading)) {
    throw new UsageError(
      'A saved model has its own "options" and "reading". Leave them out, or leave out "model" to train.',
    );
  }
  // The commands take a model or a table. A tool takes both, to look at the one on the other.
  const { model, ...ofTable } = rest;
  const parsed = parseArguments("check", hasOptions ? { ...ofTable, options: training } : ofTable);
  return {
    ...parsed,
    file: plainPlace(parsed.file),
    model: plainPlace(parseArguments("open", { model }).model),
    input: plainPlace(parsed.input),
    target,
    limit,
    positive: positive === undefined ? undefined : String(positive),
    isLowestFirst: order === "lowest",
  };
}

/** A link may lead out of the workspace, and extensions cannot ask where to. */
async function isInWorkspace(uri: vscode.Uri): Promise<boolean> {
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri;
  if (!folder || folder.authority !== uri.authority) return false;
  for (let place = uri; place.path.length > folder.path.length; place = vscode.Uri.joinPath(place, "..")) {
    const status = await vscode.workspace.fs.stat(place).then(undefined, () => undefined);
    if ((status?.type ?? 0) & vscode.FileType.SymbolicLink) return false;
  }
  return true;
}

/** The files that a call would read outside the workspace. A saved model brings the table that it names. */
export async function filesOutside({ file, model, input }: ToolInput): Promise<vscode.Uri[]> {
  const places = [file, model, input];
  if (model && !file && (await isInWorkspace(model)) && (await isFile(model))) {
    places.push((await loadTreeFiles({ uri: model, isSaved: true })).table?.uri);
  }
  const outside: vscode.Uri[] = [];
  for (const place of places) if (place && !(await isInWorkspace(place))) outside.push(place);
  return outside;
}
