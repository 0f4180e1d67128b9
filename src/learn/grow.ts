// The one grower. Near the root the crew shares each node's columns; further down, each takes whole branches.
import FlatQueue from "flatqueue";
import { allEnded, andThen, type Crew, type Soon, type Task } from "../base/crew";
import { range } from "../base/numbers";
import { InputError } from "../base/problems";
import { Random } from "../base/random";
import { formatCount } from "../base/text";
import type { StopReason } from "../model/format";
import type { Tree } from "../model/tree";
import { arrangesOnDemand } from "./arrange";
import { observedThresholds } from "./c45";
import { withCompacted } from "./compact";
import { C45_MARGIN, type Cut, hasDistinctRows, type NodeSpan, summarizeSpan } from "./cuts";
import type { Dataset, Rules, Sample } from "./dataset";
import { divide } from "./divide";
import { Draft } from "./draft";
import { acceptableCuts, bestCuts, searchTask } from "./search";
import { acrossColumns, type Span, withWorkspace } from "./workspace";

const MAX_NODES = 4_000_000;
const MAX_CLASS_COUNTS = 100_000_000;
const MAX_TIES_LISTED = 10;

/** A leaf that may yet be split. */
interface Bud {
  node: number;
  span: NodeSpan;
  depth: number;
}

function stopBeforeSearch({ summary }: NodeSpan, depth: number, rules: Rules): StopReason | undefined {
  if (summary.isPure) return "pure";
  if (depth >= rules.maxDepth) return "max-depth";
  const size = (rules.algorithm === "c45" ? summary.weight : summary.rows) + C45_MARGIN;
  if (size < rules.minSplit) return "min-split";
  if (size < 2 * rules.minLeaf) return "min-leaf";
  return rules.minCost > 0 && summary.weight * summary.impurity <= rules.minCost ? "pruned" : undefined;
}

class Grower {
  /** Buds with their best cuts: the largest improvement first under a leaf budget, and otherwise the deepest. */
  private readonly frontier = new FlatQueue<{ bud: Bud; cuts: Cut[] }>();
  private readonly unopened: Bud[] = [];
  private readonly handedOff: Bud[] = [];
  private readonly columns: number[];
  private readonly random?: Random;
  private readonly handOffSize: number;
  private readonly maxNodes: number;
  private readonly draft: Draft;
  private leaves = 1;

  constructor(
    private readonly root: NodeSpan,
    private readonly rules: Rules,
    private readonly crew: Crew,
  ) {
    const { data } = root.space;
    this.draft = new Draft(root.summary.outputs.length);
    this.columns = range(data.inputs.length);
    this.random = rules.draw && new Random(rules.draw.seed);
    // Draws follow one another, so they must be made in the same order for any size of crew.
    const canHandOff = crew.size > 1 && !rules.draw && rules.maxLeaves === Number.POSITIVE_INFINITY;
    this.handOffSize = canHandOff ? (root.end - root.start) / (4 * crew.size) : 0;
    this.maxNodes = Math.min(MAX_NODES, Math.floor(MAX_CLASS_COUNTS / data.classCount));
  }

  async grow(depth: number, forced?: Cut): Promise<Tree> {
    const { root, draft } = this;
    if (forced) await this.split({ node: draft.addLeaf(root.summary, undefined), span: root, depth }, [forced]);
    else this.sprout(root, depth);
    while (this.unopened.length + this.frontier.length > 0) {
      this.crew.checkCancelled();
      const bud = this.unopened.pop();
      const step = bud ? this.open(bud) : this.splitNext();
      if (step) await step;
    }
    await this.growHandedOff();
    return draft.finish();
  }

  /** Finds a bud's best cuts and queues it, or says why it stays a leaf. */
  private open(bud: Bud): Soon<undefined> {
    const { node, span, depth } = bud;
    const { rules, columns } = this;
    if (span.space.isShared && span.end - span.start <= this.handOffSize) {
      this.handedOff.push(bud);
      return undefined;
    }
    this.random?.shuffle(columns, rules.draw?.columns);
    return andThen(acrossColumns(searchTask, { span, columns, rules, forBest: true }, this.crew), (found) => {
      const cuts = bestCuts(acceptableCuts(found, span, rules), span, rules);
      if (cuts.length === 0)
        this.draft.stop(node, found.length > 0 ? "no-gain" : hasDistinctRows(span) ? "min-leaf" : "identical");
      else this.frontier.push({ bud, cuts }, Number.isFinite(rules.maxLeaves) ? -cuts[0].improvement : -depth);
      return undefined;
    });
  }

