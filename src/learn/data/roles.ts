// What a column is good for: whether it can be the target, of which task, and whether it makes a useful feature.

import { spread } from "../../base/numbers";
import type { Task } from "../../model/options";
import type { ColumnSummary } from "../../model/views";
import type { CategoryColumn, Column, NumberColumn, Table } from "../../table/types";
import { wordsOf } from "../../table/values/labels";

export const MAX_CLASSES = 1000;
/** Whole numbers with no more values than this are taken for classes. */
const FEW_VALUES = 10;

const IDENTIFIER_WORD =
  /(^|[^a-z])(id|uuid|guid|key|idx|index|serial|row ?_?(no|num|number|name)s?)([^a-z]|$)|^(#|no\.?|nr\.?|row|unnamed: 0)$/i;
const CAMEL_CASE_IDENTIFIER = /[a-z](Id|ID)$/;
const NEARLY_UNIQUE_REPEATS = 0.1;
const POSTCODE_WORD = / (zip ?(code)?|post(al)? ?code|plz|postleitzahl|code postal|pin ?code|fips) /;
const TARGET_NAMES = [
  /^(target|label|class|y|outcome|response)$/i,
  /^(species|survived|died|death|diagnosis|churn(ed)?|result|default(ed)?|quality|(sale_?)?price)$/i,
  /[^a-z](target|label|outcome)$|^(target|label|outcome)[^a-z]/i,
];

/** The different values, or undefined as soon as there are more than `limit`. */
export function fewValues({ values }: NumberColumn, limit: number): Set<number> | undefined {
  const seen = new Set<number>();
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row]) && seen.add(values[row]).size > limit) return undefined;
  }
  return seen;
}

/** The different values, if they are few and repeat enough to be classes. */
export function fewRepeatedValues(column: NumberColumn, rowCount: number): Set<number> | undefined {
  return fewValues(column, Math.min(FEW_VALUES, Math.max(2, (rowCount - column.missing) / 2)));
}

/** The task that a column gives as the target; undefined if it cannot be one. A filter changes no column's role. */
export function inferTask(column: Column, rowCount: number): Task | undefined {
  if (column.origin) return inferTask(column.origin.column, column.origin.rowCount);
  const present = rowCount - column.missing;
  if (present === 0) return undefined;
  if (column.type === "category") return column.levels.length <= MAX_CLASSES ? "classification" : undefined;
  if (column.type === "date") return fewValues(column, FEW_VALUES) && "classification";
  const values = fewRepeatedValues(column, rowCount);
  return values && [...values].every(Number.isInteger) ? "classification" : "regression";
}

export function isNamedAsIdentifier({ name }: Column): boolean {
  return IDENTIFIER_WORD.test(name) || CAMEL_CASE_IDENTIFIER.test(name);
}

function whyTextIsLeftOut(column: CategoryColumn, present: number): ColumnSummary["leftOut"] {
  const distinctShare = column.levels.length / present;
  const examples = spread(column.levels, 200);
  const isProse = examples.reduce((words, text) => words + text.split(/\s+/).length, 0) >= 4 * examples.length;
  if (distinctShare >= 0.95 && present >= (isNamedAsIdentifier(column) ? 3 : 8)) {
    return isProse ? "free-text" : "identifier";
  }
  if (distinctShare <= 0.5 || present < 50) return undefined;
  return isProse ? "free-text" : isNamedAsIdentifier(column) ? "identifier" : undefined;
}

/** Whole numbers that never repeat, and are either named as identifiers or count the rows from 0 or 1. */
function isRowNumber(column: NumberColumn, present: number): boolean {
  const { values } = column;
  if (column.type === "date" || !values.every((value) => Number.isInteger(value) || Number.isNaN(value))) return false;
  const isNamed = isNamedAsIdentifier(column);
  if (present < (isNamed ? 3 : 20)) return false;
  if (!isNamed) {
    const lowest = values.includes(0) ? 0 : 1;
    if (!values.every((value) => value >= lowest && value < lowest + values.length)) return false;
  }
  return values.toSorted().every((value, at, sorted) => value !== sorted[at + 1]);
}

/** Whole numbers named as an identifier, of which a few repeat, as when a house was sold twice. */
function isNearlyUniqueId(column: Column, rowCount: number): boolean {
  if (column.type !== "number" || !(isNamedAsIdentifier(column) || /^[A-Za-z]{1,3}ID$/.test(column.name))) return false;
  const present = column.values.filter((value) => !Number.isNaN(value)).sort();
  const repeats = present.reduce((count, value, at) => count + +(value === present[at + 1]), 0);
  return (
    present.length > rowCount / 2 &&
    present.every(Number.isInteger) &&
    repeats <= NEARLY_UNIQUE_REPEATS * present.length
  );
}

/** Why a column is no feature unless it is asked for. Automatic pruning also leaves out identifiers that repeat a little. */
export function whyLeftOut(column: Column, rowCount: number, isAuto: boolean = false): ColumnSummary["leftOut"] {
  const present = rowCount - column.missing;
  if (present === 0) return "empty";
  if (column.origin) return whyLeftOut(column.origin.column, column.origin.rowCount, isAuto);
  if (column.isRowIndex) return "identifier";
  column.cache ??= {};
  if (column.cache.leftOut === undefined) {
    const reason =
      column.type === "category" ? whyTextIsLeftOut(column, present) : isRowNumber(column, present) && "identifier";
    column.cache.leftOut = reason || null;
  }
  if (column.cache.leftOut || !isAuto) return column.cache.leftOut ?? undefined;
  column.cache.isNearlyUniqueId ??= isNearlyUniqueId(column, rowCount);
  return column.cache.isNearlyUniqueId ? "identifier" : undefined;
}

export function hasTargetName(name: string): boolean {
  return TARGET_NAMES.some((pattern) => pattern.test(name.trim()));
}

/** A column named as targets usually are, or else the last that could be one and has a value in most rows. */
export function likelyTarget({ columns, rowCount }: Table): string {
  const isFit = (column: Column): boolean => !whyLeftOut(column, rowCount) && inferTask(column, rowCount) !== undefined;
  const named = TARGET_NAMES.flatMap((pattern) => columns.filter(({ name }) => pattern.test(name.trim())).reverse());
  const isFilled = (column: Column): boolean => column.missing <= rowCount / 2 && isFit(column);
  return (named.find(isFit) ?? columns.findLast(isFilled) ?? columns.findLast(isFit) ?? columns[columns.length - 1])
    .name;
}

export function isPostcode({ name, type }: Column): boolean {
  return type === "number" && POSTCODE_WORD.test(wordsOf(name));
}
