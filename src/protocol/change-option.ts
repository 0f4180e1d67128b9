// What else must give way when one option changes, so that a single choice never leads to a refusal.

import type { OptionName, Options } from "../model/options";
import type { TableSummary } from "../model/views";
import type { Recipe } from "./messages";

/** Options whose meaning hangs on another. They return to their defaults when it changes. */
const DEPENDENTS: Partial<Record<OptionName, OptionName[]>> = {
  target: ["task", "ccpAlpha"],
  algorithm: ["criterion", "prune", "ccpAlpha", "confidence", "missing"],
  criterion: ["ccpAlpha"],
  prune: ["ccpAlpha", "confidence"],
  ccpAlpha: ["prune", "confidence"],
  folds: ["holdout"],
  holdout: ["folds"],
  ensemble: [
    "algorithm",
    "criterion",
    "prune",
    "ccpAlpha",
    "confidence",
    "mergeLeaves",
    "missing",
    "trees",
    "learningRate",
  ],
};
const TASK_DEPENDENTS: OptionName[] = [
  "criterion",
  "algorithm",
  "prune",
  "ccpAlpha",
  "confidence",
  "missing",
  "classWeight",
  "mergeLeaves",
];
const FEATURE_LISTS = ["features", "include", "ignore", "categorical"] as const;

function taskOf({ task, target }: Options, table: TableSummary): Options["task"] {
  return task ?? (table.columns.find(({ name }) => name === target) ?? table.columns.at(-1))?.task;
}

function withoutColumn(
  options: Options,
  column: string | undefined,
  lists: readonly (typeof FEATURE_LISTS)[number][],
): void {
  for (const list of lists) options[list] = options[list]?.filter((name) => name !== column);
}

export function withOption<Name extends OptionName>(
  recipe: Recipe,
  table: TableSummary,
  name: Name,
  value: Options[Name],
): Recipe {
  const options: Options = { ...recipe.options, [name]: value };
  for (const dependent of DEPENDENTS[name] ?? []) delete options[dependent];
  const isOtherTask = taskOf(options, table) !== taskOf(recipe.options, table);
  if (isOtherTask) for (const dependent of TASK_DEPENDENTS) delete options[dependent];
  if (name === "target") {
    withoutColumn(options, options.target, FEATURE_LISTS);
    if (options.weights === options.target) delete options.weights;
  }
  if (name === "weights") withoutColumn(options, options.weights, FEATURE_LISTS);
  if (name === "ignore")
    for (const column of options.ignore ?? []) withoutColumn(options, column, ["features", "include"]);
  if (name === "features" || name === "include") {
    for (const column of value as string[]) withoutColumn(options, column, ["ignore"]);
  }
  const given = Object.entries(options).filter(([, set]) => set !== undefined && !(Array.isArray(set) && !set.length));
  const keepsEdits = name !== "target" && name !== "ensemble" && !isOtherTask;
  return { ...recipe, options: Object.fromEntries(given), edits: keepsEdits ? recipe.edits : [] };
}
