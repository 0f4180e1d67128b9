// Counts each column's kinds of cell, and decides from the counts how the column is to be read.
import type { ColumnChoices, ColumnType, Reading } from "../../base/reading";
import { readCell } from "./cells";
import { type Cell, KIND_COUNT, Kind, type Notation, typeOfKind } from "./kinds";
import { plainSpelling, wordsOf } from "./labels";
import { addOccurrences, noOccurrences, type Occurrences } from "./occurrences";

export interface Example {
  text: string;
  line: number;
}

/** Plain data, so that the tallies of a file's parts can cross threads and be added up. */
export interface Tally {
  /** By `Kind`. */
  kinds: number[];
  /** These three are made when first needed, as a table may have 100,000 columns and few have any. */
  units?: Map<string, number>;
  markers?: Set<string>;
  /** How many cells have each notation, and the first of them. */
  notations?: Map<Notation, Example & { count: number }>;
  /** The first cell that could be read two ways. */
  doubtful?: Example;
}

/** How to read a column. */
export interface Plan {
  type: ColumnType;
  /** These two only settle cells that could be read two ways. */
  decimal: "." | ",";
  dateOrder: "dmy" | "mdy" | "ymd";
  missingMarkers?: string[];
  /** Set where the column mixes units: a number with any other is not comparable. */
  onlyUnit?: string;
  /** Among numbers, true is 1 and false is 0, as scikit-learn has them. */
  countsBooleans?: boolean;
}

export function emptyTally(): Tally {
  return {
    kinds: new Array(KIND_COUNT).fill(0),
    units: undefined,
    markers: undefined,
    notations: undefined,
    doubtful: undefined,
  };
}

function addUnit(tally: Tally, unit: string, count: number): void {
  tally.units ??= new Map();
  tally.units.set(unit, (tally.units.get(unit) ?? 0) + count);
}

function addMarker(tally: Tally, marker: string): void {
  tally.markers ??= new Set();
  tally.markers.add(marker);
}

function addNotation(tally: Tally, notation: Notation, found: Example & { count: number }): void {
  tally.notations ??= new Map();
  const known = tally.notations.get(notation);
  if (known) known.count += found.count;
  else tally.notations.set(notation, { ...found });
}

/** Reads a cell that occurs `count` times, first on `line`, and counts it. */
export function tallyCell(tally: Tally, raw: string, choices: Partial<Plan>, line: number, count: number = 1): Cell {
  const cell = readCell(raw, choices);
  tally.kinds[cell.kind] += count;
  if (cell.unit) addUnit(tally, cell.unit, count);
  if (cell.notation) addNotation(tally, cell.notation, { text: raw, line, count });
  if (cell.kind === Kind.Marker) addMarker(tally, plainSpelling(raw));
  if (cell.otherValue !== undefined) tally.doubtful ??= { text: raw, line };
  return cell;
}

function addTally(sum: Tally, later: Tally): void {
  for (let kind = 0; kind < KIND_COUNT; kind++) sum.kinds[kind] += later.kinds[kind];
  for (const [unit, count] of later.units ?? []) addUnit(sum, unit, count);
  for (const marker of later.markers ?? []) addMarker(sum, marker);
  for (const [notation, found] of later.notations ?? []) addNotation(sum, notation, found);
  sum.doubtful ??= later.doubtful;
}

export function countOfType({ kinds }: Tally, type: "number" | "date"): number {
  return kinds.reduce((sum, count, kind) => sum + (typeOfKind(kind) === type ? count : 0), 0);
}

export function countPresent(tally: Tally): number {
  return countOfType(tally, "number") + countOfType(tally, "date") + tally.kinds[Kind.Text];
}

export function doubtfulNumbers({ kinds }: Tally): number {
  return kinds[Kind.PointOrThousands] + kinds[Kind.CommaOrThousands];
}

