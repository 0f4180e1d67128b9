// Fills in the options that were left out, which depend on one another and on the table.
import { type Notice, UsageError } from "../base/errors";
import { gather, sum } from "../base/numbers";
import { countOf } from "../base/text";
import { spellName } from "../expression/spelling";
import { algorithms, criterionOf } from "../model/algorithms";
import { classSizes } from "../model/bound-table";
import { MAX_BOOSTED_TREES, traitsOf } from "../model/ensembles";
import { metrics } from "../model/metrics";
import {
  isEnsemble,
  isForNumbers,
  type Metric,
  mayBeAuto,
  type OptionName,
  type Options,
  optionSpecs,
  type ResolvedOptions,
  ROWS_FOR_AUTO,
} from "../model/options";
import { modelNames } from "../model/words";
import type { TreeParams } from "./data/dataset";
import type { TrainingSet } from "./data/training-set";

/** Where no leaf size is chosen, as in an ensemble's trees, a level of fewer rows than this is thin. */
export const THIN_LEVEL_ROWS = 10;
/** A class is rare when the commonest has this many times its rows. */
const RARE_RATIO = 2.5;
/** Weights that average less than this are not counts of cases. */
const LIGHT_WEIGHT = 0.5;

const ensembleDefaults = {
  bagging: { trees: 50 },
  forest: { trees: 100 },
  adaboost: { trees: 50, learningRate: 1, maxDepth: 1 },
  boosting: { trees: 100, learningRate: 0.1, maxDepth: 3 },
  "hist-boosting": { trees: 100, learningRate: 0.1, maxLeaves: 31, minLeaf: 20 },
};
export type TreeEnsembleMethod = keyof typeof ensembleDefaults;
/** The parts of a blend or a stack. */
export const ensembleMethods: TreeEnsembleMethod[] = ["bagging", "forest", "adaboost", "boosting"];
/** Early stopping chooses among more rounds than would be grown without it. */
const ROUNDS_TO_STOP_WITHIN = 1000;

function checkMetric({ metric }: Options, { signature: { task, target }, data, rows }: TrainingSet): void {
  if (metric && metrics[metric].task !== task) {
    const fitting = Object.keys(metrics).filter((name) => metrics[name as Metric].task === task);
    throw new UsageError(`The metric ${metric} is not for ${task}. Use ${fitting.join(", ")}.`, {
      settings: ["metric"],
    });
  }
  if (metric === "deviance" && rows.some((row) => data.targets[row] < 0)) {
    throw new UsageError(`Deviance is for counts and rates, and "${target}" has negative values. Use another metric.`, {
      settings: ["metric"],
    });
  }
}

