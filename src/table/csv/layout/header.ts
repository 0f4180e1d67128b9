// Finds the header among a file's first records: below titles and comments, above units, or not there at all.

import { readCell } from "../../values/cells";
import { Kind } from "../../values/kinds";
import { looseName } from "../../values/labels";
import { type CsvRecord, isBlank, isFilled, isProse, opensSection } from "../records";
import { Body, FIELDS_JUDGED, hasOnlyUnits, isRemark } from "./body";
import { withoutSummary } from "./footer";
import { withoutPreamble } from "./preamble";

export interface Heading {
  /** Absent when the first row is data. */
  header?: CsvRecord;
  /** Units or descriptions, between the names and the data. */
  subheadings: CsvRecord[];
  /** The line from which records are rows. */
  dataLine: number;
}

/** A row with no value in it, but a rule, units over numbers, or words over several columns of them. */
function isSubheading(record: CsvRecord, body: Body, followsAnother: boolean): boolean {
  const { cells } = record;
  if (cells.every((cell) => /^[-–=:+ ]*$/.test(cell)) && /--|==/.test(cells.join())) return true;
  const { values, words } = body.fit(record);
  if (values > 0 || words === 0) return false;
  if (body.recurring(record).some((field) => /\p{L}/u.test(cells[field]))) return false;
  return words > 1 || followsAnother || hasOnlyUnits(record, body);
}

/** Years, wavelengths or column numbers: the record's numbers run in a way that measurements do not. */
function runOf({ cells }: CsvRecord): "years" | "steps" | undefined {
  const numbers = cells.filter((cell) => /^\s*\d+(?:\.\d+)?\s*$/.test(cell)).map(Number);
  const steps = numbers.slice(1).map((number, at) => number - numbers[at]);
  if (steps.length === 0 || !(steps.every((step) => step > 0) || steps.every((step) => step < 0))) return undefined;
  if (numbers.every((year) => Number.isInteger(year) && year >= 1800 && year <= 2100)) return "years";
  const isEven = steps.every((step) => step === steps[0]);
  const countsUp = isEven && steps[0] === 1 && numbers[0] <= 1 && steps.length >= 2;
  return countsUp || (isEven && steps.length >= 3) || steps.length >= 12 ? "steps" : undefined;
}

/** Whether a first row that passes for data is names after all: `country,2022,2023` or `0,1,2,target`. */
function namesWithNumbers(record: CsvRecord, body: Body): boolean {
  const below = body.below(record).slice(0, 100);
  if (below.length === 0) return false;
  const run = runOf(record);
  if (run && below.filter((row) => runOf(row) === run).length * 10 < below.length) return true;
  // `1,2` over two columns in which every value has decimals.
  const [first] = body.typed;
  const countsOverFractions = body.typed.every(
    ({ field }, at) =>
      record.cells[field] === String(Number(record.cells[first.field]) + at) &&
      /^\d+$/.test(record.cells[field]) &&
      below.every(({ cells }) => /[.,]/.test(cells[field] ?? "")),
  );
  if (countsOverFractions && body.typed.length > 1 && below.length > 1) return true;
  const recurring = body.recurring(record);
  const isWord = (field: number): boolean => readCell(record.cells[field] ?? "").kind === Kind.Text;
  // One stray word among numbers is no name, if the record's labels are those of other rows.
  if (body.fit(record).words > 0) return !recurring.some(isWord);
  // A word that never comes again, above a column that keeps repeating a few others.
  return record.cells.slice(0, FIELDS_JUDGED).some((_, field) => {
    if (!isWord(field) || recurring.includes(field) || recurring.some(isWord)) return false;
    return new Set(below.map(({ cells }) => cells[field])).size * 4 <= below.length;
  });
}

