// Finds where a table's rows end, and its totals and notes begin.
import { readCell } from "./cells";
import { Kind } from "./kinds";
import { type CsvRecord, filledWidth, isBlank, isFilled } from "./records";
import { COMMENT, isTotals, type RowShape } from "./rows";

const MOST_END_LINES = 20;

/** Where a few records start that an empty line sets apart, and of which none looks like a row; else the length. */
function summaryStart(records: CsvRecord[], shape: RowShape): number {
  const isApart = (record: CsvRecord, at: number): boolean => at > 0 && record.line > records[at - 1].lastLine + 1;
  const start = records.findLastIndex(isApart);
  const isUnlike = ({ cells }: CsvRecord): boolean =>
    readCell(cells[0]).kind === Kind.Text && (shape.startsWithValues || filledWidth(cells) * 2 <= shape.named);
  const isSummary = start > 1 && records.length - start < MOST_END_LINES && !isApart(records[start - 1], start - 1);
  return isSummary && shape.named > 1 && records.slice(start).every(isUnlike) ? start : records.length;
}

/** The line on which the totals and notes below the table begin, given the file's last records. */
export function findEndLine(last: CsvRecord[], firstRows: CsvRecord[], shape: RowShape): number {
  const records = last.filter((record) => !isBlank(record));
  const isNote = ({ cells }: CsvRecord): boolean => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a file with SUB.
    if (/^(?:```|\u001a)/.test(cells[0])) return true;
    if (shape.named > 1 && cells.length === 1 && COMMENT.test(cells[0])) return true;
    if (shape.named === 1 || readCell(cells[0]).kind !== Kind.Text) return false;
    if (filledWidth(cells) > 1) return shape.startsWithValues && filledWidth(cells) === 2 && shape.named > 2;
    return (
      shape.startsWithValues || /: |^[#*(]/.test(cells[0]) || (cells.length === 1 && cells[0].trim().includes(" "))
    );
  };
  // "Total" or "mean" is an ordinary label in a column that has it higher up as well.
  const isLabel = (record: CsvRecord): boolean => {
    const field = record.cells.findIndex(isFilled);
    const hasIt = ({ line, cells }: CsvRecord): boolean => line < record.line && cells[field] === record.cells[field];
    return firstRows.some(hasIt) || records.some(hasIt);
  };
  let end = summaryStart(records, shape);
  while (end > 1 && records.length - end < MOST_END_LINES) {
    const record = records[end - 1];
    if (!isNote(record) && !(isTotals(record) && !isLabel(record))) break;
    end--;
  }
  return records[end]?.line ?? Infinity;
}