function commonestUnit({ units }: Tally): { unit?: string; others: number } {
  const [first, ...rest] = [...(units ?? [])].sort((a, b) => b[1] - a[1]);
  return { unit: rest.length ? first[0] : undefined, others: rest.reduce((sum, [, count]) => sum + count, 0) };
}

/** The unit that a column's numbers are read in, if they have one. */
export function soleUnit({ units }: Tally, { onlyUnit }: Plan): string | undefined {
  return onlyUnit ?? units?.keys().next().value;
}

/** Whole numbers with leading zeros, such as postcodes, name things and measure nothing. */
export function holdsCodes(tally: Tally): boolean {
  const { kinds } = tally;
  return (
    kinds[Kind.Code] > 0 && kinds[Kind.Code] + kinds[Kind.Whole] + kinds[Kind.Rounded] === countOfType(tally, "number")
  );
}

/** "A few" strays: one in twenty, or two in a short column as long as they are no more than a quarter of it. */
export function mostStrays(cells: number): number {
  return Math.max(cells / 20, Math.min(2, cells / 4));
}

/** Columns whose leading zeros only pad a count. */
const COUNTED = / (?:year|month|week|day|hour|minute|second|age)s? /;

/** Columns in which `1.2.10` is no date. */
const VERSIONED = / (?:version|ver|release|firmware|build|section|chapter|clause)s? /;

/** Limits with no exact value beside them, as in `<=50K` and `>50K`, name bands. */
export function holdsBands(tally: Tally): boolean {
  return tally.notations?.get("bound")?.count === countOfType(tally, "number");
}

function likelyType(tally: Tally, name: string): ColumnType {
  const present = countPresent(tally);
  const needed = present - mostStrays(present);
  // With nothing else beside them, `none` and `unknown` are labels.
  if (present === 0) return tally.markers || tally.kinds[Kind.Infinite] > 0 ? "category" : "number";
  if (countOfType(tally, "number") - commonestUnit(tally).others >= needed)
    return holdsBands(tally) || (holdsCodes(tally) && !COUNTED.test(wordsOf(name))) ? "category" : "number";
  const couldBeVersions = /^[\d.]{6,7}$/.test(tally.doubtful?.text ?? "");
  return countOfType(tally, "date") >= needed && !(couldBeVersions && VERSIONED.test(wordsOf(name)))
    ? "date"
    : "category";
}

/** The decimal mark that most of the cells which show one have. */
function shownDecimal({ kinds }: Tally): Plan["decimal"] | undefined {
  if (kinds[Kind.Point] + kinds[Kind.Comma] === 0) return undefined;
  return kinds[Kind.Comma] > kinds[Kind.Point] ? "," : ".";
}

function shownDateOrder({ kinds }: Tally): Plan["dateOrder"] | undefined {
  if (kinds[Kind.YearFirst] > kinds[Kind.DayFirst] + kinds[Kind.MonthFirst]) return "ymd";
  if (kinds[Kind.DayFirst] + kinds[Kind.MonthFirst] === 0) return undefined;
  return kinds[Kind.DayFirst] > kinds[Kind.MonthFirst] ? "dmy" : "mdy";
}

export interface Choices extends ColumnChoices {
  /** Among labels, no other marker counts. A column's own list says so, and so does a list with an empty marker. */
  onlyTheseMarkers: boolean;
}

/** The user's choices for each column, with the file-wide ones filled in. */
export function choicesFor(names: string[], reading: Reading): Choices[] {
  const byName = new Map(reading.columns?.map((column) => [column.name, column]));
  return names.map((name) => {
    const own = byName.get(name);
    return {
      name,
      type: own?.type,
      missingMarkers: (own?.missingMarkers ?? reading.missingMarkers)?.map(plainSpelling).filter(Boolean),
      onlyTheseMarkers: own?.missingMarkers !== undefined || reading.missingMarkers?.includes("") === true,
      decimal: own?.decimal ?? reading.decimal,
      dateOrder: own?.dateOrder ?? reading.dateOrder,
    };
  });
}

