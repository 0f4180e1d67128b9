// A model's main score in a few words.
import type { Scores } from "../model/format/schema";
import { formatMeasure, formatPercent } from "../model/words";

export function scoreText({ accuracy, r2, rmse }: Scores): string {
  if (accuracy !== undefined) return `accuracy ${formatPercent(accuracy)}`;
  const measures = Object.entries({ "R²": r2, RMSE: rmse });
  return measures
    .flatMap(([name, value]) => (typeof value === "number" ? `${name} ${formatMeasure(value)}` : []))
    .join(", ");
}
