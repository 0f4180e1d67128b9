// What the engine tells about a saved model on a table that it was given. Nothing is known of which rows it learned from.
import type { ColumnType } from "../base/reading";
import type { SavedNode, SavedSplit, Scores } from "./format/schema";
import type { Criterion, Metric } from "./options";

/** The table's rows at a node, summed up by the table's own target. */
export interface NodeOnTable {
  rows: number;
  /** Those of the rows that have a target; absent if none has. */
  scored?: Pick<SavedNode, "weight" | "counts" | "value"> & { rows: number; impurity: number };
  /** At a split: the impurity of `scored` less that of its branches, weighted by their shares. */
  gain?: number;
}

/** One tree on the table. A boosted tree is measured by the model's classes, though it predicts a number. */
export interface TreeOnTable {
  criterion: Criterion;
  classes: string[];
  nodes: NodeOnTable[];
}

export interface ScoresOnTable {
  metric: Metric;
  scores: Scores;
  /** Always predicting the table's commonest class, or its mean. */
  baseline: Scores;
}

/** Where a model's splits cut one column. */
export interface ModelCuts {
  column: string;
  type: ColumnType;
  isFeature: boolean;
  /** Whether any row has a target, which a gain needs. */
  hasTarget: boolean;
  /** How many splits ask about it, and in how many different ways. */
  splits: number;
  distinct: number;
  /** The few that gained the model most. `gain` is what the split would gain on all the table's rows. */
  strongest: { split: SavedSplit; splits: number; gain?: number }[];
  /** The strongest thresholds, each with its strength as a share of the first's. */
  marks: { threshold: number; strength: number }[];
}
