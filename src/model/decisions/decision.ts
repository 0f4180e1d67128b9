// The one decision rule: which class is predicted, given class counts or shares.
import { largestAt, sum } from "../../base/numbers";
import type { SavedModel, SavedNode } from "../format/schema";

/** The class `positive` is predicted where its share is at least `cutoff`, and elsewhere the likeliest of the others. */
export interface Decision {
  positive: number;
  cutoff: number;
}

export function decisionOf({ decision, classes }: Pick<SavedModel, "decision" | "classes">): Decision | undefined {
  return decision && classes && { positive: classes.indexOf(decision.positive), cutoff: decision.cutoff };
}

/**
 * The class with the most weight, the earliest on a tie. The classes are `count` values, starting at `from`.
 * With a `decision`, which training never has, the values must be shares.
 */
export function decideClass(
  values: ArrayLike<number>,
  from: number = 0,
  count: number = values.length,
  decision?: Decision,
): number {
  if (!decision) return largestAt(values, from, count);
  const { positive, cutoff } = decision;
  if (values[from + positive] >= cutoff) return positive;
  let best = positive === 0 ? 1 : 0;
  for (let at = best + 1; at < count; at++) if (at !== positive && values[from + at] > values[from + best]) best = at;
  return best;
}

/** The class that a node with these counts predicts. Its shares are, to the last digit, those of predict.ts. */
export function decideCounts(counts: readonly number[], decision: Decision | undefined): number {
  if (!decision) return decideClass(counts);
  const total = sum(counts);
  const shares = counts.map((count) => count / total);
  return decideClass(shares, 0, shares.length, decision);
}

export function decideNode({ counts = [], probabilities = counts }: SavedNode, decision: Decision | undefined): number {
  return decideCounts(probabilities, decision);
}

/** Each row's predicted class index, or its number. */
export function decide(outputs: Float64Array, classCount: number, decision?: Decision): Float64Array {
  if (classCount === 0) return outputs;
  const classes = new Float64Array(outputs.length / classCount);
  for (let at = 0; at < classes.length; at++) classes[at] = decideClass(outputs, at * classCount, classCount, decision);
  return classes;
}
