// Finds the header among a file's first records: below titles and comments, above units, or not there at all.
import { readCell } from "./cells";
import { usualWidth } from "./delimiter";
import { Kind, typeOfKind } from "./kinds";
import { looseName } from "./labels";
import { readNumber } from "./numbers";
import { type CsvRecord, filledWidth, isBlank, isFilled } from "./records";

/** So many fields are evidence enough, however wide the table. */
const FIELDS_JUDGED = 200;
const UNIT = /^(?:[([].*[)\]]|[-–\p{Sc}%°µ].{0,6}|.{1,6}\/.{1,6}|units?|[ymd]{2,4}[-/.].*|hh:mm.*)$/iu;

export interface Heading {
  /** Absent when the first row is data. */
  header?: CsvRecord;
  /** Units or descriptions, between the names and the data. */
  subheadings: CsvRecord[];
  /** The line from which records are rows. */
  dataLine: number;
}

/** What the lower half of the records, which is surely data, looks like. */
class Body {
  readonly width: number;
  /** The fields that hold numbers or dates. */
  readonly typed: { field: number; type: string }[] = [];
  private readonly used: number[] = [];

  constructor(readonly records: CsvRecord[]) {
    this.width = usualWidth(records.slice(records.length >> 1));
    const regular = records.filter(({ cells }) => this.width === 1 || cells.length === this.width);
    const rows = regular.slice(regular.length >> 1).slice(-30);
    for (let field = 0; field < Math.min(this.width, FIELDS_JUDGED); field++) {
      const kinds = rows.map(({ cells }) => readCell(cells[field]).kind);
      const present = kinds.filter((kind) => kind > Kind.Marker).map(typeOfKind);
      if (kinds.some((kind) => kind !== Kind.Empty)) this.used.push(field);
      const type = ["number", "date"].find(
        (type) => present.filter((found) => found === type).length * 2 >= present.length,
      );
      if (type && present.length > 0) this.typed.push({ field, type });
    }
  }

  /** How many of the typed fields hold a value of their type, and how many hold words. */
  fit({ cells }: CsvRecord): { values: number; words: number } {
    const fit = { values: 0, words: 0 };
    for (const { field, type } of this.typed) {
      const { kind } = readCell(cells[field] ?? "");
      if (typeOfKind(kind) === type) fit.values++;
      else if (kind > Kind.Marker) fit.words++;
    }
    return fit;
  }

  /** The share of the used fields that it names. The first may be blank, over row labels. */
  fullness({ cells }: CsvRecord): number {
    const shift = cells.length === this.width - 1 && cells.length > 1 ? 1 : 0;
    const named = this.used.filter((field) => field === 0 || isFilled(cells[field] ?? "")).length;
    return Math.min(1, (named + shift) / Math.max(1, this.used.length));
  }

  /** Whether a later record has the same text in that field. */
  recurs(record: CsvRecord, field: number): boolean {
    const cell = record.cells[field].trim();
    return this.records.some(({ line, cells }) => line > record.line && cells[field]?.trim() === cell);
  }

  isData(record: CsvRecord): boolean {
    const { values, words } = this.fit(record);
    return values > words && this.fullness(record) > 0.5 && !isRemark(record);
  }

  /** One cell alone is a title, unless the table has one column. */
  couldBeHeader(record: CsvRecord): boolean {
    return this.width === 1 || filledWidth(record.cells) > 1;
  }
}

