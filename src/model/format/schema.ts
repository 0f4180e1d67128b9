// The saved format, `NAME.tree.json`. It names columns and levels by text, so drawings and exports read it too.
// Released fields never change meaning: docs/reference/format.md is the contract.
import * as v from "valibot";
import { formulaSchema } from "../../base/formula";
import { columnTypeSchema, readingSchema } from "../../base/reading";
import { optionSpecs, optionsSchema } from "../options";

/** The newest version that is read. version.ts says which one a model is written as. */
export const FORMAT_VERSION = 2;

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const numbers = v.array(v.number());

/** The question a split asks. It has either a threshold or categories. */
const ruleSchema = v.object({
  column: v.string(),
  /** The first child takes `value <= threshold`. Null: the first takes every present value, the second the missing. */
  threshold: v.optional(v.nullable(v.number())),
  /** One list of levels for each child. */
  categories: v.optional(v.array(v.array(v.string()))),
});

const surrogateSchema = v.object({
  column: v.string(),
  threshold: v.optional(v.number()),
  /** The child that takes `value <= threshold`. */
  lowGoesTo: v.optional(v.picklist([0, 1])),
  categories: ruleSchema.entries.categories,
  agreement: v.number(),
  adjusted: v.number(),
});

/**
 * A row takes the child that its value picks. If the value is missing, or is a level that no list holds, the first
 * surrogate that can place the row does; failing that, `missingGoesTo`.
 */
const splitSchema = v.object({
  ...ruleSchema.entries,
  /** The node's impurity less its children's, weighted by their shares. Absent where they have none. */
  gain: v.optional(v.number()),
  /** C4.5: what chose the split. The ratio's numerator is the gain as C4.5 corrects it. */
  gainRatio: v.optional(v.number()),
  splitInformation: v.optional(v.number()),
  /** A branch for each level. A present level that no list holds stops here, and takes this node's prediction. */
  multiway: v.optional(v.boolean()),
  surrogates: v.optional(v.array(surrogateSchema)),
  /** A child's position, or `all`: the children's answers are mixed by their weights. Default: the heaviest child. */
  missingGoesTo: v.optional(v.union([index, v.literal("all")])),
  /** The child that takes a present level that no list holds. Default: it is placed as a missing value is. */
  otherGoesTo: v.optional(index),
  /**
   * The question as another library, or a pipeline's raw column, states it: `value <= threshold`, or `<` if `strict`.
   * It differs from `threshold` only by float32 rounding. It is what people read, and decides nothing.
   */
  stated: v.optional(v.object({ threshold: v.number(), strict: v.optional(v.boolean()) })),
  /** What LightGBM and XGBoost call gain: how far the split lowered their loss, summed over its rows. */
  lossReduction: v.optional(v.number()),
  /** Other columns whose best split was exactly as good. */
  tiedWith: v.optional(v.array(v.string())),
  /** Set by the user, not found by the search. */
  manual: v.optional(v.boolean()),
});

const stopSchema = v.picklist([
  "pure",
  "identical",
  "max-depth",
  "max-leaves",
  "min-split",
  "min-leaf",
  "no-gain",
  "pruned",
  "merged",
  "manual",
]);

const nodeSchema = v.object({
  /** Fractional where rows with a missing value were shared out. Absent where another library kept no count. */
  rows: v.optional(v.number()),
  /** The rows' total weight, where it differs from `rows`. With neither, `cover` stands in. */
  weight: v.optional(v.number()),
  /** Absent where another library kept none. */
  impurity: v.optional(v.number()),
  /** In another library's booster: the sum of the rows' hessians. */
  cover: v.optional(v.number()),
  /** Weight by class. The largest is the prediction, the earliest on a tie. */
  counts: v.optional(numbers),
  /** At a leaf whose answer is shrunk toward its ancestors': these decide in place of `counts`. */
  probabilities: v.optional(numbers),
  /** In a single tree with weights: the rows by class, unweighted. They are for people, and decide nothing. */
  rowCounts: v.optional(numbers),
  /** In place of `counts`: the number predicted. */
  value: v.optional(v.number()),
  /** At a leaf whose `value` is shrunk: its own rows' mean, median or rate. */
  observed: v.optional(v.number()),
  split: v.optional(splitSchema),
  children: v.optional(v.array(index)),
  /** Why a leaf is one. */
  stop: v.optional(stopSchema),
});
const nodesSchema = v.array(nodeSchema);

/**
 * Every model gives a row a list of outputs: class shares, or one number. Sums run in the order of `trees`.
 * - bagging, forest: the mean of the trees' outputs.
 * - adaboost: each tree adds its `vote` to the class it predicts, and the sums are divided by the total vote.
 *   For a number: the lowest prediction at which the votes, summed in order of prediction, reach half their total.
 * - boosting, hist-boosting: `scores` start as `initial`, and tree i adds `learningRate * value` to score
 *   `i % initial.length`.
 *   A number is its score; two classes have one score s and shares [1 - p, p] with p = 1 / (1 + exp(-s));
 *   a score for each class gives their softmax.
 */
