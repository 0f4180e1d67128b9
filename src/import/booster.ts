// What the readers of both libraries share: a feature, a split by levels, and the model that their trees make.
import { range, sum } from "../base/numbers";
import { Damage } from "../model/format/damage";
import type { SavedColumn, SavedEnsemble, SavedModel, SavedNode, SavedSplit } from "../model/format/schema";
import { Unsupported } from "./refusals";

export type Warning = NonNullable<SavedModel["warnings"]>[number];

export interface BoosterFeature {
  column: SavedColumn;
  /** A category's levels by code. Where the file has no names, a level is its code. */
  levels?: Map<number, string>;
}

/** What an objective makes of the summed scores. */
export interface Objective extends Pick<SavedEnsemble, "link" | "linkScale"> {
  /** 0 for a number. */
  classCount: number;
}

export interface Booster extends Pick<SavedModel, "origin" | "precision"> {
  objective: Objective;
  features: BoosterFeature[];
  /** One for each score. Tree `i` adds to score `i % initial.length`. */
  initial: number[];
  treeCount: number;
  /** Nodes are read on demand, since they take most of a model's time. */
  readTree(at: number): SavedNode[];
  /** The trees of each score are averaged, and not summed. */
  isAveraged?: boolean;
  warnings: Warning[];
}

/** The labels are text, numbers or Python's booleans. */
export function namedCategory(name: string, labels: readonly unknown[]): BoosterFeature {
  const texts = labels.map((label) => (typeof label === "boolean" ? (label ? "True" : "False") : String(label)));
  const from = labels.every((label) => typeof label === "number") ? ({ from: "number" } as const) : {};
  return { column: { name, type: "category", ...from, levels: texts }, levels: new Map(texts.entries()) };
}

export function codedCategory(name: string, codes: Iterable<number>): BoosterFeature {
  const levels = new Map([...codes].sort((a, b) => a - b).map((code) => [code, String(code)]));
  return { column: { name, type: "category", from: "number", levels: [...levels.values()] }, levels };
}

/** `remedy` says how to save a file that has the names. */
export function codesWarning(column: string, remedy: string): Warning {
  const message =
    `The file has only the codes of the levels of ${JSON.stringify(column)}, so a table must hold the same codes as ` +
    `the model was fitted on (for a pandas category, its cat.codes). ${remedy}`;
  return { kind: "category-codes", message, column };
}

/** The first child takes the levels of `codes`, and the second any other. */
export function levelRule(
  { column, levels }: BoosterFeature,
  codes: readonly number[],
  missingGoesTo: 0 | 1,
): SavedSplit {
  if (!levels) throw new Damage(`a split asks for levels of ${JSON.stringify(column.name)}, which holds numbers`);
  const chosen = codes.map((code) => levels.get(code)).filter((level) => level !== undefined);
  return { column: column.name, categories: [chosen, []], otherGoesTo: 1, missingGoesTo };
}

/** Each column's share of the gain, which LightGBM calls `gain` and XGBoost `total_gain`. */
function importancesOf(features: readonly BoosterFeature[], trees: readonly SavedNode[][]): SavedModel["importances"] {
  const gains = new Map(features.map(({ column }) => [column.name, 0]));
  for (const nodes of trees) {
    for (const { split } of nodes) {
      if (split) gains.set(split.column, (gains.get(split.column) ?? 0) + Math.max(0, split.lossReduction ?? 0));
    }
  }
  const total = sum(gains.values());
  if (!(total > 0 && total < Infinity)) return undefined;
  return Object.fromEntries(Array.from(gains, ([name, gain]) => [name, gain / total]));
}

function ensembleOf({ objective, initial, isAveraged }: Booster, trees: readonly SavedNode[][]): SavedEnsemble {
  const { classCount, link, linkScale = 1 } = objective;
  const members = trees.map((nodes) => ({ nodes }));
  if (isAveraged && classCount === 0 && !link) return { method: "forest", trees: members };
  const learningRate = isAveraged ? initial.length / trees.length : 1;
  return {
    method: "boosting",
    initial,
    learningRate,
    link,
    linkScale: linkScale === 1 ? undefined : linkScale,
    trees: members,
  };
}

/** Neither library keeps the target's name or the classes' labels. Both number the classes from 0. */
function modelOf(booster: Booster, trees: readonly SavedNode[][]): SavedModel {
  const { origin, precision, objective, features, initial, warnings } = booster;
  if (trees.length === 0) throw new Unsupported("with no trees. Fit it before saving it");
  if (trees.length % initial.length) throw new Damage(`its ${trees.length} trees are not ${initial.length} a round`);
  const columns = features.map(({ column }) => column);
  const names = new Set(columns.map(({ name }) => name));
  let target = "target";
  while (names.has(target)) target += "_";
  return {
    format: "decision-tree",
    version: 2,
    task: objective.classCount > 0 ? "classification" : "regression",
    target,
    origin,
    classes: objective.classCount > 0 ? range(objective.classCount).map(String) : undefined,
    columns,
    precision,
    importances: importancesOf(features, trees),
    warnings,
    nodes: [],
    ensemble: ensembleOf(booster, trees),
  };
}

export function wholeModel(booster: Booster): SavedModel {
  return modelOf(booster, range(booster.treeCount).map(booster.readTree));
}

/** Only for drawing the first tree. Each of the others is a single leaf that keeps its place. */
export function previewModel(booster: Booster): SavedModel {
  const trees = range(booster.treeCount).map((at) => (at === 0 ? booster.readTree(at) : [{ cover: 0, value: 0 }]));
  return { ...modelOf(booster, trees), importances: undefined };
}
