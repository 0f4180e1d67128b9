// Reads the head of a file, and settles its separator, its column names and where its rows begin.
import { InputError, type Notice } from "../base/problems";
import type { Reading } from "../base/reading";
import { countOf, formatCount, listSome } from "../base/text";
import { lineTooLong, measureRecords, unclosedQuote } from "./blocks";
import { readCell } from "./cells";
import { findDelimiter, givenDelimiter, SEPARATOR_LINE, usualWidth, wholeRecords } from "./delimiter";
import { findHeading, type Heading } from "./header";
import { Kind, typeOfKind } from "./kinds";
import { quoted, tidyLabel } from "./labels";
import { limits } from "./limits";
import { type CsvRecord, countLineFeeds, filledWidth, isBlank } from "./records";
import { noRowFindings, type RowShape, takeRows } from "./rows";
import { type Bytes, undecodable, withLineFeeds } from "./source";
import type { Block } from "./types";

export interface Layout {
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

const HEAD_BYTES = 64 * 1024;
const HEAD_LINES = 50;
/** What is often mistaken for a CSV file, by how it starts. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^504b0304/, "a spreadsheet or a zip archive. Save or unpack it as CSV"],
  [/^d0cf11e0/, "an Excel workbook. Save it as CSV"],
  [/^1f8b/, "compressed. Unpack it first"],
  [/^5041523115/, "a Parquet file. Export it as CSV"],
];

/** Enough whole lines to judge by. */
function readHead(bytes: Bytes, wantedLines: number): { raw: Buffer; text: string } {
  const { name } = bytes.source;
  const signature = bytes.read(0, 5).toString("hex");
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(signature));
  if (format) throw new InputError(`${name} is ${format[1]}.`);
  for (let length = HEAD_BYTES; ; length *= 2) {
    const raw = bytes.readLines(0, length);
    const text = withLineFeeds(bytes.decode(raw, 0));
    bytes.checkDecoded(raw, text, 1);
    // UTF-16 read as UTF-8 has a NUL beside each letter, and read in the wrong byte order starts with U+FFFE.
    if (/^\ufffe|(?:[^\0]\0){3}|^[^\0]\0/.test(text.slice(0, 40))) throw undecodable(bytes.source, 1);
    const isLong = length >= limits.rowBytes;
    if (isLong && raw.length === 0) throw lineTooLong(name, 1);
    // Lines inside one long quoted cell show nothing of the table.
    const lines = Math.min(countLineFeeds(text), measureRecords(text, ",").records + wantedLines - 5);
    if (isLong || length >= bytes.size || lines >= wantedLines) return { raw: Buffer.from(raw), text };
  }
}

