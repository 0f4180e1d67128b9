// The text of a `.tree.json` to a model that is safe to draw and run, or an error that names the cause.
import * as v from "valibot";
import { InputError } from "../base/problems";
import { checkModel, Damage } from "./check";
import { FORMAT_VERSION, modelSchema, type SavedModel } from "./format";

const REMEDY = "Restore it from version control, or train the tree and save it again.";

/** `name` is what messages call the file. Unknown fields are dropped, and children are moved after their parents. */
export function parseModel(text: string, name: string): SavedModel {
  const data = parseJson(text.replace(/^\uFEFF/, ""), name);
  const { format, version } = (data ?? {}) as { format?: unknown; version?: unknown };
  if (format !== "decision-tree") {
    throw new InputError(
      `${name} is not a saved tree: it has no "format": "decision-tree". Choose a .tree.json file saved by this tool.`,
    );
  }
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new InputError(
      `${name} is in a newer format (version ${version}) than this release reads (version ${FORMAT_VERSION}). ` +
        "Update Decision Tree Explorer.",
    );
  }
  try {
    return checkModel(readFields(data));
  } catch (error) {
    throw error instanceof Damage ? new InputError(`${name} is damaged: ${error.message}. ${REMEDY}`) : error;
  }
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text.trim() === "") throw new InputError(`${name} is empty. ${REMEDY}`);
    const at = faultAt(text);
    let line = 1;
    for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) line++;
    if (text.startsWith("<<<<<<<", at)) {
      const advice = "Keep one side of the whole file: two trees cannot be merged.";
      throw new InputError(`${name} is not valid JSON: line ${line} starts a merge conflict. ${advice}`, { line });
    }
    const cause = at < text.length ? `line ${line} has an unexpected character` : `it is cut short at line ${line}`;
    throw new InputError(`${name} is not valid JSON, so it is not a saved tree: ${cause}. ${REMEDY}`, { line });
  }
}

/** Where JSON.parse says that it gave up: the end if it ran out of text, and undefined if it does not say. */
function reportedFault(text: string): number | undefined {
  try {
    JSON.parse(text);
    return text.length;
  } catch (error) {
    const { message } = error as SyntaxError;
    if (message.startsWith("Unexpected end")) return text.length;
    const position = / at position (\d+)( \(line \d+ column \d+\))?$/.exec(message);
    return position ? Number(position[1]) : undefined;
  }
}

/** V8 gives no position for an unexpected token, so that one is found as the end of the longest sound prefix. */
function faultAt(text: string): number {
  const reported = reportedFault(text);
  if (reported !== undefined) return reported;
  let sound = 0;
  for (let unsound = text.length; unsound - sound > 1; ) {
    const middle = Math.floor((sound + unsound) / 2);
    if (reportedFault(text.slice(0, middle)) === undefined) unsound = middle;
    else sound = middle;
  }
  return sound;
}

function readFields(data: unknown): SavedModel {
  const result = v.safeParse(modelSchema, data, { abortEarly: true });
  if (!result.success) throw new Damage(describeIssue(result.issues[0]));
  // Valibot leaves `__proto__`, `prototype` and `constructor` out of records, but a column may have any name.
  const [model, given] = [result.output, data as SavedModel];
  if (given.importances) model.importances = numbersByColumn(given.importances, "importances");
  const permuted = given.evaluation?.permutationImportances;
  if (model.evaluation && permuted) {
    model.evaluation.permutationImportances = numbersByColumn(permuted, "evaluation.permutationImportances");
  }
  return model;
}

function numbersByColumn(record: Record<string, number>, path: string): Record<string, number> {
  const wrong = Object.keys(record).find((column) => typeof record[column] !== "number");
  if (wrong !== undefined) throw new Damage(`${path}.${wrong} must be a number`);
  return record;
}

const kindsInWords: Record<string, string> = {
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
  integer: "a whole number",
};

function describeIssue({ path, input, type, expected, received }: v.BaseIssue<unknown>): string {
  const field = (path ?? []).map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  if (input === undefined) return `the field ${field.slice(1)} is missing`;
  const wanted = kindsInWords[type] ?? expected?.replace(/^\((.*)\)$/, "$1").replaceAll(" | ", " or ");
  return `${field.slice(1)} must be ${wanted}, not ${received.length > 40 ? `${received.slice(0, 40)}…` : received}`;
}
