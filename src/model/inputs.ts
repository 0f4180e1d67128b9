// A table's columns as a model reads them: matched by name, with levels matched by text.
import { sharedArray } from "../base/crew";
import { compareCodePoints } from "../base/text";
import type { CategoryColumn, Column } from "../table/types";
import type { Feature, Inputs, Signature } from "./model";
import { formatValue } from "./words";

/** The code of a level that the model does not know. No question lists it. */
export const UNSEEN_LEVEL = 2 ** 30;

/** A column's values as unordered categories. */
export function asCategory(column: Column): CategoryColumn {
  if (column.type === "category") return column;
  const { name, missing, type, values } = column;
  const named = Array.from(new Set(values))
    .filter((value) => !Number.isNaN(value))
    .map((value) => ({ value, level: formatValue(value, type) }))
    .sort((a, b) => compareCodePoints(a.level, b.level));
  const codeOf = new Map(named.map(({ value }, code) => [value, code]));
  const codes = sharedArray(Int32Array, values.length);
  for (let row = 0; row < values.length; row++) codes[row] = codeOf.get(values[row]) ?? -1;
  return { name, missing, type: "category", codes, levels: named.map(({ level }) => level) };
}

/** A column's codes in terms of `levels`. */
export function recode(column: Column, levels: readonly string[]): Int32Array {
  const category = asCategory(column);
  if (category.levels === levels) return category.codes;
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  const translated = category.levels.map((level) => codeOf.get(level) ?? UNSEEN_LEVEL);
  return category.codes.map((code) => (code < 0 ? code : translated[code]));
}

/** A feature with no column of its name, or a number whose column holds text, is missing in every row. */
export function bindInputs(model: Signature, columns: readonly Column[], rowCount: number): Inputs {
  const byName = new Map(columns.map((column) => [column.name, column]));
  return model.features.map(({ name, levels }: Feature) => {
    const column = byName.get(name);
    if (levels) return column ? recode(column, levels) : new Int32Array(rowCount).fill(-1);
    if (!column || column.type === "category") return new Float64Array(rowCount).fill(Number.NaN);
    return model.precision === "float32" ? column.values.map(Math.fround) : column.values;
  });
}
