// One thread's view of a fit's memory: its regions as arrays, and the kernels that work on it.

import { InputError } from "../../base/errors";
import { canShareMemory } from "../../platform/shared-memory";
import kernelBytes, { withPlainMemory } from "./kernels.wat";
import { CACHE_LINE, COMMAND_NUMBERS, type Layout, MAX_LEVELS, SUM } from "./layout";

/** kernels.wat says what each does. */
interface Kernels {
  logistic(from: number, to: number, shift: number): void;
  softmax(from: number, to: number, shift: number, stride: number): void;
  quantize(from: number, to: number, perGradient: number, perHessian: number, total: number): void;
  fetch(from: number, to: number, sums: number, bins: number, stride: number): number;
  fillFour(from: number, to: number, sums: number, bins: number, stride: number, ...columns: number[]): void;
  fillWide(from: number, to: number, sums: number, bins: number, column: number): void;
  collect(from: number, to: number, lanes: number, stride: number, target: number): void;
  subtract(from: number, to: number, child: number): void;
  scan(
    from: number,
    to: number,
    start: number,
    gradient: number,
    hessian: number,
    leastRows: number,
    mostRows: number,
    leastHessian: number,
    best: number,
    found: number,
  ): number;
  partition(from: number, to: number, first: number, bins: number, isWide: number, sides: number): number;
  settle(from: number, to: number, sums: number, scores: number, mean: number, step: number): number;
}

/** Of some rows, in the units that their tree was quantized to. */
export interface Totals {
  gradient: number;
  hessian: number;
  rows: number;
}

let kernelModule: WebAssembly.Module | undefined;

function compiledKernels(): WebAssembly.Module {
  try {
    kernelModule ??= new WebAssembly.Module(canShareMemory ? kernelBytes : withPlainMemory);
    return kernelModule;
  } catch {
    throw new InputError(
      "Histogram boosting needs vector instructions, which this processor lacks. Use gradient boosting.",
      {
        settings: ["ensemble"],
      },
    );
  }
}

export class Store {
  readonly kernels: Kernels;
  /** The whole memory. */
  readonly words: Int32Array;
  readonly floats: Float64Array;
  readonly command: Float64Array;
  readonly findings: Float64Array;
  readonly sides: Uint8Array;
  readonly steps: Float64Array;
  readonly spans: Int32Array;
  readonly squares: Float64Array;

  constructor(readonly layout: Layout) {
    const { memory, at, lanes, maxLeaves, blockCount } = layout;
    const { buffer } = memory;
    this.kernels = new WebAssembly.Instance(compiledKernels(), { store: { memory } }).exports as unknown as Kernels;
    this.words = new Int32Array(buffer);
    this.floats = new Float64Array(buffer);
    this.command = new Float64Array(buffer, at.command, COMMAND_NUMBERS);
    this.findings = new Float64Array(buffer, at.findings, (lanes * CACHE_LINE) / 8);
    this.sides = new Uint8Array(buffer, at.sides, MAX_LEVELS + 1);
    this.steps = new Float64Array(buffer, at.steps, 3 * maxLeaves);
    this.spans = new Int32Array(buffer, at.spans, 2 * blockCount * maxLeaves);
    this.squares = new Float64Array(buffer, at.squares, blockCount * maxLeaves);
  }

  rowsIn(block: number): number {
    const { rowCount, blockRows } = this.layout;
    return Math.min(blockRows, rowCount - block * blockRows);
  }

  /** A block's stretch of a region that has a number for each row, or for each output and row. */
  numbersOf(region: "targets" | "weights" | "scores" | "shares", block: number, output: number = 0): Float64Array {
    const { at, blockRows, blockCount } = this.layout;
    const from = at[region] / 8 + (output * blockCount + block) * blockRows;
    return this.floats.subarray(from, from + this.rowsIn(block));
  }

  /** Where the list starts that holds a block's rows for the nodes of some depth. */
  listAt(block: number, depth: number): number {
    const { at, blockRows } = this.layout;
    return depth === 0 ? at.rootList : at.lists + 2 * blockRows * (2 * block + (depth & 1));
  }

  /** Where a column's bins start, in one of the histograms that leaves keep. */
  binsAt(histogram: number, column: number): number {
    const { at, histogramBytes, binStarts } = this.layout;
    return at.histograms + histogram * histogramBytes + binStarts[column];
  }

  /** With the bin of the missing values, and a few at the end that may stay empty. */
  binCount(column: number): number {
    const { binStarts } = this.layout;
    return (binStarts[column + 1] - binStarts[column]) / SUM;
  }

  isWide(column: number): boolean {
    const { columnStarts, blockCount, blockRows } = this.layout;
    return columnStarts[column + 1] - columnStarts[column] > blockCount * blockRows;
  }

  /** For each bin of a column, its least value and then its greatest. */
  boundsOf(column: number): Float64Array {
    const { at, binStarts } = this.layout;
    return this.floats.subarray((at.bounds + binStarts[column]) / 8, (at.bounds + binStarts[column + 1]) / 8);
  }

  gradientAt(sum: number): number {
    return this.words[(sum >>> 2) + 1] * 0x1_0000_0000 + (this.words[sum >>> 2] >>> 0);
  }

  hessianAt(sum: number): number {
    return (this.words[(sum >>> 2) + 3] & 63) * 0x1_0000_0000 + (this.words[(sum >>> 2) + 2] >>> 0);
  }

  rowsAt(sum: number): number {
    return this.words[(sum >>> 2) + 3] >>> 6;
  }

  addTo(totals: Totals, sum: number): void {
    totals.gradient += this.gradientAt(sum);
    totals.hessian += this.hessianAt(sum);
    totals.rows += this.rowsAt(sum);
  }
}
