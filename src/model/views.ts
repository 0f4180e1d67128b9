// What the engine tells about a table or a tree: plain JSON data (no NaN, Map or typed array), ready to draw.

import type { Failure, Notice } from "../base/errors";
import type { ColumnType, Reading } from "../base/reading";
import type { LeftOutReason, Table } from "../table/types";
import type { Rule, SavedModel, SavedNode, ScoringMethod } from "./format/schema";
import type { TreeOnTable } from "./given";
import type { Criterion, EnsembleMethod, Metric, Options, ResolvedOptions, Task } from "./options";

/** Some rows, summed up as a node is. */
export type Group = Pick<SavedNode, "weight" | "counts" | "value"> & { rows: number; impurity: number };

export type Distribution =
  /** Bin i holds values above `edges[i]` up to `edges[i + 1]`; the first also holds its lower edge. */
  | { kind: "histogram"; edges: number[]; counts: number[] }
  /** The commonest levels, and how many rows have any other. */
  | { kind: "levels"; levels: string[]; counts: number[]; others: number };

export interface ColumnSummary {
  name: string;
  type: ColumnType;
  missing: number;
  distinct: number;
  /** Why it is no feature unless asked for. */
  leftOut?: LeftOutReason;
  /** Nor is it one if it and the target are computed from one another, or from the same column. */
  sharesSource?: boolean;
  /** For a derived column. */
  expression?: string;
  /** The task it would give as the target; absent if it cannot be one. */
  task?: Task;
}

export interface TableSummary {
  name: string;
  rows: number;
  columns: ColumnSummary[];
  likelyTarget: string;
  reading: Reading;
  notices: Notice[];
  filter?: Table["filter"];
}

/** What a filter or a derived column would give: the rows that pass it, or that have a value. */
export interface ExpressionTrial {
  rows: number;
  totalRows: number;
  /** A derived column's first few different values. */
  examples?: string[];
  /** The task that a derived column would give as the target. */
  task?: Task;
  notices: Notice[];
}

/** A way to split a node. */
export interface Candidate extends Rule {
  type: ColumnType;
  multiway?: boolean;
  /** The rows that have a value, unless the missing ones were given a side. */
  before: Group;
  branches: Group[];
  /** The branches' impurity, weighted by their shares. */
  after: number;
  /** `(before.impurity - after) * presentShare - penalty`: what the search compares. */
  gain: number;
  /** The share of the node's weight that is in `before`. */
  presentShare: number;
  missingRows: number;
  missingGoesTo?: number;
  /** C4.5's charge for choosing among many thresholds. */
  penalty?: number;
  gainRatio?: number;
  splitInformation?: number;
  /** C4.5 passes over a column whose gain is below the average. */
  belowAverage?: boolean;
  /** Present where levels of a few rows each would give much of the gain by chance. */
  thinLevels?: ThinLevels;
}

/** A category's gain with its thin levels apart, and pooled as one. */
export interface ThinLevels {
  count: number;
  gainApart: number;
  gainPooled: number;
  arePooled: boolean;
}

export interface RankedCandidate extends Candidate {
  /** From 1. Equally good splits share a rank. */
  rank: number;
  tied: boolean;
}

/** The question being answered, and the rows it is asked of. */
export interface NodeContext {
  target: string;
  task: Task;
  criterion: Criterion;
  classes?: string[];
  node: Group;
}

export interface Ranking extends NodeContext {
  /** Each column's best split, best first. */
  splits: RankedCandidate[];
  /** Features with no allowed split here. */
  unsplittable: string[];
}

/** A column against the target, among a node's rows. */
export type Relation =
  /** `counts[bin][class]`. */
  | { kind: "histogram"; edges: number[]; counts: number[][] }
  /** At most 500 evenly chosen rows. */
  | { kind: "scatter"; x: number[]; y: number[] }
  /** The 40 commonest levels. */
  | { kind: "levels"; levels: string[]; groups: Group[]; otherLevels: number };

export type ColumnDetail = NodeContext & { column: string; type: ColumnType } & (
    | { role: "target"; distribution: Distribution }
    | { role: "unused"; reason: string }
    | {
        role: "feature";
        /** Absent when no split is allowed. */
        best?: RankedCandidate;
        /** How many columns were ranked. */
        ranked: number;
        /** For numbers and dates: at most 200 points, the best among them. */
        curve?: { thresholds: number[]; gains: number[] };
        relation: Relation;
      }
  );

/** What a booster's trees add up to, and how that becomes the prediction. */
export interface RawScore {
  /** What a node's value is called. */
  name: string;
  /** `The prediction is exp(score).` */
  formula: string;
}

/** One tree of an ensemble. */
export interface Member {
  label: string;
  leaves: number;
  /** Its share of the ensemble's say; for AdaBoost, the vote as computed. */
  vote?: number;
  error?: number;
}

/** What a member's nodes mean. */
export interface MemberRole {
  /** Gradient boosting's trees learn what earlier ones left unexplained, and not the target. */
  isCorrection?: boolean;
  /** In another library's booster: what the nodes' values add to. */
  rawScore?: RawScore;
  /** A forest's trees search only some of the columns at each node. */
  drawsColumns?: boolean;
}

/** What scoring adds to a tree that is on show. */
export interface TreeScores {
  head: ModelHead;
  notices: Notice[];
}

export interface GivenView {
  table: TableSummary;
  /** The column that holds the target, and all that could. */
  target?: string;
  possibleTargets: string[];
  tree: TreeOnTable;
}

