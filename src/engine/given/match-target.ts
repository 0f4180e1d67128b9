// Which of a table's columns a model predicts, and which of its labels each class stands for.
import { compareCodePoints, formatValue } from "../../base/text";
import { hasTargetName, whyLeftOut } from "../../learn";
import type { SavedModel } from "../../model/format/schema";
import { isImported } from "../../predict/expected";
import { LabelMatcher, UNSEEN_LEVEL } from "../../predict/labels";
import type { Column, Table } from "../../table/types";

/** What stands in a file that records no name for its target. */
const UNNAMED_TARGET = "target";

export function hasUnnamedTarget(saved: SavedModel): boolean {
  return isImported(saved) && saved.target === UNNAMED_TARGET;
}

export function hasNumberedClasses(saved: SavedModel): boolean {
  return isImported(saved) && (saved.classes?.every((label, at) => label === String(at)) ?? false);
}

/** A column's labels as NumPy and pandas sort them: numbers by value, and text by code point. None past the `limit`. */
export function sortedLabels(column: Column, limit: number = Infinity): string[] | undefined {
  if (column.type === "category")
    return column.levels.length > limit ? undefined : column.levels.toSorted(compareCodePoints);
  const seen = new Set<number>();
  for (const value of column.values) if (!Number.isNaN(value) && seen.add(value).size > limit) return undefined;
  return Array.from(Float64Array.from(seen).sort(), (value) => formatValue(value, column.type));
}

/** For each label, whether it is one of those `known`. */
export function areKnown(labels: string[], known: readonly string[], byValue: boolean): boolean[] {
  const codes = Int32Array.from(labels.keys());
  const column = { name: "", type: "category", missing: 0, codes, levels: labels } as const;
  const table = { rowCount: labels.length, columns: [], text: { lines: codes } };
  return Array.from(new LabelMatcher(known, byValue).codesOf(column, table), (code) => code !== UNSEEN_LEVEL);
}

/**
 * The model's classes in a column's words; none for a number. Undefined if the column cannot be its target.
 * The libraries' wrappers number the labels in sorted order, and write only the numbers.
 */
export function classesIn(saved: SavedModel, column: Column, rowCount: number): string[] | undefined {
  const { classes } = saved;
  if (column.missing === rowCount) return undefined;
  if (!classes) return column.type === "number" ? [] : undefined;
  const isNumbered = hasNumberedClasses(saved);
  const labels = sortedLabels(column, isNumbered ? classes.length : Infinity);
  if (!labels) return undefined;
  if (isNumbered && labels.length === classes.length) return labels;
  const known = areKnown(labels, classes, isImported(saved));
  return (isNumbered ? known.every(Boolean) : known.includes(true)) ? classes : undefined;
}

/** Those of the columns that could be the target. */
export function possibleTargets(saved: SavedModel, columns: Column[], { rowCount }: Table): Column[] {
  return columns.filter((column) => !column.isRowIndex && classesIn(saved, column, rowCount) !== undefined);
}

/** The only one that is named as targets are, or else the only one that is no identifier. */
export function evidentTarget(possible: Column[], { rowCount }: Table): Column | undefined {
  const useful = possible.filter((column) => !whyLeftOut(column, rowCount));
  return [useful.filter(({ name }) => hasTargetName(name)), useful].find(({ length }) => length === 1)?.[0];
}
