// A tree's numbers, conditions and rules as people read them. Plain text: whoever shows it escapes it.

import type { ColumnType } from "../base/reading";
import { formatCount, formatValue, listSome } from "../base/text";
import type { SavedColumn, SavedNode, ScoringMethod, StopReason } from "./format/schema";
import { type PathStep, parentsOf, pathTo, type StatedRule } from "./nodes";
import type { Algorithm, Criterion, EnsembleMethod } from "./options";
import type { ThinLevels } from "./views";

export const UNITS = ["", "k", "M", "B", "T"];

/** With thousands separators, and down to about a hundredth of `spread`. */
export function formatInFull(value: number, spread: number = Math.abs(value)): string {
  const decimals = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(spread || 1))));
  const [whole, fraction] = value.toFixed(decimals).split(".");
  return (Math.abs(value) < 1e4 ? whole : formatCount(Number(whole))) + (fraction ? `.${fraction}` : "");
}

/**
 * Three decimals for measures near 1, and three or four significant digits otherwise: `0.667`, `5930`, `540k`, `135B`.
 * Numbers that lie within a narrow `spread` of each other get the digits that tell them apart.
 */
export function formatMeasure(value: number, spread: number = 0): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 0.0001 || size >= 9.995e14) return value.toExponential(2);
  if (spread > size * 1e-12 && spread < size / 20) return formatInFull(value, spread);
  if (size < 0.01) return value.toPrecision(2);
  if (size < 9999.5) return value.toFixed(size < 10 ? 3 : size < 100 ? 2 : size < 1000 ? 1 : 0);
  const rounded = Number(value.toPrecision(3));
  const unit = Math.floor(Math.log10(Math.abs(rounded)) / 3);
  return `${(rounded / 1000 ** unit).toPrecision(3)}${UNITS[unit]}`;
}

/** A share at a glance: `69%`, `7.2%`, `99.8%`. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 0.0995 || share >= 0.995 ? formatPercent(share) : `${Math.round(share * 100)}%`;
}

export function formatPercent(share: number): string {
  // Rounding must not turn nearly all into all, or a few into none.
  const percent = share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, share * 100)) : share * 100;
  return `${Number(percent.toFixed(1))}%`;
}

export function typeOf(columns: readonly SavedColumn[], name: string): ColumnType | undefined {
  return columns.find((column) => column.name === name)?.type;
}

/** A class among figures, where `1` alone would read as one of them. */
export function classLabel(label: string): string {
  return /^-?[\d.]+$/.test(label) ? `class ${label}` : label;
}

/** A level that negates is quoted, since `not No` would read as a slip. */
export function negatable(level: string): string {
  return /^no[nt]?\b/i.test(level) ? `"${level}"` : level;
}

/** The levels that a branch for any other level does not take, where naming those is the shorter way to say it. */
export function excludedLevels({ categories, otherGoesTo }: StatedRule, branch: number): string[] | undefined {
  if (!categories || otherGoesTo !== branch) return undefined;
  const [own, others] = [categories[branch], categories[1 - branch]];
  return own.length === 0 || others.length < own.length ? others : undefined;
}

/** Whether a branch of a split by levels takes none of them, and so only the rows that have none. */
export function isForGapsAlone(rule: StatedRule, branch: number): boolean {
  return rule.categories?.[branch].length === 0 && !excludedLevels(rule, branch);
}

/** The sign and the number that people read on a threshold's branch. */
export function boundOf({ threshold, stated }: StatedRule, branch: number, type?: ColumnType): [string, string] {
  const signs = stated?.strict ? ["<", "≥"] : ["≤", ">"];
  return [signs[branch], formatValue(stated?.threshold ?? threshold ?? Infinity, type)];
}

/** What an edge says: `≤ 2.45`, `Biscoe, Dream`, `not Dream`, `missing`. */
export function branchLabel(rule: StatedRule, branch: number, type?: ColumnType, maxLevels: number = Infinity): string {
  const excluded = excludedLevels(rule, branch);
  if (excluded?.length === 0) return "present";
  if (excluded) return excluded.length > 1 ? `not {${listSome(excluded, maxLevels)}}` : `not ${negatable(excluded[0])}`;
  if (rule.categories) return isForGapsAlone(rule, branch) ? "missing" : listSome(rule.categories[branch], maxLevels);
  if (rule.threshold === null || rule.threshold === undefined) return branch === 0 ? "present" : "missing";
  return boundOf(rule, branch, type).join(" ");
}

