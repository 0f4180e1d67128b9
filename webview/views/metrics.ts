// How the views write scores, so that a column of them lines up.

import { formatTick } from "../../src/drawing/chart";
import { metrics } from "../../src/model/metrics";
import type { Metric } from "../../src/model/options";
import { formatMeasure, formatPercent } from "../../src/model/words";

interface ScoreFormat {
  name: string;
  format(score: number): string;
  /** A standard error, or a fall in the score, in the score's own unit. */
  formatGap(gap: number): string;
  tick(score: number): string;
}

/** Always with one decimal, so that a column of them lines up. */
export function formatShare(share: number): string {
  return `${Number.parseFloat(formatPercent(share)).toFixed(1)}%`;
}

function percentTick(share: number): string {
  return `${Number((share * 100).toPrecision(6))}%`;
}

function rounded(value: number, decimals: number): string {
  // Through a number again, so that nothing reads -0.0.
  return Number(value.toFixed(decimals)).toFixed(decimals);
}

export function scoreFormat(metric: Metric): ScoreFormat {
  const { name, isShare, isLoss } = metrics[metric];
  if (isShare) return { name, format: formatShare, formatGap: (gap) => rounded(gap * 100, 1), tick: percentTick };
  const format = (score: number): string =>
    Math.abs(score) < 10 && !isLoss ? rounded(score, 3) : formatMeasure(score);
  return { name, format, formatGap: format, tick: formatTick };
}
