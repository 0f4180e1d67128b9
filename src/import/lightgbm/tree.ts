// One tree of LightGBM's text model. The rules are those of NumericalDecision and CategoricalDecision in its tree.h.
import { sum } from "../../base/numbers";
import { Damage } from "../../model/format/damage";
import type { SavedColumn, SavedNode, SavedSplit } from "../../model/format/schema";
import { ZERO_REACH } from "../../model/model";
import { type BoosterFeature, levelRule } from "../booster";
import { Unsupported } from "../refusals";
import type { Section } from "./sections";

/** The bits of `decision_type`. The two above them say what counts as missing. */
const IS_CATEGORICAL = 1;
const DEFAULT_IS_LEFT = 2;
const [MISSING_NONE, MISSING_ZERO, MISSING_NAN] = [0, 1, 2];

/** LightGBM reads anything within `ZERO_REACH` of 0 as 0. This is the double below all that. */
const BELOW_ZERO = -1.0000000180025096e-35;
/** What it writes for an infinite threshold. */
const ENDLESS = 1e300;

/** A tree's splits, as parallel lists. */
export interface Splits {
  section: Section;
  features: number[];
  thresholds: number[];
  decisions: number[];
  /** The codes that each categorical split sends left. Its threshold is a position in this list. */
  codeSets: number[][];
}

export function readSplits(section: Section, featureCount: number): Splits {
  if (section.text("is_linear") === "1") {
    throw new Unsupported("with linear leaves, and only constant leaves can be read. Fit it with linear_tree=False");
  }
  const count = section.integer("num_leaves", 1) - 1;
  return {
    section,
    features: section.integers("split_feature", count, 0, featureCount - 1),
    thresholds: section.numbers("threshold", count),
    decisions: section.integers("decision_type", count, 0, 11),
    codeSets: readCodeSets(section),
  };
}

export function isCategorical(decision: number): boolean {
  return (decision & IS_CATEGORICAL) > 0;
}

/** Each set is written as 32-bit words, with a bit for each code. */
function readCodeSets(section: Section): number[][] {
  const count = section.integer("num_cat", 0);
  if (count === 0) return [];
  const bounds = section.integers("cat_boundaries", count + 1, 0, 2 ** 31);
  if (bounds.some((bound, at) => bound < bounds[at - 1])) throw section.fault("cat_boundaries", "is out of order");
  const words = section.integers("cat_threshold", bounds[count], 0, 2 ** 32 - 1);
  return bounds.slice(1).map((end, set) => {
    const codes: number[] = [];
    for (let at = bounds[set]; at < end; at++) {
      for (let bits = words[at] | 0; bits !== 0; bits &= bits - 1) {
        codes.push((at - bounds[set]) * 32 + 31 - Math.clz32(bits & -bits));
      }
    }
    return codes;
  });
}

function missingTypeOf(decision: number): number {
  return decision >> 2;
}

function branchOfZero(threshold: number): 0 | 1 {
  return threshold >= 0 ? 0 : 1;
}

/** A feature that had no gaps in training reads a gap as 0. */
function branchOfGap(threshold: number, decision: number): 0 | 1 {
  if (missingTypeOf(decision) === MISSING_NONE) return branchOfZero(threshold);
  return decision & DEFAULT_IS_LEFT ? 0 : 1;
}

/** LightGBM says at each split whether a zero is missing, and our columns say it once for all their splits. */
export function markZerosAsMissing(all: readonly BoosterFeature[], trees: readonly Splits[]): void {
  const tellsZeroFromGap = new Set<SavedColumn>();
  for (const { features, thresholds, decisions } of trees) {
    decisions.forEach((decision, at) => {
      const { column, levels } = all[features[at]];
      if (levels || isCategorical(decision)) return;
      const missing = missingTypeOf(decision);
      if (missing === MISSING_ZERO) column.zeroIsMissing = true;
      if (missing === MISSING_NAN && branchOfGap(thresholds[at], decision) !== branchOfZero(thresholds[at])) {
        tellsZeroFromGap.add(column);
      }
    });
  }
  const mixed = [...tellsZeroFromGap].find(({ zeroIsMissing }) => zeroIsMissing);
  if (!mixed) return;
  throw new Unsupported(
    `in which only some trees take a zero in ${JSON.stringify(mixed.name)} for a missing value. ` +
      "Fit all of them with the same zero_as_missing",
  );
}

