// Runs one training set's learning on an executor: decides where each piece runs, and remembers what has been grown.

import type { Notice } from "../base/errors";
import { type Executor, inlineExecutor, type Job, joinAll, type MaybePromise } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import { gather, sum } from "../base/numbers";
import type { Ensemble } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { flatten, stopAt, type Tree, unflatten } from "../model/tree";
import { summarizeSample } from "./criteria/criterion";
import type { Dataset, Sample, TreeParams } from "./data/dataset";
import type { TrainingSet } from "./data/training-set";
import { GrownTree } from "./prune/cost-complexity";
import { growJob } from "./tree/builder";
import { FoldSplitter, type Subset } from "./validate/folds";

/** Up to here, a tree is grown in less time than a thread takes to start. */
const INLINE_CELLS = 15_000;
/** From here on the executor shares one tree; below, each thread grows its own. */
const SHARED_TREE_CELLS = 1_000_000;
const REMEMBERED_NUMBERS = 30_000_000;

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

export class Trainer {
  constructor(
    readonly trainingSet: TrainingSet,
    readonly executor: Executor,
    readonly foldSplitter: FoldSplitter = new FoldSplitter(trainingSet),
    readonly cache: TrainerCache = new TrainerCache(),
  ) {}

  get data(): Dataset {
    return this.trainingSet.data;
  }

  /** A trainer with the same cache, for a call with its own cancelling and progress. */
  on(executor: Executor): Trainer {
    return new Trainer(this.trainingSet, executor, this.foldSplitter, this.cache);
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
    return this.cells >= SHARED_TREE_CELLS ? job.run(input, this.executor) : this.executor.run(job, input);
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
    const family = JSON.stringify([
      subset.id,
      byEntropy,
      options.classWeight === "balanced",
      { ...params, maxDepth: 0 },
    ]);
    return trees.get(`${family} ${params.maxDepth}`, this.executor, async () => {
      const deepest = depths.get(family) ?? -1;
      const isPrefix = deepest > params.maxDepth && params.maxLeaves === Infinity;
      const deeper = isPrefix ? trees.peek(`${family} ${deepest}`) : undefined;
      if (deeper) return new GrownTree(truncate(deeper.tree, params.maxDepth), byEntropy);
      const tree = await this.run(growJob, {
        data: this.trainingSet.data,
        sample: this.sample(subset, options),
        params,
      });
      depths.set(family, params.maxDepth);
      return new GrownTree(tree, byEntropy);
    });
  }

  get cells(): number {
    return this.trainingSet.rows.length * this.trainingSet.data.inputs.length;
  }
}
