// How much each column matters: by the gain of its splits, and by the score lost when it is shuffled.
import { gather, range, spread, sum } from "../base/numbers";
import { deriveSeed, Random } from "../base/random";
import { metricFor, type Trainer } from "../learn";
import type { Evaluation } from "../model/format/schema";
import { leadOver, usualMetric } from "../model/metrics";
import { type Feature, type Inputs, type Predictor, treesOf } from "../model/model";
import type { Metric, ResolvedOptions } from "../model/options";
import { allRows, predictOutputs, widthOf } from "../model/predict";
import { gainAt, type Tree } from "../model/tree";
import { Scorer } from "./scores";

/** Each fold shuffles its columns of most gain, on as many rows as these limits leave it. */
const MAX_SHUFFLED_COLUMNS = 50;
const MAX_SHUFFLED_ROWS = 4000;
const MAX_OUTPUTS = 400_000;

function toShares(values: number[]): number[] {
  const total = sum(values);
  return total > 0 ? values.map((value) => value / total) : values;
}

function weightedSum(lists: number[][], weightOf: (at: number) => number): number[] {
  return lists[0].map((_, column) => sum(lists.map((list, at) => weightOf(at) * list[column])));
}

/** Adds each split's loss reduction, or else its weight times gain, to its column. With `share`, they are first scaled to total that. */
function addGains(byColumn: number[], tree: Tree, share?: number): void {
  const gains = tree.weight.map((weight, id) =>
    tree.column[id] < 0 ? 0 : (tree.details.get(id)?.lossReduction ?? weight * gainAt(tree, id)),
  );
  const scale = share === undefined ? 1 : share / (sum(gains) || 1);
  for (let id = 0; id < tree.size; id++) if (tree.column[id] >= 0) byColumn[tree.column[id]] += scale * gains[id];
}

/** Each column's share of the weighted gain, as scikit-learn combines them for each kind of model. */
export function gainShares(predictor: Predictor, columnCount: number): number[] {
  if ("parts" in predictor) {
    const shares = predictor.parts.map((part) => gainShares(part, columnCount));
    return toShares(weightedSum(shares, (part) => predictor.weights?.[part] ?? 1));
  }
  const byColumn: number[] = new Array(columnCount).fill(0);
  if (predictor.method === "tree") addGains(byColumn, predictor.tree);
  else
    for (const { tree, vote = 1 } of predictor.trees)
      addGains(byColumn, tree, predictor.aggregation === "sum" ? undefined : vote);
  return toShares(byColumn);
}

export function byName(features: readonly Feature[], values: Iterable<[number, number]>): Record<string, number> {
  return Object.fromEntries(Array.from(values, ([column, value]) => [features[column].name, value]));
}

export class PermutationImportances {
  /** The fall in each score, by column: in the accuracy or R², and in the metric if that is another. */
  private readonly drops: Map<Metric, Map<number, number>>;

  constructor(
    private readonly trainer: Trainer,
    private readonly foldCount: number,
    private readonly options: ResolvedOptions,
  ) {
    const both = [usualMetric(options.task), metricFor(options, trainer.trainingSet)];
    this.drops = new Map(both.map((metric) => [metric, new Map()]));
  }

  add(predictor: Predictor, heldOut: Int32Array): void {
    const { trainingSet, executor } = this.trainer;
    const { data, rowWeights } = trainingSet;
    const { classCount } = data;
    const limit =
      Math.min(MAX_SHUFFLED_ROWS, MAX_OUTPUTS / treesOf(predictor).length / widthOf(classCount)) / this.foldCount;
    const chosen = spread(heldOut, Math.max(100, Math.floor(limit)));
    const inputs = data.inputs.map((values) => gather(values, chosen));
    const [rows, targets, weights] = [
      allRows(chosen.length),
      gather(data.targets, chosen),
      rowWeights && gather(rowWeights, chosen),
    ];
    const score = (given: Inputs): number[] => {
      const outputs = predictOutputs(predictor, {
        inputs: given,
        rows,
        classCount,
        checkCancelled: executor.checkCancelled,
      });
      return Array.from(this.drops.keys(), (metric) =>
        new Scorer(classCount, metric, true).add(outputs, targets, weights).score(),
      );
    };
    const intact = score(inputs);
    const shares = gainShares(predictor, inputs.length);
    const used = range(inputs.length).filter((column) => shares[column] > 0);
    for (const column of used.sort((a, b) => shares[b] - shares[a]).slice(0, MAX_SHUFFLED_COLUMNS)) {
      const shuffled = new Random(deriveSeed(this.options.seed, column)).shuffle(inputs[column].slice());
      const scores = score(inputs.with(column, shuffled));
      for (const [at, [metric, drops]] of [...this.drops].entries()) {
        drops.set(column, (drops.get(column) ?? 0) + leadOver(metric, intact[at], scores[at]) / this.foldCount);
      }
    }
  }

  /** The mean over the folds, for the columns that some fold's model used. */
  result(): Pick<Evaluation, "permutationImportances" | "metricImportances"> {
    const { features } = this.trainer.trainingSet.signature;
    const [permutationImportances, metricImportances] = Array.from(this.drops.values(), (drops) =>
      byName(
        features,
        [...drops].sort(([a], [b]) => a - b),
      ),
    );
    return { permutationImportances, metricImportances };
  }
}
