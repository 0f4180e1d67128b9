// How mixed some rows are, and what they predict.
import { log1p, log2 } from "../../base/elementary";
import { ExactSum } from "../../base/numbers";
import type { Criterion } from "../../model/options";
import type { Summary } from "../../model/tree";
import { CLASS_BITS, CLASS_MASK, type Dataset, ROW_SHIFT, type Sample } from "../data/dataset";
import { type Outcomes, outcomesOf } from "../workspace/outcomes";

type Counts = ArrayLike<number>;

export function gini(counts: Counts, total: number): number {
  let unlike = 0;
  for (let label = 0; label < counts.length; label++) unlike += counts[label] * (total - counts[label]);
  return unlike / (total * total);
}

/** Shannon's entropy, in bits. */
export function entropy(counts: Counts, total: number): number {
  let bits = 0;
  for (let label = 0; label < counts.length; label++) {
    if (counts[label] > 0) bits -= (counts[label] / total) * log2(counts[label] / total);
  }
  return bits;
}

function classificationError(counts: Counts, total: number): number {
  let most = 0;
  for (let label = 0; label < counts.length; label++) most = Math.max(most, counts[label]);
  return (total - most) / total;
}

/** `y ln(y / rate) − y + rate`, for a `y` that lies at `distance` from the rate. */
export function halfDeviance(distance: number, rate: number): number {
  return distance > -rate ? (rate + distance) * log1p(distance / rate) - distance : rate;
}

export function classImpurity(criterion: Criterion): (counts: Counts, total: number) => number {
  return criterion === "gini" ? gini : criterion === "entropy" ? entropy : classificationError;
}

export interface NodeSummary extends Summary {
  isPure: boolean;
  /** The weighted sum of the targets' distances from their mean: not quite 0, since the mean was rounded. */
  drift: number;
}

/** Some entries of an order. */
export interface EntryRange {
  entries: Int32Array;
  from: number;
  to: number;
}

/** The total of `sizes` over a range, where an absent array is all ones. */
export function sizeOf(sizes: Float64Array | undefined, { entries, from, to }: EntryRange): number {
  if (!sizes) return to - from;
  const size = new ExactSum();
  for (let at = from; at < to; at++) size.add(sizes[entries[at] >> ROW_SHIFT]);
  return size.total;
}

/** Summed exactly, or the order of the rows would decide between classes of equal weight. */
function fractionalCounts({ labels, data }: Outcomes, weights: Float64Array, range: EntryRange): number[] {
  const sums: (ExactSum | undefined)[] = new Array(data.classCount).fill(undefined);
  for (let at = range.from; at < range.to; at++) {
    const instance = range.entries[at] >> ROW_SHIFT;
    const label = labels[instance] & CLASS_MASK;
    sums[label] ??= new ExactSum();
    sums[label].add(weights[instance]);
  }
  return sums.map((count) => count?.total ?? 0);
}

export function classCounts(outcomes: Outcomes, range: EntryRange): number[] {
  const { labels, data, weights, hasWholeWeights } = outcomes;
  if (weights && !hasWholeWeights) return fractionalCounts(outcomes, weights, range);
  const { entries, from, to } = range;
  const counts: number[] = new Array(data.classCount);
  for (let label = 0; label < data.classCount; label++) counts[label] = 0;
  for (let at = from; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    counts[labels[instance] & CLASS_MASK] += labels[instance] >> CLASS_BITS;
  }
  return counts;
}

function summarizeClasses(outcomes: Outcomes, range: EntryRange, criterion: Criterion): NodeSummary {
  const outputs = classCounts(outcomes, range);
  let weight = 0;
  let classes = 0;
  for (const count of outputs) {
    weight += count;
    classes += +(count > 0);
  }
  const impurity = classes > 1 ? classImpurity(criterion)(outputs, weight) : 0;
  return { rows: sizeOf(outcomes.shares, range), weight, impurity, outputs, isPure: classes <= 1, drift: 0 };
}

