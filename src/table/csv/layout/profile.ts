// What a run of rows looks like, column by column. Every other line is judged by how well it would fit among them.
import { firstWhere, lastAtMost, sum } from "../../../base/numbers";
import { isValue, readCell } from "../../values/cells";
import { Kind, typeOfKind } from "../../values/kinds";
import { type CsvRecord, filledWidth, isApart, isFilled, isRemark, usualWidth } from "../records";
import { isTotals } from "../rows";

/** So many are evidence enough, however large the table. */
export const FIELDS_JUDGED = 200;
const ROWS_JUDGED = 30;

interface Field {
  at: number;
  /** Absent for labels. */
  type?: "number" | "date";
  /** Whether none of its cells is a number or a date. */
  isWords: boolean;
  cells: string[];
  /** The chance that one more row has a label of its own, estimated from the labels seen once (Good and Turing). */
  novelty: number;
  /** The share of its cells that are of another type than most. */
  misfits: number;
}

export interface Fit {
  /** Of the columns of numbers or dates: how many hold one, and how many hold something else. */
  values: number;
  words: number;
  /** How many of its labels come again lower down. */
  recurring: number;
  /** The share of the columns that it fills. The first may be blank, as over row labels. */
  fullness: number;
  /** From -1, for a line that cannot be a row, to 1 for one that surely is. */
  likeness: number;
  /** Whether its numbers are years, wavelengths or column numbers. */
  isNumbering: boolean;
}

export class Profile {
  readonly width: number;
  /** The columns that hold anything. */
  readonly fields: Field[] = [];
  readonly rows: CsvRecord[];
  private readonly fits = new Map<CsvRecord, Fit>();

  /** Judged by the lower half of the records, which is surely data. */
  constructor(private readonly records: CsvRecord[]) {
    const lower = records.slice(records.length >> 1);
    // An entry may run on to short lines that start with a blank, and those may outnumber the entries.
    const opening = lower.filter(({ cells }) => isFilled(cells[0]));
    this.width = Math.max(usualWidth(lower), opening.length * 4 >= lower.length ? usualWidth(opening) : 0);
    const regular = lower.filter((record) => record.cells.length === this.width && !isTotals(record));
    this.rows = regular.filter((_, at) => at % Math.ceil(regular.length / ROWS_JUDGED) === 0);
    for (let at = 0; at < Math.min(this.width, FIELDS_JUDGED); at++) {
      const cells = this.rows.map(({ cells }) => cells[at].trim()).filter(Boolean);
      if (cells.length === 0) continue;
      const types = cells
        .map((cell) => readCell(cell).kind)
        .flatMap((kind) => (kind < Kind.Text ? [] : typeOfKind(kind)));
      const share = (type: Field["type"]): number => types.filter((found) => found === type).length / types.length;
      const type = (["number", "date"] as const).find((type) => share(type) >= 0.5);
      this.fields.push({
        at,
        type,
        isWords: types.length > 0 && !types.some(Boolean),
        cells,
        novelty:
          (cells.filter((cell) => cells.indexOf(cell) === cells.lastIndexOf(cell)).length + 1) / (cells.length + 1),
        misfits: 1 - (share(type) || 1),
      });
    }
  }

  /** The mean of a measure over the columns. */
  mean(measure: (field: Field) => number | boolean): number {
    return sum(this.fields.map((field) => Number(measure(field)))) / Math.max(1, this.fields.length);
  }

  /** Whether the record is too short, too long or too sparse for a row, or has more cells of the wrong type than not. */
  rejects(record: CsvRecord): boolean {
    const { cells } = record;
    const { words, values } = this.fit(record);
    const strays = this.fields.filter((field) => field.isWords && isValue(cells[field.at] ?? "")).length;
    const isSparse = filledWidth(cells) * 2 <= this.fields.length && values === 0;
    return cells.length < this.width - 1 || filledWidth(cells) > this.width || isSparse || words + strays > values;
  }

  fit(record: CsvRecord): Fit {
    const fit = this.fits.get(record) ?? this.measure(record);
    this.fits.set(record, fit);
    return fit;
  }

