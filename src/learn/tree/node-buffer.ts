// A tree while it grows. Its nodes are records in one array, since linked objects would keep the garbage collector
// busy. They are numbered as they are added, with siblings side by side.
import type { StopReason } from "../../model/format/schema";
import {
  blankTree,
  leafAt,
  type Split,
  type SplitDetails,
  type Summary,
  splitAt,
  stopCode,
  type Tree,
} from "../../model/tree";

// A record's fields.
const ROWS = 0;
const WEIGHT = 1;
const IMPURITY = 2;
const STOP = 3;
const COLUMN = 4;
const THRESHOLD = 5;
const FALLBACK = 6;
const FIRST_CHILD = 7;
const CHILD_COUNT = 8;
const OUTPUTS_START = 9;
const OUTPUTS_END = 10;
const STRIDE = 11;

function doubled(values: Float64Array): Float64Array {
  const larger = new Float64Array(2 * values.length);
  larger.set(values);
  return larger;
}

export class NodeBuffer {
  size = 0;
  private records: Float64Array = new Float64Array(16 * STRIDE);
  /** Each output that is not zero, after its position. Among many classes, most nodes hold only a few. */
  private outputs: Float64Array = new Float64Array(64);
  private outputsEnd = 0;
  private readonly details = new Map<number, SplitDetails>();

  constructor(private readonly width: number) {}

  /** Adds a leaf, and returns its node number. */
  addLeaf({ rows, weight, impurity, outputs }: Summary, stop: StopReason | undefined): number {
    const at = this.size * STRIDE;
    if (at === this.records.length) this.records = doubled(this.records);
    const { records } = this;
    records[at + ROWS] = rows;
    records[at + WEIGHT] = weight;
    records[at + IMPURITY] = impurity;
    records[at + STOP] = stopCode(stop);
    records[at + COLUMN] = -1;
    records[at + OUTPUTS_START] = this.outputsEnd;
    for (let output = 0; output < this.width; output++) {
      if (outputs[output] === 0) continue;
      if (this.outputsEnd === this.outputs.length) this.outputs = doubled(this.outputs);
      this.outputs[this.outputsEnd++] = output;
      this.outputs[this.outputsEnd++] = outputs[output];
    }
    records[at + OUTPUTS_END] = this.outputsEnd;
    return this.size++;
  }

  stop(node: number, reason: StopReason | undefined): void {
    this.records[node * STRIDE + STOP] = stopCode(reason);
  }

  /** Turns a leaf into a split, whose children are the next `childCount` leaves to be added. */
  split(node: number, { column, threshold, fallback, details }: Split, childCount: number): void {
    const { records } = this;
    const at = node * STRIDE;
    records[at + COLUMN] = column;
    records[at + THRESHOLD] = threshold;
    records[at + FALLBACK] = fallback;
    records[at + FIRST_CHILD] = this.size;
    records[at + CHILD_COUNT] = childCount;
    if (details) this.details.set(node, details);
  }

  /** Puts a branch that was grown elsewhere in place of the leaf that it grew from. */
  graft(leaf: number, branch: Tree): void {
    const { childStart, children } = branch;
    const nodes = new Int32Array(branch.size);
    nodes[0] = leaf;
    this.stop(leaf, leafAt(branch, 0).stop);
    for (let id = 0; id < branch.size; id++) {
      if (branch.column[id] >= 0) this.split(nodes[id], splitAt(branch, id), childStart[id + 1] - childStart[id]);
      for (let slot = childStart[id]; slot < childStart[id + 1]; slot++) {
        const child = leafAt(branch, children[slot]);
        nodes[children[slot]] = this.addLeaf(child, child.stop);
      }
    }
  }

  /** Numbers the nodes depth first. */
  finish(): Tree {
    const { records, outputs, width } = this;
    const tree = blankTree(this.size, width);
    // Each node that waits for its number, above the place in `children` where that will go.
    const waiting = [-1, 0];
    for (let id = 0; id < this.size; id++) {
      const node = waiting.pop() as number;
      const slot = waiting.pop() as number;
      const at = node * STRIDE;
      if (slot >= 0) tree.children[slot] = id;
      const childCount = records[at + CHILD_COUNT] | 0;
      const firstChild = records[at + FIRST_CHILD] | 0;
      tree.childStart[id + 1] = tree.childStart[id] + childCount;
      for (let child = childCount - 1; child >= 0; child--)
        waiting.push(tree.childStart[id] + child, firstChild + child);
      tree.rows[id] = records[at + ROWS];
      tree.weight[id] = records[at + WEIGHT];
      tree.impurity[id] = records[at + IMPURITY];
      tree.stop[id] = records[at + STOP];
      tree.column[id] = records[at + COLUMN];
      tree.threshold[id] = records[at + THRESHOLD];
      tree.fallback[id] = records[at + FALLBACK];
      for (let pair = records[at + OUTPUTS_START]; pair < records[at + OUTPUTS_END]; pair += 2)
        tree.outputs[id * width + outputs[pair]] = outputs[pair + 1];
      const details = childCount > 0 && this.details.get(node);
      if (details) tree.details.set(id, details);
    }
    return tree;
  }
}
