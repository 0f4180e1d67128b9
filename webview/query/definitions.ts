// Adding, changing and removing a derived column, with whatever else in the recipe names it.
import { splitDefinition } from "../../src/expression/spelling";
import { type OptionName, type Options, optionSpecs, type Task } from "../../src/model/options";
import type { TableSummary } from "../../src/model/views";
import { withOption } from "../../src/protocol/change-option";
import type { Recipe } from "../../src/protocol/messages";

/** With no new name, the options stop naming the column. */
function renamed(options: Options, from: string, to: string | undefined): Options {
  const entries = Object.entries(options).flatMap(([name, value]): [string, unknown][] => {
    const { kind } = optionSpecs[name as OptionName];
    if (kind === "columns")
      return [[name, (value as string[]).flatMap((column) => (column === from ? (to ?? []) : column))]];
    return kind !== "column" || value !== from ? [[name, value]] : to === undefined ? [] : [[name, to]];
  });
  return Object.fromEntries(entries);
}

/** Puts `definition` at a place in the list, or with an empty one removes what is there. `task` is the new column's. */
export function withDefinition(
  recipe: Recipe,
  table: TableSummary,
  at: number,
  definition: string,
  task?: Task,
): Recipe {
  const { derive = [], target } = recipe.options;
  const [before, after] = [derive[at] ?? "", definition].map((text) => splitDefinition(text)?.name);
  let next = recipe;
  if (before !== undefined && before === target) {
    const own = table.columns.filter((column) => column.task && column.expression === undefined);
    const likely = own.find(({ name }) => name === table.likelyTarget) ?? own.at(-1);
    const earlier = table.columns.find(({ name }) => name === before)?.task;
    if (after === undefined) next = withOption(next, table, "target", likely?.name);
    // Whatever suits only the earlier task must go.
    else if (task !== earlier) next = withOption(withOption(next, table, "task", task), table, "task", undefined);
  }
  if (before !== undefined) next = { ...next, options: renamed(next.options, before, after) };
  return withOption(next, table, "derive", definition ? derive.toSpliced(at, 1, definition) : derive.toSpliced(at, 1));
}