/** `petal_length ≤ 2.45`, `island is Dream`, `island in {Biscoe, Dream}`, `island is not Dream`, `sex is missing`. */
export function condition(rule: StatedRule, branch: number, type?: ColumnType, maxLevels: number = Infinity): string {
  const excluded = excludedLevels(rule, branch);
  if (excluded && excluded.length > 1) return `${rule.column} not in {${listSome(excluded, maxLevels)}}`;
  const label = branchLabel(rule, branch, type, maxLevels);
  if (typeof rule.threshold === "number") return `${rule.column} ${label}`;
  const isList = !excluded && (rule.categories?.[branch].length ?? 0) > 1;
  return isList ? `${rule.column} in {${label}}` : `${rule.column} is ${label}`;
}

/** A split's title: the condition of its first branch, or only the column when it has a branch for each level. */
export function splitTitle(rule: StatedRule & { multiway?: boolean }, type?: ColumnType, maxLevels?: number): string {
  return rule.multiway ? rule.column : condition(rule, 0, type, maxLevels);
}

/** What a path leaves of a column that it asks about. `above` and `upTo` are its tightest thresholds. */
interface Limit {
  above?: PathStep;
  upTo?: PathStep;
  levels?: string[];
  excluded?: string[];
  last: PathStep;
  /** Every split on the column sends its gaps this way. */
  takesGaps: boolean;
}

type Limits = Map<string, Limit>;

function narrowed(before: Limits | undefined, path: readonly PathStep[]): Limits {
  const limits: Limits = new Map(before);
  for (const step of path) {
    const known = limits.get(step.column);
    const limit: Limit = { ...known, last: step, takesGaps: step.takesGaps === true && (known?.takesGaps ?? true) };
    const excluded = excludedLevels(step, step.branch);
    if (excluded) limit.excluded = [...new Set([...(limit.excluded ?? []), ...excluded])];
    else if (step.categories) {
      const earlier = new Set(limit.levels ?? step.categories[step.branch]);
      limit.levels = step.categories[step.branch].filter((level) => earlier.has(level));
    } else if (typeof step.threshold === "number") {
      if (step.branch === 0 && step.threshold < (limit.upTo?.threshold ?? Infinity)) limit.upTo = step;
      if (step.branch === 1 && step.threshold > (limit.above?.threshold ?? -Infinity)) limit.above = step;
    }
    limits.set(step.column, limit);
  }
  return limits;
}

function spellLimit(limit: Limit, columns: readonly SavedColumn[], maxLevels?: number): string {
  const { above, upTo, levels, excluded, last, takesGaps } = limit;
  const { column } = last;
  const { type, zeroIsMissing } = columns.find(({ name }) => name === column) ?? {};
  // The brackets keep this "or" apart from the "and" that joins conditions.
  const gapsNote = takesGaps ? ` (or ${zeroIsMissing ? "0 or " : ""}missing)` : "";
  if (levels) {
    const isExcluded = new Set(excluded);
    const kept = levels.filter((level) => !isExcluded.has(level));
    return condition({ column, categories: [kept] }, 0, type, maxLevels) + (kept.length > 0 ? gapsNote : "");
  }
  if (excluded) return condition({ column, categories: [[], excluded], otherGoesTo: 0 }, 0, type, maxLevels) + gapsNote;
  if (last.threshold === null && last.branch === 1) return condition(last, 1);
  if (!upTo) return above ? condition(above, 1, type) + gapsNote : condition(last, 0);
  const upper = condition(upTo, 0, type) + gapsNote;
  return above ? `${boundOf(above, 1, type)[1]} ${above.stated?.strict ? "≤" : "<"} ${upper}` : upper;
}

function spellLimits(limits: Limits, columns: readonly SavedColumn[], maxLevels?: number): string[] {
  return Array.from(limits.values(), (limit) => spellLimit(limit, columns, maxLevels));
}

/** The conditions along a path, one for each column: `2.45 < petal_length ≤ 4.95`. */
export function mergedConditions(
  path: readonly PathStep[],
  columns: readonly SavedColumn[],
  maxLevels?: number,
): string[] {
  return spellLimits(narrowed(undefined, path), columns, maxLevels);
}

