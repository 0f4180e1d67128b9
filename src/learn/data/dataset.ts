// What the learners work on. It holds no text, so it crosses threads at little cost.

import type { ColumnType } from "../../base/reading";
import type { AlgorithmRules } from "../../model/algorithms";
import type { Inputs } from "../../model/model";
import type { Criterion, MissingRule } from "../../model/options";

/**
 * An order lists rows by a column's value, the missing last. Each entry is a row's number above two flags, so a
 * search never has to look at the values.
 */
export const ROW_SHIFT = 2;
/** This entry's value differs from the one before it, so a cut may fall between them. */
export const NEW_VALUE = 1;
export const MISSING = 2;

/** A label is a class's index, under the row's weight where that is whole, so that one read fetches both. */
export const CLASS_BITS = 10;
export const CLASS_MASK = 0b11_1111_1111;

/** Up to this many classes, a workspace's sketch holds each in two bits. */
export const FEW_CLASSES = 4;

/** The most rows in a sample, with those that were shared out. It is above the reader's limit. */
export const MAX_INSTANCES = 0x400_0000;

export interface Dataset {
  rowCount: number;
  inputs: Inputs;
  orders: Int32Array[];
  /** 0 for a column of numbers. */
  levelCounts: number[];
  /** By column: its type, where a long midpoint may give way to a shorter number or date. */
  shortens?: (ColumnType | undefined)[];
  /** 0 for regression. */
  classCount: number;
  /** A class's index or the number, for each row; NaN where there is none. */
  targets: Float64Array;
}

/** Some of a dataset's rows. The other arrays run in step with `rows`, and are all ones where absent. */
export interface Sample {
  rows: Int32Array;
  weights?: Float64Array;
  /** How much of each row is here, once rows with a missing value have been shared out. `weights` includes it. */
  shares?: Float64Array;
  /** Each column's order of just these rows, by their positions here. It spares many trees of one sample finding it. */
  orders?: Int32Array[];
}

/** How a tree grows. A limit of Infinity is none. */
export interface TreeParams {
  algorithm: AlgorithmRules;
  criterion: Criterion;
  missing: MissingRule;
  /** 0 unless missing values go by surrogates. */
  surrogates: number;
  /** Whether a split on a column that has no gaps in the table goes without them. */
  surrogatesOnlyForGaps?: boolean;
  maxDepth: number;
  maxLeaves: number;
  minSplit: number;
  minLeaf: number;
  /** In a category of many levels, those with fewer rows than this in a node stay together. */
  minLevel: number;
  /** A node whose weight times impurity is no more than this is not split, since pruning would undo it. */
  minCost: number;
  /** C4.5 distrusts a category with at least this many levels. */
  manyLevels: number;
  /** An ensemble's trees search so many columns at a node, in an order drawn from the seed, which also settles ties. */
  draw?: { columns: number; seed: number };
}

/** The dataset with only one of its columns. */
export function onlyColumn(data: Dataset, column: number): Dataset {
  const { inputs, orders, levelCounts, shortens } = data;
  return {
    ...data,
    inputs: [inputs[column]],
    orders: [orders[column]],
    levelCounts: [levelCounts[column]],
    shortens: shortens && [shortens[column]],
  };
}

export function rowsWithGaps({ orders }: Dataset, column: number): Int32Array {
  const order = orders[column];
  const first = order.findLastIndex((entry) => !(entry & MISSING)) + 1;
  return order.subarray(first).map((entry) => entry >>> ROW_SHIFT);
}