  private measure(record: CsvRecord): Fit {
    const cells = record.cells.slice(0, FIELDS_JUDGED).map((cell) => cell.trim());
    const next = firstWhere(0, this.records.length, (at) => this.records[at].line > record.line);
    const others = next < this.records.length ? this.records.slice(next, next + 200) : this.rows;
    const unlike = others.filter((other) => cells.some((cell, at) => other.cells[at]?.trim() !== cell));
    // A few copies of the whole record may be a repeated header, and show nothing.
    const below = others.length - unlike.length > Math.max(1, others.length / 5) ? others : unlike;
    const areNames = this.isNumbering(record);
    // Columns named `x` and `y` may well hold the labels x and y.
    const areCodes = cells.every((cell) => cell.length <= 1) && cells.some((cell, at) => cell <= cells[at - 1]);
    let [values, words, recurring, evidence] = [0, 0, 0, 0];
    for (const { at, type, novelty } of this.fields) {
      const { kind } = readCell(cells[at] ?? "");
      if (kind < Kind.Text) continue;
      if (type && typeOfKind(kind) === type && !areNames) values++;
      else if (type) words++;
      else if (below.some((other) => other.cells[at]?.trim() === cells[at])) {
        recurring++;
        evidence += cells[at].length > 1 || areCodes ? 1 : 0.2;
      } else evidence += Math.log10(novelty) * 0.9;
    }
    // The header that R writes has no cell over the row labels.
    const shift = record.cells.length === this.width - 1 && cells.length > 1 && this.fields[0]?.novelty === 1 ? 1 : 0;
    const fullness = this.mean(({ at }) => at === 0 || isFilled(record.cells[at - shift] ?? ""));
    const likeness = Math.max(-1, Math.min(1, evidence + Math.min(1, values) + values / 4 - words * 1.5));
    return { values, words, recurring, fullness, likeness, isNumbering: areNames };
  }

  /** Whether the record's numbers are years, wavelengths or column numbers, as those of the rows are not. */
  private isNumbering(record: CsvRecord): boolean {
    const run = runOf(record);
    const rows = this.rows.filter((row) => row !== record);
    if (!run || rows.length === 0 || rows.filter((row) => runOf(row) === run).length * 10 >= rows.length) return false;
    if (run === "steps") return true;
    // Weak signs count only over numbers of quite another look.
    const look = run === "count" ? /[.,]/ : /^(?![12]\d{3}(?!\d))/;
    const numbers = this.fields.filter(
      ({ at, type }) => type === "number" && /^\s*\d+\s*$/.test(record.cells[at] ?? ""),
    );
    return numbers.every(({ cells }) => cells.every((cell) => look.test(cell)));
  }
}

function looksAlike(a: CsvRecord, b: CsvRecord): boolean {
  const hasValue = ({ cells }: CsvRecord): boolean => cells.slice(0, FIELDS_JUDGED).some(isValue);
  const widths = [filledWidth(a.cells), filledWidth(b.cells)];
  return (
    a.cells.length === b.cells.length && Math.min(...widths) * 2 > Math.max(...widths) && hasValue(a) === hasValue(b)
  );
}

/** The profile of the run of records that each is in. An empty line parts two runs, unless it lies between like rows. */
export function profilesOf(records: CsvRecord[]): (at: number) => Profile {
  const startsRun = (at: number): boolean =>
    isApart(records[at - 1], records[at]) &&
    !records.slice(at, at + 2).every((record) => looksAlike(records[at - 1], record));
  const starts = [...records.keys()].filter((at) => at === 0 || startsRun(at));
  const profiles: Profile[] = [];
  return (at) => {
    const run = lastAtMost(starts.length, (index) => starts[index], at);
    if (profiles[run]) return profiles[run];
    const all = records.slice(starts[run], starts[run + 1]);
    // Comments may outnumber the rows in sight.
    const plain = all.filter((record) => !isRemark(record));
    profiles[run] = new Profile(plain.length > 0 ? plain : all);
    return profiles[run];
  };
}

function runOf({ cells }: CsvRecord): "steps" | "count" | "year" | undefined {
  const numbers = cells.filter((cell) => /^\s*\d+(?:\.\d+)?\s*$/.test(cell)).map(Number);
  const steps = numbers.slice(1).map((number, at) => number - numbers[at]);
  if (numbers.length === 0 || !(steps.every((step) => step > 0) || steps.every((step) => step < 0))) return undefined;
  if (numbers.every((year) => Number.isInteger(year) && year >= 1800 && year <= 2100))
    return steps.length > 0 ? "steps" : "year";
  const isEven = steps.every((step) => step === steps[0]);
  const countsUp = isEven && steps[0] === 1;
  if ((countsUp && numbers[0] <= 1 && steps.length >= 2) || steps.length >= (isEven ? 3 : 12)) return "steps";
  return countsUp ? "count" : undefined;
}