function checkFit(options: Options, { signature: { task, target } }: TrainingSet): void {
  const { algorithm = "cart", criterion, classWeight, prune, folds } = options;
  const only = algorithms[algorithm].criterion;
  if (folds === 1) throw new UsageError("Cross-validation needs at least 2 folds. Use 0 for no scoring.");
  if (only && criterion && criterion !== only) {
    throw new UsageError(
      `${modelNames[algorithm]} uses ${only}, not ${criterion}. Leave the criterion out, or use CART.`,
    );
  }
  if (prune === "auto" && algorithms[algorithm].multiway) {
    throw new UsageError(
      `Automatic pruning is for CART, not ${modelNames[algorithm]}. Leave the pruning out, or use CART.`,
    );
  }
  if (
    options.leaves !== undefined &&
    ((prune ?? "auto") !== "auto" || algorithms[algorithm].multiway || options.ccpAlpha !== undefined)
  ) {
    throw new UsageError("A number of leaves needs CART with automatic pruning. Set the maximum leaves instead.", {
      settings: ["maxLeaves"],
    });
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
  const { isBinned } = traitsOf(options.ensemble);
  const isUnfit = {
    algorithm: (options.algorithm ?? "cart") !== "cart",
    prune: options.prune === "cv" || options.prune === "pessimistic",
    leaves: options.leaves,
    ccpAlpha: options.ccpAlpha,
    mergeLeaves: options.mergeLeaves,
    missing: options.missing === "fractional" || (options.missing === "surrogate" && isBinned),
    earlyStopping: options.earlyStopping && !isBinned,
    criterion:
      traitsOf(options.ensemble).learnsFrom === "residuals" &&
      (options.criterion === "mae" || options.criterion === "poisson"),
  };
  return (Object.keys(isUnfit) as (keyof typeof isUnfit)[]).filter((name) => isUnfit[name]);
}

function defaultsForEnsemble({ ensemble, maxLeaves, earlyStopping }: Options, { signature }: TrainingSet): Options {
  const defaults: Options = { missing: "learned", ...ensembleDefaults[ensemble as TreeEnsembleMethod] };
  // A stump is too weak to boost for a number.
  if (ensemble === "adaboost" && signature.task === "regression") defaults.maxDepth = 3;
  if (earlyStopping) {
    const { length } = signature.classes;
    defaults.trees = Math.min(ROUNDS_TO_STOP_WITHIN, Math.floor(MAX_BOOSTED_TREES / Math.max(1, length)));
  }
  return maxLeaves === undefined ? defaults : { ...defaults, maxDepth: undefined };
}

/** C4.5's limits and its pruning take a weight for so many cases, so weights that are shares leave nothing to split. */
function lightWeightsWarning(options: ResolvedOptions, { rows, rowWeights }: TrainingSet): Notice[] {
  const { algorithm, prune, weights } = options;
  const { limitsWeight } = algorithms[algorithm];
  if (!rowWeights || weights === undefined || !(limitsWeight || prune === "pessimistic")) return [];
  const total = sum(gather(rowWeights, rows));
  if (total >= LIGHT_WEIGHT * rows.length) return [];
  const reader = limitsWeight ? modelNames[algorithm] : "Pessimistic pruning";
  const message = `${reader} takes a weight for a number of cases, and "${weights}" adds up to ${Number(total.toPrecision(3))} over ${countOf(rows.length, "row")}. So it sees too few cases, and the tree is too small.`;
  const scaled = `scaled ${weights}`;
  const derive = [`${spellName(scaled)} = ${spellName(weights)} * ${Number((rows.length / total).toPrecision(6))}`];
  const offer = { label: "Scale the weights to average 1", options: { derive, weights: scaled, ignore: [weights] } };
  return [{ kind: "light-weights", level: "warning", message, column: weights, offer }];
}

/** Resolving the result again changes nothing, so a saved tree's options train the same tree. */
export function resolveOptions(asked: Options, trainingSet: TrainingSet): [ResolvedOptions, Notice[]] {
  const unfit = isEnsemble(asked) ? unfitForEnsemble(asked) : [];
  const given: Options = Object.fromEntries(
    Object.entries(asked).filter(([name, value]) => value !== undefined && !unfit.includes(name as OptionName)),
  );
  checkFit(given, trainingSet);
  checkMetric(given, trainingSet);
  const { target, task } = trainingSet.signature;
  const { algorithm = "cart" } = given;
  const options: ResolvedOptions = {
    algorithm,
    criterion: criterionOf(given, task),
    minSplit: 2,
    prune:
      given.leaves !== undefined || (trainingSet.rows.length >= ROWS_FOR_AUTO && mayBeAuto(asked)) ? "auto" : "none",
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
  if (options.ccpAlpha !== undefined && options.prune !== "pessimistic") options.prune = "none";
  if (!choosesSize(options)) options.minLeaf ??= 1;
  const names = Object.keys(optionSpecs) as OptionName[];
  const ordered = Object.fromEntries(
    names.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]),
  );
  const notices = unfit.map((name): Notice => {
    const message = `${optionSpecs[name].label} (${asked[name]}) does not apply to this ensemble, and was not used.`;
    return { kind: "unused-option", level: "warning", message };
  });
  return [ordered as ResolvedOptions, [...notices, ...lightWeightsWarning(options, trainingSet)]];
}

export function treeParams(options: ResolvedOptions, rowCount: number): TreeParams {
  const { algorithm, criterion, missing, minSplit, minLeaf = 1, prune } = options;
  return {
    algorithm: algorithms[algorithm],
    criterion,
    missing,
    surrogates: missing === "surrogate" ? options.surrogates : 0,
    surrogatesOnlyForGaps: false,
    maxDepth: options.maxDepth ?? Infinity,
    maxLeaves: options.maxLeaves ?? Infinity,
    minSplit,
    minLeaf,
    minLevel: prune !== "auto" ? 0 : isEnsemble(options) ? THIN_LEVEL_ROWS : Math.min(minLeaf, 2 * THIN_LEVEL_ROWS),
    minCost: 0,
    manyLevels: 0.3 * rowCount,
    draw: undefined,
  };
}

/** Whether the options ask for a single tree with automatic pruning. An ensemble takes only its guards. */
export function choosesSize(options: Options): boolean {
  return options.prune === "auto" && !isEnsemble(options);
}

/** What a model is judged by. */
export function metricFor(
  { metric, criterion, task, classWeight }: ResolvedOptions,
  { data, rows }: TrainingSet,
): Metric {
  if (metric) return metric;
  if (task === "regression") return criterion === "poisson" ? "deviance" : "r2";
  const counts = classSizes(data, rows).filter((count) => count > 0);
  if (Math.max(...counts) >= RARE_RATIO * Math.min(...counts)) return "auc";
  return classWeight === "balanced" ? "balanced-accuracy" : "accuracy";
}
