// Which of the trees on a pruning path to choose.

import { firstWhere } from "../../base/numbers";
import { isUnsplitAt, type PruningPath, type PruningStep } from "./cost-complexity";
import type { StepError } from "./size-errors";

/** The steps from `floor` on, each with an alpha well inside its range: the geometric mean of its ends. */
export function typicalSteps({ steps }: PruningPath, floor: number): PruningStep[] {
  const kept = steps.slice(firstWhere(0, steps.length, (at) => !isUnsplitAt(steps[at].alpha, floor)) - 1);
  return kept.map((step, at) => {
    const from = Math.max(floor, step.alpha);
    return { ...step, alpha: at + 1 < kept.length ? Math.sqrt(from) * Math.sqrt(kept[at + 1].alpha) : 2 * from };
  });
}

/** The last step stands for the root alone, whatever alpha a fold's tree needs for that. */
export function alphasToTry(steps: { alpha: number }[]): number[] {
  return steps.map(({ alpha }, at) => (at + 1 < steps.length ? alpha : Number.MAX_VALUE));
}

/** The one-standard-error rule: the smallest tree, which is the last, that is as good as the best within its error. */
export function smallestWithinOneError(errors: StepError[]): number {
  const best = errors.reduce((least, step) => (step.error <= least.error ? step : least));
  const slack = 1e-12 * errors[errors.length - 1].error;
  return errors.findLastIndex(({ error }) => error <= best.error + best.standardError + slack);
}

/** The alpha that leaves the number of leaves nearest to this one. Only a size of 1 gives the root alone. */
export function alphaForSize({ steps }: PruningPath, leaves: number): number {
  if (leaves === 1) return steps[steps.length - 1].alpha;
  const at = Math.min(
    firstWhere(0, steps.length, (step) => steps[step].leaves <= leaves),
    steps.length - 1,
  );
  const isLargerNearer =
    at > 0 && (steps[at].leaves === 1 || steps[at - 1].leaves - leaves < leaves - steps[at].leaves);
  return steps[isLargerNearer ? at - 1 : at].alpha;
}
