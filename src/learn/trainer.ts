// Runs one training set's learning on an executor: decides where each piece runs, and remembers what has been grown.

import type { Notice } from "../base/errors";
import {
  type Executor,
  inlineExecutor,
  isQuickerInPlace,
  type Job,
  joinAll,
  type MaybePromise,
} from "../base/executor";
import { LruCache } from "../base/lru-cache";
import { gather, sum } from "../base/numbers";
import type { Ensemble } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { flatten, stopAt, type Tree, unflatten } from "../model/tree";
import { summarizeSample } from "./criteria/criterion";
import type { Dataset, Sample, TreeParams } from "./data/dataset";
import type { TrainingSet } from "./data/training-set";
import { GrownTree } from "./prune/cost-complexity";
import type { SizeChoice } from "./prune/size-errors";
import { growJob, type KnownCuts } from "./tree/builder";
import { FoldSplitter, type Subset } from "./validate/folds";

/** Up to here, a tree is grown in less time than a thread takes to start. */
const INLINE_CELLS = 15_000;
/** From here on the executor shares one tree; below, each thread grows its own. */
const SHARED_TREE_CELLS = 1_000_000;
/** Up to these, two large trees end sooner with a thread and a workspace each than by sharing the threads in turn. */
const SIDE_BY_SIDE = { threads: 3, cells: 50_000_000 };
const REMEMBERED_NUMBERS = 30_000_000;
/** Cuts are remembered for so many samples, and for trees of up to so many leaves. */
const REMEMBERED_CUTS = { samples: 64, leaves: 1024 };

export interface EnsembleFit {
  ensemble: Ensemble;
  /** Why it ended early. */
  notices: Notice[];
}

/** What an ensemble answers for the rows that it did not learn from, and its size. */
export interface Unseen {
  /** By table row; NaN for a row that it learned from, unless some bagged trees did not. */
  byRow: Float64Array;
  trees: number;
  leaves: number;
}

function numbersIn({ size, width, details }: Tree): number {
  return size * (width + 8) + details.size * 60;
}

/** What has been grown from one training set, each kind within a budget. */
class TrainerCache {
  readonly trees = new LruCache<GrownTree>(REMEMBERED_NUMBERS, ({ tree }) => numbersIn(tree));
  /** For each tree's key without its depth limit, the deepest limit that it was grown to. */
  readonly depths = new Map<string, number>();
  /** A best-first tree under another limit is no part of the last, but most of its nodes have been searched. */
  readonly cuts = new LruCache<KnownCuts>(REMEMBERED_CUTS.samples);
  readonly sizes = new LruCache<SizeChoice>(8);
  readonly ensembles = new LruCache<EnsembleFit>(REMEMBERED_NUMBERS, ({ ensemble }) =>
    sum(ensemble.trees.map(({ tree }) => numbersIn(tree))),
  );
  readonly unseen = new LruCache<Unseen>(REMEMBERED_NUMBERS, ({ byRow }) => byRow.length);
}

/** What growing with this depth limit would have given. */
function truncate(tree: Tree, maxDepth: number): Tree {
  return flatten(
    unflatten(tree, (id, depth) => (depth < maxDepth || stopAt(tree, id) === "pure" ? undefined : "max-depth")),
  );
}

/** What a grown tree depends on, apart from its depth limit. */
function familyOf({ id }: Subset, { prune, classWeight }: ResolvedOptions, params: TreeParams): string {
  return JSON.stringify([id, prune === "auto", classWeight === "balanced", { ...params, maxDepth: 0 }]);
}

export class Trainer {
  constructor(
    readonly trainingSet: TrainingSet,
    readonly executor: Executor,
    readonly foldSplitter: FoldSplitter = new FoldSplitter(trainingSet),
    readonly cache: TrainerCache = new TrainerCache(),
    /** Whether even a large tree is grown by one thread. */
    private readonly isUnshared: boolean = false,
  ) {}

  get data(): Dataset {
    return this.trainingSet.data;
  }

  /** A trainer with the same cache, for a call with its own cancelling and progress. */
  on(executor: Executor): Trainer {
    return new Trainer(this.trainingSet, executor, this.foldSplitter, this.cache);
  }

  /** A trainer for growing two trees at once, where that is quicker than one after the other. */
  sideBySide(): Trainer | undefined {
    const { trainingSet, executor, foldSplitter, cache } = this;
    const isQuicker = executor.size > 1 && executor.size <= SIDE_BY_SIDE.threads && this.cells <= SIDE_BY_SIDE.cells;
    return isQuicker ? new Trainer(trainingSet, executor, foldSplitter, cache, true) : undefined;
  }

  withEmptyCache(): Trainer {
    return new Trainer(this.trainingSet, this.executor, this.foldSplitter);
  }

  withoutProgress(): Trainer {
    return this.on({ ...this.executor, report: () => {} });
  }

