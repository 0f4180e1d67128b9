// A quick first pass that parses no cells. It cuts the file into blocks and counts their rows, so that a file that is
// too large is refused early, and so that each part can later write straight into the finished columns.
import type { Executor } from "../../base/executor";
import { deriveSeed, Random } from "../../base/random";
import type { Reading } from "../../base/reading";
import { checkTableSize, memoryAtHand } from "../limits";
import type { Bytes } from "../source";
import { readBlocks } from "./blocks";
import { findEndLine } from "./layout/footer";
import type { FileLayout } from "./layout/layout";
import { type CsvRecord, parseRecords } from "./records";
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
}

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

/** The last records of the blocks, enough to hold any totals and notes and a row above them. */
function lastRecords(bytes: Bytes, blocks: CountedBlock[], delimiter: string): CsvRecord[] {
  let records: CsvRecord[] = [];
  for (let at = blocks.length - 1, count = 0; at >= 0 && count < 100; count += blocks[at--].rows) {
    const { start, end, line } = blocks[at];
    records = parseRecords(bytes.text(start, end), delimiter, line).concat(records);
  }
  return records.filter(({ cells }) => cells.length > 0).slice(-100);
}

/** How much of a file must be seen before its size is projected from that. */
const PROJECT_AFTER = 32 * 2 ** 20;

/** `willHold` is false for a file that is only streamed, which may be of any size. */
export function surveyFile(
  bytes: Bytes,
  layout: FileLayout,
  executor: Executor,
  { sample, blockBytes, willHold = true }: { sample?: Reading["sample"]; blockBytes?: number; willHold?: boolean },
): Survey {
  const memory = memoryAtHand();
  const blocks: CountedBlock[] = [];
  let records = 0;
  for (const { start, end, line, records: rows } of readBlocks(bytes, layout.data, layout.delimiter, blockBytes)) {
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
  const last = lastRecords(bytes, blocks, layout.delimiter);
  const endLine = findEndLine(last, layout.firstRows, layout.shape);
  if (sample && sample.rows < records) {
    const isChosen = selector(sample.rows, records, sample.seed);
    for (const [index, block] of blocks.entries()) {
      executor.checkCancelled();
      let chosen = 0;
      for (let row = 0; row < block.rows; row++) if (isChosen()) chosen++;
      Object.assign(block, { rows: chosen, seed: deriveSeed(sample.seed, index) });
    }
  }
  return { blocks, records, endLine };
}
