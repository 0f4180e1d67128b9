// The user's say over how the file is read and which columns are used, as changes to the recipe.
import type { ColumnChoices, ColumnType, Reading } from "../../../src/base/reading";
import type { Options } from "../../../src/model/options";
import type { ColumnSummary, TableSummary } from "../../../src/model/views";
import { withOption } from "../../../src/protocol/change-option";
import type { Recipe } from "../../../src/protocol/messages";

/** Markers as they are typed: parted by commas, and in quotes if they hold one or are empty. */
export function parseMarkers(text: string): string[] {
  const markers = Array.from(
    text.matchAll(/\s*(?:"([^"]*)"|([^,\s][^,]*))/g),
    ([, quoted, bare]) => quoted ?? bare.trim(),
  );
  return [...new Set(markers)];
}

export function formatMarkers(markers: readonly string[] = []): string {
  return markers.map((marker) => (marker === "" || marker.includes(",") ? `"${marker}"` : marker)).join(", ");
}

function withoutUnset<Choices extends object>(choices: Choices): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([, value]) => value !== undefined)) as Choices;
}

/** A choice for the whole file takes the place of the columns' own, of which a saved model records many. */
export function withReading(recipe: Recipe, change: Reading): Recipe {
  const overruled = (["decimal", "dateOrder", "missingMarkers"] as const).filter((choice) => choice in change);
  const columns = recipe.reading.columns
    ?.map((column) =>
      withoutUnset({ ...column, ...Object.fromEntries(overruled.map((choice) => [choice, undefined])) }),
    )
    .filter((column) => Object.keys(column).length > 1);
  return {
    ...recipe,
    reading: withoutUnset({ ...recipe.reading, columns: columns?.length ? columns : undefined, ...change }),
  };
}

export function choicesOf(reading: Reading, name: string): ColumnChoices | undefined {
  return reading.columns?.find((column) => column.name === name);
}

export function withColumnChoices(recipe: Recipe, name: string, change: Omit<ColumnChoices, "name">): Recipe {
  const others = recipe.reading.columns?.filter((column) => column.name !== name) ?? [];
  const own = withoutUnset({ ...choicesOf(recipe.reading, name), name, ...change });
  return withReading(recipe, {
    columns: Object.keys(own).length > 1 ? [...others, own] : others.length ? others : undefined,
  });
}

export function targetOf({ target }: Options, table: TableSummary): string | undefined {
  return target ?? table.columns.findLast(({ expression }) => expression === undefined)?.name;
}

/** An undefined type is found from the file again. */
export function withType(
  recipe: Recipe,
  table: TableSummary,
  column: ColumnSummary,
  type: ColumnType | undefined,
): Recipe {
  const { name } = column;
  const isDerived = column.expression !== undefined;
  const categorical = recipe.options.categorical?.filter((other) => other !== name) ?? [];
  // A derived column is not read, so its type is no choice of reading.
  if (isDerived && type === "category") categorical.push(name);
  let next = withOption(recipe, table, "categorical", categorical);
  if (name === targetOf(recipe.options, table)) {
    // The task follows the new type, so whatever suits only the present task must go.
    const other = (recipe.options.task ?? column.task) === "regression" ? "classification" : "regression";
    next = withOption(withOption(next, table, "task", other), table, "task", undefined);
  }
  return isDerived ? next : withColumnChoices(next, name, { type });
}

export function isUsed(
  { features, include, ignore }: Options,
  { name, leftOut, sharesSource }: ColumnSummary,
): boolean {
  if (features?.length) return features.includes(name);
  return !ignore?.includes(name) && (!(leftOut || sharesSource) || include?.includes(name) === true);
}

export function withUse(recipe: Recipe, table: TableSummary, column: ColumnSummary, use: boolean): Recipe {
  const { name, leftOut, sharesSource } = column;
  const list = recipe.options.features?.length ? "features" : leftOut || sharesSource ? "include" : "ignore";
  const others = recipe.options[list]?.filter((other) => other !== name) ?? [];
  // An empty list of features would mean all of them.
  if (list === "features" && !use && others.length === 0) return recipe;
  return withOption(recipe, table, list, use === (list === "ignore") ? others : [...others, name]);
}
