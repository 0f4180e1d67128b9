// Where a table's rows end: at an empty line below which the file is no longer that table, or above totals and notes.
import { sum } from "../../../base/numbers";
import { isValue, readCell } from "../../values/cells";
import { Kind } from "../../values/kinds";
import { type CsvRecord, filledWidth, isApart, isFilled, isProse } from "../records";
import { COMMENT, isTotals } from "../rows";
import type { Profile } from "./profile";

/** How many records below a place, or at the end of a file, show what it is. */
export const RECORDS_IN_SIGHT = 40;
const SUMMARY_WORD = /^(?:summary|statistics|notes?|legend|sources?|count|rows|records|mean|average)\s*(?::|$)/i;

/** What is known of a table from its head. */
export interface Body {
  header: CsvRecord[];
  profile: Profile;
}

/** Whether the record, set apart by an empty line, opens notes or another table, and not more rows. */
export function leavesTable(records: CsvRecord[], at: number, { header: [names], profile }: Body): boolean {
  const [before, record] = [records[at - 1], records[at]];
  const { cells } = record;
  if (!before || !isApart(before, record) || profile.width === 1) return false;
  const rest = records.slice(at, at + RECORDS_IN_SIGHT);
  // Files joined end to end go on with the same table.
  if (rest.slice(0, 5).some((other) => other.cells.join() === names?.cells.join())) return false;
  const isLabel = (row: CsvRecord): boolean => row.line < record.line && row.cells[0] === cells[0];
  if (isFilled(cells[0]) && (records.some(isLabel) || profile.rows.some(isLabel))) return false;
  const isSentence = cells.length > 1 && cells[0].includes(" ") && isProse(record, before);
  if ((SUMMARY_WORD.test(cells[0]) || isSentence) && rest.length < RECORDS_IN_SIGHT / 2) return true;
  const mostlyRejects = (rows: CsvRecord[]): boolean =>
    rows.filter((row) => profile.rejects(row)).length * 2 > rows.length;
  const sectionEnd =
    rest.find((row, place) => place > 0 && filledWidth(rest[place - 1].cells) > 1 && isApart(rest[place - 1], row))
      ?.line ?? Infinity;
  const opensTable = (row: CsvRecord, place: number): boolean => {
    const { words, recurring } = profile.fit(row);
    const below = rest.slice(place + 1, place + 6).filter(({ line }) => line < sectionEnd);
    const areNames = filledWidth(row.cells) > 1 && !row.cells.some(isValue) && recurring === 0 && below.length > 0;
    return areNames && (words > 0 || mostlyRejects(below));
  };
  // Another table may have a title.
  if (rest.slice(0, filledWidth(cells) === 1 ? 3 : 1).some(opensTable)) return true;
  return profile.rejects(record) && mostlyRejects(rest);
}

/** The records from `start` on, at most `most`, up to where they leave the table. */
export function rowsFrom(records: CsvRecord[], start: number, most: number, body: Body): CsvRecord[] {
  const following = records.slice(start, start + most + RECORDS_IN_SIGHT);
  const end = following.findIndex((_, at) => at >= most || leavesTable(following, at, body));
  return end < 0 ? following : following.slice(0, end);
}

function isNote({ cells }: CsvRecord, profile: Profile): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a file with SUB.
  if (/^(?:```|\u001a)/.test(cells[0])) return true;
  if (profile.width > 1 && cells.length === 1 && COMMENT.test(cells[0])) return true;
  if (profile.width === 1 || readCell(cells[0]).kind !== Kind.Text) return false;
  const startsWithValues = profile.fields[0]?.at === 0 && profile.fields[0].type !== undefined;
  if (filledWidth(cells) > 1) return startsWithValues && filledWidth(cells) === 2 && profile.fields.length > 2;
  return startsWithValues || (cells.length === 1 && cells[0].trim().includes(" ")) || /: |^[#*(]/.test(cells[0]);
}

/** Whether a record that passes for totals is a row: its label stands higher up too, or "average" averages nothing. */
function isOrdinary(record: CsvRecord, above: CsvRecord[], profile: Profile, seesAll: boolean): boolean {
  const at = record.cells.findIndex(isFilled);
  if (above.some(({ cells }) => cells[at] === record.cells[at])) return true;
  const { words, fullness } = profile.fit(record);
  if (!seesAll || words > 0 || fullness < 1 || !/^(?:average|mean)$/i.test(record.cells[at].trim())) return false;
  const rows = above.filter((row) => !isTotals(row));
  return !profile.fields.some(({ at, type }) => {
    const cell = record.cells[at] ?? "";
    const values = rows.map(({ cells }) => readCell(cells[at] ?? "").value).filter(Number.isFinite);
    const rounding = 0.5 / 10 ** (/[.,](\d+)/.exec(cell)?.[1].length ?? 0);
    return type && Math.abs(readCell(cell).value - sum(values) / values.length) <= rounding;
  });
}

/** How many of a table's last records are rows, and not totals or notes. `first` are its first rows. */
export function countRows(last: CsvRecord[], first: CsvRecord[], profile: Profile): number {
  const earlier = first.filter(({ line }) => line < last[0]?.line);
  const seesAll = first.at(-1) !== earlier.at(-1);
  let count = last.length;
  for (; count > 1 && last.length - count < RECORDS_IN_SIGHT / 2; count--) {
    const record = last[count - 1];
    const above = [...earlier, ...last.slice(0, count - 1)];
    if (isTotals(record) ? isOrdinary(record, above, profile, seesAll) : !isNote(record, profile)) break;
  }
  return count;
}
