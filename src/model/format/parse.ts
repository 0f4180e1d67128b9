// The text of a `.tree.json` to a model that is safe to draw and run, or an error that names the cause.
import { visit } from "jsonc-parser";
import * as v from "valibot";
import { InputError } from "../../base/errors";
import { checkModel } from "./check";
import { Damage } from "./damage";
import { FORMAT_VERSION, modelSchema, type SavedModel } from "./schema";

const REMEDY = "Restore it from version control, or train the tree and save it again.";
export const WHAT_OPENS: string =
  "Choose a .tree.json file saved by this tool, or a file that LightGBM's or XGBoost's save_model wrote.";

/** `name` is what messages call the file. Unknown fields are dropped, and children are moved after their parents. */
export function parseModel(text: string, name: string): SavedModel {
  const data = parseJson(text.replace(/^\uFEFF/, ""), name);
  const { format, version } = (data ?? {}) as { format?: unknown; version?: unknown };
  if (format !== "decision-tree") {
    throw new InputError(`${name} is not a saved tree: it has no "format": "decision-tree". ${WHAT_OPENS}`);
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
    const { line, cause, isConflict } = placeOfFault(text);
    if (isConflict) {
      const advice = "Keep one side of the whole file: two trees cannot be merged.";
      throw new InputError(`${name} is not valid JSON: ${cause}. ${advice}`, { line });
    }
    throw new InputError(`${name} is not valid JSON, so it is not a saved tree: ${cause}. ${REMEDY}`, { line });
  }
}

/** Why a text is not JSON, as a clause that names the line. */
export function placeOfFault(text: string): { line: number; cause: string; isConflict: boolean } {
  const at = faultAt(text);
  let line = 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) line++;
  if (text.startsWith("<<<<<<<", at)) return { line, cause: `line ${line} starts a merge conflict`, isConflict: true };
  const cause = at < text.length ? `line ${line} has an unexpected character` : `it is cut short at line ${line}`;
  return { line, cause, isConflict: false };
}

/** Where JSON's first fault is, which V8 does not always say. A text that is only cut short has it at its end. */
function faultAt(text: string): number {
  let at = text.length;
  const onError = (_code: number, offset: number, length: number): never => {
    if (offset + length < text.length) at = offset;
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Only the first fault is wanted.
  }
  return at;
}

function readFields(data: unknown): SavedModel {
  const result = v.safeParse(modelSchema, data, { abortEarly: true });
  if (!result.success) throw new Damage(describeIssue(result.issues[0]));
  // Valibot leaves `__proto__`, `prototype` and `constructor` out of records, but a column may have any name.
  const [model, given] = [result.output, data as SavedModel];
  if (given.importances) model.importances = numbersByColumn(given.importances, "importances");
  for (const field of ["permutationImportances", "metricImportances"] as const) {
    const drops = given.evaluation?.[field];
    if (model.evaluation && drops) model.evaluation[field] = numbersByColumn(drops, `evaluation.${field}`);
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
