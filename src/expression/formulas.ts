// Derived columns as they are saved: what each depends on.
import type { Formula } from "../base/formula";
import type { ValueType } from "./terms";

type Input = Formula["inputs"][number];

/** The name of the formula that is a filter. No column can have it. */
export const FILTER_NAME = "";

export function valueTypeOf({ type }: Input): ValueType {
  return type === "category" ? "text" : type;
}

/** The formulas that the named columns need, in the order in which they are computed. */
export function formulasFor(formulas: readonly Formula[] | undefined, names: Iterable<string>): Formula[] {
  const needed = new Set(names);
  for (const { name, inputs } of formulas?.toReversed() ?? []) {
    if (needed.has(name)) for (const input of inputs) needed.add(input.name);
  }
  return formulas?.filter(({ name }) => needed.has(name)) ?? [];
}

/** The table's own columns that some formulas read, each once. */
export function ownInputs(formulas: readonly Formula[] = []): Input[] {
  const inputs = new Map(formulas.flatMap(({ inputs }) => inputs.map((input) => [input.name, input])));
  for (const { name } of formulas) inputs.delete(name);
  return [...inputs.values()];
}

/** The table's own columns that a column is computed from. One of them is its own source. */
export function sourcesOf(formulas: readonly Formula[] | undefined, column: string): string[] {
  const needed = formulasFor(formulas, [column]);
  return needed.length > 0 ? ownInputs(needed).map(({ name }) => name) : [column];
}

/** The other columns that a column is computed from, or that are computed from it or from any of its sources. */
export function sharingSources(formulas: readonly Formula[] = [], column: string): string[] {
  const sources = sourcesOf(formulas, column);
  const derived = formulas.filter(({ name }) => sourcesOf(formulas, name).some((source) => sources.includes(source)));
  return [...sources, ...derived.map(({ name }) => name)].filter((name) => name !== column);
}
