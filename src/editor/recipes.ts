// A table's starting recipe: the settings, then what is remembered for the file, then what was asked for.
import * as vscode from "vscode";
import { UsageError } from "../base/errors";
import type { Reading } from "../base/reading";
import { decisionOptionNames } from "../model/decisions/costs";
import {
  type OptionName,
  type Options,
  optionSpecs,
  parseOptions,
  type Task,
  withColumnsWhere,
} from "../model/options";
import type { TableSummary } from "../model/views";
import { withOption } from "../protocol/change-option";
import type { Recipe } from "../protocol/messages";
import { PREFIX } from "./context";
import { recall, remember } from "./files/memory";

const optionNames = Object.keys(optionSpecs) as OptionName[];
const perTable = optionNames.filter((name) => "perTable" in optionSpecs[name]);

/** Settings serve every table, so one that only suits the other task is passed over. */
const unsuited: Record<Task, { [Name in OptionName]?: readonly Options[Name][] }> = {
  classification: { metric: ["r2", "rmse", "mae", "deviance"], criterion: ["mse", "mae", "poisson"] },
  regression: {
    metric: ["accuracy", "balanced-accuracy", "auc", "log-loss"],
    algorithm: ["c45", "id3"],
    criterion: ["gini", "entropy", "error"],
    prune: ["pessimistic"],
    missing: ["fractional"],
    classWeight: ["balanced"],
    mergeLeaves: [true],
  },
};

function optionsFromSettings(uri: vscode.Uri, task: Task | undefined): Options {
  const settings = vscode.workspace.getConfiguration(`${PREFIX}.training`, uri);
  const entries = optionNames
    .filter((name) => !perTable.includes(name))
    .map((name) => [name, settings.get(name)] as const)
    .filter(([name, value]) => value !== false && !(task && unsuited[task][name]?.includes(value as never)));
  try {
    return parseOptions(Object.fromEntries(entries));
  } catch (error) {
    throw new UsageError(`In the settings under ${PREFIX}.training: ${(error as Error).message}`);
  }
}

/** The options remembered for a table, without the columns that it has lost since. */
function rememberedOptions(uri: vscode.Uri, table: TableSummary): Options {
  const names = new Set(table.columns.map(({ name }) => name));
  const remembered = { ...recall(uri)?.options };
  // Only the engine knows which columns the formulas add.
  const options = remembered.derive ? remembered : withColumnsWhere(remembered, (column) => names.has(column));
  if (!options.target) for (const name of ["task", ...decisionOptionNames] as const) delete options[name];
  return options;
}

/** Sets each option, and drops the earlier ones that are at odds with it. */
export function withOptions(recipe: Recipe, table: TableSummary, asked: Options): Recipe {
  const changed = optionNames.filter((name) => asked[name] !== undefined && asked[name] !== recipe.options[name]);
  const eased = changed.reduce((before, name) => withOption(before, table, name, asked[name]), recipe);
  return { ...eased, options: { ...eased.options, ...asked } };
}

export function startingRecipe(uri: vscode.Uri, table: TableSummary, reading: Reading, asked: Options = {}): Recipe {
  const remembered = { options: { target: table.likelyTarget, ...rememberedOptions(uri, table) }, reading, edits: [] };
  const { options } = withOptions(remembered, table, { target: asked.target ?? remembered.options.target });
  const task = asked.task ?? options.task ?? table.columns.find(({ name }) => name === options.target)?.task;
  const withTask = { ...options, ...(asked.task && { task }) };
  return withOptions({ ...remembered, options: { ...optionsFromSettings(uri, task), ...withTask } }, table, asked);
}

export function rememberRecipe(uri: vscode.Uri, { options, reading }: Recipe): void {
  const chosen = perTable.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]]));
  remember(uri, { options: Object.fromEntries(chosen), reading });
}
