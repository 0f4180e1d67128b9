// Fills in the options that were left out, which depend on one another and on the table.
import { type Notice, UsageError } from "../base/problems";
import { isEnsemble, type OptionName, type Options, optionSpecs, type ResolvedOptions } from "../model/options";
import { modelNames } from "../model/words";
import type { Rules } from "./dataset";
import type { Problem } from "./problem";

/** With fewer rows, cross-validation is too noisy to choose a size by. */
const ROWS_FOR_PRUNING = 100;

const committeeDefaults = {
  bagging: { trees: 50 },
  forest: { trees: 100 },
  adaboost: { trees: 50, learningRate: 1, maxDepth: 1 },
  boosting: { trees: 100, learningRate: 0.1, maxDepth: 3 },
};
export type CommitteeMethod = keyof typeof committeeDefaults;
export const committeeMethods = Object.keys(committeeDefaults) as CommitteeMethod[];

function checkFit(options: Options, { signature: { task, target } }: Problem): void {
  const { algorithm = "cart", criterion, classWeight, prune, folds } = options;
  if (folds === 1) throw new UsageError("Cross-validation needs at least 2 folds. Use 0 for no scoring.");
  if (algorithm !== "cart" && criterion && criterion !== "entropy") {
    throw new UsageError(
      `${modelNames[algorithm]} uses entropy, not ${criterion}. Leave the criterion out, or use CART.`,
    );
  }
  const isForNumbers = criterion === "mse" || criterion === "mae";
  if (task === "classification" && isForNumbers) {
    throw new UsageError(`The criterion ${criterion} is for regression. For classes use gini, entropy or error.`);
  }
  const forClasses = [
    algorithm !== "cart" && modelNames[algorithm],
    criterion && !isForNumbers && `The criterion ${criterion}`,
    classWeight === "balanced" && "Balancing class weights",
    prune === "pessimistic" && "Pessimistic pruning",
  ].find(Boolean);
  if (task === "regression" && forClasses) {
    throw new UsageError(
      `${forClasses} is for classes, and "${target}" is predicted as a number. Leave that option out, or set the task to classification (--task classification).`,
    );
  }
}

/** What was asked for that an ensemble's trees, which are unpruned CART, cannot do. */
function unfitForEnsemble(options: Options): OptionName[] {
  const isUnfit = {
    algorithm: (options.algorithm ?? "cart") !== "cart",
    prune: (options.prune ?? "none") !== "none",
    ccpAlpha: options.ccpAlpha,
    mergeLeaves: options.mergeLeaves,
    missing: options.missing === "fractional",
    criterion: options.ensemble === "boosting" && options.criterion === "mae",
  };
  return (Object.keys(isUnfit) as (keyof typeof isUnfit)[]).filter((name) => isUnfit[name]);
}

function ensembleDefaults({ ensemble, maxLeaves }: Options, { signature }: Problem): Options {
  const defaults: Options = { prune: "none", missing: "learned", ...committeeDefaults[ensemble as CommitteeMethod] };
  // A stump is too weak to boost for a number.
  if (ensemble === "adaboost" && signature.task === "regression") defaults.maxDepth = 3;
  return maxLeaves === undefined ? defaults : { ...defaults, maxDepth: undefined };
}

/** Resolving the result again changes nothing, so a saved tree's options train the same tree. */
export function resolveOptions(asked: Options, problem: Problem): [ResolvedOptions, Notice[]] {
  const unfit = isEnsemble(asked) ? unfitForEnsemble(asked) : [];
  const given: Options = Object.fromEntries(
    Object.entries(asked).filter(([name, value]) => value !== undefined && !unfit.includes(name as OptionName)),
  );
  checkFit(given, problem);
  const { target, task } = problem.signature;
  const { algorithm = "cart" } = given;
  const isC45 = algorithm === "c45";
  const options: ResolvedOptions = {
    algorithm,
    criterion: task === "regression" ? "mse" : algorithm === "cart" ? "gini" : "entropy",
    minSplit: 2,
    minLeaf: isC45 ? 2 : 1,
    prune: isC45 ? "pessimistic" : algorithm === "cart" && problem.rows.length >= ROWS_FOR_PRUNING ? "cv" : "none",
    confidence: 0.25,
    missing: isC45 ? "fractional" : "surrogate",
    surrogates: 5,
    seed: 0,
    ...(isEnsemble(given) && ensembleDefaults(given, problem)),
    ...given,
    target,
    task,
  };
  if (options.ccpAlpha !== undefined && options.prune === "cv") options.prune = "none";
  const names = Object.keys(optionSpecs) as OptionName[];
  const ordered = Object.fromEntries(
    names.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]),
  );
  const notices = unfit.map((name): Notice => {
    const message = `${optionSpecs[name].label} (${asked[name]}) does not apply to this ensemble, and was not used.`;
    return { kind: "unused-option", level: "warning", message };
  });
  return [ordered as ResolvedOptions, notices];
}

export function rulesFor(options: ResolvedOptions, rowCount: number): Rules {
  const { algorithm, criterion, missing, minSplit, minLeaf } = options;
  return {
    algorithm,
    criterion,
    missing,
    surrogates: missing === "surrogate" ? options.surrogates : 0,
    maxDepth: options.maxDepth ?? Number.POSITIVE_INFINITY,
    maxLeaves: options.maxLeaves ?? Number.POSITIVE_INFINITY,
    minSplit,
    minLeaf,
    minCost: 0,
    manyLevels: 0.3 * rowCount,
    draw: undefined,
  };
}