/** A long path's limits are kept at every so many steps, so that a deep tree's leaves do not each start at the root. */
const KEPT_EVERY = 32;
const keptLimits = new WeakMap<readonly SavedNode[], Map<number, Limits>>();

/** The merged conditions that lead to a node, for callers that ask about many. */
export function conditionsTo(
  nodes: readonly SavedNode[],
  id: number,
  columns: readonly SavedColumn[],
  parents: Int32Array = parentsOf(nodes),
  maxLevels?: number,
): string[] {
  const kept = keptLimits.get(nodes) ?? new Map<number, Limits>();
  keptLimits.set(nodes, kept);
  const upwards = [id];
  for (let at = id; !kept.has(at) && parents[at] >= 0; at = parents[at]) upwards.push(parents[at]);
  let from = upwards.pop() as number;
  for (let at = upwards.length - KEPT_EVERY; at > 0; at -= KEPT_EVERY) {
    kept.set(upwards[at], narrowed(kept.get(from), pathTo(nodes, upwards[at], parents, from)));
    from = upwards[at];
  }
  return spellLimits(narrowed(kept.get(from), pathTo(nodes, id, parents, from)), columns, maxLevels);
}

/** `5-fold cross-validation grouped by id`. It may name columns, which `spell` can quote. */
export function evaluationName(
  { method, folds, group, time }: ScoringMethod,
  spell: (column: string) => string = String,
): string {
  const names = {
    "cross-validation": `${folds}-fold ${time === undefined ? "cross-validation" : "forward validation"}`,
    "validation-split": time === undefined ? "validation split" : "forward split",
    holdout: time === undefined ? "held-out rows" : "latest rows",
    "out-of-bag": "out-of-bag rows",
  };
  const byTime = time === undefined ? "" : ` by ${spell(time)}`;
  return `${names[method]}${byTime}${group === undefined ? "" : `${byTime && ","} grouped by ${spell(group)}`}`;
}

export const stopReasons: Record<StopReason, { short: string; long: string }> = {
  pure: { short: "pure", long: "All its rows have the same target." },
  identical: { short: "identical rows", long: "No column tells its rows apart." },
  "max-depth": { short: "depth limit", long: "It is at the maximum depth." },
  "max-leaves": {
    short: "leaf limit",
    long: "The tree grew to its maximum number of leaves, before any pruning, without coming to this split.",
  },
  "min-split": { short: "too few rows", long: "It has too few rows to be split." },
  "min-leaf": { short: "leaf too small", long: "Every split would leave too few rows on a side." },
  "no-gain": { short: "no gain", long: "No split gains enough information." },
  pruned: { short: "pruned", long: "The splits below it were not worth their extra leaves." },
  merged: { short: "merged", long: "The leaves below it all predicted the same class." },
  manual: { short: "pruned by hand", long: "You pruned the branch below it." },
};

export const modelNames: Record<Algorithm | EnsembleMethod, string> = {
  cart: "CART",
  c45: "C4.5",
  id3: "ID3",
  bagging: "Bagging",
  forest: "Random forest",
  adaboost: "AdaBoost",
  boosting: "Gradient boosting",
  "hist-boosting": "Histogram boosting",
  blend: "Blend",
  "weighted-blend": "Weighted blend",
  stack: "Stack",
};

/** What the number that a group of rows predicts is called. */
export function valueName(tree: { criterion: Criterion; isCorrection?: boolean; rawScore?: { name: string } }): string {
  const { criterion, isCorrection, rawScore } = tree;
  if (rawScore) return rawScore.name;
  if (isCorrection) return "mean residual";
  return criterion === "mae" ? "median" : criterion === "poisson" ? "rate" : "mean";
}

/** With gaps, or under C4.5, the search goes by another number than the node's gain. It must not share its name. */
export function gainName(...candidates: { presentShare: number; penalty?: number }[]): string {
  return candidates.some(({ presentShare, penalty }) => presentShare < 1 || penalty) ? "corrected gain" : "gain";
}

/** Says how much of a category's gain would come from levels of a few rows each. */
export function thinLevelsNote({ count, gainApart, gainPooled, arePooled }: ThinLevels): string {
  const levels = `${formatCount(count)} levels with few rows`;
  return arePooled
    ? `${levels} count as one: apart they gain ${formatMeasure(gainApart)}, mostly by chance`
    : `${levels} may gain this by chance: as one they gain ${formatMeasure(gainPooled)}`;
}