  /** The weights of `rows`. Balanced classes are balanced within `subset`, so held-out rows have no say in them. */
  weigh(rows: Int32Array, subset: Subset, { classWeight }: ResolvedOptions): Sample {
    const { rowWeights, data } = this.trainingSet;
    if (classWeight !== "balanced") return { rows, weights: rowWeights && gather(rowWeights, rows) };
    const whole = { rows: subset.rows, weights: rowWeights && gather(rowWeights, subset.rows) };
    const totals = summarizeSample(data, whole, "gini").outputs;
    const perClass = sum(totals) / totals.filter((total) => total > 0).length;
    const factors = totals.map((total) => (total > 0 ? perClass / total : 1));
    const weights = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) {
      weights[at] = factors[data.targets[rows[at]]] * (rowWeights ? rowWeights[rows[at]] : 1);
    }
    return { rows, weights };
  }

  sample(subset: Subset, options: ResolvedOptions): Sample {
    return this.weigh(subset.rows, subset, options);
  }

  /** Runs a job that grows `trees` trees, one after another, where it will end soonest. */
  async run<Input, Output>(job: Job<Input, Output>, input: Input, trees: number = 1): Promise<Output> {
    if (this.cells * trees <= INLINE_CELLS) return job.run(input, inlineExecutor(this.executor));
    const isShared = this.cells >= SHARED_TREE_CELLS && !this.isUnshared;
    return isShared ? job.run(input, this.executor) : this.executor.run(job, input);
  }

  /** Works on folds side by side, or in turn where each takes the whole executor and much memory. */
  async each<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    const atOnce = this.cells >= SHARED_TREE_CELLS ? 1 : 3 * this.executor.size;
    let next = 0;
    const lanes = items.slice(0, atOnce).map(async () => {
      for (let at = next++; at < items.length; at = next++) results[at] = await work(items[at]);
    });
    await joinAll(lanes);
    return results;
  }

  /** Like `each`, but hands the results over in order, and holds no more of them than must wait their turn. */
  async inOrder<Item, Result>(
    items: readonly Item[],
    work: (item: Item) => Promise<Result>,
    take: (result: Result, item: Item) => MaybePromise<void>,
  ): Promise<void> {
    let turn: Promise<void> = Promise.resolve();
    await this.each(items, (item) => {
      turn = joinAll<unknown>([work(item), turn]).then(([result]) => take(result as Result, item));
      return turn;
    });
  }

  /** The unpruned tree. One that was grown deeper is cut to depth, and not grown again. */
  grown(subset: Subset, options: ResolvedOptions, params: TreeParams): Promise<GrownTree> {
    const { trees, depths } = this.cache;
    const byEntropy = options.prune === "auto";
    const family = familyOf(subset, options, params);
    return trees.get(`${family} ${params.maxDepth}`, this.executor, async () => {
      const deepest = depths.get(family) ?? -1;
      const isPrefix = deepest > params.maxDepth && params.maxLeaves === Infinity;
      const deeper = isPrefix ? trees.peek(`${family} ${deepest}`) : undefined;
      if (deeper) return new GrownTree(truncate(deeper.tree, params.maxDepth), byEntropy);
      const { tree } = await this.grow(subset, options, params);
      depths.set(family, params.maxDepth);
      return new GrownTree(tree, byEntropy);
    });
  }

  /** Has a fold's tree ready for `grown` under two limits of leaves, for the price of the larger. */
  async growOn(subset: Subset, options: ResolvedOptions, params: TreeParams, maxLeaves: number): Promise<void> {
    const larger = { ...params, maxLeaves };
    const remember = (own: TreeParams, grow: () => Promise<Tree>): Promise<GrownTree> =>
      this.cache.trees.get(`${familyOf(subset, options, own)} ${own.maxDepth}`, this.executor, async () => {
        return new GrownTree(await grow(), options.prune === "auto");
      });
    await remember(params, async () => {
      const { early, tree } = await this.grow(subset, options, larger, params.maxLeaves);
      await remember(larger, async () => tree);
      return early;
    });
  }

  private async grow(
    subset: Subset,
    options: ResolvedOptions,
    params: TreeParams,
    earlyLeaves?: number,
  ): Promise<{ tree: Tree; early: Tree }> {
    const { data, executor, cache } = this;
    const family = familyOf(subset, options, { ...params, maxLeaves: 0 });
    const remembers = params.maxLeaves <= REMEMBERED_CUTS.leaves && !params.draw;
    const known = remembers ? await cache.cuts.get(family, executor, () => new Map()) : undefined;
    const input = { data, sample: this.sample(subset, options), params, earlyLeaves, known };
    const isLight = params.maxLeaves < Infinity && isQuickerInPlace(executor, this.cells);
    const grown = await (isLight ? growJob.run(input, inlineExecutor(executor)) : this.run(growJob, input));
    // Another thread added to a copy.
    for (const [place, cuts] of grown.known ?? []) known?.set(place, cuts);
    return grown;
  }

  /** Whether best-first trees that are asked for together grow on a thread each. */
  get growsTreesAtOnce(): boolean {
    const { executor, cells } = this;
    return executor.size > 1 && cells > INLINE_CELLS && cells < SHARED_TREE_CELLS && !isQuickerInPlace(executor, cells);
  }

  get cells(): number {
    return this.trainingSet.rows.length * this.trainingSet.data.inputs.length;
  }
}
