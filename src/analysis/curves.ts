// Curves from held-out answers: what each cutoff would catch and how well probabilities hold, or the errors of a number.
import { ExactSum, firstWhere, range } from "../base/numbers";
import { histogram } from "../model/distributions";
import type { ClassCurves, ErrorCurves } from "../model/format/schema";

/** A curve keeps every point up to this many, and of more about as many, evenly spaced along the ROC curve. */
const MAX_POINTS = 200;
const BINS = 10;

/** One answer for each row. For a class, `predicted` is its probability, and `actual` is 1 in its rows and else 0. */
export interface Answered {
  predicted: Float64Array;
  actual: Float64Array;
  weights?: Float64Array;
}

/** The digits beyond are rounding error, which the order of the rows could change. */
function settled(value: number): number {
  return Number(value.toPrecision(12));
}

/** Each different probability, highest first, with the weight of the positive and negative rows that got it. */
function tallyByProbability({ predicted, actual, weights }: Answered): [Float64Array, Float64Array, Float64Array] {
  const cutoffs = predicted.toSorted().filter((value, at, sorted) => value !== sorted[at + 1]);
  cutoffs.reverse();
  const [positives, negatives] = [new Float64Array(cutoffs.length), new Float64Array(cutoffs.length)];
  predicted.forEach((probability, row) => {
    const at = firstWhere(0, cutoffs.length, (place) => cutoffs[place] <= probability);
    (actual[row] ? positives : negatives)[at] += weights ? weights[row] : 1;
  });
  return [cutoffs, positives, negatives];
}

/** Ten bins of equal width, each with its upper edge, as in scikit-learn's `calibration_curve`. */
function calibration(cutoffs: Float64Array, positives: Float64Array, negatives: Float64Array): ClassCurves["bins"] {
  const bins = range(BINS).map(() => ({ rows: 0, predicted: 0, actual: 0 }));
  cutoffs.forEach((probability, at) => {
    const bin = bins[firstWhere(0, BINS - 1, (edge) => probability <= (edge + 1) * (1 / BINS))];
    bin.rows += positives[at] + negatives[at];
    bin.predicted += probability * (positives[at] + negatives[at]);
    bin.actual += positives[at];
  });
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ rows, predicted, actual }) => ({
      rows: settled(rows),
      predicted: settled(predicted / rows),
      actual: settled(actual / rows),
    }));
}

/** Undefined unless there are rows of the class and rows of another. */
export function classCurves(positive: string, answered: Answered): ClassCurves | undefined {
  const [cutoffs, positives, negatives] = tallyByProbability(answered);
  const [allPositives, allNegatives] = [positives, negatives].map((weights) => weights.reduce((a, b) => a + b, 0));
  if (allPositives === 0 || allNegatives === 0) return undefined;
  const kept: Pick<ClassCurves, "cutoffs" | "hits" | "falseAlarms"> = { cutoffs: [], hits: [], falseAlarms: [] };
  let [hits, falseAlarms, area, precisions, lastStep] = [0, 0, 0, 0, -1];
  cutoffs.forEach((cutoff, at) => {
    area += negatives[at] * (hits + positives[at] / 2);
    hits += positives[at];
    falseAlarms += negatives[at];
    precisions += (positives[at] * hits) / (hits + falseAlarms);
    const step = Math.floor(settled(((hits / allPositives + falseAlarms / allNegatives) * MAX_POINTS) / 2));
    if (cutoffs.length > MAX_POINTS && step === lastStep && at < cutoffs.length - 1) return;
    lastStep = step;
    kept.cutoffs.push(cutoff);
    kept.hits.push(settled(hits));
    kept.falseAlarms.push(settled(falseAlarms));
  });
  return {
    positive,
    auc: settled(area / (allPositives * allNegatives)),
    averagePrecision: settled(precisions / allPositives),
    ...kept,
    bins: calibration(cutoffs, positives, negatives),
  };
}

function meanOf(rows: number[], values: Float64Array, weights?: Float64Array): number {
  const [total, weight] = [new ExactSum(), new ExactSum()];
  for (const row of rows) {
    total.add(values[row] * (weights ? weights[row] : 1));
    weight.add(weights ? weights[row] : 1);
  }
  return settled(total.total / weight.total);
}

/** The rows in tenths by their prediction, equal predictions together, and the histogram of actual less predicted. */
export function errorCurves({ predicted, actual, weights }: Answered): ErrorCurves {
  const sorted = predicted.toSorted();
  const edges = range(BINS - 1).map((edge) => sorted[Math.ceil(((edge + 1) * sorted.length) / BINS) - 1]);
  const groups = range(BINS).map((): number[] => []);
  predicted.forEach((value, row) => {
    groups[firstWhere(0, edges.length, (edge) => value <= edges[edge])].push(row);
  });
  const bins = groups
    .filter((rows) => rows.length > 0)
    .map((rows) => {
      const values = Float64Array.from(rows, (row) => actual[row]).sort();
      const tail = Math.floor(values.length / 10);
      return {
        rows: rows.length,
        predicted: meanOf(rows, predicted, weights),
        actual: meanOf(rows, actual, weights),
        low: values[tail],
        high: values[values.length - 1 - tail],
      };
    });
  const residuals = histogram(actual.map((value, row) => settled(value - predicted[row])));
  return { bins, residuals: { edges: "edges" in residuals ? residuals.edges : [0], counts: residuals.counts } };
}
