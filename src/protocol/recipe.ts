// Questions about a recipe that the editor and the panel must answer alike.
import type { Edit, SavedModel } from "../model/format/schema";
import { followPath } from "../model/nodes";
import { type OptionName, optionSpecs } from "../model/options";
import type { ModelHead } from "../model/views";
import type { Recipe } from "./messages";

/** A saved split by hand may name no column, and must not become another split when the options change. */
function withItsColumn(edit: Edit, nodes: SavedModel["nodes"]): Edit {
  const id = edit.action === "split" && !edit.rule && nodes.length > 0 ? followPath(nodes, edit.path) : undefined;
  const split = id === undefined ? undefined : nodes[id].split;
  return split ? { ...edit, rule: { column: split.column } } : edit;
}

/** The recipe that a saved model records. */
export function recipeOf(model: ModelHead & Partial<Pick<SavedModel, "nodes">>): Recipe {
  return {
    options: { target: model.target, ...model.options },
    reading: model.reading ?? {},
    edits: model.edits?.map((edit) => withItsColumn(edit, model.nodes ?? [])) ?? [],
  };
}

export function withEditsSetAside(recipe: Recipe): Recipe {
  const { options, edits, setAside = [] } = recipe;
  if (edits.length === 0) return recipe;
  return { ...recipe, edits: [], setAside: [...setAside, ...edits.map((edit) => ({ target: options.target, edit }))] };
}

/** Takes up the edits that were made for this recipe's target. */
export function withEditsBack({ setAside = [], ...recipe }: Recipe): Recipe {
  const own = setAside.filter(({ target }) => target === recipe.options.target);
  const others = setAside.filter((entry) => !own.includes(entry));
  const edits = [...own.map(({ edit }) => edit), ...recipe.edits];
  return { ...recipe, edits, ...(others.length > 0 && { setAside: others }) };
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
  return (
    after.edits.length > 0 ||
    after.setAside !== undefined ||
    names.some((name) => !("perTable" in optionSpecs[name]) && isNew(name))
  );
}
