// Grows one tree leaf by leaf, always splitting the one that gains most. Of two children only the smaller has its
// histogram filled from the rows; the other's is what that leaves of their parent's.

import FlatQueue from "flatqueue";
import { range } from "../../base/numbers";
import type { StopReason } from "../../model/format/schema";
import { flatten, newLeaf, type Tree, type TreeNode } from "../../model/tree";
import type { Units } from "./loss";
import type { Cut, SearchedNode, SearchRules } from "./search";
import { type Finding, NONE, type Place, type Steps } from "./steps";
import type { Totals } from "./store";

/**
 * The most that a leaf adds to log odds, before the learning rate. Where the model is sure and wrong there is next to
 * no curvature, and a full Newton step would overshoot by thousands.
 */
const MAX_LOG_ODDS_STEP = 10;

export interface GrowthRules extends SearchRules {
  classCount: number;
  maxDepth: number;
  minSplit: number;
  learningRate: number;
  meanWeight: number;
}

interface Node extends SearchedNode, Place {
  shown: TreeNode;
  cut?: Cut;
}

class Grower {
  private readonly frontier = new FlatQueue<Node>();
  /** By their numbers. */
  private readonly leaves: Node[] = [];
  /** Parents before their children. */
  private readonly splits: TreeNode[] = [];
  private readonly freeHistograms: number[];

  constructor(
    private readonly steps: Steps,
    private readonly rules: GrowthRules,
    private readonly units: Units,
  ) {
    this.freeHistograms = range(steps.store.layout.histogramCount).reverse();
  }

  grow(totals: Totals, output: number, checkCancelled: () => void): Tree {
    const root = this.addLeaf(totals, 0, 0);
    this.search(root);
    while (this.hasRoom() && this.frontier.length > 0) {
      checkCancelled();
      this.split(this.frontier.pop() as Node);
    }
    this.finish(output);
    return flatten(root.shown);
  }

  private hasRoom(): boolean {
    return this.leaves.length < this.steps.store.layout.maxLeaves;
  }

  private addLeaf({ gradient, hessian, rows }: Totals, leaf: number, depth: number): Node {
    const { units } = this;
    const weight = hessian * units.hessian;
    const summary = { rows, weight, impurity: 0, outputs: [(gradient * units.gradient) / weight] };
    const shown = newLeaf(summary, this.limitAt(rows, depth));
    this.leaves[leaf] = { gradient, hessian, rows, histogram: NONE, leaf, depth, shown, cut: undefined };
    return this.leaves[leaf];
  }

  private limitAt(rows: number, depth: number): StopReason | undefined {
    const { maxDepth, minSplit, minLeaf } = this.rules;
    if (depth >= maxDepth) return "max-depth";
    return rows < minSplit ? "min-split" : rows < 2 * minLeaf ? "min-leaf" : undefined;
  }

  private split(parent: Node): void {
    const { steps } = this;
    const cut = parent.cut as Cut;
    const { column, threshold, fallback, details, totals } = cut;
    const rest = {
      gradient: parent.gradient - totals.gradient,
      hessian: parent.hessian - totals.hessian,
      rows: parent.rows - totals.rows,
    };
    const first = this.addLeaf(totals, parent.leaf, parent.depth + 1);
    const second = this.addLeaf(rest, this.leaves.length, parent.depth + 1);
    parent.shown.split = { column, threshold, fallback, details };
    parent.shown.children = [first.shown, second.shown];
    this.splits.push(parent.shown);
    const [smaller, larger] = first.rows <= second.rows ? [first, second] : [second, first];
    // The limits stop the smaller child first.
    const goesOn = this.hasRoom() && !larger.shown.stop;
    steps.divide(parent, cut, second.leaf, goesOn ? smaller.leaf : NONE);
    if (!goesOn) {
      this.release(parent);
    } else if (parent.histogram !== NONE) {
      larger.histogram = parent.histogram;
      this.search(smaller, larger);
    } else {
      this.search(smaller);
      steps.fill(larger);
      this.search(larger);
    }
  }

  /** Searches the node whose rows were last filled in, and any sibling that holds their parent's histogram. */
  private search(node: Node, sibling?: Node): void {
    node.histogram = this.freeHistograms.pop() as number;
    const findings = this.steps.search(node, sibling);
    this.offer(node, findings[0]);
    if (sibling) this.offer(sibling, findings[1]);
  }

  private offer(node: Node, { gain, column }: Finding): void {
    if (gain === 0) node.shown.stop ??= "no-gain";
    if (!node.shown.stop) {
      node.cut = this.steps.cutOf(node, column);
      this.frontier.push(node, -gain);
    }
    // One histogram is always free, for the next search.
    if (node.shown.stop || this.freeHistograms.length === 0) this.release(node);
  }

  private release(node: Node): void {
    if (node.histogram !== NONE) this.freeHistograms.push(node.histogram);
    node.histogram = NONE;
  }

  /** Takes the leaves' steps, which tells their impurities, and pools those up to the root. */
  private finish(output: number): void {
    const { leaves, units } = this;
    const { classCount, learningRate } = this.rules;
    // Each class's tree takes no account of the others', so together they would overstep (Friedman, 2001).
    const share = classCount > 2 ? (classCount - 1) / classCount : 1;
    const most = classCount > 0 ? MAX_LOG_ODDS_STEP : Infinity;
    const values = leaves.map(({ shown }) => Math.max(-most, Math.min(most, share * shown.outputs[0])));
    const squares = this.steps.settle(
      output,
      leaves,
      values.map((value) => learningRate * value),
    );
    for (const { leaf, shown, hessian, gradient } of leaves) {
      const isPure = squares[leaf] <= (1e-24 * gradient ** 2) / hessian;
      shown.impurity = isPure ? 0 : (squares[leaf] / hessian) * (units.gradient / units.hessian) ** 2;
      shown.stop = isPure ? "pure" : (shown.stop ?? "max-leaves");
    }
    for (const node of this.splits.reverse()) {
      for (const { weight, impurity, outputs } of node.children ?? []) {
        node.impurity += (weight / node.weight) * (impurity + (outputs[0] - node.outputs[0]) ** 2);
      }
    }
    // The first root's mean is nothing but rounding.
    for (const { outputs, impurity } of this.splits) if (outputs[0] ** 2 < 1e-18 * impurity) outputs[0] = 0;
    for (const { leaf, shown } of leaves) shown.outputs[0] = values[leaf];
  }
}

/** Grows an output's next tree, and adds it to the rows' scores. */
export function growNextTree(steps: Steps, rules: GrowthRules, output: number, checkCancelled: () => void): Tree {
  const { units, root } = steps.start(output, rules.meanWeight);
  return new Grower(steps, rules, units).grow(root, output, checkCancelled);
}
