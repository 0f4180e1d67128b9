// The best cut of one column of a node's histogram: a threshold between two bins, or two groups of levels.
// Gains are in the tree's units: the fall in the working residuals' squared error, Σ G² / H after less before.

import type { Split } from "../../model/tree";
import type { Dataset } from "../data/dataset";
import { thresholdBetween } from "../split/midpoint";
import { CACHE_LINE, MAX_LEVELS, SUM } from "./layout";
import type { Store, Totals } from "./store";

/** A level of fewer rows in a node is thin. The thin ones stay together, since apart they would split by chance. */
const THIN_ROWS = 10;
/** Up to this many levels have too few groupings to win by chance. */
const UNGUARDED_LEVELS = 4;
/** Past that, each level and each side counts as having rows of this hessian and no residual besides its own. */
const SMOOTHING = 10;
/** A side's hessian is at least this, since its step is divided by it. */
const LEAST_HESSIAN = 1e-3;
/** Gains closer than this share are tied. */
const TIE = 1e-10;

/** A node as the search sees it. */
export interface SearchedNode extends Totals {
  histogram: number;
}

export interface SearchRules extends Pick<Dataset, "levelCounts" | "shortens"> {
  minLeaf: number;
}

export interface Cut extends Split {
  /** For each bin, the child that takes it. */
  sides: Uint8Array;
  /** The first child's. */
  totals: Totals;
}

// A category's groups, which are its levels but for the thin ones, and their order.
const groupBins = new Int32Array(MAX_LEVELS + 2);
const groupTotals = new Float64Array(3 * (MAX_LEVELS + 2));
const groupMeans = new Float64Array(MAX_LEVELS + 2);
const groupOrder = new Int32Array(MAX_LEVELS + 2);
/** In place of a bin: the thin levels. */
const POOL = -1;

function sortGroups(count: number): void {
  if (count > 64) {
    groupOrder.subarray(0, count).sort((a, b) => groupMeans[a] - groupMeans[b] || a - b);
    return;
  }
  for (let next = 1; next < count; next++) {
    let at = next;
    for (; at > 0 && groupMeans[groupOrder[at - 1]] > groupMeans[next]; at--) groupOrder[at] = groupOrder[at - 1];
    groupOrder[at] = next;
  }
}

export class Searcher {
  /** The mean weight of a row, in the hessian's units. Hessians above are in multiples of it. */
  rowWeight = 1;
  /** What the last search found: how many bins or groups go first, and whether a number's missing values do. */
  private firstCount = 0;
  private isMissingFirst = false;

  constructor(
    private readonly store: Store,
    private readonly rules: SearchRules,
  ) {}

  /** What a column's best cut gains; 0 if none is allowed, or gains more than rounding could. */
  gainOf(node: SearchedNode, column: number, lane: number): number {
    const least = (TIE * node.gradient ** 2) / node.hessian;
    const gain =
      this.rules.levelCounts[column] > 0
        ? this.searchLevels(node, column, least)
        : this.searchThresholds(node, column, least, lane);
    return gain > least ? gain : 0;
  }

  /** The cut itself, of a column that gains. */
  cutOf(node: SearchedNode, column: number): Cut {
    this.gainOf(node, column, 0);
    return this.rules.levelCounts[column] > 0 ? this.levelCut(node, column) : this.thresholdCut(node, column);
  }

  /** Missing values are tried on the second side, where they may be alone, and then on the first. */
  private searchThresholds(node: SearchedNode, column: number, least: number, lane: number): number {
    const { store } = this;
    const { gradient, hessian, rows } = node;
    const { minLeaf } = this.rules;
    const missing = store.binsAt(node.histogram, column);
    const end = missing + SUM * store.binCount(column);
    const found = store.layout.at.findings + lane * CACHE_LINE;
    const leastHessian = Math.max(1, LEAST_HESSIAN * this.rowWeight);
    let best = least;
    for (let side = 1; side >= (store.rowsAt(missing) > 0 ? 0 : 1); side--) {
      const start = side === 0 ? missing : store.layout.at.zero;
      const gain = store.kernels.scan(
        missing + SUM,
        end,
        start,
        gradient,
        hessian,
        minLeaf,
        rows - minLeaf,
        leastHessian,
        best,
        found,
      );
      if (gain === best) continue;
      best = gain;
      this.isMissingFirst = side === 0;
      this.firstCount = ((store.words[found >>> 2] >>> 0) - missing) / SUM;
    }
    return best;
  }