const ensembleSchema = v.object({
  method: v.picklist(["bagging", "forest", "adaboost", "boosting", "hist-boosting"]),
  trees: v.array(v.object({ vote: v.optional(v.number()), error: v.optional(v.number()), nodes: nodesSchema })),
  initial: v.optional(numbers),
  learningRate: v.optional(v.number()),
  /** In place of that, a number is `exp(s)`, `s * |s|` or `1 / (1 + exp(-s))`; or each class's share is the last. */
  link: v.optional(v.picklist(["log", "square-root", "logit", "one-vs-rest"])),
  /** The scores are multiplied by this first. */
  linkScale: v.optional(v.number()),
});

/**
 * - blend, weighted-blend: the sum of the parts' outputs, each times its weight.
 * - stack: `top` is a tree whose columns are the parts' outputs, named by `inputs` in the order part, then output.
 */
const metaEnsembleSchema = v.object({
  method: v.picklist(["blend", "weighted-blend", "stack"]),
  parts: v.array(ensembleSchema),
  weights: v.optional(numbers),
  inputs: v.optional(v.array(v.string())),
  top: v.optional(nodesSchema),
});

const scoreEntries = {
  rows: v.number(),
  accuracy: v.optional(v.number()),
  balancedAccuracy: v.optional(v.number()),
  /** For more than two classes, the mean of each class's against the rest. */
  auc: v.optional(v.number()),
  /** These two are there only when they are the metric. */
  logLoss: v.optional(v.number()),
  deviance: v.optional(v.number()),
  /** By class; null where there is nothing to divide by. */
  precision: v.optional(v.array(v.nullable(v.number()))),
  recall: v.optional(v.array(v.nullable(v.number()))),
  /** `confusion[actual][predicted]`. */
  confusion: v.optional(v.array(numbers)),
  r2: v.optional(v.number()),
  rmse: v.optional(v.number()),
  mae: v.optional(v.number()),
};
const scoresSchema = v.object(scoreEntries);

const evaluationSchema = v.object({
  /**
   * `holdout`: the saved model never saw the scored rows. `cross-validation` and `validation-split`: the whole
   * procedure, pruning included, was repeated without them. `out-of-bag`: only trees that did not draw a row scored it.
   */
  method: v.picklist(["cross-validation", "validation-split", "holdout", "out-of-bag"]),
  folds: v.optional(index),
  /** The column whose groups were held out whole. */
  group: v.optional(v.string()),
  /** The column by which every scored row came after the rows that were learned from. */
  time: v.optional(v.string()),
  /** How many rows were copies of another, and so stayed on its side. */
  copies: v.optional(index),
  ...scoreEntries,
  /** Of the accuracy or R². */
  standardError: v.number(),
  /** The standard error of the model's `metric`. */
  metricError: v.optional(v.number()),
  /** For a number: the standard error of the `metric`'s lead over the baseline, row by row. */
  leadError: v.optional(v.number()),
  /** Always predicting the training rows' commonest class, or their mean, on the same rows. */
  baseline: scoresSchema,
  /** How far the held-out accuracy or R² falls when a column is shuffled. */
  permutationImportances: v.optional(v.record(v.string(), v.number())),
  /** The same by the model's `metric`, where that is another. */
  metricImportances: v.optional(v.record(v.string(), v.number())),
  /** The scores are those of the tree before the user's edits. */
  excludesEdits: v.optional(v.boolean()),
});

/** A change by hand to the node that `path` leads to. It applies as long as the tree asks the same questions. */
const editSchema = v.object({
  path: v.array(v.object({ ...ruleSchema.entries, branch: index })),
  action: v.picklist(["split", "prune"]),
  /** With only a column, that column's best split; with no rule, the best of all. */
  rule: v.optional(ruleSchema),
});

const columnSchema = v.object({
  name: v.string(),
  type: columnTypeSchema,
  /** Categories made from a column of this type. Levels are `String(number)`, or ISO dates. */
  from: v.optional(v.picklist(["number", "date"])),
  /** Every level that another library's model knows, since its splits name only some. It decides nothing. */
  levels: v.optional(v.array(v.string())),
  /** A number within 1e-35 of zero is read as missing. */
  zeroIsMissing: v.optional(v.boolean()),
});

/** Held-out answers for the class `positive`. Counts are of the rows' weights. */
const curvesSchema = v.object({
  positive: v.string(),
  auc: v.number(),
  averagePrecision: v.number(),
  /** Descending. The rows whose probability is at least each are `hits` if they are of the class, else `falseAlarms`. */
  cutoffs: numbers,
  hits: numbers,
  falseAlarms: numbers,
  /** Calibration: the rows in each tenth of probability that has any, their mean probability, and the class's rate. */
  bins: v.array(v.object({ rows: v.number(), predicted: v.number(), actual: v.number() })),
});

/** Held-out answers for a number. */
const errorsSchema = v.object({
  /** Rows with like predictions: the mean of those, the mean of the actual values, and the range of their middle 80%. */
  bins: v.array(
    v.object({ rows: v.number(), predicted: v.number(), actual: v.number(), low: v.number(), high: v.number() }),
  ),
  /** A histogram of actual less predicted. */
  residuals: v.object({ edges: numbers, counts: numbers }),
});

