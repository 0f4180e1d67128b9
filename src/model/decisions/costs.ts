// From what acting and each kind of mistake cost to a cutoff, and from a confusion matrix to what acting is worth.
import { sum } from "../../base/numbers";
import type { Options } from "../options";

/** These say what to do with a model's answers, so changing one trains nothing again. */
export const decisionOptionNames = ["positive", "cutoff", "actionCost", "falseAlarmCost", "missCost"] as const;
export type DecisionOptions = Pick<Options, (typeof decisionOptionNames)[number]>;

export function splitOptions<All extends Options>(options: All): { learning: All; deciding: DecisionOptions } {
  const learning = { ...options };
  for (const name of decisionOptionNames) delete learning[name];
  const given = decisionOptionNames.filter((name) => options[name] !== undefined);
  return { learning, deciding: Object.fromEntries(given.map((name) => [name, options[name]])) };
}

export type Costs = Required<Pick<Options, "actionCost" | "falseAlarmCost" | "missCost">>;

/** Undefined until both acting and not acting can cost something: till then there is nothing to weigh. */
export function costsOf({ actionCost = 0, falseAlarmCost = 0, missCost = 0 }: Options = {}): Costs | undefined {
  return missCost > 0 && actionCost + falseAlarmCost > 0 ? { actionCost, falseAlarmCost, missCost } : undefined;
}

/** Acting on a row with probability p costs `action + (1 - p) falseAlarm`, and leaving it `p miss`. They meet here. */
export function breakEven({ actionCost, falseAlarmCost, missCost }: Costs): number {
  return (actionCost + falseAlarmCost) / (falseAlarmCost + missCost);
}

/** The weight of the rows acted on: those of the class of interest, and the others. */
export interface Acted {
  hits: number;
  falseAlarms: number;
}

/** What acting on some rows saves, against acting on none. */
export function savingOf({ hits, falseAlarms }: Acted, { actionCost, falseAlarmCost, missCost }: Costs): number {
  return hits * (missCost - actionCost) - falseAlarms * (falseAlarmCost + actionCost);
}

/** The rows acted on, among all the `positives` and `negatives`. */
export interface Outcome extends Acted {
  positives: number;
  negatives: number;
}

export function outcomeOf(confusion: readonly number[][], positive: number): Outcome {
  const others = confusion.filter((_, actual) => actual !== positive);
  return {
    hits: confusion[positive][positive],
    falseAlarms: sum(others.map((row) => row[positive])),
    positives: sum(confusion[positive]),
    negatives: sum(others.map(sum)),
  };
}

export const actedShare = (at: Outcome): number => (at.hits + at.falseAlarms) / (at.positives + at.negatives);
export const recall = (at: Outcome): number => at.hits / at.positives;
/** With nothing acted on it is 1, as in scikit-learn. */
export const precision = (at: Outcome): number =>
  at.hits + at.falseAlarms > 0 ? at.hits / (at.hits + at.falseAlarms) : 1;

/** The shortest cutoff that acts on a curve's points up to `point` and on no later one; -1 stands for none of them. */
export function cutoffFor(descending: readonly number[], point: number): number {
  const [above, upTo] = [descending[point + 1] ?? -1, descending[point] ?? 1];
  for (let digits = 2; digits < 16; digits++) {
    const middle = Number(((Math.max(0, above) + upTo) / 2).toFixed(digits));
    if (middle > above && middle <= upTo) return middle;
  }
  return upTo;
}
