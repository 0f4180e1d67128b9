// What else must give way when one option changes, so that a single choice never leads to a refusal.

import type { Notice } from "../base/errors";
import { decisionOptionNames } from "../model/decisions/costs";
import { isEnsemble, type OptionName, type Options } from "../model/options";
import type { TableSummary } from "../model/views";
import type { Recipe } from "./messages";
import { withEditsBack, withEditsSetAside } from "./recipe";

/** Options whose meaning hangs on another. They return to their defaults when it changes. */
const DEPENDENTS: Partial<Record<OptionName, OptionName[]>> = {
  target: ["task", "ccpAlpha", "leaves", "exposure", ...decisionOptionNames],
  algorithm: ["leaves", "criterion", "prune", "ccpAlpha", "confidence", "missing"],
  criterion: ["ccpAlpha"],
  where: ["ccpAlpha", "leaves"],
  leaves: ["prune", "ccpAlpha", "confidence"],
  maxLeaves: ["leaves"],
  prune: ["leaves", "ccpAlpha", "confidence"],
  ccpAlpha: ["leaves", "prune", "confidence"],
  exposure: ["task", "criterion", "ccpAlpha"],
  positive: ["cutoff"],
  actionCost: ["cutoff"],
  falseAlarmCost: ["cutoff"],
  missCost: ["cutoff"],
  folds: ["holdout"],
  holdout: ["folds"],
  ensemble: [
    "leaves",
    "algorithm",
    "criterion",
    "prune",
    "ccpAlpha",
    "confidence",
    "mergeLeaves",
    "missing",
    "trees",
    "learningRate",
    "earlyStopping",
  ],
};
const TASK_DEPENDENTS: OptionName[] = [
  "metric",
  "criterion",
  "algorithm",
  "prune",
  "ccpAlpha",
  "confidence",
  "missing",
  "classWeight",
  "mergeLeaves",
  ...decisionOptionNames,
];
const FEATURE_LISTS = ["features", "include", "ignore", "categorical"] as const;

/** A column has only one of these jobs. */
const ROLES: OptionName[] = ["target", "weights", "exposure", "group", "time"];

function taskOf({ task, target, exposure }: Options, table: TableSummary): Options["task"] {
  if (exposure !== undefined) return task ?? "regression";
  const last = table.columns.findLast(({ expression }) => expression === undefined);
  return task ?? (table.columns.find(({ name }) => name === target) ?? last)?.task;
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
  // A penalty was all the pruning there was. Without it, the size is chosen along the same path.
  const hasLostPenalty = recipe.options.ccpAlpha !== undefined && options.ccpAlpha === undefined;
  if (hasLostPenalty && options.prune === "none" && name !== "prune") options.prune = "cv";
  if (name === "task" && value === "classification") delete options.exposure;
  const isOtherTask = taskOf(options, table) !== taskOf(recipe.options, table);
  if (isOtherTask) for (const dependent of TASK_DEPENDENTS) delete options[dependent];
  if (ROLES.includes(name) && value !== undefined) {
    if (name !== "time") withoutColumn(options, value as string, FEATURE_LISTS);
    for (const role of ROLES.slice(1)) if (role !== name && options[role] === value) delete options[role];
  }
  if (name === "ignore")
    for (const column of options.ignore ?? []) withoutColumn(options, column, ["features", "include"]);
  if (name === "features" || name === "include") {
    for (const column of value as string[]) withoutColumn(options, column, ["ignore"]);
  }
  const given = Object.entries(options).filter(([, set]) => set !== undefined && !(Array.isArray(set) && !set.length));
  const isOtherModel = options.target !== recipe.options.target || isEnsemble(options) !== isEnsemble(recipe.options);
  const next = { ...(isOtherModel ? withEditsSetAside(recipe) : recipe), options: Object.fromEntries(given) };
  return isOtherModel && !isEnsemble(options) ? withEditsBack(next) : next;
}

/** A target that was several columns run together becomes the last of them, once the separator is right. */
export function withMendedTarget(recipe: Recipe, table: TableSummary): Recipe {
  const { target = "" } = recipe.options;
  const isThere = (name: string): boolean => table.columns.some((column) => column.name === name && column.task);
  const part = isThere(target) ? undefined : target.split(/\s*[,;\t|]\s*/).findLast(isThere);
  return part === undefined ? recipe : withOption(recipe, table, "target", part);
}

/** Takes up what a notice offers. A list of columns is added to. */
export function withOffer(recipe: Recipe, table: TableSummary, { options }: NonNullable<Notice["offer"]>): Recipe {
  return Object.entries(options).reduce((before, [name, value]) => {
    const listed = (before.options[name as OptionName] ?? []) as string[];
    return withOption(
      before,
      table,
      name as OptionName,
      (Array.isArray(value) ? [...listed, ...value] : (value ?? undefined)) as never,
    );
  }, recipe);
}
