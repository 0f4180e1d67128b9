// What a line above the rows can be, if it is not the names: a remark, or a further row of the header.
import { readNumber } from "../../values/numbers";
import { type CsvRecord, filledWidth, isFilled } from "../records";
import type { Profile } from "./profile";

const UNIT =
  /^(?:[([].*[)\]]|[-–\p{Sc}%°µ].{0,6}|.{1,6}\/.{1,6}|units?|deg(?:rees)? ?[CF]?|[ymd]{2,4}[-/.].*|hh:mm.*)$/iu;
/** What survey tools, Orange, R and databases write under the names: questions, types and roles. */
const DECLARATION =
  /^(?:(?:open-ended )?response|\{"ImportId".*|.*\p{L}{2}\?|discrete|continuous|class|meta|ignore|string|nominal|numeric|categorical|int(?:eger|\d+)?|float\d*|double|bool(?:ean)?|(?:var)?char.{0,6}|object|<[a-z]{3,4}>)$/iu;

export function isUnit(cell: string): boolean {
  return UNIT.test(cell.trim()) || readNumber(`1 ${cell.trim()}`)?.unit !== undefined;
}

/** `# (s) (V)`, as instruments write it below `# time volts`. */
export function isCommentedUnits({ cells: [first, ...rest] }: CsvRecord): boolean {
  const units = [first.slice(1), ...rest].filter(isFilled);
  return first.startsWith("#") && units.length > 1 && units.every((cell) => /^\s*[([]/.test(cell));
}

export function isRule({ cells }: CsvRecord): boolean {
  return cells.every((cell) => /^[-–=:+ ]*$/.test(cell)) && /--|==/.test(cells.join());
}

export function isSentence(cell: string): boolean {
  return cell.trim().split(" ", 4).length === 4;
}

function isDeclaration(cell: string): boolean {
  return /^[cds]$/.test(cell) || DECLARATION.test(cell);
}

function fills({ cells }: CsvRecord, at: number): boolean {
  return isFilled(cells[at] ?? "");
}

/** Units over numbers, or words over several columns of them. */
function describesValues(record: CsvRecord, profile: Profile, isThird: boolean): boolean {
  const { values, words, recurring, isNumbering } = profile.fit(record);
  if (values > 0 || isNumbering || words === 0 || recurring > 0) return false;
  return (
    words > 1 ||
    isThird ||
    profile.fields.every(({ at, type }) => !type || !fills(record, at) || isUnit(record.cells[at]))
  );
}

/** Whether most of its cells are declarations, as the cells below them are not. */
export function isDeclarations(record: CsvRecord, profile: Profile): boolean {
  const { recurring } = profile.fit(record);
  const filled = profile.fields.filter(({ at }) => fills(record, at));
  const declared = filled.filter(({ at, cells }) => {
    const cell = record.cells[at].trim();
    return isDeclaration(cell) && !cells.some(isDeclaration);
  });
  // Questions need no question mark to be far longer than their answers.
  const asked = filled.filter(
    ({ at, cells }) =>
      isSentence(record.cells[at]) && cells.every(({ length }) => length * 2 < record.cells[at].length),
  );
  if (asked.length > 1 && asked.length * 2 >= filled.length && recurring === 0) return true;
  // Orange's letters are common labels too, so they count only all together.
  if (declared.every(({ at }) => record.cells[at].trim().length === 1))
    return declared.length >= Math.max(2, filled.length) && recurring === 0;
  return declared.length * 2 >= filled.length;
}

/** The columns whose name is blank or is their neighbour's, as under a heading that spans several. */
function spanned({ cells }: CsvRecord, profile: Profile): number[] {
  return profile.fields
    .map(({ at }) => at)
    .filter((at) => at > 0 && (!isFilled(cells[at] ?? "") || cells[at] === cells[at - 1]));
}

/** Whether the record names the columns that share a heading, and leaves blank another that every row fills. */
function namesSpans(record: CsvRecord, names: CsvRecord, profile: Profile): boolean {
  const columns = spanned(names, profile);
  const hasGap = profile.fields.some(({ at, cells }) => !fills(record, at) && cells.length === profile.rows.length);
  return hasGap && columns.length > 0 && columns.every((at) => fills(record, at));
}

/** Whether the record, which follows the header's rows so far, is one more of them. */
export function continuesHeader(record: CsvRecord, header: CsvRecord[], profile: Profile): boolean {
  const [names] = header;
  const isThird = header.length > 1;
  if (isRule(record) || isCommentedUnits(record) || describesValues(record, profile, isThird)) return true;
  const { values, words } = profile.fit(record);
  if (values > words || record.cells.length > names.cells.length) return false;
  // pandas gives the name of its index a line of its own, and Orange the roles of its columns.
  const namesIndex = isThird && filledWidth(record.cells) === 1 && !fills(names, 0);
  const givesRoles =
    isThird &&
    !record.cells.every(isFilled) &&
    record.cells.every((cell) => /^[cmiw]?$/.test(cell)) &&
    isDeclarations(header[1], profile);
  return namesIndex || givesRoles || isDeclarations(record, profile) || namesSpans(record, names, profile);
}
