// A quick first pass that parses no cells. It cuts the file into blocks and counts their rows, so that a file that is
// too large is refused early, and so that each part can later write straight into the finished columns.
import type { Executor } from "../../base/executor";
import { lastAtMost } from "../../base/numbers";
import { deriveSeed, Random } from "../../base/random";
import type { Reading } from "../../base/reading";
import { checkTableSize, memoryAtHand } from "../limits";
import type { Bytes } from "../source";
import { readBlocks, UnclosedQuote } from "./blocks";
import { mayLackQuotes } from "./layout/dialect";
import { countRows, leavesTable, RECORDS_IN_SIGHT } from "./layout/end";
import { type FileLayout, findLayout } from "./layout/layout";
import { hiddenRowsNotice, strayQuoteNotice } from "./layout/notices";
import { type CsvRecord, isBlank, parseRecords } from "./records";
import type { Block } from "./types";

export interface CountedBlock extends Block {
  records: number;
  /** The most rows to take from it. */
  rows: number;
  /** In a sample: what chooses the rows. */
  seed?: number;
}

export interface Survey {
  blocks: CountedBlock[];
  /** In the whole file, sampled or not. */
  records: number;
  /** The line on which totals and notes begin. */
  endLine: number;
  /** The line of the first quote that seems to hide rows. */
  hidingLine?: number;
}

interface SurveyOptions {
  blockBytes?: number;
  /** False for a file that is only streamed, which may be of any size. */
  willHold?: boolean;
}

/** A table's end is looked for at so many of the file's first blank lines, and of its last. */
const GAPS_TRIED = 20;
const ROWS_ABOVE = 100;

/** Knuth's selection sampling: says of each of `among` items in turn whether it is one of the `wanted`. */
export function selector(wanted: number, among: number, seed: number): () => boolean {
  const random = new Random(seed);
  let needed = wanted;
  let left = among;
  return () => {
    const isChosen = random.below(left--) < needed;
    if (isChosen) needed--;
    return isChosen;
  };
}

/** The records that are not blank on either side of a line: as many as can show what begins there. */
function recordsAround(parse: (at: number) => CsvRecord[], blocks: Block[], line: number): [CsvRecord[], CsvRecord[]] {
  const home = lastAtMost(blocks.length, (index) => blocks[index].line, line);
  let [above, below]: CsvRecord[][] = [[], []];
  for (let at = home; at >= 0 && above.length < ROWS_ABOVE; at--)
    above = parse(at)
      .filter((record) => record.line < line)
      .concat(above);
  for (let at = Math.max(0, home); at < blocks.length && below.length < RECORDS_IN_SIGHT; at++)
    below = below.concat(parse(at).filter((record) => record.line >= line));
  return [above.slice(-ROWS_ABOVE), below.slice(0, RECORDS_IN_SIGHT)];
}

/** The line on which totals, notes or another table begin. `gaps` are the file's first blank lines. */
function findEndLine(bytes: Bytes, { dialect, frame }: FileLayout, blocks: Block[], gaps: number[]): number {
  const parsed: CsvRecord[][] = [];
  const parse = (at: number): CsvRecord[] => {
    const { start, end, line } = blocks[at];
    parsed[at] ??= parseRecords(bytes.text(start, end), dialect, line).filter((record) => !isBlank(record));
    return parsed[at];
  };
  const leaves = (gap: number): boolean => {
    const [above, below] = recordsAround(parse, blocks, gap);
    return below.length > 0 && leavesTable([...above, ...below], above.length, frame);
  };
  const [last, [next]] = recordsAround(parse, blocks, gaps.find(leaves) ?? Infinity);
  return (last[countRows(last, frame.rows, frame.profile)] ?? next)?.line ?? Infinity;
}

/** How much of a file must be seen before its size is projected from that. */
const PROJECT_AFTER = 32 * 2 ** 20;

function surveyFile(
  bytes: Bytes,
  layout: FileLayout,
  { sample, lastLine }: Reading,
  executor: Executor,
  { blockBytes, willHold = true }: SurveyOptions,
): Survey {
  const memory = memoryAtHand();
  const blocks: CountedBlock[] = [];
  let records = 0;
  let gaps: number[] = [];
  let lastGap = -1;
  let hidingLine: number | undefined;
  for (const block of readBlocks(bytes, layout.data, layout.dialect, layout.shape, blockBytes)) {
    const { start, end, line, records: rows } = block;
    hidingLine ??= block.hidingLine;
    gaps = gaps.concat(block.gaps.filter((gap, at) => gap - 1 !== (block.gaps[at - 1] ?? lastGap)));
    lastGap = block.gaps.at(-1) ?? lastGap;
    gaps.splice(GAPS_TRIED, gaps.length - 2 * GAPS_TRIED);
    executor.checkCancelled();
    if (rows > 0) blocks.push({ start, end, line, records: rows, rows });
    records += rows;
    // Halved, as later rows may be longer than these.
    const projected = end > PROJECT_AFTER ? Math.max(records, (records * bytes.size) / end / 2) : records;
    if (willHold)
      checkTableSize(bytes.source.name, Math.min(projected, sample?.rows ?? Infinity), layout.names.length, memory);
    if (blocks.length % 2048 === 2047)
      executor.report({ message: `Counting the rows of ${bytes.source.name}`, share: end / bytes.size });
  }
  const endLine = lastLine === undefined ? findEndLine(bytes, layout, blocks, gaps) : lastLine + 1;
  if (sample && sample.rows < records) {
    const isChosen = selector(sample.rows, records, sample.seed);
    for (const [index, block] of blocks.entries()) {
      executor.checkCancelled();
      let chosen = 0;
      for (let row = 0; row < block.rows; row++) if (isChosen()) chosen++;
      Object.assign(block, { rows: chosen, seed: deriveSeed(sample.seed, index) });
    }
  }
  return { blocks, records, endLine, hidingLine };
}

/**
 * Lays a file out by its head, and surveys it. A stray quote may first show far below the head: where quotes may be
 * mere text, the file is then laid out again without them.
 */
export function layOutAndSurvey(
  bytes: Bytes,
  reading: Reading,
  executor: Executor,
  options: SurveyOptions,
  layOut: (reading: Reading) => FileLayout = (choices) => findLayout(bytes, choices),
): [FileLayout, Survey] {
  const layout = layOut(reading);
  const mayRetry = !reading.quote && mayLackQuotes(layout.dialect);
  let strayLine: number;
  try {
    const survey = surveyFile(bytes, layout, reading, executor, options);
    if (!survey.hidingLine || survey.hidingLine >= survey.endLine) return [layout, survey];
    strayLine = survey.hidingLine;
    if (!mayRetry) return [{ ...layout, notices: [...layout.notices, hiddenRowsNotice(strayLine)] }, survey];
  } catch (error) {
    if (!(mayRetry && error instanceof UnclosedQuote)) throw error;
    strayLine = error.line;
  }
  const plain = layOut({ ...reading, delimiter: layout.dialect.delimiter, quote: "none" });
  plain.notices.unshift(strayQuoteNotice(strayLine));
  return [plain, surveyFile(bytes, plain, reading, executor, options)];
}