/** Empties the lines that are markup, and takes lone quotes out of opening comments, where they open no cell. */
function withoutMarkup(text: string): string {
  return text
    .replace(SEPARATOR_LINE, "\n")
    .replace(/^(\s*)```.*/, "$1")
    .replace(/\n```\s*$/, "\n")
    .replace(/^(?:#.*\n|\n)+/, (comments) => comments.replace(/^[^"\n]*"[^"\n]*$/gm, (line) => line.replace('"', "'")));
}

function uniqueNames(cells: string[], notices: Notice[]): string[] {
  const tidy = cells.map(tidyLabel);
  const taken = new Set(tidy);
  const lastNumber = new Map<string, number>();
  const renamed: string[] = [];
  const names = tidy.map((given, field) => {
    const stem = given || `column_${field + 1}`;
    let number = lastNumber.get(stem) ?? 0;
    let name = stem;
    if (number > 0 || (!given && taken.has(stem))) {
      for (number = Math.max(number, 1); taken.has(name); ) name = `${stem}_${++number}`;
      if (given) renamed.push(quoted(name));
    }
    lastNumber.set(stem, Math.max(number, 1));
    taken.add(name);
    return name;
  });
  if (renamed.length > 0) {
    const message = `Some columns share a name, so the later ones are called ${listSome(renamed)}.`;
    notices.push({ kind: "duplicate-names", level: "info", message });
  }
  return names;
}

/** Whether the first field could be row labels: whole numbers, or names that are all different. */
function labelsRows(rows: CsvRecord[], mayRepeat: boolean): boolean {
  const labels = rows.map(({ cells }) => cells[0]);
  const kinds = labels.map((label) => readCell(label).kind);
  const areDistinct = new Set(labels).size === labels.length;
  if (kinds.every((kind) => kind === Kind.Whole)) return mayRepeat || areDistinct;
  return areDistinct && (kinds.includes(Kind.Text) || kinds.every((kind) => typeOfKind(kind) !== "number"));
}

function headingNotices(head: CsvRecord[], { header, subheadings, dataLine }: Heading, isGiven: boolean): Notice[] {
  const notices: Notice[] = [];
  const lines = head
    .filter((record) => record.line < (header?.line ?? dataLine) && !isBlank(record))
    .map(({ line }) => line);
  const remedy = "If that is wrong, set the header line (--header-line).";
  if (!isGiven && !header) {
    const message = `Line ${dataLine} looks like data, so the file is read as having no header. ${remedy}`;
    notices.push({ kind: "no-header", level: "info", message, lines: [dataLine] });
  }
  if (!isGiven && lines.length > 0) {
    const start = header ? `The header is taken to be line ${header.line}` : `The table starts on line ${dataLine}`;
    const message = `${start}, skipping ${countOf(lines.length, "line")} of titles or comments above it. ${remedy}`;
    notices.push({ kind: "preamble", level: "info", message, lines: lines.slice(0, 5) });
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
  throw new InputError(
    `Line ${headerLine} of ${name} has no column names. Choose another header line (--header-line).`,
  );
}

export function noRows(name: string): InputError {
  return new InputError(`${name} has a header but no rows. Add rows of data below the column names.`);
}

/** `knownNames`, in their loose form, are columns that the file is expected to have. */
export function findLayout(bytes: Bytes, reading: Reading, knownNames: ReadonlySet<string> = new Set()): Layout {
  const { name } = bytes.source;
  const { raw, text: whole } = readHead(bytes, HEAD_LINES + (reading.headerLine ?? 0));
  // Whatever is above a header that the user named may be anything, open quotes included.
  const above = Math.max(0, (reading.headerLine ?? 0) - 1);
  const text = above ? whole.split("\n").fill("", 0, above).join("\n") : withoutMarkup(whole);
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

  const heading = findHeading(head, knownNames, given);
  const { header, dataLine } = heading;
  const notices = headingNotices(head, heading, given !== undefined);
  const rows = head.filter((record) => record.line >= dataLine && !isBlank(record));
  const headerCells = header ? [...header.cells] : new Array<string>(usualWidth(rows)).fill("");
  const isOneShort =
    rows.length > 0 &&
    rows.every(({ cells }) => cells.length === headerCells.length + 1) &&
    rows.some(({ cells }) => filledWidth(cells) > headerCells.length);
  const shift = header && isOneShort && labelsRows(rows, false) ? 1 : 0;
  if (shift) headerCells.unshift("");
  else if (header && /^# \S/.test(headerCells[0]) && !/^# of /i.test(headerCells[0]))
    headerCells[0] = headerCells[0].slice(2);
  if (headerCells.length > limits.columns) {
    const count = `${formatCount(headerCells.length)} columns, and the limit is ${formatCount(limits.columns)}`;
    throw new InputError(`${name} has ${count}. Remove some, or check the separator (--delimiter).`);
  }

  const names = uniqueNames(headerCells, notices);
  const hasValues = rows
    .slice(-5)
    .some(({ cells }) => cells.slice(0, 200).some((cell) => typeOfKind(readCell(cell).kind)));
  const shape: RowShape = {
    width: names.length,
    named: header ? filledWidth(headerCells) : names.length,
    repeatedHeader: header && hasValues ? header.cells.map(tidyLabel) : undefined,
    endLine: Infinity,
  };
  const firstRows = takeRows(rows.slice(0, 200), shape, noRowFindings());
  const isUnnamed = header !== undefined && /^(?:|Unnamed: 0|\.\.\.1)$/.test(headerCells[0].trim());
  const hasRowIndex = isUnnamed && names.length > 1 && labelsRows(firstRows, true);
  if (shift) {
    const message = "The header has one name fewer than the rows have cells, so the first cell is read as a row label.";
    notices.push({ kind: "row-labels", level: "info", message, column: names[0] });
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
