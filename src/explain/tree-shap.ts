// Exact path-dependent TreeSHAP for one tree, by quadrature.
//
// For a column on the path to a node, `cover` is the share of the training weight that its splits let through, and
// `taken` the share of the row: 1 or 0, or between where the row is shared out. The column's factor at a point t of
// [0, 1] is `cover * (1 - t) + taken * t`, and a leaf adds to the column's Shapley value
//
//   value * (taken - cover) * the integral of the product of the path's other factors.
//
// 1. On the way down, each node gets the `product` of its path's factors at the quadrature's points.
// 2. On the way up, it gets the sum of value times product over the leaves `below` it.
// 3. Each edge credits its column with that sum times `(taken - cover) / factor`, less the same for the path's last edge
//    on that column, which has already counted these leaves.
//
// No factor is negative or above 1, so nothing cancels or overflows at any depth.

import { clamp } from "../base/numbers";
import type { Inputs } from "../model/model";
import { branchOf, UNPLACED } from "../model/route";
import { ALL_BRANCHES, splitAt, type Tree } from "../model/tree";
import { gaussLegendre, pointsFor, type Quadrature } from "./quadrature";

/** Rows walk a tree together, so that each edge's factors are worked out once for all of them. */
const MOST_ROWS = 128;
/** Fewer do in a deep tree, so that each of the walk's arrays stays near this length. */
const MOST_NUMBERS = 1 << 20;
/** A whole row left the column's path earlier, leaves it at this edge, or is still on it. Shared rows follow these. */
const WHOLE_KINDS = 3;
const STILL_ON = 2;

/** Where a tree's Shapley values are added: for each row `rowStride` numbers, by output and then by column. */
export interface Destination {
  sums: Float64Array;
  rowStride: number;
  /** The place of the tree's first output within a row. */
  offset: number;
}

/** By node: its share of its parent's training weight. Children that have none share alike. */
export function coverShares({ size, childStart, children, weight }: Tree): Float64Array {
  const shares = new Float64Array(size).fill(1);
  for (let id = 0; id < size; id++) {
    const [from, to] = [childStart[id], childStart[id + 1]];
    let total = 0;
    for (let slot = from; slot < to; slot++) total += weight[children[slot]];
    for (let slot = from; slot < to; slot++) {
      shares[children[slot]] = total > 0 ? weight[children[slot]] / total : 1 / (to - from);
    }
  }
  return shares;
}

/** The most nodes, and the most different columns, on any path. */
function longestPath({ size, column, childStart, children }: Tree, columnCount: number): [number, number] {
  const uses = new Int32Array(columnCount);
  let [depth, columns, mostDepth, mostColumns] = [0, 0, 0, 0];
  // A number past the tree's size stands for leaving that node.
  for (const stack = [0]; stack.length > 0; ) {
    const id = stack.pop() as number;
    if (id >= size) {
      depth--;
      if (--uses[column[id - size]] === 0) columns--;
    } else if (column[id] >= 0) {
      mostDepth = Math.max(mostDepth, ++depth);
      if (uses[column[id]]++ === 0) mostColumns = Math.max(mostColumns, ++columns);
      stack.push(id + size);
      for (let slot = childStart[id]; slot < childStart[id + 1]; slot++) stack.push(children[slot]);
    }
  }
  return [mostDepth + 1, mostColumns];
}

/** An edge of the path, and the node that it leads to. The first has no edge, and stands for a column's first use. */
class Level {
  node = 0;
  column = 0;
  nextBranch = 0;
  /** Whether some row stops at the node. */
  hasStops = false;
  cover = 1;
  /** The path's last edge on the same column. */
  earlier: Level = this;
  /** By row. `taken` is kept only for a shared row, which is a kind of its own. */
  readonly branches: Int32Array;
  readonly kinds: Int32Array;
  readonly taken: Float64Array;
  /** By kind of row, and point: step 3's multiplier, times the point's weight. */
  readonly credits: Float64Array;
  /** By row and point; `below` first by output. */
  readonly product: Float64Array;
  readonly below: Float64Array;

