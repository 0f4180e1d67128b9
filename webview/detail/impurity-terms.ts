// Each criterion's formula, and the same with a node's numbers in it.
import { sum } from "d3-array";
import { formatCount } from "../../src/base/text";
import { formatWeight } from "../../src/drawing/node-text";
import { type MeasuredNode, weightOf } from "../../src/model/nodes";
import type { Criterion } from "../../src/model/options";
import { formatMeasure } from "../../src/model/words";

const MAX_CLASSES = 6;
const SHARE = "p is a class's share of the node";

const formulas: Record<Criterion, { formula: string; where: string }> = {
  entropy: { formula: "−Σ p log₂ p", where: SHARE },
  gini: { formula: "1 − Σ p²", where: SHARE },
  error: { formula: "1 − max p", where: SHARE },
  mse: { formula: "Σ (y − mean)² / n", where: "y is a row's target and n counts the rows" },
  mae: { formula: "Σ |y − median| / n", where: "y is a row's target and n counts the rows" },
  poisson: { formula: "Σ y log(y / μ) / n", where: "y is a row's count, μ its expected count and n the exposure" },
};

export function impurityFormula(criterion: Criterion): { formula: string; where: string } {
  return formulas[criterion];
}

/** Spaces within a term do not break, so a long sum wraps only at its signs. */
export function impurityTerms(criterion: Criterion, node: MeasuredNode): string {
  const weight = weightOf(node);
  if (!node.counts) return `${formatMeasure(node.impurity * weight)} / ${formatWeight(weight)}`;
  const total = formatWeight(sum(node.counts));
  const present = node.counts.filter((count) => count > 0);
  const shareOf = (count: number): string => `${formatWeight(count)}/${total}`;
  if (criterion === "error") return `1 − ${shareOf(Math.max(...present))}`;
  const terms = present
    .slice(0, MAX_CLASSES)
    .map(shareOf)
    .map((p) => (criterion === "gini" ? `(${p})²` : `${p}\u00a0log₂(${p})`));
  if (present.length > MAX_CLASSES) terms.push(`${formatCount(present.length - MAX_CLASSES)}\u00a0more`);
  return `${criterion === "gini" ? "1 − " : "−"}${terms.join(" − ")}`;
}
