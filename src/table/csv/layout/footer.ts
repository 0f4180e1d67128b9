// Finds where a table's rows end, and its totals and notes begin.
import { isValue, readCell } from "../../values/cells";
import { Kind } from "../../values/kinds";
import { type CsvRecord, filledWidth, isApart, isBlank, isFilled, isProse } from "../records";
import { COMMENT, isTotals, type RowShape } from "../rows";

const MOST_END_LINES = 20;

const SUMMARY_WORD = /^(?:summary|statistics|notes?|legend|sources?|count|rows|records|mean|average)\s*(?::|$)/i;

/** Where the last few records start that an empty line sets apart from a table; else the length. */
function closingStart(records: CsvRecord[]): number {
  const startsSection = (at: number): boolean => at > 0 && isApart(records[at - 1], records[at]);
  const start = records.findLastIndex((_, at) => startsSection(at));
  return start > 1 && records.length - start < MOST_END_LINES && !startsSection(start - 1) ? start : records.length;
}

/**
 * Drops a closing section whose first words say that it is a summary or a note. It needs no knowledge of the table, so
 * it can precede the search for the header, which the summary of a short table would mislead.
 */
export function withoutSummary(records: CsvRecord[]): CsvRecord[] {
  const start = closingStart(records);
  const [above, [first, ...rest]] = [records.slice(0, start), records.slice(start)];
  const row = above[start - 1];
  if (!first || row.cells.length < Math.max(2, filledWidth(first.cells))) return records;
  const [label, figure = ""] = first.cells;
  if (above.some(({ cells }) => cells[0] === label)) return records;
  // `Source,Target` over several rows is a header.
  const isNoHeader = rest.length < 2 || filledWidth(first.cells) === 1 || isValue(figure);
  const isSentence = rest.length === 0 && isFilled(figure) && label.includes(" ") && isProse(first, row);
  return isSentence || (SUMMARY_WORD.test(label) && isNoHeader) ? above : records;
}

/** Where the closing section starts if none of it looks like a row; else the length. */
function summaryStart(records: CsvRecord[], shape: RowShape): number {
  const start = closingStart(records);
  const isUnlike = ({ cells }: CsvRecord): boolean =>
    readCell(cells[0]).kind === Kind.Text && (shape.startsWithValues || filledWidth(cells) * 2 <= shape.named);
  return shape.named > 1 && records.slice(start).every(isUnlike) ? start : withoutSummary(records).length;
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
