// Cuts a file into small blocks of whole rows. A block is the unit of streaming, of parallel work and of random access.
import { InputError } from "../../base/errors";
import { limits } from "../limits";
import { type Bytes, withLineFeeds } from "../source";
import { scanQuotes, type Unclosed } from "./quotes";
import { countLineFeeds } from "./records";
import type { RowShape } from "./rows";
import type { Block, Dialect } from "./types";

/** Small enough that a block's cells are collected young, and that one parses within a hover's millisecond. */
const BLOCK_BYTES = 32 * 1024;

interface MeasuredBlock extends Block {
  /** Its records, empty lines aside: the most rows it can give. */
  records: number;
  /** The line of a quote that seems to hide rows. */
  hidingLine?: number;
  /** Its lines that are empty, or hold nothing but separators. */
  gaps: number[];
}

interface Extent {
  /** The characters, lines and non-empty records before the first record that is left open. */
  length: number;
  lines: number;
  records: number;
  unclosed?: Unclosed;
  /** The first quote that seems to hide rows, if the table's width was given. */
  hidingAt?: number;
  /** Counted from 0. */
  gaps: number[];
}

/** Whether each line of a quoted cell would be a whole row without the quotes, as when two stray ones pair up. */
function hidesRows(text: string, open: number, end: number, delimiter: string, width: number): boolean {
  const lines: string[][] = [];
  for (let start = text.lastIndexOf("\n", open) + 1; start < end; ) {
    const next = text.indexOf("\n", start) + 1 || text.length;
    const cells = text.slice(start, next).split(delimiter);
    if (cells.length !== width) return false;
    lines.push(cells);
    start = next;
  }
  // Two lines of a real cell may well have a comma each, but hardly numbers in the same places.
  const [first, second] = lines.map((cells) => cells.map((cell) => +/^[-\d.]+\s*$/.test(cell)).join(""));
  return width > 1 && (lines.length > 2 || delimiter === "\t" || (first === second && first.includes("1")));
}

export function measureRecords(text: string, dialect: Dialect, hasMore: boolean, width?: number): Extent {
  const extent: Extent = { length: 0, lines: 0, records: 0, gaps: [] };
  const separator = dialect.delimiter.charCodeAt(0);
  let lines = 0;
  let lineFeed = text.indexOf("\n");
  const passLines = (until: number, endsRecord: boolean): void => {
    for (; lineFeed >= 0 && lineFeed < until; lineFeed = text.indexOf("\n", lineFeed + 1)) {
      lines++;
      if (!endsRecord) continue;
      if (lineFeed > extent.length) extent.records++;
      let at = extent.length;
      while (text.charCodeAt(at) === separator) at++;
      if (at === lineFeed) extent.gaps.push(lines - 1);
      extent.length = lineFeed + 1;
      extent.lines = lines;
    }
  };
  const passCell = (start: number, open: number, end: number): void => {
    if (lineFeed < 0 || lineFeed >= end) return;
    passLines(start, true);
    if (lineFeed < 0 || lineFeed >= end) return;
    passLines(end, false);
    if (width && extent.hidingAt === undefined && hidesRows(text, open, end, dialect.delimiter, width))
      extent.hidingAt = open;
  };
  extent.unclosed = scanQuotes(text, dialect, passCell, hasMore);
  passLines(extent.unclosed?.at ?? text.length, true);
  if (!extent.unclosed && extent.length < text.length) {
    extent.records++;
    extent.length = text.length;
  }
  return extent;
}

export class UnclosedQuote extends InputError {
  constructor(
    name: string,
    readonly line: number,
  ) {
    super(
      `The quote that opens on line ${line} of ${name} is never closed. Add the closing quote, ` +
        'write a quote inside a quoted cell twice (""), or set the quote to none.',
      { line, settings: ["quote"] },
    );
  }
}

export function lineTooLong(name: string, line: number): InputError {
  const limit = `${limits.rowBytes / 2 ** 20} MB`;
  return new InputError(`Line ${line} of ${name} is longer than the limit of ${limit}. Check that it is a CSV file.`, {
    line,
  });
}

/** `from` is the start of a record. */
export function* readBlocks(
  bytes: Bytes,
  from: Pick<Block, "start" | "line">,
  dialect: Dialect,
  { width, endLine }: Pick<RowShape, "width" | "endLine">,
  blockBytes: number = BLOCK_BYTES,
): Generator<MeasuredBlock> {
  const { name } = bytes.source;
  let { start, line } = from;
  let length = blockBytes;
  while (start < bytes.size) {
    const raw = bytes.readLines(start, length);
    const text = withLineFeeds(bytes.decode(raw, start));
    bytes.checkDecoded(raw, text, line);
    const { unclosed, hidingAt, ...extent } = measureRecords(
      text,
      dialect,
      start + length < bytes.size && length < limits.rowBytes,
      width,
    );
    const isStuck = raw.length === 0 || (unclosed !== undefined && extent.length === 0);
    const cannotGrow = isStuck && length >= limits.rowBytes;
    if (unclosed && (!unclosed.ranOut || start + length >= bytes.size || cannotGrow)) {
      const opens = line + countLineFeeds(text.slice(0, unclosed.at));
      if (opens < endLine) throw new UnclosedQuote(name, opens);
      // Below the table, a quote may stay open.
      yield { start, end: start + bytes.lengthOfLines(raw, extent.lines), line, records: extent.records, gaps: [] };
      return;
    }
    if (cannotGrow) throw lineTooLong(name, line);
    if (isStuck) {
      length *= 2;
      continue;
    }
    const end = start + (unclosed ? bytes.lengthOfLines(raw, extent.lines) : raw.length);
    if (line + extent.lines > limits.lines) throw new InputError(`${name} has over two billion lines. Split it first.`);
    const hidingLine = hidingAt === undefined ? undefined : line + countLineFeeds(text.slice(0, hidingAt));
    yield { start, end, line, records: extent.records, hidingLine, gaps: extent.gaps.map((gap) => line + gap) };
    start = end;
    line += extent.lines;
    // Long rows come in numbers, and the next should not have to be read twice.
    length = extent.records > 1 ? Math.max(blockBytes, length / 2) : length;
  }
}
