// The cost of a growing set of rows: its weight times its impurity. Rows are only ever added, so no subtraction can
// lose a small weight beside a large one.
import FlatQueue from "flatqueue";
import { log2 } from "../../base/elementary";
import type { Criterion } from "../../model/options";
import { CLASS_MASK, ROW_SHIFT } from "../data/dataset";
import type { Outcomes } from "../workspace/outcomes";
import { type EntryRange, halfDeviance } from "./criterion";

export interface Accumulator {
  /** `target` is a class's index or a number. */
  add(target: number, weight: number): void;
  cost(): number;
}

export function xLog2X(x: number): number {
  return x > 0 ? x * log2(x) : 0;
}

function giniAccumulator(classCount: number): Accumulator {
  const counts: number[] = new Array(classCount).fill(0);
  const sums = { total: 0, unlikePairs: 0 };
  return {
    add(label, weight) {
      sums.unlikePairs += 2 * weight * (sums.total - counts[label]);
      sums.total += weight;
      counts[label] += weight;
    },
    cost: () => (sums.total > 0 ? sums.unlikePairs / sums.total : 0),
  };
}

function entropyAccumulator(classCount: number): Accumulator {
  const counts: number[] = new Array(classCount).fill(0);
  const terms: number[] = new Array(classCount).fill(0);
  const sums = { total: 0, terms: 0 };
  return {
    add(label, weight) {
      counts[label] += weight;
      const term = xLog2X(counts[label]);
      sums.terms += term - terms[label];
      sums.total += weight;
      terms[label] = term;
    },
    cost: () => xLog2X(sums.total) - sums.terms,
  };
}

function errorAccumulator(classCount: number): Accumulator {
  const counts: number[] = new Array(classCount).fill(0);
  const sums = { total: 0, most: 0 };
  return {
    add(label, weight) {
      counts[label] += weight;
      sums.total += weight;
      sums.most = Math.max(sums.most, counts[label]);
    },
    cost: () => sums.total - sums.most,
  };
}

/** Welford's update. */
function squaredErrorAccumulator(): Accumulator {
  const sums = { total: 0, mean: 0, squares: 0 };
  return {
    add(target, weight) {
      const step = target - sums.mean;
      sums.total += weight;
      sums.mean += (weight / sums.total) * step;
      sums.squares += weight * step * (target - sums.mean);
    },
    cost: () => sums.squares,
  };
}

/** Two heaps of weights, keyed by target. The top of the lower one is a median. */
function absoluteErrorAccumulator(): Accumulator {
  const lower = new FlatQueue<number>();
  const upper = new FlatQueue<number>();
  // Each is the upper heap's sum less the lower's.
  const lead = { weight: 0, moment: 0 };
  const middle = (): number => -(lower.peekValue() ?? Infinity);
  const move = (from: FlatQueue<number>, to: FlatQueue<number>): void => {
    const key = from.peekValue() as number;
    const weight = from.pop() as number;
    to.push(weight, -key);
    lead.weight += (to === upper ? 2 : -2) * weight;
    lead.moment -= 2 * weight * key;
  };
  return {
    add(target, weight) {
      const side = target > middle() ? 1 : -1;
      (side > 0 ? upper : lower).push(weight, side * target);
      lead.weight += side * weight;
      lead.moment += side * weight * target;
      while (lower.length > 1 && lead.weight + 2 * (lower.peek() as number) <= 0) move(lower, upper);
      while (upper.length > 0 && lead.weight > 0) move(upper, lower);
    },
    cost: () => (lower.length > 0 ? lead.moment - lead.weight * middle() : 0),
  };
}

/**
 * Half the Poisson deviance: `Σ w y ln(y / mean)`. Targets come as distances from `centre`, and logarithms are taken
 * of their ratios to it, so that large counts do not cancel.
 */
function poissonAccumulator(_classCount: number, centre: number): Accumulator {
  const sums = { total: 0, distance: 0, deviance: 0 };
  return {
    add(distance, weight) {
      sums.total += weight;
      sums.distance += weight * distance;
      sums.deviance += weight * halfDeviance(distance, centre);
    },
    cost: () => (sums.total > 0 ? sums.deviance - sums.total * halfDeviance(sums.distance / sums.total, centre) : 0),
  };
}

const accumulators: Record<Criterion, (classCount: number, centre: number) => Accumulator> = {
  gini: giniAccumulator,
  entropy: entropyAccumulator,
  error: errorAccumulator,
  mse: squaredErrorAccumulator,
  mae: absoluteErrorAccumulator,
  poisson: poissonAccumulator,
};

/** Adds up a workspace's entries. Numbers are measured from `centre`, which keeps their sums small. */
export class RunningCost {
  /** Absent for two classes, whose cost follows from their two weights at less than the cost of a call for each row. */
  private readonly accumulator?: Accumulator;
  private first = 0;
  private second = 0;

  constructor(
    private readonly outcomes: Outcomes,
    private readonly criterion: Criterion,
    private readonly centre: number,
  ) {
    const { classCount } = outcomes.data;
    this.accumulator = classCount === 2 ? undefined : accumulators[criterion](classCount, centre);
  }

  add(entry: number): void {
    const { labels, targets, weights } = this.outcomes;
    const instance = entry >> ROW_SHIFT;
    const weight = weights ? weights[instance] : 1;
    if (this.accumulator) {
      this.accumulator.add(labels.length > 0 ? labels[instance] & CLASS_MASK : targets[instance] - this.centre, weight);
      return;
    }
    const ofSecond = weight * (labels[instance] & 1);
    this.first += weight - ofSecond;
    this.second += ofSecond;
  }

  addAll({ entries, from, to }: EntryRange): this {
    for (let at = from; at < to; at++) this.add(entries[at]);
    return this;
  }

  cost(): number {
    const { accumulator, criterion, first, second } = this;
    if (accumulator) return accumulator.cost();
    if (criterion === "error") return Math.min(first, second);
    if (criterion === "entropy") return xLog2X(first + second) - xLog2X(first) - xLog2X(second);
    return first + second > 0 ? (2 * first * second) / (first + second) : 0;
  }
}
