// The most that any threshold on a column can improve a large node, found in a fraction of the time of a scan.
// The rows are tallied in blocks. Adding rows never lowers a cost, so a cut inside a block leaves at least the cost of
// the rows before that block plus the cost of those after it. The builder then scans only the columns that could win.
import type { Criterion } from "../../model/options";
import { classImpurity } from "../criteria/criterion";
import { FEW_CLASSES, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { floatScratch } from "../workspace/scratch";
import { columnRange } from "../workspace/workspace";
import type { NodeSpan } from "./cuts";
import { xLog2XTable } from "./scan";

/** In a smaller node the bound is too loose to rule much out. */
export const LEAST_ROWS_TO_BOUND = 600;
const MAX_BLOCK = 255;
const BLOCKS = 256;

const tallyScratch = floatScratch();
const blockLabels = new Int32Array(MAX_BLOCK);

interface Blocks {
  entries: Int32Array;
  sketch: Int16Array;
  from: number;
  to: number;
  size: number;
  /** `width` numbers for each block. */
  tallies: Float64Array;
  width: number;
}

/** Up to four classes are counted in the four bytes of one number, so the loop only reads and waits for nothing. */
function tallyFewClasses({ entries, sketch, from, to, size, tallies, width }: Blocks): void {
  for (let start = from, tally = 0; start < to; start += size, tally += width) {
    const end = Math.min(to, start + size) | 0;
    let packed = 0;
    for (let at = start; at < end; at++) {
      const instance = entries[at] >> ROW_SHIFT;
      const label = (sketch[instance >> 3] >> ((instance & 7) << 1)) & 3;
      packed = (packed + (1 << (label << 3))) | 0;
    }
    for (let label = 0; label < width; label++) tallies[tally + label] = (packed >>> (label << 3)) & 255;
  }
}

/** Labels are fetched first and counted after: a write whose place is not yet known would hold up the reads behind it. */
function tallyManyClasses({ entries, sketch, from, to, size, tallies, width }: Blocks): void {
  for (let start = from, tally = 0; start < to; start += size, tally += width) {
    const count = Math.min(size, to - start) | 0;
    for (let at = 0; at < count; at++) blockLabels[at] = sketch[entries[start + at] >> ROW_SHIFT];
    for (let label = 0; label < width; label++) tallies[tally + label] = 0;
    for (let at = 0; at < count; at++) tallies[tally + blockLabels[at]]++;
  }
}

/** Each block's sum and sum of squares. */
function tallyNumbers({ entries, sketch, from, to, size, tallies }: Blocks): void {
  for (let start = from, tally = 0; start < to; start += size, tally += 2) {
    const end = Math.min(to, start + size) | 0;
    let total = 0;
    let squares = 0;
    for (let at = start; at < end; at++) {
      const target = sketch[entries[at] >> ROW_SHIFT];
      total = (total + target) | 0;
      squares = (squares + Math.imul(target, target)) | 0;
    }
    tallies[tally] = total;
    tallies[tally + 1] = squares;
  }
}

function squaredError(tally: ArrayLike<number>, rows: number): number {
  return (tally[1] - (tally[0] * tally[0]) / rows) / rows;
}

function entropyOfRows(counts: ArrayLike<number>, rows: number): number {
  const f = xLog2XTable.borrow(rows + 1);
  let cost = f[rows];
  for (let label = 0; label < counts.length; label++) cost -= f[counts[label]];
  return cost / rows;
}

function boundFromTallies({ from, to, size, tallies, width }: Blocks, criterion: Criterion): number {
  const impurity =
    criterion === "mse" ? squaredError : criterion === "entropy" ? entropyOfRows : classImpurity(criterion);
  const rows = to - from;
  const before: number[] = new Array(width).fill(0);
  const after = before.slice();
  for (let start = 0, tally = 0; start < rows; start += size)
    for (let at = 0; at < width; at++) after[at] += tallies[tally++];
  const uncut = rows * impurity(after, rows);
  let least = uncut;
  for (let start = 0, tally = 0; start < rows; start += size, tally += width) {
    const rest = rows - start - size;
    for (let at = 0; at < width; at++) after[at] -= tallies[tally + at];
    const cost = (start > 0 ? start * impurity(before, start) : 0) + (rest > 0 ? rest * impurity(after, rest) : 0);
    if (cost < least) least = cost;
    for (let at = 0; at < width; at++) before[at] += tallies[tally + at];
  }
  return uncut - least;
}

/** An upper bound on a column's improvement at a node; Infinity where no cheap bound is known. */
export function improvementBound(node: NodeSpan, column: number, { criterion, missing }: TreeParams): number {
  const { entries, sketch, sketchStep, data } = node.space;
  const { from, gapsFrom, to } = columnRange(node, column);
  const rows = gapsFrom - from;
  const width = data.classCount || 2;
  const size = Math.min(MAX_BLOCK, Math.max(12, Math.ceil(rows / BLOCKS)));
  const isPlain =
    data.levelCounts[column] === 0 &&
    (gapsFrom === to || missing !== "learned") &&
    criterion !== "mae" &&
    criterion !== "poisson";
  if (!isPlain || sketch.length === 0 || rows === 0 || width > size) return Infinity;
  const tallies = tallyScratch.borrow(Math.ceil(rows / size) * width);
  const blocks = { entries, sketch, from, to: gapsFrom, size, tallies, width };
  (data.classCount === 0 ? tallyNumbers : data.classCount <= FEW_CLASSES ? tallyFewClasses : tallyManyClasses)(blocks);
  const bound = boundFromTallies(blocks, criterion);
  if (data.classCount > 0) return bound;
  // An improvement is the squared length of a projection of the targets, and rounding moved each by half a step at most.
  return (sketchStep * (Math.sqrt(bound) + Math.sqrt(rows) / 2)) ** 2;
}
