// The columns that say something of a row but are not its target: its weight, exposure, group and time.

import { InputError, UsageError } from "../../base/errors";
import { type Options, optionSpecs } from "../../model/options";
import { findColumn } from "../../table/columns";
import { lineOf } from "../../table/rows";
import type { Column, Table } from "../../table/types";

const MAX_WEIGHT = 1e30;
const ROLES = ["weights", "exposure", "group", "time"] as const;

export type RowColumns = Partial<Record<(typeof ROLES)[number], Column>>;

export function findRowColumns(table: Table, options: Options, target: Column): RowColumns {
  const found: RowColumns = {};
  const taken = new Map([[target, "target"]]);
  for (const role of ROLES) {
    const name = options[role];
    if (name === undefined) continue;
    const [column, label] = [findColumn(table, name), optionSpecs[role].label.toLowerCase()];
    if (taken.has(column)) {
      throw new UsageError(`"${column.name}" cannot be both the ${taken.get(column)} and the ${label}.`);
    }
    taken.set(column, label);
    found[role] = column;
  }
  return found;
}

/** Row weights or exposures. */
export function readAmounts(table: Table, column: Column, what: "weight" | "exposure"): Float64Array {
  if (column.type !== "number") {
    const plural = what === "weight" ? "Row weights" : "Exposures";
    throw new InputError(`${plural} are numbers, and "${column.name}" does not hold numbers. Choose another column.`);
  }
  const row = column.values.findIndex((amount) => amount !== 0 && (amount < 1 / MAX_WEIGHT || amount > MAX_WEIGHT));
  if (row < 0) return column.values;
  const line = lineOf(table, row);
  const fault = column.values[row] < 0 ? "negative" : `outside ${1 / MAX_WEIGHT} to ${MAX_WEIGHT}`;
  throw new InputError(`The ${what} on line ${line} is ${fault}. Correct it, or choose another column of ${what}s.`, {
    line,
  });
}

/** A number for each row's group, and NaN where it has none. */
export function readGroups(column: Column): Float64Array {
  if (column.type !== "category") return column.values;
  return Float64Array.from(column.codes, (code) => (code < 0 ? NaN : code));
}

/** Text such as `2023-07` or `2023Q3`, whose order is that of time. */
function isYearAndPeriod(levels: string[]): boolean {
  const shapeOf = (level: string): string => level.replace(/\d/g, "0");
  return /^0000\D{1,2}0{1,2}$/.test(shapeOf(levels[0])) && levels.every((one) => shapeOf(one) === shapeOf(levels[0]));
}

export function canBeTime(column: Column): boolean {
  return column.type !== "category" || (column.levels.length > 0 && isYearAndPeriod(column.levels));
}

/** A number for each row that rises with its time, and NaN where it has none. */
export function readTimes(column: Column): Float64Array {
  if (canBeTime(column)) return readGroups(column);
  throw new InputError(
    `Rows are put in time order by dates or numbers, and "${column.name}" holds text. Choose another column, or have it read as dates.`,
    { settings: ["time", "type"] },
  );
}

/** Rows that are all of one group, or of one time, leave nothing to hold out. */
export function checkDivides(column: Column, values: Float64Array, rows: Int32Array, role: "group" | "time"): void {
  const first = values[rows[0]];
  if (column.missing < values.length && rows.some((row) => values[row] !== first)) return;
  const needs = role === "group" ? "no group can be held out" : "no row is later than another";
  throw new InputError(`"${column.name}" has fewer than two different values, so ${needs}. Choose another column.`, {
    settings: [role],
  });
}