  /** The threshold lies midway between the node's own neighbouring bins. */
  private thresholdCut(node: SearchedNode, column: number): Cut {
    const { store, firstCount, isMissingFirst } = this;
    const [missing, count, bounds] = [
      store.binsAt(node.histogram, column),
      store.binCount(column),
      store.boundsOf(column),
    ];
    const totals = { gradient: 0, hessian: 0, rows: 0 };
    for (let bin = isMissingFirst ? 0 : 1; bin <= firstCount; bin++) store.addTo(totals, missing + SUM * bin);
    let above = firstCount + 1;
    while (above < count && store.rowsAt(missing + SUM * above) === 0) above++;
    const shortens = this.rules.shortens?.[column];
    const threshold =
      above < count ? thresholdBetween(bounds[2 * firstCount + 1], bounds[2 * above], shortens) : Infinity;
    const fallback = store.rowsAt(missing) > 0 ? +!isMissingFirst : +(2 * totals.rows <= node.rows);
    const sides = new Uint8Array(count).fill(1, firstCount + 1);
    sides[0] = fallback;
    return { column, threshold, fallback, sides, totals };
  }

  /** Lists a node's groups, with the pool last, and returns how many there are. */
  private findGroups(node: SearchedNode, column: number): number {
    const { store } = this;
    const [first, bins] = [store.binsAt(node.histogram, column), store.binCount(column)];
    const thin = this.rules.levelCounts[column] > UNGUARDED_LEVELS ? THIN_ROWS : 1;
    let [count, gradient, hessian, rows] = [0, node.gradient, node.hessian, node.rows];
    for (let bin = 0, sum = first; bin < bins; bin++, sum += SUM) {
      if (store.rowsAt(sum) < thin) continue;
      gradient -= groupTotals[3 * count] = store.gradientAt(sum);
      hessian -= groupTotals[3 * count + 1] = store.hessianAt(sum);
      rows -= groupTotals[3 * count + 2] = store.rowsAt(sum);
      groupBins[count++] = bin;
    }
    if (rows === 0) return count;
    groupTotals[3 * count] = gradient;
    groupTotals[3 * count + 1] = hessian;
    groupTotals[3 * count + 2] = rows;
    groupBins[count] = POOL;
    return count + 1;
  }

  /** Tries the cuts of the groups ordered by their means, among which is the best grouping. */
  private searchLevels(node: SearchedNode, column: number, least: number): number {
    const count = this.findGroups(node, column);
    const isMany = this.rules.levelCounts[column] > UNGUARDED_LEVELS;
    const smoothing = isMany ? SMOOTHING * this.rowWeight : 0;
    for (let group = 0; group < count; group++) {
      groupMeans[group] = groupTotals[3 * group] / (groupTotals[3 * group + 1] + smoothing);
      groupOrder[group] = group;
    }
    sortGroups(count);
    const minLeaf = this.rules.minLeaf;
    const leastHessian = LEAST_HESSIAN * this.rowWeight;
    const before = node.gradient ** 2 / node.hessian;
    let [best, gradient, hessian, rows] = [least, 0, 0, 0];
    for (let taken = 1; taken < count; taken++) {
      const group = groupOrder[taken - 1];
      gradient += groupTotals[3 * group];
      hessian += groupTotals[3 * group + 1];
      rows += groupTotals[3 * group + 2];
      const rest = node.hessian - hessian;
      if (Math.min(rows, node.rows - rows) < minLeaf || Math.min(hessian, rest) < leastHessian) continue;
      const gain =
        gradient ** 2 / (hessian + smoothing) + (node.gradient - gradient) ** 2 / (rest + smoothing) - before;
      if (gain <= best * (1 + TIE)) continue;
      best = gain;
      this.firstCount = taken;
    }
    return best;
  }

  /** The first child has the earliest level. A level that the node never saw goes with the missing, or the thin. */
  private levelCut(node: SearchedNode, column: number): Cut {
    const { store } = this;
    const [first, count, bounds] = [
      store.binsAt(node.histogram, column),
      store.binCount(column),
      store.boundsOf(column),
    ];
    const low = Array.from(groupOrder.subarray(0, this.firstCount), (group) => groupBins[group]);
    const thin = this.rules.levelCounts[column] > UNGUARDED_LEVELS ? THIN_ROWS : 1;
    const sides = new Uint8Array(count);
    const poolSide = +!low.includes(POOL);
    let hasPool = false;
    const present: number[] = [];
    for (let bin = 0; bin < count; bin++) {
      const rows = store.rowsAt(first + SUM * bin);
      sides[bin] = rows < thin ? poolSide : 1;
      hasPool ||= rows > 0 && rows < thin;
      if (rows > 0) present.push(bin);
    }
    for (const bin of low) if (bin !== POOL) sides[bin] = 0;
    const levels = present.filter((bin) => bin > 0);
    if (sides[levels[0]] === 1) for (let bin = 0; bin < count; bin++) sides[bin] ^= 1;
    const totals = { gradient: 0, hessian: 0, rows: 0 };
    for (const bin of present) if (sides[bin] === 0) store.addTo(totals, first + SUM * bin);
    const fallback = present[0] === 0 || hasPool ? sides[0] : +(2 * totals.rows <= node.rows);
    const listed = { codes: levels.map((bin) => bounds[2 * bin]), branches: levels.map((bin) => sides[bin]) };
    return { column, threshold: NaN, fallback, details: { levels: listed }, sides, totals };
  }
}
