// Spreads a file's blocks over the executor, and joins what the parts found in the order of the file.
import type { Executor } from "../../base/executor";
import { sharedArray, sharedBuffer } from "../../platform/shared-memory";
import { checkLabels } from "../limits";
import { Spellings } from "../values/spellings";
import type { Plan } from "../values/tally";
import { addFindings, type Findings, noFindings } from "../values/tally";
import { tallySpellings } from "./fill";
import { type OutputColumn, type PartInput, type PartOutput, readPartJob } from "./jobs";
import { addRowFindings, noRowFindings, type RowFindings } from "./rows";
import type { CountedBlock } from "./survey";

export const PART_BYTES = 2 * 2 ** 20;
/** A part costs something for each column, which in a very wide table only many rows repay. */
const COLUMNS_PER_PART_ROW = 50;
/** Columns share buffers up to this size, as sending a message takes time in the square of its number of buffers. */
const SLAB_BYTES = 4 * 2 ** 20;

export interface ReadColumn extends OutputColumn, Findings {
  /** For a category: what the numbers in `cells` stand for. */
  spellings?: Spellings;
}

export interface Pass {
  rowCount: number;
  lines: Int32Array;
  extraLines: Int32Array;
  rows: RowFindings;
  columns: ReadColumn[];
}

export type FileBlocks = Pick<PartInput, "source" | "dialect" | "shape" | "blocks"> & { partBytes: number };

export function allocate(fields: number[], plans: Plan[], rows: number): OutputColumn[] {
  let slab = sharedBuffer(0);
  let used = 0;
  return fields.map((field, index) => {
    const plan = plans[field];
    const Cells = plan.type === "category" ? Int32Array : Float64Array;
    const size = Math.ceil((rows * Cells.BYTES_PER_ELEMENT) / 8) * 8;
    if (used + size > slab.byteLength) {
      slab = sharedBuffer(Math.max(size, Math.min(SLAB_BYTES, rows * 8 * (fields.length - index))));
      used = 0;
    }
    used += size;
    return { field, plan, cells: new Cells(slab as ArrayBuffer, used - size, rows) };
  });
}

function groupBlocks({ blocks, partBytes, shape }: FileBlocks): { blocks: CountedBlock[]; firstRow: number }[] {
  const parts: { blocks: CountedBlock[]; firstRow: number }[] = [];
  let bytes = 0;
  let row = 0;
  for (const block of blocks) {
    if (block.rows === 0) continue;
    const last = parts.at(-1);
    if (last && (bytes < partBytes || (row - last.firstRow) * COLUMNS_PER_PART_ROW < shape.width))
      last.blocks.push(block);
    else {
      parts.push({ blocks: [block], firstRow: row });
      bytes = 0;
    }
    bytes += block.end - block.start;
    row += block.rows;
  }
  return parts;
}

/** Adds a part, closing the gap that skipped records left before it. Later parts write only beyond it. */
function joinPart(pass: Pass, part: PartOutput, firstRow: number): void {
  const end = firstRow + part.rowCount;
  for (const [index, column] of pass.columns.entries()) {
    const found = part.columns[index];
    const { cells, spellings } = column;
    addFindings(column, found);
    if (spellings && found.spellings) {
      const { texts, hashes, counts, firstLines } = found.spellings;
      const codes = texts.map((text, code) => spellings.add(text, firstLines[code], counts[code], hashes[code]));
      for (let row = firstRow; row < end; row++) cells[row] = codes[cells[row]];
    }
  }
  if (firstRow > pass.rowCount) {
    for (const cells of [pass.lines, pass.extraLines, ...pass.columns.map((column) => column.cells)]) {
      cells.copyWithin(pass.rowCount, firstRow, end);
    }
  }
  addRowFindings(pass.rows, part.rows);
  pass.rowCount += part.rowCount;
}

/** The results of `start` for each of `count` parts, in order. */
export async function* inOrder<Output>(
  count: number,
  start: (index: number) => Promise<Output>,
  executor: Executor,
  message: string,
): AsyncGenerator<Output> {
  // Enough are under way to keep every thread busy, and few enough that their results do not pile up.
  const ahead = executor.size === 1 ? 1 : executor.size * 3;
  const running: Promise<Output>[] = [];
  for (let index = 0; index < count; index++) {
    while (running.length < Math.min(ahead, count - index)) {
      const output = start(index + running.length);
      // A failure is met when its turn comes, or never if an earlier part fails.
      output.catch(() => {});
      running.push(output);
    }
    executor.report({ message, share: index / count });
    const output = await (running.shift() as Promise<Output>);
    executor.checkCancelled();
    yield output;
  }
}

/** Reads the given fields of every row, each by its plan. */
export async function readFields(file: FileBlocks, fields: number[], plans: Plan[], executor: Executor): Promise<Pass> {
  const { source, dialect, shape } = file;
  const capacity = file.blocks.reduce((sum, block) => sum + block.rows, 0);
  const targets = allocate(fields, plans, capacity);
  const lines = sharedArray(Int32Array, capacity);
  const extraLines = sharedArray(Int32Array, capacity);
  const columns = targets.map((target) => ({
    ...target,
    ...noFindings(),
    spellings: target.plan.type === "category" ? new Spellings() : undefined,
  }));
  const pass: Pass = { rowCount: 0, lines, extraLines, rows: noRowFindings(), columns };

  const parts = groupBlocks(file);
  const start = async (index: number): Promise<PartOutput> => {
    const input = { source, dialect, shape, targets, lines, extraLines, ...parts[index] };
    // A lone part is done sooner than another thread could be told of it.
    return parts.length === 1 ? readPartJob.run(input, executor) : executor.run(readPartJob, input);
  };
  let joined = 0;
  for await (const output of inOrder(parts.length, start, executor, `Reading ${source.name}`)) {
    joinPart(pass, output, parts[joined++].firstRow);
    checkLabels(
      source.name,
      columns.reduce((most, { spellings }) => Math.max(most, spellings?.texts.length ?? 0), 0),
    );
  }
  for (const column of pass.columns) {
    if (column.spellings) column.tally = tallySpellings(column.spellings, column.plan, pass.rowCount, executor);
  }
  return pass;
}
