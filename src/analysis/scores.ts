// How well outputs match the truth. Rows can be added a batch at a time.
import { range, sum } from "../base/numbers";
import { decideClass } from "../model/decisions/decision";
import type { Scores } from "../model/format/schema";
import { AreaUnderCurve, logLoss, meanArea, metrics, poissonDeviance, rankedClasses, scoreBy } from "../model/metrics";
import type { Metric } from "../model/options";

export class Scorer {
  private rows = 0;
  private weight = 0;
  private readonly confusion: Float64Array;
  /** For each ranked class: the weight of other rows and of its own, at each predicted share above 0. */
  private readonly byShare: Map<number, [number, number]>[] = [];
  /** The weighted sum of the metric's loss for each row, and of its square. */
  private readonly loss = { sum: 0, squares: 0 };
  private squaredError = 0;
  private absoluteError = 0;
  private mean = 0;
  private spread = 0;

  /** `classCount` is 0 for regression. With `isAlone`, other scores than the metric may be left out to save time. */
  constructor(
    private readonly classCount: number,
    private readonly metric: Metric = classCount > 0 ? "accuracy" : "r2",
    isAlone: boolean = false,
  ) {
    this.confusion = new Float64Array(classCount * classCount);
    if (metric === "auc" || !isAlone) for (const label of rankedClasses(classCount)) this.byShare[label] = new Map();
  }

  /**
   * `actual` holds class indexes or numbers, in step with `outputs`. Rows where it is NaN are passed over.
   * `decided` holds the classes predicted, which are otherwise the likeliest. An entry stands for `counts` rows, or one.
   */
  add(
    outputs: Float64Array,
    actual: ArrayLike<number>,
    weights?: ArrayLike<number>,
    decided?: Float64Array,
    counts?: ArrayLike<number>,
  ): this {
    const { classCount, metric, byShare } = this;
    for (let at = 0; at < actual.length; at++) {
      const truth = actual[at];
      const weight = weights ? weights[at] : 1;
      if (Number.isNaN(truth)) continue;
      this.rows += counts ? counts[at] : 1;
      this.weight += weight;
      if (classCount > 0) {
        const answer = decided ? decided[at] : decideClass(outputs, at * classCount, classCount);
        this.confusion[truth * classCount + answer] += weight;
        for (let label = +(classCount === 2); label < byShare.length; label++) {
          const share = outputs[at * classCount + label];
          if (share > 0) this.countShare(byShare[label], share, +(label === truth), weight);
        }
        if (metric === "log-loss") this.addLoss(logLoss(outputs[at * classCount + truth]), weight);
      } else {
        const error = outputs[at] - truth;
        this.squaredError += weight * error * error;
        this.absoluteError += weight * Math.abs(error);
        this.addLoss(
          metric === "deviance"
            ? poissonDeviance(truth, outputs[at])
            : metric === "mae"
              ? Math.abs(error)
              : error * error,
          weight,
        );
        // Welford's update: a large offset does not cancel the variance.
        const step = truth - this.mean;
        this.mean += (weight / this.weight) * step;
        this.spread += weight * step * (truth - this.mean);
      }
    }
    return this;
  }

  /** The metric's value, without the cost of a confusion matrix where it needs none. */
  score(): number {
    const { metric, classCount } = this;
    if (metric !== "accuracy" || this.rows === 0) return scoreBy(metric, this.scores());
    return sum(range(classCount).map((label) => this.confusion[label * (classCount + 1)])) / this.weight;
  }

  /** The metric's standard error: by the spread of the rows' losses, or for AUC by Hanley and McNeil's formula. */
  standardError(): number {
    const { metric, rows, weight, loss } = this;
    if (metric === "auc") return this.areaUnderCurves()?.standardError ?? 0;
    if (metric === "accuracy") return Math.sqrt(Math.max(0, this.score() * (1 - this.score())) / rows);
    if (metric === "balanced-accuracy") {
      const { recall = [] } = this.scores();
      const variances = recall.flatMap((share, label) =>
        share === null ? [] : (share * (1 - share) * weight) / (this.weightOf(label) * rows),
      );
      return Math.sqrt(sum(variances)) / variances.length;
    }
    const mean = loss.sum / weight;
    const error = Math.sqrt(Math.max(0, loss.squares / weight - mean * mean) / rows);
    // A square that overflows, or a constant target, leaves no error to give.
    const scaled =
      metric === "r2" ? (error * weight) / this.spread : metric === "rmse" ? error / (2 * Math.sqrt(mean)) : error;
    return Number.isFinite(scaled) ? scaled : 0;
  }

  scores(): Scores {
    const { rows, weight, classCount, squaredError, spread } = this;
    if (rows === 0) return { rows };
    if (classCount === 0) {
      // A constant target has no variance to explain: scikit-learn's convention.
      const r2 = spread > 0 ? 1 - squaredError / spread : squaredError === 0 ? 1 : 0;
      return {
        rows,
        r2,
        rmse: Math.sqrt(squaredError / weight),
        mae: this.absoluteError / weight,
        ...this.askedLoss(),
      };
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
      auc: this.areaUnderCurves()?.area,
      ...this.askedLoss(),
      precision,
      recall,
      confusion,
    };
  }

  private addLoss(loss: number, weight: number): void {
    this.loss.sum += weight * loss;
    this.loss.squares += weight * loss * loss;
  }

  private askedLoss(): Pick<Scores, "logLoss" | "deviance"> {
    const { metric } = this;
    return metric === "log-loss" || metric === "deviance"
      ? { [metrics[metric].field]: this.loss.sum / this.weight }
      : {};
  }

  private weightOf(label: number): number {
    return sum(this.confusion.subarray(label * this.classCount, (label + 1) * this.classCount));
  }

  private countShare(byShare: Map<number, [number, number]>, share: number, side: number, weight: number): void {
    const weights = byShare.get(share) ?? [0, 0];
    if (weights[0] + weights[1] === 0) byShare.set(share, weights);
    weights[side] += weight;
  }

  private areaUnderCurves(): ReturnType<typeof meanArea> {
    const totals = range(this.byShare.length).map((label) => this.weightOf(label));
    const curves = this.byShare.flatMap((byShare, label) => {
      const others = sum(totals) - totals[label];
      if (totals[label] === 0 || others <= 0) return [];
      const groups = Array.from(Float64Array.from(byShare.keys()).sort(), (share) => byShare.get(share) ?? [0, 0]);
      const curve = new AreaUnderCurve();
      // The rows at a share of 0, which with many classes are nearly all, are whatever is left.
      const [negatives, positives] = [0, 1].map((side) => sum(groups.map((weights) => weights[side])));
      curve.add(Math.max(0, others - negatives), Math.max(0, totals[label] - positives));
      for (const [negative, positive] of groups) curve.add(negative, positive);
      return curve;
    });
    return meanArea(curves, this.rows);
  }
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}