/** A saved model without its trees. */
export type ModelHead = Omit<SavedModel, "nodes" | "ensemble">;

export interface TreeView {
  /** For an ensemble, `nodes` holds the member asked for and `ensemble` is left out. */
  model: SavedModel;
  /** Every default filled in; absent for a tree from elsewhere. */
  options?: ResolvedOptions;
  criterion: Criterion;
  /** The table that it learns from. Absent for a saved tree without its own table, which cannot be retrained. */
  table?: TableSummary;
  /** In its place: a table that the saved model was given, or why that is of no use. */
  given?: GivenView;
  givenFault?: Failure;
  /** The reader's and the learner's. */
  notices: Notice[];
  /**
   * What is still to come: all but the `top` of the tree, or the held-out scores and the warnings. In the `preview` of a
   * large booster, the other trees are unread, and single leaves keep their places.
   */
  stage?: "top" | "unscored" | "preview";
  /** With a holdout: the held-out rows that reach each node. */
  heldOut?: Group[];
  /** For each edit asked for, whether it still applies. */
  editsApplied: boolean[];
  /** The role is that of the `member` on show. */
  ensemble?: { method: EnsembleMethod; members: Member[]; member: number } & MemberRole;
  /** A saved tree's table: unchanged, edited since, or not found. */
  sourceState?: "same" | "changed" | "absent";
}

/** The pruning path, smallest tree first. */
export interface SizeCurve {
  metric: Metric;
  /** At most 200. Train with a step's `options` to get its tree. */
  steps: { leaves: number; training: number; heldOut: number; standardError: number; options: Options }[];
  /** The step that pruning chooses by itself, and the smallest within one standard error of the best. */
  recommended: number;
  simplest: number;
  method: ScoringMethod;
}

export interface Regions {
  x: { column: string; type: ColumnType; min: number; max: number };
  y: Regions["x"];
  /** At most 2,000 evenly chosen rows. `target` is a class's index, or the number, if the row has one. */
  points: { row: number; x: number; y: number; target?: number }[];
  /** They tile the plane. `prediction` is like `target`; `node` is absent for an ensemble, which gives a grid. */
  boxes: { x0: number; x1: number; y0: number; y1: number; prediction: number; node?: number }[];
  /** The other columns that the model uses, held at their median or commonest level. Empty when exact. */
  slice: { column: string; value: string }[];
}

export type RowFilter =
  | { node: number; wrongOnly?: boolean }
  /** A cell of the confusion matrix: of the evaluation, of the training scores, or of those on a given table. */
  | { actual: number; predicted: number; scores: "evaluation" | "training" | "table" }
  /** All that get this class, likeliest first, even those whose own class is not known. */
  | { predictedAs: number }
  | { rows: number[] };

export interface RowPage {
  total: number;
  header: string[];
  rows: { row: number; line: number; cells: string[]; predicted: string; wrong: boolean; heldOut: boolean }[];
}

export interface RowExplanation {
  line: number;
  /** The nodes it passes, root first; the heaviest way if it was shared out. */
  path: number[];
  prediction: string;
  /** The predicted class's share. */
  probability?: number;
  actual?: string;
  /** One for each split passed: `petal_length 4.7 > 2.45`, or how a missing value was routed. */
  reasons: string[];
}

export interface Contender {
  id: string;
  label: string;
  /** What to train to open it; absent for the baseline. */
  options?: Options;
  /** Absent until it has finished. `score` is by the comparison's metric. */
  result?: { score: number; standardError: number; foldScores: number[]; trees: number; leaves: number; ms: number };
  /** Why it has no result. */
  skipped?: string;
}

export interface Comparison {
  target: string;
  metric: Metric;
  method: ScoringMethod;
  contenders: Contender[];
  /** Until all have finished, it says that it is the verdict so far. */
  verdict?: string;
}

export interface EnsembleDetail {
  metric: Metric;
  /** The score of the first so many trees or rounds; empty for blends and stacks. */
  curve: { trees: number; training: number; heldOut?: number }[];
  heldOutMethod?: ScoringMethod;
  /** Bagging and forests: how often each column is a tree's root, commonest first. */
  roots?: { column: string; share: number }[];
  /** AdaBoost: the rows with the most weight after the last round. */
  heaviestRows?: { row: number; line: number; weight: number }[];
  /** Blends and stacks. */
  parts?: { label: string; weight?: number }[];
}

/** A column whose values are spread otherwise than in training. */
export interface Shift {
  column: string;
  /** The population stability index, over the saved bins. From 0.25 a shift is usually called large. */
  psi: number;
  /** The statement about a row whose share changed most surely, such as `above 29` or `missing`. */
  what: string;
  /** The rule of the node among whose rows it was counted, if not among all. */
  within?: string;
  before: number;
  now: number;
  /** Whether some split asks about the column. */
  isUsed: boolean;
}

export interface PredictionReport {
  rows: number;
  /** Absent columns, unseen levels, rows routed by surrogates, and the reader's own. */
  notices: Notice[];
  /** Present when the table has the target. */
  scores?: SavedModel["training"];
  /** Which of the scores the model is judged by, if it says. */
  metric?: Metric;
  /** The columns that are spread otherwise than in training. */
  shifted?: Shift[];
  /** Present when asked for. */
  predictions?: (string | number)[];
  /** With the predictions of classes: each row's probabilities, in the order of the model's classes. */
  probabilities?: number[][];
}