/** Turns the splits of all of a model's trees into rules. */
export class TreeReader {
  /** A model repeats a few hundred thresholds for each feature. */
  private readonly spellings = new Map<number, SavedSplit["stated"]>();

  constructor(private readonly features: readonly BoosterFeature[]) {}

  read({ section, features, thresholds, decisions, codeSets }: Splits): SavedNode[] {
    const count = features.length;
    const figures = (kind: string, length: number) => ({
      values: section.numbers(`${kind}_value`, length),
      rows: section.optionalNumbers(`${kind}_count`, length),
      covers: section.optionalNumbers(`${kind}_weight`, length),
    });
    const [inner, leaves] = [figures("internal", count), figures("leaf", count + 1)];
    // Before 4.6, a tree of one leaf records neither its rows nor its weight, which LightGBM holds as 0.
    if (count === 0 && leaves.rows.length === 0) leaves.covers[0] ??= 0;
    const [left, right] = ["left_child", "right_child"].map((key) => section.integers(key, count, ~count, count - 1));
    const gains = section.optionalNumbers("split_gain", count);

    // Splits keep their numbers, and the leaves, which the file numbers from -1 down, follow them.
    const placeOf = (child: number): number => (child < 0 ? count + ~child : child);
    const nodes = features.map((feature, at): SavedNode => {
      let split: SavedSplit;
      if (isCategorical(decisions[at])) {
        const codes = codeSets[thresholds[at]];
        if (!codes) throw section.fault("threshold", `names the set of levels ${thresholds[at]}, which is not there`);
        split = levelRule(this.features[feature], codes, 1);
      } else split = this.numberRule(this.features[feature], thresholds[at], decisions[at]);
      if (Number.isFinite(gains[at])) split.lossReduction = gains[at];
      const children = [placeOf(left[at]), placeOf(right[at])];
      return { rows: inner.rows[at], cover: inner.covers[at], value: inner.values[at], split, children };
    });
    for (let at = 0; at <= count; at++) {
      nodes.push({ rows: leaves.rows[at], cover: leaves.covers[at], value: leaves.values[at] });
    }
    const [root] = nodes;
    // Before 4.6 the root's weight is written as 0.
    if (root.cover === 0 && root.children) root.cover = sum(root.children.map((child) => nodes[child].cover ?? 0));
    return nodes;
  }

  private numberRule({ column, levels }: BoosterFeature, threshold: number, decision: number): SavedSplit {
    const [missing, missingGoesTo] = [missingTypeOf(decision), branchOfGap(threshold, decision)];
    if (levels) {
      // An ordered pandas category is cut by its codes, and a level that it lacks becomes a gap.
      const categories: string[][] = [[], []];
      for (const [code, level] of levels) {
        categories[code === 0 && missing === MISSING_ZERO ? missingGoesTo : code <= threshold ? 0 : 1].push(level);
      }
      return { column: column.name, categories, missingGoesTo };
    }
    if (threshold >= ENDLESS && missingGoesTo === 1) return { column: column.name, threshold: null };
    if (!Number.isFinite(threshold)) throw new Damage(`a split of ${JSON.stringify(column.name)} parts no rows`);
    if (Math.abs(threshold) > ZERO_REACH)
      return { column: column.name, threshold, stated: this.stated(threshold), missingGoesTo };
    return threshold >= 0
      ? { column: column.name, threshold: ZERO_REACH, stated: { threshold: 0 }, missingGoesTo }
      : { column: column.name, threshold: BELOW_ZERO, stated: { threshold: 0, strict: true }, missingGoesTo };
  }

  /** A threshold is the double after the midpoint of two values, so 42.5 is written as 42.50000000000001. */
  private stated(threshold: number): SavedSplit["stated"] {
    if (this.spellings.has(threshold)) return this.spellings.get(threshold);
    const short = Number(threshold.toPrecision(12));
    const isRounding = short !== threshold && Math.abs(short - threshold) <= 8 * Number.EPSILON * Math.abs(threshold);
    const stated = isRounding ? { threshold: short, ...(short > threshold && { strict: true }) } : undefined;
    this.spellings.set(threshold, stated);
    return stated;
  }
}
