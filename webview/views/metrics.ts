// How the views name and write the one figure that models are compared by.
import { formatTick } from "../../src/drawing/chart";
import type { Comparison } from "../../src/model/views";
import { formatMeasure, formatPercent } from "../../src/model/words";

interface Metric {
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

export const metrics: Record<Comparison["metric"], Metric> = {
  accuracy: { name: "accuracy", format: formatShare, formatGap: (gap) => rounded(gap * 100, 1), tick: percentTick },
  r2: {
    name: "R²",
    format: (score) => (Math.abs(score) < 10 ? rounded(score, 3) : formatMeasure(score)),
    formatGap: (gap) => rounded(gap, 3),
    tick: formatTick,
  },
};
