// What sets CART, C4.5 and ID3 apart, as data. Other code asks this, and does not test an algorithm's name.
import { traitsOf } from "./ensembles";
import type { Algorithm, Criterion, Options, Task } from "./options";

export interface AlgorithmRules {
  /** A category gets a branch for each level, and not two groups of levels. */
  multiway?: boolean;
  /** Splits are compared by gain ratio, after a charge for choosing a threshold. */
  usesGainRatio?: boolean;
  /** A split that gains nothing is not made. */
  needsGain?: boolean;
  /** The limits on a node's size count weight, and not rows. */
  limitsWeight?: boolean;
  /** A threshold is a value of the training rows, and not a midpoint. */
  observesThresholds?: boolean;
  /** A branch that mends no training error is removed, whatever the pruning. */
  collapses?: boolean;
  /** The only criterion allowed, which also confines the algorithm to classes. */
  criterion?: Criterion;
  defaults: Options;
}

export const algorithms: Record<Algorithm, AlgorithmRules> = {
  cart: { defaults: {} },
  id3: { multiway: true, needsGain: true, criterion: "entropy", defaults: { prune: "none" } },
  c45: {
    multiway: true,
    usesGainRatio: true,
    limitsWeight: true,
    observesThresholds: true,
    collapses: true,
    criterion: "entropy",
    defaults: { minLeaf: 2, prune: "pessimistic", missing: "fractional" },
  },
};

/** The criterion of a model whose options may not name one. */
export function criterionOf(
  { algorithm = "cart", criterion, exposure, ensemble }: Options = {},
  task: Task,
): Criterion {
  const forNumbers = exposure === undefined || traitsOf(ensemble).learnsFrom === "residuals" ? "mse" : "poisson";
  return criterion ?? (task === "regression" ? forNumbers : (algorithms[algorithm].criterion ?? "gini"));
}