  private splitNext(): Soon<undefined> {
    const { bud, cuts } = this.frontier.pop() as { bud: Bud; cuts: Cut[] };
    const { multiway, levels } = cuts[0];
    const added = multiway && levels ? levels.codes.length - 1 : 1;
    if (this.leaves + added <= this.rules.maxLeaves) return this.split(bud, cuts);
    this.draft.stop(bud.node, "max-leaves");
    return undefined;
  }

  private split({ node, span, depth }: Bud, cuts: Cut[]): Soon<undefined> {
    const { rules, crew, columns } = this;
    const needsOrders = (child: NodeSpan): boolean =>
      !arrangesOnDemand(rules, span.space.data) && !stopBeforeSearch(child, depth + 1, rules);
    return andThen(divide(span, cuts[0], { rules, crew, columns, needsOrders }), ({ split, children }) => {
      if (cuts.length > 1 && !rules.draw) {
        split.details = { ...split.details, tiedWith: cuts.slice(1, MAX_TIES_LISTED + 1).map(({ column }) => column) };
      }
      this.checkRoomFor(children.length);
      this.draft.split(node, split, children.length);
      for (const child of children) this.sprout(child, depth + 1);
      this.leaves += children.length - 1;
      return undefined;
    });
  }

  private sprout(span: NodeSpan, depth: number): void {
    const stop = stopBeforeSearch(span, depth, this.rules);
    const node = this.draft.addLeaf(span.summary, stop);
    if (!stop) this.unopened.push({ node, span, depth });
  }

  private async growHandedOff(): Promise<void> {
    const size = ({ span }: Bud): number => span.end - span.start;
    const jobs = this.handedOff
      .sort((a, b) => size(b) - size(a))
      .map(async ({ node, span, depth }) => {
        const branch = await this.crew.run(branchTask, { span, depth, rules: this.rules });
        this.checkRoomFor(branch.size - 1);
        this.draft.graft(node, branch);
      });
    await allEnded(jobs);
  }

  private checkRoomFor(added: number): void {
    if (this.draft.size + added <= this.maxNodes) return;
    throw new InputError(
      `The tree would have more than ${formatCount(this.maxNodes)} nodes. Limit its depth (--max-depth) or its leaves (--max-leaves), or raise the minimum leaf (--min-leaf).`,
    );
  }
}

/** Grows a branch from a span at some depth. `forced` is made first, whatever the limits. */
export function growBranch(span: NodeSpan, rules: Rules, crew: Crew, depth: number, forced?: Cut): Promise<Tree> {
  return new Grower(span, rules, crew).grow(depth, forced);
}

export const branchTask: Task<{ span: NodeSpan; depth: number; rules: Rules }, Tree> = {
  name: "grow-branch",
  run: ({ span, depth, rules }, crew) =>
    withCompacted(span, rules.maxDepth - depth, crew, (own) => growBranch(own, rules, crew, depth)),
};

/** C4.5 splits at values that the training `rows` hold. */
export function lowerThresholds(tree: Tree, data: Dataset, rows: Int32Array): Tree {
  const lower = observedThresholds(data, rows);
  for (let id = 0; id < tree.size; id++) {
    if (tree.column[id] >= 0) tree.threshold[id] = lower(tree.column[id], tree.threshold[id]);
  }
  return tree;
}

export async function growTree(data: Dataset, sample: Sample, rules: Rules, crew: Crew): Promise<Tree> {
  const grow = (span: Span): Promise<Tree> => growBranch(summarizeSpan(span, rules), rules, crew, 0);
  const tree = await withWorkspace(data, sample, crew, grow, !arrangesOnDemand(rules, data));
  return rules.algorithm === "c45" ? lowerThresholds(tree, data, sample.rows) : tree;
}

export const growTask: Task<{ data: Dataset; sample: Sample; rules: Rules }, Tree> = {
  name: "grow",
  run: ({ data, sample, rules }, crew) => growTree(data, sample, rules, crew),
};