/** The rows that end at a node. All but `rows` count only those with a target, each by its weight. */
const tallySchema = v.object({
  node: index,
  rows: v.number(),
  weight: v.number(),
  /** How many rows of equal weight would give as precise a mean; `rows` if absent. */
  effectiveRows: v.optional(v.number()),
  counts: v.optional(numbers),
  mean: v.optional(v.number()),
  variance: v.optional(v.number()),
});

/** How a feature was spread over the training rows. */
const profileSchema = v.object({
  column: v.string(),
  /** `counts` are of the rows up to each cut and above the one before, or of each level, and then of all the rest. */
  cuts: v.optional(numbers),
  levels: v.optional(v.array(v.string())),
  counts: v.array(index),
  missing: index,
});

export const modelSchema = v.object({
  format: v.literal("decision-tree"),
  version: v.picklist([1, FORMAT_VERSION]),
  task: v.picklist(["classification", "regression"]),
  target: v.string(),
  /** The library that fitted the model, if we did not, and its own words for the kind of model and for its loss. */
  origin: v.optional(
    v.object({
      library: v.string(),
      version: v.optional(v.string()),
      kind: v.optional(v.string()),
      objective: v.optional(v.string()),
    }),
  ),
  /** The model predicts the target for each unit of this column: a rate. */
  exposure: v.optional(v.string()),
  classes: v.optional(v.array(v.string())),
  /** A date's thresholds are milliseconds since 1970 in UTC. */
  columns: v.array(columnSchema),
  /** The features, and the target, that are computed from other columns, in the order in which they are. */
  derived: v.optional(v.array(formulaSchema)),
  /** What chose and weighed the training rows: derived columns, and the filter under an empty name. It predicts nothing. */
  selection: v.optional(v.array(formulaSchema)),
  /** `float32`: round each input to that precision before comparing it, as scikit-learn does. */
  precision: v.optional(v.literal("float32")),
  /** `positive` is predicted where its share is at least `cutoff`, and elsewhere the likeliest of the other classes. */
  decision: v.optional(v.object({ positive: v.string(), cutoff: v.number() })),
  options: v.optional(optionsSchema),
  edits: v.optional(v.array(editSchema)),
  reading: v.optional(readingSchema),
  /** `path` is relative to the model's file, with forward slashes. */
  source: v.optional(v.object({ path: v.optional(v.string()), sha256: v.string(), encoding: v.optional(v.string()) })),
  /** The cost-complexity penalty that the tree was pruned with, the leaves it had before, and the least leaf chosen. */
  pruning: v.optional(
    v.object({ alpha: v.number(), grownLeaves: index, minLeaf: v.optional(index), shrinkage: v.optional(v.number()) }),
  ),
  /** What the model is judged by. Default: accuracy or R². */
  metric: v.optional(v.picklist(optionSpecs.metric.choices)),
  training: v.optional(scoresSchema),
  evaluation: v.optional(evaluationSchema),
  importances: v.optional(v.record(v.string(), v.number())),
  /** What training warned of. */
  warnings: v.optional(v.array(v.object({ kind: v.string(), message: v.string(), column: v.optional(v.string()) }))),
  curves: v.optional(curvesSchema),
  errors: v.optional(errorsSchema),
  /** A single tree's held-out rows, if some were kept from it. */
  heldOut: v.optional(v.array(tallySchema)),
  profile: v.optional(v.array(profileSchema)),
  /** Flat, the root first, and a child always after its parent. Empty for an ensemble. */
  nodes: nodesSchema,
  ensemble: v.optional(v.variant("method", [ensembleSchema, metaEnsembleSchema])),
});

export type Rule = v.InferOutput<typeof ruleSchema>;
export type SavedSurrogate = v.InferOutput<typeof surrogateSchema>;
export type SavedSplit = v.InferOutput<typeof splitSchema>;
export type StopReason = v.InferOutput<typeof stopSchema>;
export type SavedNode = v.InferOutput<typeof nodeSchema>;
export type SavedEnsemble = v.InferOutput<typeof ensembleSchema>;
export type SavedMetaEnsemble = v.InferOutput<typeof metaEnsembleSchema>;
export type SavedColumn = v.InferOutput<typeof columnSchema>;
export type Scores = v.InferOutput<typeof scoresSchema>;
export type Evaluation = v.InferOutput<typeof evaluationSchema>;
export type ScoringMethod = Pick<Evaluation, "method" | "folds" | "group" | "time">;
export type ClassCurves = v.InferOutput<typeof curvesSchema>;
export type ErrorCurves = v.InferOutput<typeof errorsSchema>;
export type ColumnProfile = v.InferOutput<typeof profileSchema>;
export type Tally = v.InferOutput<typeof tallySchema>;
export type Edit = v.InferOutput<typeof editSchema>;
export type SavedModel = v.InferOutput<typeof modelSchema>;
