// The argument that programs give a command. docs/reference/automation.md is the contract.
import * as v from "valibot";
import * as vscode from "vscode";
import { host } from "#host";
import { UsageError } from "../../base/errors";
import { readingSchema } from "../../base/reading";
import { exportFormats, sqlDialects } from "../../engine/api";
import { parseOptions } from "../../model/options";
import type { CommandName } from "../context";
import { uriOfFullPath } from "../files/disk";

/** A path, from the first workspace folder if it is relative, or the text of a URI. */
export function toUri(place: string | vscode.Uri): vscode.Uri {
  if (typeof place !== "string") return place;
  if (host.paths.isAbsolute(place)) return uriOfFullPath(place);
  if (/^(untitled:|[a-z][a-z\d+.-]+:\/)/i.test(place)) return vscode.Uri.parse(place);
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder) throw new UsageError(`No folder is open, so give the full path of ${place}.`);
  return vscode.Uri.joinPath(folder.uri, place.replaceAll("\\", "/"));
}

const isPlace = (value: unknown): boolean => value instanceof vscode.Uri || (typeof value === "string" && value !== "");
const place = v.pipe(v.custom<string | vscode.Uri>(isPlace, "Expected a path or a URI"), v.transform(toUri));

const fields = {
  file: place,
  model: place,
  options: v.pipe(
    v.looseObject({}),
    v.transform((given) => parseOptions(given)),
  ),
  reading: v.strictObject(readingSchema.entries),
  input: place,
  older: place,
  out: place,
  format: v.picklist([...exportFormats, "png"]),
  dialect: v.picklist(sqlDialects),
  table: v.string(),
  details: v.boolean(),
  plain: v.boolean(),
  slide: v.boolean(),
  title: v.string(),
  member: v.pipe(v.number(), v.integer(), v.minValue(0)),
  show: v.boolean(),
  json: v.boolean(),
};
const schema = v.partial(v.object(fields));
export type Arguments = v.InferOutput<typeof schema>;

const ofTable = ["file", "options", "reading"] as const;
const ofTree = [...ofTable, "model"] as const;
const accepted = {
  train: [...ofTable, "show"],
  compare: [...ofTree, "show"],
  open: ["model"],
  save: [...ofTree, "out"],
  predict: [...ofTree, "input", "out", "show"],
  check: [...ofTree, "input", "show"],
  diff: [...ofTree, "older", "show"],
  export: [...ofTree, "format", "dialect", "table", "details", "plain", "slide", "title", "member", "out", "show"],
} satisfies Partial<Record<CommandName, (keyof Arguments)[]>>;
export type AutomatedName = keyof typeof accepted;

export function isAutomated(name: CommandName): name is AutomatedName {
  return name in accepted;
}

export function parseArguments(name: AutomatedName, given: object): Arguments {
  const known: string[] = [...accepted[name], "json"];
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown) throw new UsageError(`${name} has no argument "${unknown}". It takes ${known.join(", ")}.`);
  const { success, output, issues } = v.safeParse(schema, given);
  if (!success) throw new UsageError(`The argument "${v.getDotPath(issues[0])}" is wrong. ${issues[0].message}.`);
  if (output.model && ofTable.some((key) => output[key])) {
    throw new UsageError('Give either "model", or "file" with its "options" and "reading".');
  }
  return output;
}

export function required<Name extends keyof Arguments>(given: Arguments, name: Name): NonNullable<Arguments[Name]> {
  const value = given[name];
  if (value === undefined) throw new UsageError(`The argument "${name}" is needed.`);
  return value;
}
