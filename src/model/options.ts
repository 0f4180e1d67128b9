// The one list of training options. Flags, settings, panel controls and validation all come from it.
import * as v from "valibot";
import { UsageError } from "../base/errors";

export type OptionSpec = {
  label: string;
  /** Says what happens when the option is left out. */
  description: string;
  /** Names a column, so it belongs to one table and is no setting. */
  perTable?: true;
  /** The flag, where it is not the name in kebab case. */
  flag?: string;
} & (
  | { kind: "choice"; choices: readonly string[] }
  | { kind: "integer" | "number"; min: number; max?: number }
  | { kind: "column" | "columns" | "switch" | "class" | "condition" | "formulas" }
);

export const optionSpecs = {
  target: {
    kind: "column",
    perTable: true,
    label: "Target",
    description: "The column to predict. Default: the last column.",
  },
  task: {
    kind: "choice",
    choices: ["classification", "regression"],
    perTable: true,
    label: "Task",
    description: "Predict a class or a number. Default: inferred from the target.",
  },
  features: {
    kind: "columns",
    flag: "feature",
    perTable: true,
    label: "Features",
    description: "Use only these columns. Default: all but identifiers and free text.",
  },
  include: {
    kind: "columns",
    perTable: true,
    label: "Include",
    description: "Also use these columns, though they look like identifiers or free text.",
  },
  ignore: { kind: "columns", perTable: true, label: "Ignore", description: "Leave these columns out." },
  categorical: {
    kind: "columns",
    perTable: true,
    label: "Categorical",
    description: "Treat these columns' values as unordered categories.",
  },
  derive: {
    kind: "formulas",
    perTable: true,
    label: "Derived columns",
    description: "Add a column that is computed from others, in SQL's spelling: ratio = debt / income.",
  },
  where: {
    kind: "condition",
    perTable: true,
    label: "Filter",
    description: "Use only the rows for which this is true, in SQL's spelling: region = 'North' and age >= 18.",
  },
  algorithm: {
    kind: "choice",
    choices: ["cart", "c45", "id3"],
    label: "Algorithm",
    description: "The family of tree. Default: cart.",
  },
  criterion: {
    kind: "choice",
    choices: ["gini", "entropy", "error", "mse", "mae", "poisson"],
    label: "Criterion",
    description:
      "The impurity that splits lower. Default: gini or mse, by task; poisson with an exposure; ID3 and C4.5 use entropy.",
  },
  maxDepth: {
    kind: "integer",
    min: 0,
    label: "Maximum depth",
    description: "The most splits from the root to a leaf. Default: no limit (AdaBoost 1, gradient boosting 3).",
  },
  maxLeaves: {
    kind: "integer",
    min: 1,
    label: "Maximum leaves",
    description:
      "Grow the best split first, up to this many leaves. Default: 64 with auto pruning, 31 in histogram boosting, else no limit.",
  },
  minSplit: {
    kind: "integer",
    min: 2,
    label: "Minimum split",
    description: "The fewest rows a node needs to be split. Default: 2.",
  },
  minLeaf: {
    kind: "integer",
    min: 1,
    label: "Minimum leaf",
    description:
      "The fewest rows a split may leave on a side. Default: chosen by auto pruning, else 1 (C4.5: 2; histogram boosting: 20).",
  },
  prune: {
    kind: "choice",
    choices: ["auto", "cv", "pessimistic", "none"],
    label: "Pruning",
    description: "How the size is chosen. Default: auto for CART from 100 rows, pessimistic for C4.5, else none.",
  },
  leaves: {
    kind: "integer",
    min: 1,
    label: "Leaves",
    description: "With auto pruning: prune to about this many leaves. Default: chosen by cross-validation.",
  },
  ccpAlpha: {
    kind: "number",
    min: 0,
    label: "Cost of a leaf",
    description: "Prune with this fixed cost-complexity penalty, on scikit-learn's scale, in place of cv.",
  },
  confidence: {
    kind: "number",
    min: 0.000001,
    max: 0.5,
    label: "Confidence",
    description: "For pessimistic pruning: lower prunes more. Default: 0.25.",
  },
  mergeLeaves: {
    kind: "switch",
    label: "Merge equal leaves",
    description: "Merge sibling leaves that predict the same class.",
  },
  missing: {
    kind: "choice",
    choices: ["surrogate", "learned", "fractional"],
    label: "Missing values",
    description: "How a row with no value passes a split. Default: surrogate (C4.5: fractional; ensembles: learned).",
  },
  surrogates: {
    kind: "integer",
    min: 0,
    label: "Surrogates",
    description: "Stand-in splits kept for each split; 0 for none. Default: 5.",
  },
  classWeight: {
    kind: "choice",
    choices: ["none", "balanced"],
    label: "Class weights",
    description: "balanced gives every class the same total weight. Default: none.",
  },
  weights: {
    kind: "column",
    perTable: true,
    label: "Row weights",
    description: "A numeric column that says how much each row counts.",
  },
  exposure: {
    kind: "column",
    perTable: true,
    label: "Exposure",
    description: "The time or size over which each row's count arose. The tree then predicts a rate.",
  },
  metric: {
    kind: "choice",
    choices: ["accuracy", "balanced-accuracy", "auc", "log-loss", "r2", "rmse", "mae", "deviance"],
    label: "Metric",
    description: "What sizes and models are judged by. Default: accuracy, auc if a class is rare, or r2.",
  },
  group: {
    kind: "column",
    perTable: true,
    label: "Group",
    description: "Rows with the same value here, such as a customer's, are held out together. It is no feature.",
  },
  time: {
    kind: "column",
    perTable: true,
    label: "Time",
    description: "Learn from the earlier rows by this date or number, and score on the later ones.",
  },
  splitCopies: {
    kind: "switch",
    perTable: true,
    label: "Equal rows are separate cases",
    description: "Let equal rows fall in different folds. Default: copies of a row are held out together.",
  },
  folds: {
    kind: "integer",
    min: 0,
    max: 1000,
    label: "Folds",
    description: "Cross-validation folds for the score; 0 for none. Default: 5, or one split from 20,000 rows.",
  },
  holdout: {
    kind: "number",
    min: 0.01,
    max: 0.9,
    label: "Held-out share",
    description: "Keep this share of the rows back, and score on them in place of cross-validation.",
  },
  ensemble: {
    kind: "choice",
    choices: ["none", "bagging", "forest", "adaboost", "boosting", "hist-boosting", "blend", "weighted-blend", "stack"],
    label: "Ensemble",
    description: "Combine many trees. Default: none.",
  },
  trees: {
    kind: "integer",
    min: 1,
    max: 10000,
    label: "Trees",
    description:
      "An ensemble's trees or rounds. Default: 100 (bagging and AdaBoost: 50; with early stopping, at most 1,000).",
  },
  learningRate: {
    kind: "number",
    min: 0.000001,
    max: 10,
    label: "Learning rate",
    description: "Shrinks each boosting round. Default: 0.1 (AdaBoost: 1).",
  },
  earlyStopping: {
    kind: "switch",
    label: "Early stopping",
    description: "In histogram boosting: choose the number of rounds by the loss on rows that are held back.",
  },
  seed: {
    kind: "integer",
    min: 0,
    max: 2 ** 31 - 1,
    label: "Seed",
    description: "Decides the folds and an ensemble's samples. Default: 0.",
  },
  positive: {
    kind: "class",
    perTable: true,
    label: "Class of interest",
    description: "The class that rates, curves, the cutoff and the costs are about. Default: the rarest.",
  },
  cutoff: {
    kind: "number",
    min: 0,
    max: 1,
    perTable: true,
    label: "Cutoff",
    description:
      "Predict the class of interest from this probability up. Default: where the costs break even, else the likeliest class.",
  },
  actionCost: {
    kind: "number",
    min: 0,
    max: 1e15,
    perTable: true,
    label: "Cost of acting",
    description:
      "What each row predicted as the class of interest costs, rightly or not, such as an offer. Default: 0.",
  },
  falseAlarmCost: {
    kind: "number",
    min: 0,
    max: 1e15,
    perTable: true,
    label: "Cost of a false alarm",
    description: "What it costs besides if that row is of another class, such as a good loan refused. Default: 0.",
  },
  missCost: {
    kind: "number",
    min: 0,
    max: 1e15,
    perTable: true,
    label: "Cost of a miss",
    description: "What a row of the class of interest costs if it is not acted on, so what acting saves. Default: 0.",
  },
} as const satisfies Record<string, OptionSpec>;

