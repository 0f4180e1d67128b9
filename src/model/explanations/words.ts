// The words that the panel and dtree share for explanations.
import { countOf, formatCount } from "../../base/text";
import { formatMeasure, formatPercent } from "../words";
import type { ExplainedOutput, Fidelity, Sampled, Waterfall, WaterfallStep } from "./views";

export function sampleNote({ rows, totalRows }: Sampled): string {
  return rows < totalRows ? `${formatCount(rows)} of the ${countOf(totalRows, "row")}` : countOf(rows, "row");
}

/** Numbers within a narrow `spread` get the digits that tell them apart. */
export function formatOutput({ isShare }: ExplainedOutput, value: number, spread?: number): string {
  return isShare ? `${(Math.round(1000 * value) / 10).toFixed(1)}%` : formatMeasure(value, spread);
}

/** With its sign; for a share, in points. */
export function formatContribution({ isShare }: ExplainedOutput, value: number): string {
  const size = Math.abs(value);
  return (value < 0 ? "-" : "+") + (isShare ? (100 * size).toFixed(size < 0.001 ? 2 : 1) : formatMeasure(size));
}

export function stepName({ column, value }: WaterfallStep): string {
  return value === undefined ? `${column} is missing` : `${column} = ${value}`;
}

/** At most `limit` named steps, of which the last stands for all the smaller ones if there are more. */
export function namedSteps({ steps }: Waterfall, limit: number): { name: string; contribution: number }[] {
  const named = steps.map((step) => ({ name: stepName(step), contribution: step.contribution }));
  if (named.length <= limit) return named;
  const rest = named.splice(limit - 1);
  const contribution = rest.reduce((total, step) => total + step.contribution, 0);
  return [...named, { name: `${formatCount(rest.length)} other columns`, contribution }];
}

export function fidelitySentence({ rows, agreement, baseline = 0, r2 = 0 }: Fidelity): string {
  const unseen = `${countOf(rows, "row")} that it did not learn from`;
  return agreement === undefined
    ? `On ${unseen}, its R² against the model's predictions is ${formatMeasure(r2)}.`
    : `It gives the model's class for ${formatPercent(agreement)} of ${unseen}; always giving the commonest would for ${formatPercent(baseline)}.`;
}
