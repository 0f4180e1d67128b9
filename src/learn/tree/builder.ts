// The one builder. Near the root the executor shares each node's columns; further down, each takes whole branches.
import FlatQueue from "flatqueue";
import { InputError } from "../../base/errors";
import { andThen, type Executor, type Job, joinAll, type MaybePromise } from "../../base/executor";
import { range } from "../../base/numbers";
import { Random } from "../../base/random";
import { formatCount } from "../../base/text";
import type { StopReason } from "../../model/format/schema";
import type { Tree } from "../../model/tree";
import type { Dataset, Sample, TreeParams } from "../data/dataset";
import { observedThresholds } from "../split/c45";
import { C45_MARGIN, type Cut, hasDistinctRows, type NodeSpan, summarizeSpan, toleranceAt } from "../split/cuts";
import { acceptableCuts, bestCuts, searchJob } from "../split/splitter";
import { withCompacted } from "../workspace/compact";
import { renumberable } from "../workspace/renumber";
import { acrossColumns, withWorkspace } from "../workspace/workspace";
import { divide } from "./divide";
import { NodeBuffer } from "./node-buffer";

const MAX_NODES = 4_000_000;
const MAX_CLASS_COUNTS = 100_000_000;
const MAX_TIES_LISTED = 10;

/** A leaf that may yet be split. */
interface OpenLeaf {
  node: number;
  span: NodeSpan;
  depth: number;
}

function stopBeforeSearch({ summary }: NodeSpan, depth: number, params: TreeParams): StopReason | undefined {
  if (summary.isPure) return "pure";
  if (depth >= params.maxDepth) return "max-depth";
  const size = (params.algorithm.limitsWeight ? summary.weight : summary.rows) + C45_MARGIN;
  if (size < params.minSplit) return "min-split";
  if (size < 2 * params.minLeaf) return "min-leaf";
  return params.minCost > 0 && summary.weight * summary.impurity <= params.minCost ? "pruned" : undefined;
}

/** Sums of fractional weights round by the order of the rows, which must not decide between equal improvements. */
function priorityOf({ improvement }: Cut, span: NodeSpan, params: TreeParams): number {
  if (span.space.hasWholeWeights) return improvement;
  return improvement > toleranceAt(span, params) ? Number(improvement.toPrecision(9)) : 0;
}

/** Each searched node's best cuts, by its place in the root's workspace, which no limit of depth or leaves moves. */
export type KnownCuts = Map<number, Cut[]>;

/** For a tree that has its workspace to itself, from the root on. */
interface WholeGrowth {
  earlyLeaves?: number;
  /** Those of the same sample's trees under other limits. New searches are added. */
  known?: KnownCuts;
}

class TreeBuilder {
  /** Open leaves with their best cuts: the largest improvement first under a leaf budget, and otherwise the deepest. */
  private readonly frontier = new FlatQueue<{ leaf: OpenLeaf; cuts: Cut[] }>();
  private readonly unopened: OpenLeaf[] = [];
  private readonly handedOff: OpenLeaf[] = [];
  private readonly columns: number[];
  private readonly random?: Random;
  private readonly handOffSize: number;
  private readonly maxNodes: number;
  private readonly nodes: NodeBuffer;
  private leaves = 1;
  /** The tree as it was when it had `earlyLeaves`. */
  early?: Tree;

  constructor(
    private readonly root: NodeSpan,
    private readonly params: TreeParams,
    private readonly executor: Executor,
    private readonly whole?: WholeGrowth,
  ) {
    const { data } = root.space;
    this.nodes = new NodeBuffer(root.summary.outputs.length);
    this.columns = range(data.inputs.length);
    this.random = params.draw && new Random(params.draw.seed);
    // Draws follow one another, so they must be made in the same order for any size of executor.
    const canHandOff = executor.size > 1 && !params.draw && params.maxLeaves === Infinity;
    this.handOffSize = canHandOff ? (root.end - root.start) / (4 * executor.size) : 0;
    this.maxNodes = Math.min(MAX_NODES, Math.floor(MAX_CLASS_COUNTS / data.classCount));
  }

  async grow(depth: number, forced?: Cut): Promise<Tree> {
    const { root, nodes } = this;
    if (forced) await this.split({ node: nodes.addLeaf(root.summary, undefined), span: root, depth }, [forced]);
    else this.addLeaf(root, depth);
    while (this.unopened.length + this.frontier.length > 0) {
      this.executor.checkCancelled();
      const leaf = this.unopened.pop();
      const step = leaf ? this.open(leaf) : this.splitNext();
      if (step) await step;
    }
    await this.growHandedOff();
    return nodes.finish();
  }

  /** Finds a leaf's best cuts and queues it, or says why it stays a leaf. */
  private open(leaf: OpenLeaf): MaybePromise<undefined> {
    const { node, span } = leaf;
    const { params, columns, root } = this;
    if (span.space.isShared && span.end - span.start <= this.handOffSize) {
      this.handedOff.push(leaf);
      return undefined;
    }
    const known = span.space === root.space ? this.whole?.known : undefined;
    const place = span.start * (root.end + 1) + span.end;
    const remembered = known?.get(place);
    if (remembered) return this.enqueue(leaf, remembered);
    this.random?.shuffle(columns, params.draw?.columns);
    return andThen(acrossColumns(searchJob, { span, columns, params, forBest: true }, this.executor), (found) => {
      const cuts = bestCuts(acceptableCuts(found, span, params), span, params);
      if (cuts.length > 0) {
        known?.set(place, cuts);
        return this.enqueue(leaf, cuts);
      }
      this.nodes.stop(node, found.length > 0 ? "no-gain" : hasDistinctRows(span) ? "min-leaf" : "identical");
      return undefined;
    });
  }

