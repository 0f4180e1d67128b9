// Settles how a file is read: the best dialect, the best frame under it, and the columns that these give.
import { InputError, type Notice } from "../../../base/errors";
import type { Reading } from "../../../base/reading";
import { formatCount } from "../../../base/text";
import { limits } from "../../limits";
import type { Bytes } from "../../source";
import { isValue, readCell } from "../../values/cells";
import { Kind, typeOfKind } from "../../values/kinds";
import { looseName, tidyLabel } from "../../values/labels";
import { measureRecords, UnclosedQuote } from "../blocks";
import { type CsvRecord, countLineFeeds, filledWidth, isBlank, usualWidth } from "../records";
import { noRowFindings, type RowShape, startsWithValues, takeRows } from "../rows";
import type { Block, Dialect, HeaderBlock } from "../types";
import { rankDialects, SEPARATOR_LINE, separatorInsideQuotes, wholeRecords } from "./dialect";
import { type Frame, rankFrames } from "./frame";
import { readHead, withoutMarkup } from "./head";
import { columnTitles, uniqueNames } from "./names";
import { dialectNotices, frameNotices } from "./notices";

export interface FileLayout {
  dialect: Dialect;
  frame: Frame;
  /** Unique, and never empty. */
  names: string[];
  /** The names as the file has them, one for each field. */
  headerCells: string[];
  header?: HeaderBlock;
  hasRowIndex: boolean;
  data: Pick<Block, "start" | "line">;
  shape: RowShape;
  /** The first rows, from which types are guessed. */
  firstRows: CsvRecord[];
  notices: Notice[];
}

const INDEX_NAME = /^(?:|Unnamed: 0(?:\.\d+)?|\.\.\.1|row\.?names)$/;

/** Whether the first field could be row labels: whole numbers, or names that are all different. R quotes its own. */
function labelsRows(rows: CsvRecord[], isQuoted: boolean, mayRepeat: boolean): boolean {
  const labels = rows.map(({ cells }) => cells[0]);
  const kinds = labels.map((label) => readCell(label).kind);
  const areDistinct = new Set(labels).size === labels.length;
  if (kinds.every((kind) => kind === Kind.Whole)) return mayRepeat || areDistinct;
  return areDistinct && (isQuoted || kinds.includes(Kind.Text) || kinds.every((kind) => typeOfKind(kind) !== "number"));
}

