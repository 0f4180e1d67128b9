// How well outputs match the truth. Rows can be added a batch at a time.
import { range, sum } from "../base/numbers";
import { decideClass } from "../model/decision";
import type { Scores } from "../model/format/schema";

export class Scorer {
  private rows = 0;
  private weight = 0;
  private readonly confusion: Float64Array;
  /** Two classes: each class's weight at each predicted share of the second. */
  private readonly byShare = new Map<number, [number, number]>();
  private squaredError = 0;
  private absoluteError = 0;
  private mean = 0;
  private spread = 0;

  /** `classCount` is 0 for regression. */
  constructor(private readonly classCount: number) {
    this.confusion = new Float64Array(classCount * classCount);
  }

  /** `actual` holds class indexes or numbers, in step with `outputs`. Rows where it is NaN are passed over. */
  add(outputs: Float64Array, actual: ArrayLike<number>, weights?: ArrayLike<number>): this {
    const { classCount } = this;
    for (let at = 0; at < actual.length; at++) {
      const truth = actual[at];
      const weight = weights ? weights[at] : 1;
      if (Number.isNaN(truth)) continue;
      this.rows++;
      this.weight += weight;
      if (classCount > 0) {
        this.confusion[truth * classCount + decideClass(outputs, at * classCount, classCount)] += weight;
        if (classCount === 2) this.countShare(outputs[at * 2 + 1], truth, weight);
      } else {
        const error = outputs[at] - truth;
        this.squaredError += weight * error * error;
        this.absoluteError += weight * Math.abs(error);
        // Welford's update: a large offset does not cancel the variance.
        const step = truth - this.mean;
        this.mean += (weight / this.weight) * step;
        this.spread += weight * step * (truth - this.mean);
      }
    }
    return this;
  }

  /** What `headline` would give, without the cost of a confusion matrix. */
  mainScore(): number {
    if (this.classCount === 0 || this.rows === 0) return mainScore(this.scores());
    return sum(range(this.classCount).map((label) => this.confusion[label * (this.classCount + 1)])) / this.weight;
  }

  scores(): Scores {
    const { rows, weight, classCount, squaredError, spread } = this;
    if (rows === 0) return { rows };
    if (classCount === 0) {
      // A constant target has no variance to explain: scikit-learn's convention.
      const r2 = spread > 0 ? 1 - squaredError / spread : squaredError === 0 ? 1 : 0;
      return { rows, r2, rmse: Math.sqrt(squaredError / weight), mae: this.absoluteError / weight };
    }
    const confusion = Array.from({ length: classCount }, (_, actual) =>
      Array.from(this.confusion.subarray(actual * classCount, (actual + 1) * classCount)),
    );
    const right = confusion.map((row, label) => row[label]);
    const recall = confusion.map((row, label) => ratio(right[label], sum(row)));
    const predicted = confusion.reduce((totals, row) => totals.map((total, label) => total + row[label]));
    const precision = right.map((hits, label) => ratio(hits, predicted[label]));
    const recalled = recall.filter((share) => share !== null);
    return {
      rows,
      accuracy: sum(right) / sum(confusion.map(sum)),
      balancedAccuracy: sum(recalled) / recalled.length,
      auc: classCount === 2 ? this.areaUnderCurve() : undefined,
      precision,
      recall,
      confusion,
    };
  }

  private countShare(share: number, label: number, weight: number): void {
    const weights = this.byShare.get(share) ?? [0, 0];
    if (weights[0] + weights[1] === 0) this.byShare.set(share, weights);
    weights[label] += weight;
  }

  /** The chance that a row of the second class is ranked above one of the first; ties count half. */
  private areaUnderCurve(): number | undefined {
    let [negatives, positives, area] = [0, 0, 0];
    for (const share of Float64Array.from(this.byShare.keys()).sort()) {
      const [negative, positive] = this.byShare.get(share) ?? [0, 0];
      area += positive * (negatives + negative / 2);
      negatives += negative;
      positives += positive;
    }
    return ratio(area, negatives * positives) ?? undefined;
  }
}

/** The one figure that models are compared by: accuracy or R². */
export function mainScore({ accuracy, r2 }: Scores): number {
  return accuracy ?? r2 ?? 0;
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}