  constructor(rows: number, points: number, width: number) {
    this.branches = new Int32Array(rows);
    this.kinds = new Int32Array(rows).fill(STILL_ON);
    this.taken = new Float64Array(rows);
    this.credits = new Float64Array((WHOLE_KINDS + rows) * points);
    this.product = new Float64Array(rows * points).fill(1);
    this.below = new Float64Array(width * rows * points);
  }
}

/** Explains trees of `width` outputs for all the rows of `inputs`. Its memory serves one tree after another. */
export class TreeShap {
  private levels: Level[] = [];
  private room = { rows: 0, points: 0 };
  /** By kind of row, and point: what the edge in hand multiplies the product by. */
  private ratios = new Float64Array(0);
  private rule: Quadrature = gaussLegendre(1);
  /** The rows that are walking. */
  private first = 0;
  private count = 0;
  private hasSharedRows = false;

  constructor(
    private readonly inputs: Inputs,
    private readonly rowCount: number,
    private readonly width: number,
    private readonly checkCancelled: () => void,
  ) {}

  /** `values` has `width` numbers for each node at which a row can end. */
  add(tree: Tree, values: Float64Array, into: Destination): void {
    if (tree.column[0] < 0) return;
    const [depth, columns] = longestPath(tree, this.inputs.length);
    const points = pointsFor(columns);
    const rows = clamp(Math.floor(MOST_NUMBERS / (depth * points * this.width)), 1, Math.min(MOST_ROWS, this.rowCount));
    if (rows !== this.room.rows || points > this.room.points) {
      this.room = { rows, points };
      this.levels = [];
      this.ratios = new Float64Array((WHOLE_KINDS + rows) * points);
    }
    while (this.levels.length < depth) this.levels.push(new Level(rows, this.room.points, this.width));
    this.rule = gaussLegendre(points);
    const shares = coverShares(tree);
    const lastOnColumn = this.inputs.map(() => this.levels[0]);
    for (this.first = 0; this.first < this.rowCount; this.first += rows) {
      this.count = Math.min(rows, this.rowCount - this.first);
      this.walk(tree, shares, values, lastOnColumn, into);
    }
  }

  private walk(tree: Tree, shares: Float64Array, values: Float64Array, lastOnColumn: Level[], into: Destination): void {
    const { levels } = this;
    const { column, childStart, children } = tree;
    this.hasSharedRows = false;
    this.arrive(tree, levels[0], 0);
    for (let depth = 0; depth >= 0; ) {
      const parent = levels[depth];
      const { node } = parent;
      const branchCount = childStart[node + 1] - childStart[node];
      const branch = parent.nextBranch++;
      if (branch >= branchCount + +parent.hasStops) {
        if (depth-- === 0) break;
        lastOnColumn[parent.column] = parent.earlier;
        this.leave(parent, levels[depth], into);
        continue;
      }
      // Rows that stop take one more branch, which no training row took, to a leaf with the node's own answer.
      const isStop = branch === branchCount;
      const child = isStop ? node : children[childStart[node] + branch];
      const edge = levels[depth + 1];
      edge.column = column[node];
      edge.earlier = lastOnColumn[edge.column];
      this.cross(edge, parent.branches, isStop ? UNPLACED : branch, isStop ? 0 : shares[child]);
      if (isStop || column[child] < 0) {
        this.reachLeaf(edge, parent, values, child, into);
        continue;
      }
      this.multiply(edge, parent);
      lastOnColumn[edge.column] = edge;
      this.arrive(tree, edge, child);
      depth++;
    }
  }

  /** Routes every row at a node, whether or not it really comes there. */
  private arrive(tree: Tree, level: Level, node: number): void {
    if (node % 256 === 0) this.checkCancelled();
    const { inputs, first, count } = this;
    const { branches } = level;
    const split = splitAt(tree, node);
    const [values, { threshold }] = [inputs[split.column], split];
    level.node = node;
    level.nextBranch = 0;
    level.hasStops = false;
    level.below.fill(0, 0, this.width * count * this.rule.points.length);
    for (let row = 0; row < count; row++) {
      const high = +(values[first + row] > threshold);
      branches[row] = high;
      if (high + +(values[first + row] <= threshold) === 1) continue;
      const branch = branchOf(split, inputs, first + row);
      branches[row] = branch;
      if (branch === UNPLACED) level.hasStops = true;
      else if (branch === ALL_BRANCHES) this.hasSharedRows = true;
    }
  }

