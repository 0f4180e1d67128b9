// The features of a LightGBM model. The file lists the levels of a data frame's category columns in order, but not
// which columns those were: an ordered category passes as numbers, and a column of integers may be declared a category.
import { range } from "../../base/numbers";
import { listSome } from "../../base/text";
import { Damage } from "../../model/format/damage";
import { ZERO_REACH } from "../../model/model";
import { type BoosterFeature, codedCategory, codesWarning, namedCategory, type Warning } from "../booster";
import { excerpt } from "../refusals";
import type { Sections } from "./sections";
import { isCategorical, type Splits } from "./tree";

/** What the file tells of a feature. */
interface Evidence {
  isCategory: boolean;
  /** A category's codes, without the rarest. */
  codes: Set<number>;
  /** The largest value, if all could be codes: -1 for a constant feature, and Infinity if they cannot be. */
  largest: number;
  isAsked: boolean;
}

function evidenceOf(info: string, isDeclared: boolean): Evidence {
  if (info === "none") return { isCategory: isDeclared, codes: new Set(), largest: -1, isAsked: false };
  const values = info
    .replace(/^\[|\]$/g, "")
    .split(":")
    .map(Number);
  if (info.startsWith("[")) {
    const couldBeCodes = values.every((value) => Number.isInteger(value) && value >= 0);
    return { isCategory: false, codes: new Set(), largest: couldBeCodes ? values[1] : Infinity, isAsked: false };
  }
  if (!values.every(Number.isInteger))
    throw new Damage(`feature_infos has ${excerpt(info)} in place of a range or codes`);
  const codes = values.filter((code) => code >= 0);
  return {
    isCategory: true,
    codes: new Set(codes),
    largest: codes.reduce((a, b) => Math.max(a, b), -1),
    isAsked: false,
  };
}

function gatherEvidence({ header, parameters }: Sections, count: number, trees: readonly Splits[]): Evidence[] {
  const declared = new Set(parameters.get("categorical_feature")?.split(","));
  const evidence = header.words("feature_infos", count).map((info, at) => evidenceOf(info, declared.has(String(at))));
  for (const { features, thresholds, decisions, codeSets } of trees) {
    features.forEach((feature, at) => {
      const known = evidence[feature];
      known.isAsked = true;
      if (isCategorical(decisions[at])) {
        known.isCategory = true;
        // Training may have gone on with other data, which alone feature_infos describes.
        for (const code of codeSets[thresholds[at]] ?? []) known.codes.add(code);
      } else if (Math.abs(thresholds[at]) > ZERO_REACH && Math.fround(thresholds[at] * 2) % 1 > 0) {
        // Codes would be cut at halves, or beside zero.
        known.largest = Infinity;
      }
    });
  }
  return evidence;
}

function readLists(json: string = "null"): unknown[][] {
  try {
    const lists: unknown = JSON.parse(json) ?? [];
    const isLevel = (level: unknown): boolean => typeof level !== "object";
    if (Array.isArray(lists) && lists.every((list) => Array.isArray(list) && list.every(isLevel))) return lists;
  } catch {
    // Reported below, as any other content is.
  }
  throw new Damage("its last line, pandas_categorical, is cut short or is no list of lists of levels");
}

/** How well a list of levels suits a feature. A category outweighs any number of lesser signs. */
function suitability({ isCategory, largest }: Evidence, levelCount: number): number {
  if (largest >= levelCount) return -Infinity;
  return (isCategory ? 2 ** 20 : 0) + (largest === levelCount - 1 ? 1 : 0);
}

/** For each list, the features that it falls on in the best ways of pairing lists with features in order. */
function candidatesFor(sizes: readonly number[], evidence: readonly Evidence[]): number[][] {
  // List i falls on feature i + skipped. best[i][skipped] scores the lists before i, having skipped at most so many.
  const slack = evidence.length - sizes.length;
  if (slack < 0) return sizes.map(() => []);
  const scoresOf = (lists: readonly number[], features: readonly Evidence[]): Float64Array[] => {
    const best = [new Float64Array(slack + 1)];
    lists.forEach((size, list) => {
      let most = -Infinity;
      best.push(
        best[list].map((before, skipped) => {
          most = Math.max(most, before + suitability(features[list + skipped], size));
          return most;
        }),
      );
    });
    return best;
  };
  const [before, after] = [scoresOf(sizes, evidence), scoresOf(sizes.toReversed(), evidence.toReversed())];
  const top = before[sizes.length][slack];
  return sizes.map((size, list) => {
    const through = (skipped: number): number =>
      before[list][skipped] +
      suitability(evidence[list + skipped], size) +
      after[sizes.length - 1 - list][slack - skipped];
    return range(top === -Infinity ? 0 : slack + 1)
      .filter((skipped) => through(skipped) === top)
      .map((skipped) => list + skipped);
  });
}

export function readFeatures(
  sections: Sections,
  names: readonly string[],
  trees: readonly Splits[],
): { features: BoosterFeature[]; warnings: Warning[] } {
  const evidence = gatherEvidence(sections, names.length, trees);
  const lists = readLists(sections.pandasCategorical);
  const labels = new Map<number, unknown[]>();
  const warnings: Warning[] = [];
  const sizes = lists.map(({ length }) => length);
  for (const [list, candidates] of candidatesFor(sizes, evidence).entries()) {
    if (candidates.length === 1) labels.set(candidates[0], lists[list]);
    else if (candidates.length === 0 || candidates.some((feature) => evidence[feature].isAsked)) {
      const choices = listSome(candidates.map((feature) => JSON.stringify(names[feature])));
      const message =
        `The file does not say which column${choices && ` (of ${choices})`} has the levels ` +
        `${listSome(lists[list].map(excerpt))}, so a table must hold their codes, counted from 0, in that column.`;
      warnings.push({ kind: "unplaced-levels", message });
    }
  }
  const features = names.map((name, at): BoosterFeature => {
    const { isCategory, codes, isAsked } = evidence[at];
    const named = labels.get(at);
    if (named) return namedCategory(name, named);
    if (!isCategory) return { column: { name, type: "number" } };
    if (isAsked) warnings.push(codesWarning(name, "LightGBM keeps the names if it is fitted on pandas categories."));
    return codedCategory(name, codes);
  });
  return { features, warnings };
}
