// A model's main scores in a few words.
import type { Scores } from "../model/format/schema";
import { metrics, namedScore } from "../model/metrics";
import type { Metric } from "../model/options";

/** The model's own metric comes first, and then those that everyone knows. */
export function scoreText(scores: Scores, metric?: Metric): string {
  const shown = new Set<Metric>([...(metric ? [metric] : []), "accuracy", "r2", "rmse"]);
  return [...shown]
    .flatMap((each) => {
      const score = scores[metrics[each].field];
      return typeof score === "number" ? namedScore(each, score) : [];
    })
    .join(", ");
}