  /** Works out an edge's ratios and credits, and which of them each row takes. */
  private cross(edge: Level, branches: Int32Array, branch: number, share: number): void {
    const { count } = this;
    const points = this.rule.points.length;
    const { kinds } = edge;
    const kindsBefore = edge.earlier.kinds;
    edge.cover = edge.earlier.cover * share;
    for (let kind = 0; kind < WHOLE_KINDS; kind++) this.tabulate(edge, kind * points, +(kind > 0), +(kind > 1));
    for (let row = 0; row < count; row++) kinds[row] = +(kindsBefore[row] === STILL_ON) << +(branches[row] === branch);
    if (this.hasSharedRows) this.crossShared(edge, branches, branch, share);
  }

  private crossShared(edge: Level, branches: Int32Array, branch: number, share: number): void {
    const { kinds, taken, earlier } = edge;
    for (let row = 0; row < this.count; row++) {
      const wasShared = earlier.kinds[row] >= WHOLE_KINDS;
      if (!wasShared && branches[row] !== ALL_BRANCHES) continue;
      const before = wasShared ? earlier.taken[row] : +(earlier.kinds[row] === STILL_ON);
      taken[row] = before * (branches[row] === ALL_BRANCHES ? share : +(branches[row] === branch));
      kinds[row] = WHOLE_KINDS + row;
      this.tabulate(edge, kinds[row] * this.rule.points.length, before, taken[row]);
    }
  }

  private tabulate({ cover, earlier, credits }: Level, place: number, takenBefore: number, taken: number): void {
    const { points, weights } = this.rule;
    for (let at = 0; at < points.length; at++) {
      const t = points[at];
      const factorBefore = earlier.cover * (1 - t) + takenBefore * t;
      const factor = cover * (1 - t) + taken * t;
      // A factor of 0 is a branch that neither the row nor any training row takes, which counts for nothing.
      this.ratios[place + at] = factor > 0 ? factor / factorBefore : 0;
      credits[place + at] =
        factor > 0 ? weights[at] * ((taken - cover) / factor - (takenBefore - earlier.cover) / factorBefore) : 0;
    }
  }

  private multiply({ kinds, product }: Level, { product: above }: Level): void {
    const { count, ratios } = this;
    const points = this.rule.points.length;
    for (let row = 0, at = 0; row < count; row++) {
      for (let place = kinds[row] * points, end = at + points; at < end; at++, place++)
        product[at] = above[at] * ratios[place];
    }
  }

  /** `multiply` and `leave` in one, for a leaf. */
  private reachLeaf(edge: Level, parent: Level, values: Float64Array, leaf: number, into: Destination): void {
    const { count, ratios, width } = this;
    const points = this.rule.points.length;
    const { kinds, credits } = edge;
    const { product, below } = parent;
    const { sums, rowStride } = into;
    for (let output = 0; output < width; output++) {
      const value = values[leaf * width + output];
      const start = output * count * points;
      let target = this.targetOf(edge, output, into);
      for (let row = 0, at = 0; value !== 0 && row < count; row++, target += rowStride) {
        let credit = 0;
        for (let place = kinds[row] * points, end = at + points; at < end; at++, place++) {
          const term = value * product[at] * ratios[place];
          below[start + at] += term;
          credit += term * credits[place];
        }
        sums[target] += credit;
      }
    }
  }

  private leave(edge: Level, { below: above }: Level, into: Destination): void {
    const { count, width } = this;
    const points = this.rule.points.length;
    const { kinds, credits, below } = edge;
    const { sums, rowStride } = into;
    for (let output = 0, at = 0; output < width; output++) {
      let target = this.targetOf(edge, output, into);
      for (let row = 0; row < count; row++, target += rowStride) {
        let credit = 0;
        for (let place = kinds[row] * points, end = at + points; at < end; at++, place++) {
          above[at] += below[at];
          credit += below[at] * credits[place];
        }
        sums[target] += credit;
      }
    }
  }

  private targetOf({ column }: Level, output: number, { rowStride, offset }: Destination): number {
    return this.first * rowStride + offset + output * this.inputs.length + column;
  }
}
