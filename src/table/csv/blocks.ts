// Cuts a file into small blocks of whole rows. A block is the unit of streaming, of parallel work and of random access.
import { InputError } from "../../base/errors";
import { limits } from "../limits";
import { type Bytes, withLineFeeds } from "../source";
import { scanQuotes, type Unclosed } from "./quotes";
import { countLineFeeds } from "./records";
import type { Block } from "./types";

/** Small enough that a block's cells are collected young, and that one parses within a hover's millisecond. */
const BLOCK_BYTES = 32 * 1024;

interface MeasuredBlock extends Block {
  /** Its records, empty lines aside: the most rows it can give. */
  records: number;
}

interface Extent {
  /** The characters, lines and non-empty records before the first record that is left open. */
  length: number;
  lines: number;
  records: number;
  unclosed?: Unclosed;
}

export function measureRecords(text: string, delimiter: string): Extent {
  const extent: Extent = { length: 0, lines: 0, records: 0 };
  let lines = 0;
  let lineFeed = text.indexOf("\n");
  const passLines = (until: number, endsRecord: boolean): void => {
    for (; lineFeed >= 0 && lineFeed < until; lineFeed = text.indexOf("\n", lineFeed + 1)) {
      lines++;
      if (!endsRecord) continue;
      if (lineFeed > extent.length) extent.records++;
      extent.length = lineFeed + 1;
      extent.lines = lines;
    }
  };
  extent.unclosed = scanQuotes(text, delimiter, (start, _open, end) => {
    if (lineFeed < 0 || lineFeed >= end) return;
    passLines(start, true);
    passLines(end, false);
  });
  passLines(extent.unclosed?.at ?? text.length, true);
  if (!extent.unclosed && extent.length < text.length) {
    extent.records++;
    extent.length = text.length;
  }
  return extent;
}

export function unclosedQuote(name: string, line: number): InputError {
  return new InputError(
    `The quote that opens on line ${line} of ${name} is never closed. Add the closing quote, ` +
      'or write a quote inside a quoted cell twice ("").',
    { line },
  );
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
  delimiter: string,
  blockBytes: number = BLOCK_BYTES,
): Generator<MeasuredBlock> {
  const { name } = bytes.source;
  let { start, line } = from;
  let length = blockBytes;
  while (start < bytes.size) {
    const raw = bytes.readLines(start, length);
    const text = withLineFeeds(bytes.decode(raw, start));
    bytes.checkDecoded(raw, text, line);
    const { unclosed, ...extent } = measureRecords(text, delimiter);
    const isStuck = raw.length === 0 || (unclosed !== undefined && extent.length === 0);
    const cannotGrow = isStuck && length >= limits.rowBytes;
    if (unclosed && (!unclosed.ranOut || start + length >= bytes.size || cannotGrow)) {
      throw unclosedQuote(name, line + countLineFeeds(text.slice(0, unclosed.at)));
    }
    if (cannotGrow) throw lineTooLong(name, line);
    if (isStuck) {
      length *= 2;
      continue;
    }
    const end = start + (unclosed ? bytes.lengthOfLines(raw, extent.lines) : raw.length);
    if (line + extent.lines > limits.lines) throw new InputError(`${name} has over two billion lines. Split it first.`);
    yield { start, end, line, records: extent.records };
    start = end;
    line += extent.lines;
    // Long rows come in numbers, and the next should not have to be read twice.
    length = extent.records > 1 ? Math.max(blockBytes, length / 2) : length;
  }
}
