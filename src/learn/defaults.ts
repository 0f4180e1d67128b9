// Fills in the options that were left out, which depend on one another and on the table.
import { type Notice, UsageError } from "../base/errors";
import { algorithms, criterionOf } from "../model/algorithms";
import { traitsOf } from "../model/ensembles";
import {
  isEnsemble,
  isForNumbers,
  type OptionName,
  type Options,
  optionSpecs,
  type ResolvedOptions,
} from "../model/options";
import { modelNames } from "../model/words";
import type { TreeParams } from "./data/dataset";
import type { TrainingSet } from "./data/training-set";

/** With fewer rows, cross-validation is too noisy to choose a size by. */
const ROWS_FOR_PRUNING = 100;

const ensembleDefaults = {
  bagging: { trees: 50 },
  forest: { trees: 100 },
  adaboost: { trees: 50, learningRate: 1, maxDepth: 1 },
  boosting: { trees: 100, learningRate: 0.1, maxDepth: 3 },
};
export type TreeEnsembleMethod = keyof typeof ensembleDefaults;
export const ensembleMethods = Object.keys(ensembleDefaults) as TreeEnsembleMethod[];

function checkFit(options: Options, { signature: { task, target } }: TrainingSet): void {
  const { algorithm = "cart", criterion, classWeight, prune, folds } = options;
  const only = algorithms[algorithm].criterion;
  if (folds === 1) throw new UsageError("Cross-validation needs at least 2 folds. Use 0 for no scoring.");
  if (only && criterion && criterion !== only) {
    throw new UsageError(
      `${modelNames[algorithm]} uses ${only}, not ${criterion}. Leave the criterion out, or use CART.`,
    );
  }
  if (task === "classification" && isForNumbers(criterion)) {
    throw new UsageError(`The criterion ${criterion} is for regression. For classes use gini, entropy or error.`);
  }
  const forClasses = [
    only && modelNames[algorithm],
    criterion && !isForNumbers(criterion) && `The criterion ${criterion}`,
    classWeight === "balanced" && "Balancing class weights",
    prune === "pessimistic" && "Pessimistic pruning",
  ].find(Boolean);
  if (task === "regression" && forClasses) {
    throw new UsageError(
      `${forClasses} is for classes, and "${target}" is predicted as a number. Leave that option out, or set the task to classification.`,
      { settings: ["task"] },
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
    criterion:
      traitsOf(options.ensemble).learnsFrom === "residuals" &&
      (options.criterion === "mae" || options.criterion === "poisson"),
  };
  return (Object.keys(isUnfit) as (keyof typeof isUnfit)[]).filter((name) => isUnfit[name]);
}

function defaultsForEnsemble({ ensemble, maxLeaves }: Options, { signature }: TrainingSet): Options {
  const defaults: Options = { prune: "none", missing: "learned", ...ensembleDefaults[ensemble as TreeEnsembleMethod] };
  // A stump is too weak to boost for a number.
  if (ensemble === "adaboost" && signature.task === "regression") defaults.maxDepth = 3;
  return maxLeaves === undefined ? defaults : { ...defaults, maxDepth: undefined };
}

/** Resolving the result again changes nothing, so a saved tree's options train the same tree. */
export function resolveOptions(asked: Options, trainingSet: TrainingSet): [ResolvedOptions, Notice[]] {
  const unfit = isEnsemble(asked) ? unfitForEnsemble(asked) : [];
  const given: Options = Object.fromEntries(
    Object.entries(asked).filter(([name, value]) => value !== undefined && !unfit.includes(name as OptionName)),
  );
  checkFit(given, trainingSet);
  const { target, task } = trainingSet.signature;
  const { algorithm = "cart" } = given;
  const options: ResolvedOptions = {
    algorithm,
    criterion: criterionOf(given, task),
    minSplit: 2,
    minLeaf: 1,
    prune: trainingSet.rows.length >= ROWS_FOR_PRUNING ? "cv" : "none",
    confidence: 0.25,
    missing: "surrogate",
    surrogates: 5,
    seed: 0,
    ...algorithms[algorithm].defaults,
    ...(isEnsemble(given) && defaultsForEnsemble(given, trainingSet)),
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

export function treeParams(options: ResolvedOptions, rowCount: number): TreeParams {
  const { algorithm, criterion, missing, minSplit, minLeaf } = options;
  return {
    algorithm: algorithms[algorithm],
    criterion,
    missing,
    surrogates: missing === "surrogate" ? options.surrogates : 0,
    maxDepth: options.maxDepth ?? Infinity,
    maxLeaves: options.maxLeaves ?? Infinity,
    minSplit,
    minLeaf,
    minCost: 0,
    manyLevels: 0.3 * rowCount,
    draw: undefined,
  };
}