/** See `HeaderBlock`. */
function shiftOf({ cells }: CsvRecord, rows: CsvRecord[], isQuoted: boolean): number {
  if (/^[#%]$/.test(cells[0]) && usualWidth(rows) === cells.length - 1) return -1;
  const isOneShort =
    rows.every((row) => row.cells.length === cells.length + 1) &&
    rows.some((row) => filledWidth(row.cells) > cells.length);
  return isOneShort && labelsRows(rows, isQuoted, false) ? 1 : 0;
}

export function noRows(name: string): InputError {
  return new InputError(`${name} has a header but no rows. Add rows of data below the column names.`);
}

function checkHead(name: string, head: CsvRecord[], { delimiter, headerLine }: Reading): void {
  if (headerLine && !head.some((record) => record.line === headerLine && !isBlank(record))) {
    throw new InputError(`Line ${headerLine} of ${name} has no column names. Choose another header line.`, {
      settings: ["headerLine"],
    });
  }
  if (head.every(isBlank)) throw new InputError(`${name} is empty. Add a line of column names, then rows of data.`);
  const inner = delimiter ? undefined : separatorInsideQuotes(head);
  if (inner) {
    throw new InputError(
      `Each row of ${name} is one quoted cell, with its separators (${JSON.stringify(inner)}) inside the quotes. ` +
        "Split it into columns in a spreadsheet (Text to Columns), and save it again.",
      { line: 1 },
    );
  }
}

/** `knownNames`, in their loose form, are columns that the file is expected to have. */
export function findLayout(bytes: Bytes, reading: Reading, knownNames: ReadonlySet<string> = new Set()): FileLayout {
  const { name } = bytes.source;
  const { headerLine = 0, lastLine = Infinity } = reading;
  if (lastLine < headerLine) {
    const message = `The last line, ${lastLine}, is above the header line, ${headerLine}. Change one of them.`;
    throw new InputError(message, { settings: ["lastLine", "headerLine"] });
  }
  const { raw, text: whole } = readHead(bytes, headerLine);
  // Whatever is outside the lines that the user named may be anything, open quotes included.
  const lines = withoutMarkup(whole)
    .split("\n")
    .fill("", 0, Math.max(0, headerLine - 1))
    .slice(0, lastLine);
  const text = lines.join("\n");
  const hasMore = raw.length < bytes.size && lines.length < lastLine;
  const delimiter = reading.delimiter || SEPARATOR_LINE.exec(whole)?.[1];
  const dialects = rankDialects(text, { ...reading, delimiter }, knownNames);
  const dialect = { delimiter: dialects[0].delimiter, quote: dialects[0].quote };
  const head = wholeRecords(text, dialect, hasMore);
  const { unclosed } = measureRecords(text, dialect, hasMore);
  if (unclosed && (!unclosed.ranOut || !hasMore || head.every(isBlank))) {
    throw new UnclosedQuote(name, 1 + countLineFeeds(text.slice(0, unclosed.at)));
  }
  checkHead(name, head, reading);

  const frames = rankFrames(head, reading, knownNames);
  const [frame] = frames;
  const { rows, dataLine } = frame;
  const [header] = frame.header;
  const notices = [...dialectNotices(dialects, reading), ...frameNotices(frames, head, reading)];
  const isQuoted = lines[dataLine - 1]?.startsWith('"') ?? false;
  const shift = header ? shiftOf(header, rows, isQuoted) : 0;
  const expected = new Set([...knownNames, ...(reading.columns ?? []).map(({ name }) => looseName(name))]);
  const headerCells = header ? columnTitles(frame, shift, expected) : new Array<string>(usualWidth(rows)).fill("");
  if (headerCells.length > limits.columns) {
    const count = `${formatCount(headerCells.length)} columns, and the limit is ${formatCount(limits.columns)}`;
    throw new InputError(`${name} has ${count}. Remove some, or check the separator.`, { settings: ["delimiter"] });
  }

  const names = uniqueNames(headerCells, notices);
  const hasValues = rows.slice(-5).some(({ cells }) => cells.slice(0, 200).some(isValue));
  const hasWords = names.length > 1 && headerCells.some((cell) => cell.trim().length > 2);
  const shape: RowShape = {
    width: names.length,
    named: header ? filledWidth(headerCells) : names.length,
    repeatedHeader: header && (hasValues || hasWords) ? header.cells.map(tidyLabel) : undefined,
    startsWithValues: startsWithValues(rows.slice(0, 50)),
    endLine: lastLine + 1,
    isEndGiven: reading.lastLine !== undefined,
  };
  const firstRows = takeRows(rows, shape, noRowFindings());
  const isUnnamed = header !== undefined && INDEX_NAME.test(headerCells[0].trim());
  const hasRowIndex = isUnnamed && names.length > 1 && labelsRows(firstRows, isQuoted, true);
  if (shift > 0) {
    const message =
      "The header has one name fewer than the rows have cells, so the first cell is read as a row label, as R writes it. " +
      "If that is wrong, add the missing name, or put quotes around cells that hold the separator.";
    notices.push({ kind: "row-labels", level: isQuoted ? "info" : "warning", message, column: names[0] });
  }
  const offsetOf = (line: number): number => bytes.lengthOfLines(raw, line - 1);
  return {
    dialect,
    frame,
    names,
    headerCells,
    header: header && { start: offsetOf(header.line), end: offsetOf(header.lastLine + 1), line: header.line, shift },
    hasRowIndex,
    data: { start: offsetOf(dataLine), line: dataLine },
    shape,
    firstRows,
    notices,
  };
}