  private enqueue(leaf: OpenLeaf, cuts: Cut[]): undefined {
    const { params } = this;
    const isBestFirst = Number.isFinite(params.maxLeaves);
    this.frontier.push({ leaf, cuts }, isBestFirst ? -priorityOf(cuts[0], leaf.span, params) : -leaf.depth);
    return undefined;
  }

  private splitNext(): MaybePromise<undefined> {
    if (this.leaves === this.whole?.earlyLeaves) this.early ??= this.nodes.finish();
    const { leaf, cuts } = this.frontier.pop() as { leaf: OpenLeaf; cuts: Cut[] };
    const { multiway, levels } = cuts[0];
    const added = multiway && levels ? levels.codes.length - 1 : 1;
    if (this.leaves + added <= this.params.maxLeaves) return this.split(leaf, cuts);
    this.nodes.stop(leaf.node, "max-leaves");
    return undefined;
  }

  private split({ node, span, depth }: OpenLeaf, cuts: Cut[]): MaybePromise<undefined> {
    const { params, executor, columns } = this;
    const needsOrders = (child: NodeSpan): boolean => !stopBeforeSearch(child, depth + 1, params);
    const mayRenumber = this.whole !== undefined && span.space === this.root.space;
    return andThen(
      divide(span, cuts[0], { params, executor, columns, needsOrders, mayRenumber }),
      ({ split, children }) => {
        if (cuts.length > 1 && !params.draw) {
          split.details = {
            ...split.details,
            tiedWith: cuts.slice(1, MAX_TIES_LISTED + 1).map(({ column }) => column),
          };
        }
        this.checkRoomFor(children.length);
        this.nodes.split(node, split, children.length);
        for (const child of children) this.addLeaf(child, depth + 1);
        this.leaves += children.length - 1;
        return undefined;
      },
    );
  }

  private addLeaf(span: NodeSpan, depth: number): void {
    const stop = stopBeforeSearch(span, depth, this.params);
    const node = this.nodes.addLeaf(span.summary, stop);
    if (!stop) this.unopened.push({ node, span, depth });
  }

  private async growHandedOff(): Promise<void> {
    const size = ({ span }: OpenLeaf): number => span.end - span.start;
    const jobs = this.handedOff
      .sort((a, b) => size(b) - size(a))
      .map(async ({ node, span, depth }) => {
        const branch = await this.executor.run(branchJob, { span, depth, params: this.params });
        this.checkRoomFor(branch.size - 1);
        this.nodes.graft(node, branch);
      });
    await joinAll(jobs);
  }

  private checkRoomFor(added: number): void {
    if (this.nodes.size + added <= this.maxNodes) return;
    throw new InputError(
      `The tree would have more than ${formatCount(this.maxNodes)} nodes. Limit its depth or its leaves, or raise the minimum leaf.`,
      { settings: ["maxDepth", "maxLeaves", "minLeaf"] },
    );
  }
}

/** Grows a branch from a span at some depth. `forced` is made first, whatever the limits. */
export function growBranch(
  span: NodeSpan,
  params: TreeParams,
  executor: Executor,
  depth: number,
  forced?: Cut,
): Promise<Tree> {
  return new TreeBuilder(span, params, executor).grow(depth, forced);
}

export const branchJob: Job<{ span: NodeSpan; depth: number; params: TreeParams }, Tree> = {
  name: "grow-branch",
  run: ({ span, depth, params }, executor) =>
    withCompacted(span, params.maxDepth - depth, executor, (own) => growBranch(own, params, executor, depth)),
};

/** C4.5 splits at values that the training `rows` hold. */
export function lowerThresholds(tree: Tree, data: Dataset, rows: Int32Array): Tree {
  const lower = observedThresholds(data, rows);
  for (let id = 0; id < tree.size; id++) {
    if (tree.column[id] >= 0) tree.threshold[id] = lower(tree.column[id], tree.threshold[id]);
  }
  return tree;
}

interface Growth extends WholeGrowth {
  data: Dataset;
  sample: Sample;
  params: TreeParams;
}

/** A best-first tree passes through every smaller one, so one growth gives both the `tree` and that of `earlyLeaves`. */
export const growJob: Job<Growth, { tree: Tree; early: Tree; known?: KnownCuts }> = {
  name: "grow",
  run: ({ data, sample, params, earlyLeaves, known }, executor) =>
    withWorkspace(data, renumberable(sample), executor, async (span) => {
      const builder = new TreeBuilder(summarizeSpan(span, params), params, executor, { earlyLeaves, known });
      const tree = await builder.grow(0);
      const { early = tree } = builder;
      if (params.algorithm.observesThresholds)
        for (const each of new Set([tree, early])) lowerThresholds(each, data, sample.rows);
      return { tree, early, known };
    }),
};

export async function growTree(data: Dataset, sample: Sample, params: TreeParams, executor: Executor): Promise<Tree> {
  return (await growJob.run({ data, sample, params }, executor)).tree;
}
