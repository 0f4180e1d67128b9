// Columns that suggest that a table's rows come in groups, or follow one another in time. Features or not, all count.

import { gather, spread } from "../../base/numbers";
import { Random } from "../../base/random";
import { sharedArray } from "../../platform/shared-memory";
import { findColumn, valuesOf } from "../../table/columns";
import type { Column } from "../../table/types";
import { fewValues } from "../data/roles";
import { canBeTime, readGroups } from "../data/row-columns";
import type { TrainingSet } from "../data/training-set";
import { equalRows, hashRows } from "./copies";

/** With fewer values, a column is a category whose every level will be met again. */
const LEAST_GROUPS = 20;
const LEAST_TIMES = 6;
/** A group that no name points to is looked for in so many rows, of a table with up to so many columns. */
const SEARCHED = { rows: 20_000, columns: 200 };

const GROUP_NAME =
  /\b(id|uuid|guid|key)\b|^(customer|client|user|patient|subject|person|participant|respondent|student|employee|account|household|family|firm|company|device|session|player)( (no|nr|num|number|name|code))?$/;
const TIME_NAME = /^(year|yr|quarter|month|week|day|date|period|time|timestamp|epoch|step|wave)( (no|num|number))?$/;
/** These describe a case, and do not say when it was met. */
const OTHER_DATE_NAME = /birth|\bdob\b|born|built|found|expir|due|matur|\bend\b|last/;

export interface Structure {
  group?: string;
  /** The group's name says what it is, and not only its values. */
  isGroupNamed?: boolean;
  time?: string;
}

/** `customerID` and `customer_id` give `customer id`. */
function plainName({ name }: Column): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
}

function hasFewerThan(column: Column, count: number): boolean {
  return column.type === "category" ? column.levels.length < count : fewValues(column, count - 1) !== undefined;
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
function likelyGroup(columns: Column[], all: Int32Array): Structure {
  const opening = all.subarray(0, SEARCHED.rows);
  const varying = columns
    .map(valuesOf)
    .filter((values) => opening.some((row) => !Object.is(values[row], values[all[0]])));
  const clues = columns.flatMap((column) => {
    const isGroupNamed = GROUP_NAME.test(plainName(column));
    if (!isGroupNamed && (columns.length > SEARCHED.columns || TIME_NAME.test(plainName(column)))) return [];
    if (!isWhole(column) || hasFewerThan(column, LEAST_GROUPS)) return [];
    const [values, rows] = [readGroups(column), isGroupNamed ? all : opening];
    const present = rows.filter((row) => !Number.isNaN(values[row]));
    const { firsts, count } = equalRows(present, [values]);
    if (count < LEAST_GROUPS || present.length - count < rows.length / 4) return [];
    const isFixed = (other: ArrayLike<number>): boolean =>
      present.every((row) => Object.is(other[row], other[firsts[row]]));
    const fixed = varying.filter(isFixed).length - 1;
    const isInRuns = changesIn(values, present) < count;
    const isLikely = isGroupNamed || (fixed >= 1 && isInRuns) || fixed >= Math.max(2, varying.length / 5);
    return isLikely ? [{ group: column.name, isGroupNamed, fixed }] : [];
  });
  return clues.sort((a, b) => +b.isGroupNamed - +a.isGroupNamed || b.fixed - a.fixed)[0] ?? {};
}

function isSorted(values: Float64Array, rows: Int32Array): boolean {
  const rises = rows.some((row, at) => values[row] > values[rows[at - 1]]);
  return !rises || !rows.some((row, at) => values[row] < values[rows[at - 1]]);
}

/** The column that most likely says when each row was met: a date, a year, or a numbered period that orders the file. */
function likelyTime(columns: Column[], rows: Int32Array): string | undefined {
  const clues = columns.flatMap((column) => {
    const name = plainName(column);
    const isDate = column.type !== "number" && canBeTime(column);
    if (isDate ? OTHER_DATE_NAME.test(name) : column.type !== "number" || !TIME_NAME.test(name)) return [];
    if (hasFewerThan(column, LEAST_TIMES) || column.missing > valuesOf(column).length / 20) return [];
    const ordersFile = isSorted(readGroups(column), rows);
    const isLikely = isDate || ordersFile || /^(year|timestamp)$/.test(name);
    return isLikely ? [{ name: column.name, rank: 2 * +ordersFile + +isDate }] : [];
  });
  return clues.sort((a, b) => b.rank - a.rank)[0]?.name;
}

/** `taken` are the columns that have other jobs in the training set. */
export function structureOf({ table, rows }: TrainingSet, taken: (string | undefined)[]): Structure {
  const columns = table.columns.filter(({ name }) => !taken.includes(name));
  return { ...likelyGroup(columns, rows), time: likelyTime(columns, rows) };
}

/** The training set as it would be with this group, which is then no feature. */
export function groupedBy(trainingSet: TrainingSet, name: string): TrainingSet {
  const { table, signature, data } = trainingSet;
  const others = <Item>(items: readonly Item[]): Item[] =>
    items.filter((_, at) => signature.features[at].name !== name);
  return {
    ...trainingSet,
    signature: { ...signature, features: others(signature.features) },
    data: { ...data, inputs: others(data.inputs), orders: others(data.orders), levelCounts: others(data.levelCounts) },
    groups: readGroups(findColumn(table, name)),
  };
}

/** The training set as it would be with this time. Shuffled, the folds keep their sizes and lose their order. */
export function orderedBy(trainingSet: TrainingSet, name: string, isShuffled: boolean = false): TrainingSet {
  const times = readGroups(findColumn(trainingSet.table, name)).slice();
  const rows = trainingSet.rows.filter((row) => !Number.isNaN(times[row]));
  const shuffled = isShuffled ? new Random(0).shuffle(gather(times, rows)) : [];
  for (let at = 0; at < shuffled.length; at++) times[rows[at]] = shuffled[at];
  return { ...trainingSet, rows, times };
}

/** About `most` of the rows, whatever their order. A group is taken whole or not at all. */
export function thinnedTo({ rows, data, groups }: TrainingSet, most: number): Int32Array {
  if (rows.length <= most) return rows;
  const ofRows = hashRows(data.rowCount, data.inputs);
  const ofGroups = groups && hashRows(data.rowCount, [groups]);
  const hashOf = (row: number): number => (ofGroups && !Number.isNaN(groups[row]) ? ofGroups : ofRows)[row] >>> 0;
  const kept = rows.filter((row) => hashOf(row) < (most / rows.length) * 2 ** 32);
  // A few huge groups, or a few distinct rows, may all be passed over.
  if (kept.length < most / 2) return rows;
  const shared = sharedArray(Int32Array, kept.length);
  shared.set(kept);
  return shared;
}
