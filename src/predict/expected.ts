// The columns that a saved model reads from another file.
import { countsBooleans } from "../base/reading";
import { ownInputs } from "../expression/formulas";
import type { SavedModel } from "../model/format/schema";
import type { ExpectedColumn } from "../table/types";

/** Whether another program read the model's table, and so wrote its labels. */
export function isImported({ origin, reading }: SavedModel): boolean {
  return origin !== undefined || reading === undefined;
}

/** The features and what derived columns are computed from, any `others`, then the target, each to be read as it was for training. */
export function expectedColumns(
  saved: SavedModel,
  others: Pick<ExpectedColumn, "name" | "type">[] = [],
): ExpectedColumn[] {
  const { columns, derived = [], target, task } = saved;
  const choices = new Map(saved.reading?.columns?.map((column) => [column.name, column]));
  const types = new Map(columns.map(({ name, type, from }) => [name, from ?? type]));
  for (const { name } of derived) types.delete(name);
  for (const { name, type } of ownInputs(derived)) types.set(name, type === "boolean" ? "category" : type);
  for (const { name, type } of others) if (!types.has(name)) types.set(name, type);
  const targetType = types.get(target) ?? choices.get(target)?.type ?? (task === "regression" ? "number" : "category");
  types.delete(target);
  // No file is expected to have a derived target, and as text no cell of it can be amiss.
  types.set(target, derived.some(({ name }) => name === target) ? "category" : targetType);
  return Array.from(types, ([name, type]) => ({
    ...choices.get(name),
    name,
    type,
    countsBooleans: countsBooleans(choices.get(name)),
  }));
}
