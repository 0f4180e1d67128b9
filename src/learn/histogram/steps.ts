// The steps of growing a tree that threads share. The leader writes a command, and each lane carries it out on its own
// blocks of rows, or on its own columns.

import { interleave } from "./binning";
import { Crew } from "./crew";
import { CACHE_LINE, SUM } from "./layout";
import { differentiate, type Units, unitsFor } from "./loss";
import { type Cut, type SearchedNode, Searcher, type SearchRules } from "./search";
import type { Store, Totals } from "./store";

const INTERLEAVE = 0;
const DIFFERENTIATE = 1;
const QUANTIZE = 2;
const DIVIDE = 3;
const FILL = 4;
const SEARCH = 5;
const SETTLE = 6;

/** In place of a leaf or a histogram. */
export const NONE = -1;
/** With fewer bins than this to add to, collecting from a second lane costs more than it saves. */
const SHARED_CELLS = 10_000;

/** Where a node's rows are. `leaf` numbers its span of each block's list, which its first child inherits. */
export interface Place {
  leaf: number;
  depth: number;
}

/** A node's best column. */
export interface Finding {
  gain: number;
  column: number;
}

export class Steps {
  readonly crew: Crew;
  private readonly searcher: Searcher;
  /** How many lanes have filled the partial histograms. */
  private filledLanes = 1;

  constructor(
    readonly store: Store,
    private readonly rules: SearchRules & { classCount: number },
    signals: Int32Array,
  ) {
    this.searcher = new Searcher(store, rules);
    this.crew = new Crew(signals, (lane, lanes) => this.work(lane, lanes));
  }

  /** Completes the binning. */
  interleave(): void {
    this.take(this.store.layout.lanes, [INTERLEAVE]);
  }

  /** Works out the rows' sums for an output's next tree, and fills the root's histogram. */
  start(output: number, meanWeight: number): { units: Units; root: Totals } {
    const { store } = this;
    const { at, blockCount, lanes } = store.layout;
    this.take(lanes, [DIFFERENTIATE, output]);
    let [gradients, hessians] = [0, 0];
    for (let block = 0; block < blockCount; block++) {
      gradients += store.floats[at.blockTotals / 8 + 2 * block];
      hessians += store.floats[at.blockTotals / 8 + 2 * block + 1];
    }
    const units = unitsFor(gradients, hessians);
    this.searcher.rowWeight = meanWeight / units.hessian;
    this.filledLanes = lanes;
    this.take(lanes, [QUANTIZE, 1 / units.gradient, 1 / units.hessian]);
    const root = { gradient: 0, hessian: 0, rows: 0 };
    for (let block = 0; block < blockCount; block++) store.addTo(root, at.blockTotals + SUM * block);
    return { units, root };
  }

  /** Gives the rows of a cut's second side to another leaf. While they are cached, it fills for `filled`, or `NONE`. */
  divide(parent: Place & Totals, { column, sides }: Cut, second: number, filled: number): void {
    this.store.sides.set(sides);
    this.filledLanes = this.lanesFor(parent);
    this.take(this.filledLanes, [DIVIDE, parent.leaf, parent.depth, column, second, filled]);
  }

  fill(node: Place & Totals): void {
    this.filledLanes = this.lanesFor(node);
    this.take(this.filledLanes, [FILL, node.leaf, node.depth]);
  }

