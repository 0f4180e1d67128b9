// Columns that suggest that a table's rows come in groups, or follow one another in time. Features or not, all count.

import { spread } from "../../base/numbers";
import { valuesOf } from "../../table/columns";
import type { Column } from "../../table/types";
import { fewValues } from "../data/roles";
import { canBeTime, readGroups } from "../data/row-columns";
import type { TrainingSet } from "../data/training-set";
import { equalRows } from "./copies";

/** With fewer values, a column is a category whose every level will be met again. */
const LEAST_GROUPS = 20;
const LEAST_TIMES = 6;

const GROUP_NAME =
  /\b(id|uuid|guid|key)\b|^(customer|client|user|patient|subject|person|participant|respondent|student|employee|account|household|family|firm|company|device|session|player)( (no|nr|num|number|name|code))?$/;
const TIME_NAME = /^(year|yr|quarter|month|week|day|date|period|time|timestamp|epoch|step|wave)( (no|num|number))?$/;
/** These describe a case, and do not say when it was met. */
const OTHER_DATE_NAME = /birth|\bdob\b|born|built|found|expir|due|matur|\bend\b|last/;

export interface GroupClue {
  column: string;
  groups: number;
  /** Its name says so, and not only its values. */
  isNamed: boolean;
}

/** `customerID` and `customer_id` give `customer id`. */
function plainName({ name }: Column): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
}

function otherColumns({ table, signature }: TrainingSet, taken: (string | undefined)[]): Column[] {
  return table.columns.filter(({ name }) => name !== signature.target && !taken.includes(name));
}

function isWhole(column: Column): boolean {
  if (column.type !== "number") return column.type === "category";
  return spread(column.values, 200).every((value) => Number.isInteger(value) || Number.isNaN(value));
}

/** How often a value differs from the one in the row before. */
function changesIn(values: ArrayLike<number>, rows: Int32Array): number {
  let changes = 0;
  for (let at = 1; at < rows.length; at++) changes += +!Object.is(values[rows[at]], values[rows[at - 1]]);
  return changes;
}

/**
 * The column whose values most look like customers with several rows each: by its name, or because other columns
 * never change within one of them.
 */
export function likelyGroup(trainingSet: TrainingSet, rows: Int32Array, taken: (string | undefined)[]): GroupClue | undefined {
  const columns = otherColumns(trainingSet, taken);
  const varying = columns.map(valuesOf).filter((values) => rows.some((row) => !Object.is(values[row], values[rows[0]])));
  const clues = columns.filter(isWhole).flatMap((column) => {
    const isFew = column.type === "category" ? column.levels.length < LEAST_GROUPS : fewValues(column, LEAST_GROUPS - 1);
    if (isFew || TIME_NAME.test(plainName(column))) return [];
    const values = readGroups(column);
    const present = rows.filter((row) => !Number.isNaN(values[row]));
    const { firsts, count } = equalRows(present, [values]);
    if (count < LEAST_GROUPS || present.length - count < rows.length / 4) return [];
    const isFixed = (other: ArrayLike<number>): boolean => present.every((row) => Object.is(other[row], other[firsts[row]]));
    const fixed = varying.filter(isFixed).length - 1;
    const isNamed = GROUP_NAME.test(plainName(column));
    const isInRuns = changesIn(values, present) < count;
    const isLikely = isNamed || (fixed >= 1 && isInRuns) || fixed >= Math.max(2, varying.length / 5);
    return isLikely ? [{ column: column.name, groups: count, isNamed, fixed }] : [];
  });
  return clues.sort((a, b) => +b.isNamed - +a.isNamed || b.fixed - a.fixed || b.groups - a.groups)[0];
}

function isSorted(values: Float64Array, rows: Int32Array): boolean {
  const rises = rows.some((row, at) => values[row] > values[rows[at - 1]]);
  return !rises || !rows.some((row, at) => values[row] < values[rows[at - 1]]);
}

/** The column that most likely says when each row was met: a date, a year, or a numbered period that orders the file. */
export function likelyTime(trainingSet: TrainingSet, rows: Int32Array, taken: (string | undefined)[]): string | undefined {
  const clues = otherColumns(trainingSet, taken).flatMap((column) => {
    const name = plainName(column);
    const isDate = column.type !== "number" && canBeTime(column);
    if (isDate ? OTHER_DATE_NAME.test(name) : column.type !== "number" || !TIME_NAME.test(name)) return [];
    const isFew = column.type === "category" ? column.levels.length < LEAST_TIMES : fewValues(column, LEAST_TIMES - 1);
    if (isFew || column.missing > trainingSet.table.rowCount / 20) return [];
    const ordersFile = isSorted(readGroups(column), rows);
    const isLikely = isDate || ordersFile || /^(year|timestamp)$/.test(name);
    return isLikely ? [{ name: column.name, rank: 2 * +ordersFile + +isDate }] : [];
  });
  return clues.sort((a, b) => b.rank - a.rank)[0]?.name;
}
