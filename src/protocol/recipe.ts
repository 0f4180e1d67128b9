// Questions about a recipe that the editor and the panel must answer alike.
import type { SavedModel } from "../model/format/schema";
import { type OptionName, optionSpecs } from "../model/options";
import type { Recipe } from "./messages";

/** The recipe that a saved model records. */
export function recipeOf(model: Pick<SavedModel, "target" | "options" | "reading" | "edits">): Recipe {
  return {
    options: { target: model.target, ...model.options },
    reading: model.reading ?? {},
    edits: model.edits ?? [],
  };
}

export function isSameRecipe(a: Recipe | null | undefined, b: Recipe | null | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * Whether closing a tree that has no file would lose something that `after` adds to `before`. Reading choices and the
 * options that name columns are remembered for the table, so they are never lost.
 */
export function addsUnsavedWork(before: Recipe, after: Recipe): boolean {
  const names = Object.keys(after.options) as OptionName[];
  const isNew = (name: OptionName): boolean =>
    after.options[name] !== undefined && JSON.stringify(after.options[name]) !== JSON.stringify(before.options[name]);
  return after.edits.length > 0 || names.some((name) => !("perTable" in optionSpecs[name]) && isNew(name));
}