export interface ChosenPlan extends Plan {
  /** What settled the cells that could be read two ways. */
  basis: "choice" | "column" | "file" | "guess";
}

/** How a model's own table wrote a column. */
export type Habit = Pick<ColumnChoices, "decimal" | "dateOrder">;

const SHOWN_BY = { ".": Kind.Point, ",": Kind.Comma, dmy: Kind.DayFirst, mdy: Kind.MonthFirst, ymd: Kind.YearFirst };

/**
 * Settles one doubt for every column: by the user, else by the column's other cells, else by the other columns.
 * Habits come before all but the user, until some column shows that this file does not keep them.
 */
function settle<Way extends keyof typeof SHOWN_BY>(
  tallies: Tally[],
  shown: (tally: Tally) => Way | undefined,
  chosen: (Way | undefined)[],
  habits: (Way | undefined)[],
): { way?: Way; basis: ChosenPlan["basis"] }[] {
  const file = emptyTally();
  for (const tally of tallies) addTally(file, tally);
  const keepsHabits = habits.every(
    (habit, field) => !habit || !shown(tallies[field]) || tallies[field].kinds[SHOWN_BY[habit]] > 0,
  );
  return tallies.map((tally, field) => {
    const ways = [chosen[field] ?? (keepsHabits ? habits[field] : undefined), shown(tally), shown(file)];
    return {
      way: ways.find(Boolean),
      basis: (["choice", "column", "file"] as const)[ways.findIndex(Boolean)] ?? "guess",
    };
  });
}

export function choosePlans(
  tallies: Tally[],
  choices: ColumnChoices[],
  delimiter: string,
  habits: Habit[] = [],
): ChosenPlan[] {
  const types = tallies.map((tally, field) => choices[field].type ?? likelyType(tally, choices[field].name));
  const none = emptyTally();
  const evidence = tallies.map((tally, field) => (types[field] === "category" ? none : tally));
  const decimalOf = ({ decimal }: Habit): Habit["decimal"] => decimal;
  const orderOf = ({ dateOrder }: Habit): Habit["dateOrder"] => dateOrder;
  const decimals = settle(evidence, shownDecimal, choices.map(decimalOf), habits.map(decimalOf));
  const orders = settle(evidence, shownDateOrder, choices.map(orderOf), habits.map(orderOf));
  return tallies.map((tally, field) => {
    // Semicolons separate cells where the comma is taken for decimals, and those places put the day first.
    const guessesComma = delimiter === ";" && tally.kinds[Kind.CommaOrThousands] > tally.kinds[Kind.PointOrThousands];
    const guessesDay = delimiter === ";" || /^\s*\d+\./.test(tally.doubtful?.text ?? "");
    return {
      type: types[field],
      decimal: decimals[field].way ?? (guessesComma ? "," : "."),
      dateOrder: orders[field].way ?? (guessesDay ? "dmy" : "mdy"),
      missingMarkers: choices[field].missingMarkers,
      onlyUnit: commonestUnit(tally).unit,
      basis: (types[field] === "date" ? orders : decimals)[field].basis,
    };
  });
}

/** Whether a column that was read by `used` would come out otherwise by `wanted`. */
export function readsOtherwise(used: Plan, wanted: Plan, tally: Tally): boolean {
  if (used.type !== wanted.type) return true;
  if (wanted.type === "date") return used.dateOrder !== wanted.dateOrder;
  if (wanted.type === "category") return false;
  return used.onlyUnit !== wanted.onlyUnit || (used.decimal !== wanted.decimal && doubtfulNumbers(tally) > 0);
}

/** What reading a column showed. */
export interface Findings {
  tally: Tally;
  /** Cells that are neither values of the column's type nor missing markers. */
  strays: Occurrences;
}

export function noFindings(): Findings {
  return { tally: emptyTally(), strays: noOccurrences() };
}

export function addFindings(sum: Findings, later: Findings): void {
  addTally(sum.tally, later.tally);
  addOccurrences(sum.strays, later.strays);
}
