// Runs one problem's learning on a crew: decides where each piece runs, and remembers what has been grown.
import { allEnded, type Crew, type Soon, soloCrew, type Task } from "../base/crew";
import { Memo } from "../base/memo";
import { sum } from "../base/numbers";
import type { Notice } from "../base/problems";
import type { Committee } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { flatten, stopAt, type Tree, unflatten } from "../model/tree";
import { gather, type Rules, type Sample } from "./dataset";
import { Dealer, type Part } from "./folds";
import { growTask } from "./grow";
import type { Problem } from "./problem";

/** Up to here, a tree is grown in less time than a thread takes to start. */
const INLINE_CELLS = 15_000;
/** From here on the crew shares one tree; below, each thread grows its own. */
const SHARED_TREE_CELLS = 1_000_000;
const REMEMBERED_NUMBERS = 30_000_000;

export interface CommitteeFit {
  committee: Committee;
  /** Why it ended early. */
  notices: Notice[];
}

function numbersIn({ size, width, details }: Tree): number {
  return size * (width + 8) + details.size * 60;
}

/** What is remembered for as long as its problem is. */
class Workshop {
  readonly trees = new Memo<Tree>(REMEMBERED_NUMBERS, numbersIn);
  /** For each tree's key without its depth limit, the deepest limit that it was grown to. */
  readonly depths = new Map<string, number>();
  readonly committees = new Memo<CommitteeFit>(REMEMBERED_NUMBERS, ({ committee }) =>
    sum(committee.trees.map(({ tree }) => numbersIn(tree))),
  );
  readonly outputs = new Memo<Float64Array>(REMEMBERED_NUMBERS / 3, ({ length }) => length);

  constructor(readonly dealer: Dealer) {}
}

const workshops = new WeakMap<Problem, Workshop>();

/** What growing with this depth limit would have given. */
function truncate(tree: Tree, maxDepth: number): Tree {
  return flatten(
    unflatten(tree, (id, depth) => (depth < maxDepth || stopAt(tree, id) === "pure" ? undefined : "max-depth")),
  );
}

function workshopOf(problem: Problem): Workshop {
  const workshop = workshops.get(problem) ?? new Workshop(new Dealer(problem));
  workshops.set(problem, workshop);
  return workshop;
}

export class Trainer {
  constructor(
    readonly problem: Problem,
    readonly crew: Crew,
    readonly kept: Workshop = workshopOf(problem),
  ) {}

  /** One that has grown nothing yet. */
  afresh(): Trainer {
    return new Trainer(this.problem, this.crew, new Workshop(this.kept.dealer));
  }

  /** One that leaves the reporting of progress to its caller. */
  quietly(): Trainer {
    return new Trainer(this.problem, { ...this.crew, report: () => {} }, this.kept);
  }

  /** The weights of `rows`. Balanced classes are balanced within `part`, so held-out rows have no say in them. */
  weigh(rows: Int32Array, part: Part, { classWeight }: ResolvedOptions): Sample {
    const { rowWeights, data } = this.problem;
    if (classWeight !== "balanced") return { rows, weights: rowWeights && gather(rowWeights, rows) };
    const totals: number[] = new Array(data.classCount).fill(0);
    for (const row of part.rows) totals[data.targets[row]] += rowWeights ? rowWeights[row] : 1;
    const perClass = sum(totals) / totals.filter((total) => total > 0).length;
    const factors = totals.map((total) => (total > 0 ? perClass / total : 1));
    const weights = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) {
      weights[at] = factors[data.targets[rows[at]]] * (rowWeights ? rowWeights[rows[at]] : 1);
    }
    return { rows, weights };
  }

  sample(part: Part, options: ResolvedOptions): Sample {
    return this.weigh(part.rows, part, options);
  }

  /** Runs a task that grows `trees` trees, one after another, where it will end soonest. */
  async run<Input, Output>(task: Task<Input, Output>, input: Input, trees: number = 1): Promise<Output> {
    if (this.cells * trees <= INLINE_CELLS) return task.run(input, soloCrew(this.crew));
    return this.cells >= SHARED_TREE_CELLS ? task.run(input, this.crew) : this.crew.run(task, input);
  }

  /** Works on folds side by side, or in turn where each takes the whole crew and much memory. */
  async each<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    const atOnce = this.cells >= SHARED_TREE_CELLS ? 1 : 3 * this.crew.size;
    let next = 0;
    const lanes = items.slice(0, atOnce).map(async () => {
      for (let at = next++; at < items.length; at = next++) results[at] = await work(items[at]);
    });
    await allEnded(lanes);
    return results;
  }

  /** Like `each`, but hands the results over in order, and holds no more of them than must wait their turn. */
  async inOrder<Item, Result>(
    items: readonly Item[],
    work: (item: Item) => Promise<Result>,
    take: (result: Result, item: Item) => Soon<void>,
  ): Promise<void> {
    let turn: Promise<void> = Promise.resolve();
    await this.each(items, (item) => {
      turn = allEnded<unknown>([work(item), turn]).then(([result]) => take(result as Result, item));
      return turn;
    });
  }

  /** The unpruned tree. One that was grown deeper is cut to depth, and not grown again. */
  grown(part: Part, options: ResolvedOptions, rules: Rules): Promise<Tree> {
    const { trees, depths } = this.kept;
    const family = JSON.stringify([part.id, options.classWeight === "balanced", { ...rules, maxDepth: 0 }]);
    return trees.get(`${family} ${rules.maxDepth}`, this.crew, async () => {
      const deepest = depths.get(family) ?? -1;
      const isPrefix = deepest > rules.maxDepth && rules.maxLeaves === Number.POSITIVE_INFINITY;
      const deeper = isPrefix ? trees.peek(`${family} ${deepest}`) : undefined;
      if (deeper) return truncate(deeper, rules.maxDepth);
      const tree = await this.run(growTask, { data: this.problem.data, sample: this.sample(part, options), rules });
      depths.set(family, rules.maxDepth);
      return tree;
    });
  }

  private get cells(): number {
    return this.problem.rows.length * this.problem.data.inputs.length;
  }
}
