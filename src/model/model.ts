// A trained model in memory. Columns and levels are numbers here; save.ts and load.ts give and take their names.

import type { Formula } from "../base/formula";
import type { Decision } from "./decisions/decision";
import type { Combining } from "./ensembles";
import type { SavedColumn, SavedEnsemble, SavedMetaEnsemble, SavedModel } from "./format/schema";
import type { Task } from "./options";
import type { Tree } from "./tree";

/** How near zero a number is missing under `zeroIsMissing`: LightGBM's `kZeroThreshold`, which is a float32. */
export const ZERO_REACH: number = Math.fround(1e-35);

export interface Feature extends SavedColumn {
  /** For a category: the names of its codes. */
  levels?: string[];
}

export interface SingleTree {
  method: "tree";
  tree: Tree;
}

/** Trees that answer together, by their aggregation and link. */
export interface Ensemble extends Omit<SavedEnsemble, "trees" | "link">, Combining {
  trees: { tree: Tree; vote?: number; error?: number }[];
}

/** A blend or a stack: ensembles that answer together. */
export interface MetaEnsemble extends Pick<SavedMetaEnsemble, "method" | "weights"> {
  parts: Ensemble[];
  top?: Tree;
}

export type Predictor = SingleTree | Ensemble | MetaEnsemble;

/** What a model predicts, and from what. */
export interface Signature {
  task: Task;
  target: string;
  /** What is predicted is the target for each unit of this column. */
  exposure?: string;
  /** Empty for regression. */
  classes: string[];
  features: Feature[];
  derived?: Formula[];
  precision?: "float32";
  origin?: SavedModel["origin"];
}

export interface Model extends Signature {
  predictor: Predictor;
  /** It applies to the whole model's outputs, and not to those of an ensemble's members. */
  decision?: Decision;
}

/** One array for each feature: numbers with NaN for missing, or level codes with -1 for missing. */
export type Inputs = readonly (Float64Array | Int32Array)[];

/** What holds each tree of a predictor, in the order in which they are shown. A saved one is loaded when it is read. */
export function holdersOf(predictor: Predictor): { readonly tree: Tree }[] {
  if (predictor.method === "tree") return [predictor];
  if ("trees" in predictor) return predictor.trees;
  return [...(predictor.top ? [{ tree: predictor.top }] : []), ...predictor.parts.flatMap(holdersOf)];
}

export function treesOf(predictor: Predictor): Tree[] {
  return holdersOf(predictor).map(({ tree }) => tree);
}
