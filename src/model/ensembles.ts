// How each kind of ensemble is trained and how its trees answer together, as data. Other code asks this, and does not
// test a method's name.
import type { SavedEnsemble } from "./format/schema";
import type { Options } from "./options";

/**
 * How the trees' outputs become one (format/schema.ts has the formulas):
 * `mean` of the outputs, `vote` for classes, voted `median` of numbers, or `sum` of steps onto initial scores.
 */
export type Aggregation = "mean" | "vote" | "median" | "sum";

/** What turns summed scores into outputs. */
export type Link = "identity" | "logistic" | "softmax" | NonNullable<SavedEnsemble["link"]>;

export interface Combining {
  aggregation: Aggregation;
  link: Link;
}

interface EnsembleTraits {
  /** What each tree learns from: rows drawn with replacement, rows weighted by earlier mistakes, or residuals. */
  learnsFrom?: "bootstrap" | "weights" | "residuals";
  /** Each node searches only some of the columns. */
  drawsColumns?: boolean;
  /** Each tree depends on those before it, and is shrunk by a learning rate. */
  hasRounds?: boolean;
  /** Splits are sought between a column's bins, and not between all its values. It can stop early. */
  isBinned?: boolean;
}

export const MAX_BOOSTED_TREES = 50_000;

const traits: Partial<Record<string, EnsembleTraits>> = {
  bagging: { learnsFrom: "bootstrap" },
  forest: { learnsFrom: "bootstrap", drawsColumns: true },
  adaboost: { learnsFrom: "weights", hasRounds: true },
  boosting: { learnsFrom: "residuals", hasRounds: true },
  "hist-boosting": { learnsFrom: "residuals", hasRounds: true, isBinned: true },
} satisfies Record<SavedEnsemble["method"], EnsembleTraits>;

/** A single tree, a blend and a stack have none of the traits. */
export function traitsOf(method: Options["ensemble"] | "tree" = "none"): EnsembleTraits {
  return traits[method] ?? {};
}

/** A saved ensemble may name its link, or keep a score for each of two classes. */
export function savedCombining({ method, link, initial }: Omit<SavedEnsemble, "trees">, classCount: number): Combining {
  const usual = combiningOf(method, classCount);
  return { ...usual, link: link ?? (initial?.length === 2 ? "softmax" : usual.link) };
}

/** What the method and the number of classes, which is 0 for regression, imply. */
export function combiningOf(method: SavedEnsemble["method"], classCount: number): Combining {
  const { learnsFrom } = traitsOf(method);
  if (learnsFrom === "bootstrap") return { aggregation: "mean", link: "identity" };
  if (learnsFrom === "weights") return { aggregation: classCount > 0 ? "vote" : "median", link: "identity" };
  return { aggregation: "sum", link: classCount === 0 ? "identity" : classCount === 2 ? "logistic" : "softmax" };
}
