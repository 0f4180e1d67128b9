// Which records are rows of the table, and what is done with those that are too short, too long or not data.
import { isValue, readCell } from "../values/cells";
import { Kind, typeOfKind } from "../values/kinds";
import { tidyLabel } from "../values/labels";
import { addOccurrence, addOccurrences, noOccurrences, type Occurrences } from "../values/occurrences";
import { type CsvRecord, filledWidth, isBlank, isFilled } from "./records";

export interface RowShape {
  width: number;
  /** The fields up to the last that has a name. A row may leave out the rest. */
  named: number;
  /** Files joined end to end repeat their header. Only set where it cannot be taken for a row of labels. */
  repeatedHeader?: string[];
  /** Whether the first column holds numbers or dates, so that words there are not data. */
  startsWithValues: boolean;
  /** Totals and notes begin here. */
  endLine: number;
  /** The user named the last line, so that one is a row whatever it looks like. */
  isEndGiven?: boolean;
  /** Predictions keep every row, where training can do without a doubtful one. */
  keepsLongRows?: boolean;
  /** Set where a row of nothing but separators may be a row whose every value is missing. */
  keepsEmptyRows?: boolean;
}

export const rowFaults = ["short", "long", "empty", "comment", "header", "totals", "note", "blank"] as const;
export type RowFault = (typeof rowFaults)[number];
export type RowFindings = Record<RowFault, Occurrences>;

export function noRowFindings(): RowFindings {
  return Object.fromEntries(rowFaults.map((fault) => [fault, noOccurrences()])) as RowFindings;
}

export function addRowFindings(sum: RowFindings, later: RowFindings): void {
  for (const fault of rowFaults) addOccurrences(sum[fault], later[fault]);
}

const TOTAL =
  /^(?:(?:grand |sub-?)?totals?|sum|average|mean|summe|gesamt(?:summe|ergebnis)?|totale|totaal|total général|итого|合計|合计|总计|總計|합계)(?: ?:| \(.*\))?$/i;
/** What is a total wherever it stands. */
const SUBTOTAL = /^(?:sub-?|grand )total/i;
/** What opens a comment even in a line that has a row's cells. Where spaces part cells, it is a cell of its own. */
const HASH = /^#(?: |$)/;
export const COMMENT = /^(?:#(?!\d|[A-Z/0]+[!?]?$)|\/\/|\s*[-=+]{3,}\s*$)/;

export function startsWithValues(rows: CsvRecord[]): boolean {
  return rows.filter(({ cells }) => isValue(cells[0])).length * 2 > rows.length;
}

/** A word such as "Total", then nothing but numbers. */
export function isTotals({ cells }: CsvRecord): boolean {
  const [label = "", ...rest] = cells.filter(isFilled);
  if (!TOTAL.test(label.trim())) return false;
  const kinds = rest.map((cell) => readCell(cell).kind).filter((kind) => kind !== Kind.Marker);
  return kinds.length > 0 && kinds.every((kind) => typeOfKind(kind) === "number");
}

function faultOf(record: CsvRecord, shape: RowShape): RowFault | undefined {
  const { cells } = record;
  const first = cells[0];
  if (record.line >= shape.endLine) return isTotals(record) && !shape.isEndGiven ? "totals" : "note";
  if (cells.length > shape.width && filledWidth(cells) > shape.width) return HASH.test(first) ? "comment" : "long";
  if (cells.length < shape.named) return COMMENT.test(first) ? "comment" : "short";
  // Most rows start with a digit or a minus, and are none of the rest.
  const code = first.length > 0 ? first.charCodeAt(0) : 0;
  if (code >= 45 && code <= 57) return undefined;
  if (shape.startsWithValues && HASH.test(first)) return "comment";
  if (SUBTOTAL.test(first) && isTotals(record) && !(shape.isEndGiven && record.lastLine + 1 === shape.endLine))
    return "totals";
  const header = shape.repeatedHeader;
  return header?.every((name, field) => tidyLabel(cells[field] ?? "") === name) ? "header" : undefined;
}

/** The records that are rows. A short one is not filled up, which could take far more memory than the file. */
export function takeRows(records: CsvRecord[], shape: RowShape, findings: RowFindings): CsvRecord[] {
  const rows: CsvRecord[] = [];
  for (const record of records) {
    const { cells } = record;
    const isEmpty = isBlank(record);
    if (isEmpty && (cells.length !== shape.width || record.line >= shape.endLine)) continue;
    if (isEmpty && !shape.keepsEmptyRows && shape.width > 1) {
      if (shape.keepsLongRows) addOccurrence(findings.blank, record.line, "");
      continue;
    }
    const fault = isEmpty ? "empty" : faultOf(record, shape);
    if (fault) addOccurrence(findings[fault], record.line, String(cells.length));
    if (fault && fault !== "short" && fault !== "empty" && !(fault === "long" && shape.keepsLongRows)) continue;
    rows.push(record);
  }
  return rows;
}