export type OptionName = keyof typeof optionSpecs;

type ValueOf<Spec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { kind: infer Kind extends OptionSpec["kind"] }
    ? {
        integer: number;
        number: number;
        column: string;
        class: string;
        condition: string;
        formulas: string[];
        columns: string[];
        switch: boolean;
        choice: never;
      }[Kind]
    : never;

/** What the user asked for. Whatever is absent takes its default, which may depend on the table. */
export type Options = { -readonly [Name in OptionName]?: ValueOf<(typeof optionSpecs)[Name]> };

export type Task = NonNullable<Options["task"]>;
export type Algorithm = NonNullable<Options["algorithm"]>;
export type Criterion = NonNullable<Options["criterion"]>;
export type Metric = NonNullable<Options["metric"]>;
export type MissingRule = NonNullable<Options["missing"]>;
export type EnsembleMethod = Exclude<NonNullable<Options["ensemble"]>, "none">;

type Defaulted = "target" | "task" | "algorithm" | "criterion" | "minSplit" | "prune" | "missing" | "seed";

/** Options with the defaults for one table filled in. A limit that is still absent is no limit. */
export type ResolvedOptions = Options & Required<Pick<Options, Defaulted | "surrogates" | "confidence">>;

function schemaOf(spec: OptionSpec): v.GenericSchema {
  switch (spec.kind) {
    case "choice":
      return v.picklist(spec.choices);
    case "integer":
      return v.pipe(v.number(), v.integer(), v.minValue(spec.min), v.maxValue(spec.max ?? Number.MAX_SAFE_INTEGER));
    case "number":
      return v.pipe(v.number(), v.minValue(spec.min), v.maxValue(spec.max ?? Number.MAX_VALUE));
    case "column":
    case "class":
    case "condition":
      return v.string();
    case "columns":
    case "formulas":
      return v.array(v.string());
    case "switch":
      return v.boolean();
  }
}