/** Of several rows of words above the data: the fullest, but not units, and not group names over the real ones. */
function bestNames(pool: CsvRecord[], body: Body): CsvRecord | undefined {
  const groups = ({ cells }: CsvRecord): boolean =>
    cells.some((cell, at) => at > 0 && isFilled(cell) && cell === cells[at - 1]);
  let best = pool[0];
  for (const record of pool.slice(1)) {
    const isUnits = hasOnlyUnits(record, body);
    const fullness = body.fullness(record);
    const isFuller = fullness > body.fullness(best) || (record.cells.length > best.cells.length && fullness === 1);
    const isTitle = (groups(best) && !groups(record)) || (fullness === 1 && isProse(best, record));
    const isBetter = isFuller ? !isUnits || body.fullness(best) <= 0.5 : isTitle && !isUnits;
    if (isBetter && body.fit(record).values === 0) best = record;
  }
  return best;
}

function headerAboveValues(records: CsvRecord[], body: Body): CsvRecord | undefined {
  const firstData = records.findIndex((record) => body.isData(record));
  const above = records.slice(0, firstData < 0 ? 1 : firstData).filter((record) => body.couldBeHeader(record));
  const candidates = above.filter((record) => body.fit(record).words > 0 || firstData < 0);
  const plain = candidates.filter((record) => !isRemark(record));
  // NumPy writes its header as a comment.
  const pool = plain.length > 0 ? plain : candidates.filter(({ cells }) => cells.length === body.width).slice(-1);
  const best = bestNames(pool, body);
  if (firstData < 0 || (best && body.fullness(best) > 0.5)) return best;
  return namesWithNumbers(records[firstData], body) ? records[firstData] : best;
}

function headerAboveLabels(records: CsvRecord[], body: Body): CsvRecord | undefined {
  const candidates = records.filter((record) => body.couldBeHeader(record) && !isRemark(record));
  const at = Math.max(
    0,
    candidates.findIndex((record) => body.fullness(record) > 0.5),
  );
  const [first = records[0], second] = candidates.slice(at);
  const isUnique = (record: CsvRecord): boolean => body.recurring(record).length === 0;
  if (second && candidates.length > at + 4 && body.fullness(second) === 1) {
    const isTitle =
      body.fullness(first) < 1 ||
      first.cells.length < second.cells.length - 1 ||
      opensSection(first, second, candidates[at + 2]) ||
      isProse(first, second);
    if (isTitle && isUnique(second) && !candidates.slice(at + 2, at + 5).every(isUnique)) return second;
  }
  // Columns named `a` and `b` may well hold the labels a and b.
  const names = first.cells.map((cell) => cell.trim());
  const couldBeChance = names.every((name, field) => name.length <= 1 && (field === 0 || name > names[field - 1]));
  const recurring = body.recurring(first).length;
  return !couldBeChance && recurring > 1 && recurring >= Math.min(names.length, FIELDS_JUDGED) * 0.75
    ? undefined
    : first;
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
  const filled = head.filter((record) => !isBlank(record) && record.line >= (given?.line ?? 0));
  const records = withoutSummary(filled);
  const body = new Body(records);
  let header = given ?? undefined;
  if (given === undefined) {
    header = headerNaming(filled, knownNames);
    header ??= (body.typed.length > 0 ? headerAboveValues : headerAboveLabels)(withoutPreamble(records, body), body);
  }
  if (!header) {
    const first = records.find(
      (record) => !isRemark(record) && (body.couldBeHeader(record) || body.fit(record).values > 0),
    );
    return { subheadings: [], dataLine: (first ?? records[0]).line };
  }
  const below = body.below(header);
  // Judged without what is above the header, so that naming its line gives the same table as finding it.
  const table = header === records[0] ? body : new Body([header, ...below]);
  const count = below.slice(0, 4).findIndex((record, at) => !isSubheading(record, table, at > 0));
  const subheadings = below.slice(0, Math.max(0, count));
  return { header, subheadings, dataLine: (subheadings.at(-1) ?? header).lastLine + 1 };
}
