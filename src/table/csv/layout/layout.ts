// Reads the head of a file, and settles its separator, its column names and where its rows begin.
import { InputError, type Notice } from "../../../base/errors";
import type { Reading } from "../../../base/reading";
import { countOf, formatCount } from "../../../base/text";
import { limits } from "../../limits";
import type { Bytes } from "../../source";
import { isValue, readCell } from "../../values/cells";
import { Kind, typeOfKind } from "../../values/kinds";
import { tidyLabel } from "../../values/labels";
import { measureRecords, unclosedQuote } from "../blocks";
import { type CsvRecord, countLineFeeds, filledWidth, isBlank, usualWidth } from "../records";
import { noRowFindings, type RowShape, startsWithValues, takeRows } from "../rows";
import type { Block } from "../types";
import { findDelimiter, givenDelimiter, SEPARATOR_LINE, separatorInsideQuotes, wholeRecords } from "./delimiter";
import { withoutSummary } from "./footer";
import { readHead, withoutMarkup } from "./head";
import { findHeading, type Heading } from "./header";
import { uniqueNames } from "./names";

export interface FileLayout {
  delimiter: string;
  /** Unique, and never empty. */
  names: string[];
  /** The names as the file has them, one for each field. */
  headerCells: string[];
  /** `shift` is 1 where the header has no cell over the row labels, as R writes it. */
  header?: Block & { shift: number };
  hasRowIndex: boolean;
  data: Pick<Block, "start" | "line">;
  shape: RowShape;
  /** The first rows, from which types are guessed. */
  firstRows: CsvRecord[];
  notices: Notice[];
}

/** Whether the first field could be row labels: whole numbers, or names that are all different. R quotes its own. */
function labelsRows(rows: CsvRecord[], isQuoted: boolean, mayRepeat: boolean): boolean {
  const labels = rows.map(({ cells }) => cells[0]);
  const kinds = labels.map((label) => readCell(label).kind);
  const areDistinct = new Set(labels).size === labels.length;
  if (kinds.every((kind) => kind === Kind.Whole)) return mayRepeat || areDistinct;
  return areDistinct && (isQuoted || kinds.includes(Kind.Text) || kinds.every((kind) => typeOfKind(kind) !== "number"));
}

/** As NumPy writes a header, and not as in `# of rooms` or `# rooms,# baths`. */
function isCommentedOut([first, ...rest]: string[]): boolean {
  return /^# (?!of )\S/i.test(first) && !rest.some((name) => name.startsWith("#"));
}

function headingNotices(head: CsvRecord[], { header, subheadings, dataLine }: Heading, isGiven: boolean): Notice[] {
  const notices: Notice[] = [];
  const lines = head
    .filter((record) => record.line < (header?.line ?? dataLine) && !isBlank(record))
    .map(({ line }) => line);
  const remedy = "If that is wrong, set the header line.";
  if (!isGiven && !header) {
    const message = `Line ${dataLine} looks like data, so the file is read as having no header. ${remedy}`;
    notices.push({ kind: "no-header", settings: ["headerLine"], level: "info", message, lines: [dataLine] });
  }
  if (!isGiven && lines.length > 0) {
    const start = header ? `The header is taken to be line ${header.line}` : `The table starts on line ${dataLine}`;
    const message = `${start}, skipping ${countOf(lines.length, "line")} of titles or comments above it. ${remedy}`;
    notices.push({ kind: "preamble", settings: ["headerLine"], level: "info", message, lines: lines.slice(0, 5) });
  }
  for (const { line } of subheadings) {
    const message = `Line ${line} looks like a row of units or descriptions, and is left out.`;
    notices.push({ kind: "units-row", level: "info", message, lines: [line] });
  }
  return notices;
}

function givenHeader(head: CsvRecord[], name: string, headerLine?: number): CsvRecord | null | undefined {
  if (!headerLine) return headerLine === 0 ? null : undefined;
  const header = head.find((record) => record.line === headerLine && !isBlank(record));
  if (header) return header;
  throw new InputError(`Line ${headerLine} of ${name} has no column names. Choose another header line.`, {
    settings: ["headerLine"],
  });
}

export function noRows(name: string): InputError {
  return new InputError(`${name} has a header but no rows. Add rows of data below the column names.`);
}

/** `knownNames`, in their loose form, are columns that the file is expected to have. */
export function findLayout(bytes: Bytes, reading: Reading, knownNames: ReadonlySet<string> = new Set()): FileLayout {
  const { name } = bytes.source;
  const { raw, text: whole } = readHead(bytes, reading.headerLine);
  // Whatever is above a header that the user named may be anything, open quotes included.
  const above = Math.max(0, (reading.headerLine ?? 0) - 1);
  const text = withoutMarkup(whole).split("\n").fill("", 0, above).join("\n");
  const delimiter = reading.delimiter
    ? givenDelimiter(reading.delimiter)
    : findDelimiter(SEPARATOR_LINE.test(whole) ? whole : text, knownNames);
  const head = wholeRecords(text, delimiter);
  const { unclosed } = measureRecords(text, delimiter);
  if (unclosed && (!unclosed.ranOut || raw.length === bytes.size || head.every(isBlank))) {
    throw unclosedQuote(name, 1 + countLineFeeds(text.slice(0, unclosed.at)));
  }
  const given = givenHeader(head, name, reading.headerLine);
  if (head.every(isBlank)) throw new InputError(`${name} is empty. Add a line of column names, then rows of data.`);
  const inner = reading.delimiter ? undefined : separatorInsideQuotes(head);
  if (inner) {
    throw new InputError(
      `Each row of ${name} is one quoted cell, with its separators (${JSON.stringify(inner)}) inside the quotes. ` +
        "Split it into columns in a spreadsheet (Text to Columns), and save it again.",
      { line: 1 },
    );
  }

  const heading = findHeading(head, knownNames, given);
  const { header, dataLine } = heading;
  const notices = headingNotices(head, heading, given !== undefined);
  const rows = withoutSummary(head.filter((record) => record.line >= dataLine && !isBlank(record)));
  const headerCells = header ? [...header.cells] : new Array<string>(usualWidth(rows)).fill("");
  const isOneShort =
    rows.length > 0 &&
    rows.every(({ cells }) => cells.length === headerCells.length + 1) &&
    rows.some(({ cells }) => filledWidth(cells) > headerCells.length);
  const isQuoted = text.split("\n")[dataLine - 1]?.startsWith('"') ?? false;
  const shift = header && isOneShort && labelsRows(rows, isQuoted, false) ? 1 : 0;
  if (shift) headerCells.unshift("");
  else if (isCommentedOut(headerCells)) headerCells[0] = headerCells[0].slice(2);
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
    endLine: Infinity,
  };
  const firstRows = takeRows(rows.slice(0, 200), shape, noRowFindings());
  const isUnnamed = header !== undefined && /^(?:|Unnamed: 0(?:\.\d+)?|\.\.\.1)$/.test(headerCells[0].trim());
  const hasRowIndex = isUnnamed && names.length > 1 && labelsRows(firstRows, isQuoted, true);
  if (shift) {
    const message =
      "The header has one name fewer than the rows have cells, so the first cell is read as a row label, as R writes it. " +
      "If that is wrong, add the missing name, or put quotes around cells that hold the separator.";
    notices.push({ kind: "row-labels", level: isQuoted ? "info" : "warning", message, column: names[0] });
  }
  const offsetOf = (line: number): number => bytes.lengthOfLines(raw, line - 1);
  return {
    delimiter,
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