  /**
   * Collects what was filled as the node's histogram, and finds its best column. The sibling's histogram is as yet their
   * parent's: the node's is taken from it, and it is searched too.
   */
  search(node: SearchedNode, sibling?: SearchedNode): Finding[] {
    const { findings, layout } = this.store;
    const other = sibling ?? { ...node, histogram: NONE };
    const lanes = layout.histogramBytes / SUM < SHARED_CELLS / 10 ? 1 : layout.lanes;
    this.take(lanes, [
      SEARCH,
      this.filledLanes,
      this.searcher.rowWeight,
      ...[node.histogram, node.gradient, node.hessian, node.rows],
      ...[other.histogram, other.gradient, other.hessian, other.rows],
    ]);
    return (sibling ? [0, 1] : [0]).map((child) => {
      const best = { gain: 0, column: NONE };
      for (let lane = 0; lane < lanes; lane++) {
        const at = (lane * CACHE_LINE) / 8 + 1 + 2 * child;
        const [gain, column] = [findings[at], findings[at + 1]];
        if (gain > best.gain || (gain === best.gain && column < best.column)) Object.assign(best, { gain, column });
      }
      return best;
    });
  }

  cutOf(node: SearchedNode, column: number): Cut {
    return this.searcher.cutOf(node, column);
  }

  /** Adds each leaf's step to its rows' scores, and returns each one's squared error, in the tree's units. */
  settle(output: number, leaves: (Place & Totals)[], steps: number[]): number[] {
    const { store } = this;
    const { blockCount, maxLeaves, lanes } = store.layout;
    for (const { leaf, depth, gradient, hessian } of leaves)
      store.steps.set([depth, gradient / hessian, steps[leaf]], 3 * leaf);
    this.take(lanes, [SETTLE, output, leaves.length]);
    return leaves.map(({ leaf }) => {
      let squares = 0;
      for (let block = 0; block < blockCount; block++) squares += store.squares[block * maxLeaves + leaf];
      return squares;
    });
  }

  private lanesFor({ rows }: Totals): number {
    const { lanes, binStarts } = this.store.layout;
    return rows * binStarts.length < SHARED_CELLS ? 1 : lanes;
  }

  private take(lanes: number, command: number[]): void {
    for (let at = 0; at < command.length; at++) this.store.command[at] = command[at];
    this.crew.lead(lanes);
  }

  private work(lane: number, lanes: number): void {
    const { store } = this;
    const { command } = store;
    const step = command[0];
    if (step === SEARCH) {
      this.searchColumns(lane, lanes);
      return;
    }
    for (let block = lane; block < store.layout.blockCount; block += lanes) {
      if (step === DIVIDE) this.divideBlock(block, lane);
      else if (step === FILL) this.fillBlock(block, lane, command[1] | 0, command[2] | 0);
      else if (step === DIFFERENTIATE) differentiate(store, block, this.rules.classCount, command[1] | 0);
      else if (step === QUANTIZE) this.quantizeBlock(block, lane);
      else if (step === SETTLE) this.settleBlock(block);
      else interleave(store, block);
    }
  }

  private quantizeBlock(block: number, lane: number): void {
    const { store } = this;
    const { at, blockRows, maxLeaves } = store.layout;
    const [sums, rows] = [at.sums + SUM * block * blockRows, store.rowsIn(block)];
    store.kernels.quantize(sums, sums + SUM * rows, store.command[1], store.command[2], at.blockTotals + SUM * block);
    store.spans[2 * block * maxLeaves] = 0;
    store.spans[2 * block * maxLeaves + 1] = 2 * rows;
    this.fillBlock(block, lane, 0, 0);
  }

  private divideBlock(block: number, lane: number): void {
    const { store } = this;
    const { command, spans } = store;
    const { at, blockRows, maxLeaves, columnStarts } = store.layout;
    const first = 2 * (block * maxLeaves + (command[1] | 0));
    const depth = command[2] | 0;
    const column = command[3] | 0;
    const second = 2 * (block * maxLeaves + (command[4] | 0));
    const from = spans[first];
    const to = spans[first + 1];
    let middle = from;
    if (from < to) {
      const source = store.listAt(block, depth);
      const target = store.listAt(block, depth + 1);
      const isWide = +store.isWide(column);
      const bins = at.byColumn + columnStarts[column] + ((block * blockRows) << isWide);
      middle =
        (store.kernels.partition(source + from, source + to, target + from, bins, isWide, at.sides) - target) | 0;
    }
    spans[first + 1] = middle;
    spans[second] = middle;
    spans[second + 1] = to;
    if (command[5] !== NONE) this.fillBlock(block, lane, command[5] | 0, depth + 1);
  }