/** What an option accepts, to finish the sentence "It must be …". */
function expectation(spec: OptionSpec): string {
  if (spec.kind === "choice") return `one of ${spec.choices.join(", ")}`;
  if (!("min" in spec))
    return {
      column: "a column name",
      class: "a class's name",
      condition: "a condition as text",
      formulas: "a list of texts, each NAME = EXPRESSION",
      columns: "a list of names",
      switch: "true or false",
    }[spec.kind];
  const range = spec.max === undefined ? `of at least ${spec.min}` : `from ${spec.min} to ${spec.max}`;
  return `${spec.kind === "integer" ? "a whole number" : "a number"} ${range}`;
}

export const optionsSchema = v.object(
  Object.fromEntries(Object.entries(optionSpecs).map(([name, spec]) => [name, v.optional(schemaOf(spec))])),
) as v.GenericSchema<Options>;

export function isForNumbers(criterion: string | undefined): boolean {
  return criterion === "mse" || criterion === "mae" || criterion === "poisson";
}

/** What a column is for, if the options keep it from being a feature by giving it another job. */
export function reservedAs(options: Options, column: string): "weights" | "exposure" | "group" | undefined {
  return (["weights", "exposure", "group"] as const).find((role) => options[role] === column);
}

/** The options without the columns that fail a test. One that is left with no column is unset. */
export function withColumnsWhere(options: Options, isKept: (column: string, option: OptionName) => boolean): Options {
  const entries = (Object.keys(options) as OptionName[]).flatMap((name) => {
    const [{ kind }, value] = [optionSpecs[name], options[name]];
    if (value === undefined || (kind !== "column" && kind !== "columns")) return [[name, value]];
    const kept = [value as string | string[]].flat().filter((column) => isKept(column, name));
    return kept.length > 0 ? [[name, kind === "column" ? value : kept]] : [];
  });
  return Object.fromEntries(entries);
}

export function isEnsemble({ ensemble }: Options): boolean {
  return ensemble !== undefined && ensemble !== "none";
}

/** Checks options from outside. Null counts as absent. */
export function parseOptions(input: object): Options {
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of given) {
    if (!Object.hasOwn(optionSpecs, name)) {
      throw new UsageError(`There is no option "${name}". The options are ${Object.keys(optionSpecs).join(", ")}.`);
    }
    const spec: OptionSpec = optionSpecs[name as OptionName];
    if (!v.is(schemaOf(spec), value)) {
      throw new UsageError(`${spec.label} must be ${expectation(spec)}, not ${JSON.stringify(value)}.`);
    }
  }
  return Object.fromEntries(given);
}

/** With fewer rows, cross-validation is too noisy to choose a size by, and the default is not to prune. */
export const ROWS_FOR_AUTO = 100;

/** Whether the pruning is automatic, or will be if the table has enough rows. */
export function mayBeAuto({ prune = "auto", algorithm = "cart", ccpAlpha }: Options): boolean {
  return prune === "auto" && algorithm === "cart" && ccpAlpha === undefined;
}