function isRemark({ cells }: CsvRecord): boolean {
  return /^\s*(?:#+ +\S|\/\/)|:\s*$/.test(cells[0]);
}

function isUnit(cell: string): boolean {
  return UNIT.test(cell.trim()) || readNumber(`1 ${cell.trim()}`)?.unit !== undefined;
}

/** A row with no value in it, but units over numbers, or words over several columns of them. */
function isSubheading(record: CsvRecord, body: Body): boolean {
  const { values, words } = body.fit(record);
  if (values > 0 || body.typed.length === 0) return false;
  const typedCells = body.typed.map(({ field }) => record.cells[field] ?? "").filter(isFilled);
  const hasLabel = record.cells
    .slice(0, FIELDS_JUDGED)
    .some((cell, field) => /[\p{L}]/u.test(cell) && body.recurs(record, field));
  if (hasLabel) return false;
  if (words === 0) return typedCells.length > 0 && record.cells.every((cell) => /^[-–=: ]*$/.test(cell));
  return words > 1 || typedCells.every(isUnit);
}

/** Whether a first row that passes for data is names after all: `country,2022,2023` or `0,1,2,target`. */
function namesWithNumbers(record: CsvRecord, body: Body): boolean {
  const countsUp = ({ cells }: CsvRecord): boolean => {
    const numbers = cells.filter((cell) => /^\s*\d+\s*$/.test(cell)).map(Number);
    const areYears = numbers.length >= 2 && numbers.every((year) => year >= 1800 && year <= 2100);
    if (areYears) return numbers.every((year, at) => at === 0 || year > numbers[at - 1]);
    return numbers.length >= 3 && numbers[0] <= 1 && numbers.every((number, at) => number === numbers[0] + at);
  };
  const below = body.records.filter(({ line }) => line > record.line).slice(0, 100);
  if (below.length > 0 && countsUp(record) && !below.some(countsUp)) return true;
  if (body.fit(record).words > 0) return true;
  // A word that never comes again, above a column that keeps repeating a few others.
  return record.cells.slice(0, FIELDS_JUDGED).some((cell, field) => {
    if (readCell(cell).kind !== Kind.Text || body.recurs(record, field)) return false;
    return new Set(below.map(({ cells }) => cells[field])).size * 4 <= below.length;
  });
}

function headerAboveValues(records: CsvRecord[], body: Body): CsvRecord | undefined {
  const firstData = records.findIndex((record) => body.isData(record));
  const above = records.slice(0, firstData < 0 ? 1 : firstData).filter((record) => body.couldBeHeader(record));
  const candidates = above.filter((record) => body.fit(record).words > 0 || firstData < 0);
  const plain = candidates.filter((record) => !isRemark(record));
  // NumPy writes its header as a comment.
  const pool = plain.length > 0 ? plain : candidates.filter(({ cells }) => cells.length === body.width).slice(-1);
  const groups = ({ cells }: CsvRecord): boolean =>
    cells.some((cell, at) => at > 0 && isFilled(cell) && cell === cells[at - 1]);
  let best = pool[0];
  for (const record of pool.slice(1)) {
    const isUnits = body.typed.every(
      ({ field }) => !isFilled(record.cells[field] ?? "") || isUnit(record.cells[field]),
    );
    const isFuller =
      body.fullness(record) > body.fullness(best) ||
      (record.cells.length > best.cells.length && body.fullness(record) === 1);
    const isBetter = isFuller ? !isUnits || body.fullness(best) <= 0.5 : groups(best) && !groups(record) && !isUnits;
    if (isBetter && body.fit(record).values === 0) best = record;
  }
  if (best || firstData < 0) return best;
  return namesWithNumbers(records[firstData], body) ? records[firstData] : undefined;
}

function headerAboveLabels(records: CsvRecord[], body: Body): CsvRecord | undefined {
  const candidates = records.filter((record) => body.couldBeHeader(record) && !isRemark(record));
  const at = Math.max(
    0,
    candidates.findIndex((record) => body.fullness(record) > 0.5),
  );
  const [first = records[0], second] = candidates.slice(at);
  const recurring = (record: CsvRecord): boolean[] =>
    record.cells.slice(0, FIELDS_JUDGED).map((_, field) => body.recurs(record, field));
  if (second && body.fullness(first) < 1 && body.fullness(second) === 1 && candidates.length > at + 4) {
    const repeatsLabels = candidates.slice(at + 2, at + 5).some((record) => recurring(record).includes(true));
    if (repeatsLabels && !recurring(second).includes(true)) return second;
  }
  // Columns named `a` and `b` may well hold the labels a and b.
  const couldBeChance =
    first.cells.every((cell) => cell.trim().length <= 1) && new Set(first.cells).size === first.cells.length;
  return body.width > 1 && !couldBeChance && !recurring(first).includes(false) ? undefined : first;
}

/** Drops a short run of details that an empty line parts from a longer table with its own header. */
function withoutDetails(records: CsvRecord[], body: Body): CsvRecord[] {
  const start = records.findLastIndex((record, at) => {
    if (at === 0 || at > 30 || at * 2 > records.length || record.line === records[at - 1].lastLine + 1) return false;
    const isSpacedOut = records[at + 1] && records[at + 1].line > record.lastLine + 1;
    const { values, words } = body.fit(record);
    const rowsAbove = records.slice(0, at).filter((earlier) => body.isData(earlier)).length;
    return (
      !isSpacedOut &&
      rowsAbove < 3 &&
      values === 0 &&
      words > 0 &&
      body.fullness(record) === 1 &&
      !record.cells.slice(0, FIELDS_JUDGED).some((_, field) => body.recurs(record, field))
    );
  });
  return records.slice(Math.max(0, start));
}

/** The record that has the most of the names that are looked for. */
function headerNaming(records: CsvRecord[], knownNames: ReadonlySet<string>): CsvRecord | undefined {
  if (knownNames.size === 0) return undefined;
  const first = records.slice(0, 50);
  const matches = first.map(({ cells }) => new Set(cells.map(looseName).filter((name) => knownNames.has(name))).size);
  const most = Math.max(...matches);
  return most > 0 ? first[matches.indexOf(most)] : undefined;
}

/** `head` has a record that is not blank. `given` is the header if the user named its line, or null for none. */
export function findHeading(head: CsvRecord[], knownNames: ReadonlySet<string>, given?: CsvRecord | null): Heading {
  const records = head.filter((record) => !isBlank(record) && record.line >= (given?.line ?? 0));
  const body = new Body(records);
  let header = given ?? undefined;
  if (given === undefined) {
    header = headerNaming(records, knownNames);
    header ??=
      body.typed.length > 0 ? headerAboveValues(withoutDetails(records, body), body) : headerAboveLabels(records, body);
  }
  if (!header) {
    const first = records.find(
      (record) => !isRemark(record) && (body.couldBeHeader(record) || body.fit(record).values > 0),
    );
    return { subheadings: [], dataLine: (first ?? records[0]).line };
  }
  const below = records.slice(records.indexOf(header) + 1);
  const count = below.slice(0, 3).findIndex((record) => !isSubheading(record, body));
  const subheadings = below.slice(0, Math.max(0, count));
  return { header, subheadings, dataLine: (subheadings.at(-1) ?? header).lastLine + 1 };
}