  /** Adds a leaf's rows in a block to the lane's partial histogram. */
  private fillBlock(block: number, lane: number, leaf: number, depth: number): void {
    const { store } = this;
    const { at, blockRows, maxLeaves, narrow, wide, stride, binStarts, columnStarts, histogramBytes } = store.layout;
    const list = store.listAt(block, depth);
    const from = list + store.spans[2 * (block * maxLeaves + leaf)];
    const to = list + store.spans[2 * (block * maxLeaves + leaf) + 1];
    if (from === to) return;
    const first = block * blockRows;
    const sums = at.sums + SUM * first;
    const partial = at.partials + lane * histogramBytes;
    const spare = binStarts.length - 1;
    const bins = at.byRow + first * stride;
    if (depth > 0) store.kernels.fetch(from, to, sums, bins, stride);
    for (let place = 0; place < stride; place += 4) {
      store.kernels.fillFour(
        from,
        to,
        sums,
        bins + place,
        stride,
        partial + binStarts[narrow[place]],
        partial + binStarts[place + 1 < narrow.length ? narrow[place + 1] : spare],
        partial + binStarts[place + 2 < narrow.length ? narrow[place + 2] : spare],
        partial + binStarts[place + 3 < narrow.length ? narrow[place + 3] : spare],
      );
    }
    for (const column of wide) {
      store.kernels.fillWide(
        from,
        to,
        sums,
        at.byColumn + columnStarts[column] + 2 * first,
        partial + binStarts[column],
      );
    }
  }

  private searchColumns(lane: number, lanes: number): void {
    const { store, searcher } = this;
    const { command, findings, kernels } = store;
    const { at, binStarts, histogramBytes } = store.layout;
    searcher.rowWeight = command[2];
    const nodeAt = (from: number): SearchedNode => ({
      histogram: command[from] | 0,
      gradient: command[from + 1],
      hessian: command[from + 2],
      rows: command[from + 3] | 0,
    });
    const nodes = command[7] === NONE ? [nodeAt(3)] : [nodeAt(3), nodeAt(7)];
    const own = (lane * CACHE_LINE) / 8 + 1;
    findings.fill(0, own, own + 4);
    for (let column = lane; column < binStarts.length - 1; column += lanes) {
      const bytes = binStarts[column + 1] - binStarts[column];
      const partial = at.partials + binStarts[column];
      const bins = store.binsAt(nodes[0].histogram, column);
      kernels.collect(partial, partial + bytes, command[1], histogramBytes, bins);
      if (nodes.length > 1) {
        const parent = store.binsAt(nodes[1].histogram, column);
        kernels.subtract(parent, parent + bytes, bins);
      }
      for (let child = 0; child < nodes.length; child++) {
        const gain = searcher.gainOf(nodes[child], column, lane);
        if (gain <= findings[own + 2 * child]) continue;
        findings[own + 2 * child] = gain;
        findings[own + 2 * child + 1] = column;
      }
    }
  }

  private settleBlock(block: number): void {
    const { store } = this;
    const { command, spans, steps } = store;
    const { at, blockRows, blockCount, maxLeaves } = store.layout;
    const sums = at.sums + SUM * block * blockRows;
    const scores = at.scores + 8 * (command[1] * blockCount + block) * blockRows;
    for (let leaf = 0; leaf < command[2]; leaf++) {
      const span = block * maxLeaves + leaf;
      const list = store.listAt(block, steps[3 * leaf] | 0);
      const from = list + spans[2 * span];
      const to = list + spans[2 * span + 1];
      store.squares[span] =
        from < to ? store.kernels.settle(from, to, sums, scores, steps[3 * leaf + 1], steps[3 * leaf + 2]) : 0;
    }
  }
}