export function sortedTargets({ targets }: Outcomes, { entries, from, to }: EntryRange): Float64Array {
  const sorted = new Float64Array(to - from);
  for (let at = from; at < to; at++) sorted[at - from] = targets[entries[at] >> ROW_SHIFT];
  return sorted.sort();
}

/** The weighted median. Where exactly half the weight lies on each side of a gap, it is the gap's middle. */
export function median(outcomes: Outcomes, range: EntryRange): number {
  const { targets, weights } = outcomes;
  if (!weights) {
    const sorted = sortedTargets(outcomes, range);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  }
  const instances = range.entries.slice(range.from, range.to).map((entry) => entry >> ROW_SHIFT);
  instances.sort((a, b) => targets[a] - targets[b]);
  const half = sizeOf(weights, range) / 2;
  let at = 0;
  let reached = weights[instances[0]];
  while (reached < half * (1 - 1e-12)) reached += weights[instances[++at]];
  const next = reached <= half * (1 + 1e-12) ? at + 1 : at;
  return (targets[instances[at]] + targets[instances[next]]) / 2;
}

function weightedSum({ targets, weights }: Outcomes, { entries, from, to }: EntryRange): ExactSum {
  const total = new ExactSum();
  for (let at = from; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    total.add(weights ? weights[instance] * targets[instance] : targets[instance]);
  }
  return total;
}

/** Adds the rows' losses to `loss`, and returns their drift. */
function measureFrom(
  centre: number,
  outcomes: Outcomes,
  range: EntryRange,
  isAbsolute: boolean,
  loss: ExactSum,
): number {
  const { targets, weights } = outcomes;
  const { entries, from, to } = range;
  let drift = 0;
  for (let at = from; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    const distance = targets[instance] - centre;
    const weighted = weights ? weights[instance] * distance : distance;
    drift += weighted;
    loss.add(isAbsolute ? Math.abs(weighted) : weighted * distance);
  }
  return drift;
}

function poissonImpurity(rate: number, { targets, weights }: Outcomes, range: EntryRange, weight: number): number {
  const loss = new ExactSum();
  for (let at = range.from; at < range.to; at++) {
    const instance = range.entries[at] >> ROW_SHIFT;
    loss.add((weights ? weights[instance] : 1) * halfDeviance(targets[instance] - rate, rate));
  }
  return loss.total / weight;
}

/** Summarises a numeric target in two passes, so that a large offset does not cancel the variance. */
function summarizeNumbers(outcomes: Outcomes, range: EntryRange, criterion: Criterion): NodeSummary {
  const { targets, weights, shares } = outcomes;
  const { entries, from, to } = range;
  const rows = sizeOf(shares, range);
  const weight = sizeOf(weights, range);
  const first = targets[entries[from] >> ROW_SHIFT];
  let same = from;
  while (same < to && targets[entries[same] >> ROW_SHIFT] === first) same++;
  if (same === to) return { rows, weight, impurity: 0, outputs: [to > from ? first : 0], isPure: true, drift: 0 };

  const isAbsolute = criterion === "mae";
  const centre = isAbsolute ? median(outcomes, range) : weightedSum(outcomes, range).total / weight;
  const loss = new ExactSum();
  const drift = measureFrom(centre, outcomes, range, isAbsolute, loss);
  const impurity = criterion === "poisson" ? poissonImpurity(centre, outcomes, range, weight) : loss.total / weight;
  return { rows, weight, impurity, outputs: [centre], isPure: false, drift };
}

export function summarize(outcomes: Outcomes, range: EntryRange, criterion: Criterion): NodeSummary {
  return (outcomes.data.classCount > 0 ? summarizeClasses : summarizeNumbers)(outcomes, range, criterion);
}

export function summarizeSample(data: Dataset, sample: Sample, criterion: Criterion): NodeSummary {
  const entries = new Int32Array(sample.rows.length);
  for (let instance = 0; instance < entries.length; instance++) entries[instance] = instance << ROW_SHIFT;
  return summarize(outcomesOf(data, sample), { entries, from: 0, to: entries.length }, criterion);
}
