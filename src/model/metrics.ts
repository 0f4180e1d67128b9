// The scores that a model can be judged by.

import { log } from "../base/elementary";
import { range, sum } from "../base/numbers";
import type { SavedModel, Scores } from "./format/schema";
import type { Metric, Task } from "./options";
import { formatMeasure, formatPercent } from "./words";

type ScoreField = "accuracy" | "balancedAccuracy" | "auc" | "logLoss" | "r2" | "rmse" | "mae" | "deviance";

export interface MetricSpec {
  field: ScoreField;
  name: string;
  task: Task;
  meaning: string;
  /** A share of the rows, written as a percentage. */
  isShare?: boolean;
  /** Lower is better. */
  isLoss?: boolean;
}

const [classification, regression] = [{ task: "classification" }, { task: "regression" }] as const;

export const metrics: Record<Metric, MetricSpec> = {
  accuracy: {
    ...classification,
    field: "accuracy",
    name: "accuracy",
    isShare: true,
    meaning: "The share of rows predicted right.",
  },
  "balanced-accuracy": {
    ...classification,
    field: "balancedAccuracy",
    name: "balanced accuracy",
    isShare: true,
    meaning: "The mean of the classes' recalls, so a rare class counts as much as a common one.",
  },
  auc: {
    ...classification,
    field: "auc",
    name: "AUC",
    meaning: "The chance that a row of a class is ranked above a row of another. Guessing gives 0.5.",
  },
  "log-loss": {
    ...classification,
    field: "logLoss",
    name: "log loss",
    isLoss: true,
    meaning: "The mean of minus the logarithm of the probability given to the true class.",
  },
  r2: { ...regression, field: "r2", name: "R²", meaning: "The share of the target's variance that is explained." },
  rmse: {
    ...regression,
    field: "rmse",
    name: "RMSE",
    isLoss: true,
    meaning: "The root of the mean squared error, in the target's unit.",
  },
  mae: {
    ...regression,
    field: "mae",
    name: "MAE",
    isLoss: true,
    meaning: "The mean absolute error, in the target's unit.",
  },
  deviance: {
    ...regression,
    field: "deviance",
    name: "deviance",
    isLoss: true,
    meaning: "The mean Poisson deviance, which suits counts and rates.",
  },
};

export function usualMetric(task: Task): Metric {
  return task === "classification" ? "accuracy" : "r2";
}

export function metricOf({ metric, task }: Pick<SavedModel, "metric" | "task">): Metric {
  return metric ?? usualMetric(task);
}

/** AUC has no value on rows of one class, and is then that of guessing. */
export function scoreBy(metric: Metric, scores: Scores): number {
  return scores[metrics[metric].field] ?? (metric === "auc" ? 0.5 : 0);
}

/** How much better the first score is than the second; negative if it is worse. */
export function leadOver(metric: Metric, score: number, other: number): number {
  return metrics[metric].isLoss ? other - score : score - other;
}

/** `96%`, `0.826`. */
export function formatScore(metric: Metric, score: number): string {
  return metrics[metric].isShare ? formatPercent(score) : formatMeasure(score);
}

/** `accuracy 96%`, `AUC 0.826`. */
export function namedScore(metric: Metric, score: number): string {
  return `${metrics[metric].name} ${formatScore(metric, score)}`;
}

/** A probability is kept this far from 0, as scikit-learn does, so that one row's loss is finite. */
export function logLoss(probability: number): number {
  return -log(Math.max(Number.EPSILON, probability));
}

export function poissonDeviance(actual: number, predicted: number): number {
  const mean = Math.max(Number.EPSILON, predicted);
  return 2 * ((actual > 0 ? actual * log(actual / mean) : 0) - actual + mean);
}

/** What a metric for numbers loses on one row. R² and RMSE go by the squared error. */
export function numberLoss(metric: Metric): (actual: number, predicted: number) => number {
  if (metric === "deviance") return poissonDeviance;
  return metric === "mae"
    ? (actual, predicted) => Math.abs(predicted - actual)
    : (actual, predicted) => (predicted - actual) ** 2;
}

/** The AUC of one class against the rest, from groups of rows that are added in order of rising score. */
export class AreaUnderCurve {
  private negatives = 0;
  private positives = 0;
  private wins = 0;

  /** The rows of one group tie, and so count half. */
  add(negative: number, positive: number): void {
    this.wins += positive * (this.negatives + negative / 2);
    this.negatives += negative;
    this.positives += positive;
  }

  get area(): number | undefined {
    return this.negatives > 0 && this.positives > 0 ? this.wins / (this.negatives * this.positives) : undefined;
  }

  /** Hanley and McNeil's (1982) variance, for so many rows in all. */
  variance(rows: number): number {
    const area = this.area ?? 0.5;
    const share = this.positives / (this.positives + this.negatives);
    const [positives, negatives] = [Math.max(1, share * rows), Math.max(1, (1 - share) * rows)];
    const [twoPositives, twoNegatives] = [area / (2 - area) - area ** 2, (2 * area ** 2) / (1 + area) - area ** 2];
    return (
      Math.max(0, area * (1 - area) + (positives - 1) * twoPositives + (negatives - 1) * twoNegatives) /
      (positives * negatives)
    );
  }
}

/** The mean AUC of the classes that have one, and its standard error. Two classes need only the second's curve. */
export function meanArea(
  curves: readonly AreaUnderCurve[],
  rows: number,
): { area: number; standardError: number } | undefined {
  const defined = curves.filter(({ area }) => area !== undefined);
  if (defined.length === 0) return undefined;
  const variance = sum(defined.map((curve) => curve.variance(rows)));
  return {
    area: sum(defined.map(({ area = 0 }) => area)) / defined.length,
    standardError: Math.sqrt(variance) / defined.length,
  };
}

/** The classes whose curves make up the AUC. */
export function rankedClasses(classCount: number): number[] {
  return classCount === 2 ? [1] : range(classCount);
}
