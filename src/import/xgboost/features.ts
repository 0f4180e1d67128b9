// The features of an XGBoost model. Since 3.1 its `cats` has the levels of a data frame's category columns.
import { range } from "../../base/numbers";
import { type BoosterFeature, codedCategory, codesWarning, namedCategory, type Warning } from "../booster";
import { Unsupported } from "../refusals";
import type { Field } from "./json";

/** Unnamed features take no room in the file, so a short one could ask for any number. */
const MAX_FEATURES = 2 ** 20;

/** Integers, or UTF-8 text cut at `offsets`. Empty for a feature of numbers. */
function labelsOf(encoding: Field | undefined): (string | number)[] {
  if (!encoding) return [];
  const values = encoding.get("values").numbers();
  if (!encoding.get("offsets").isThere) return values;
  const offsets = encoding.get("offsets").indexes(values.length + 1);
  if (offsets.some((offset, at) => offset < offsets[at - 1])) throw encoding.get("offsets").fault("is out of order");
  const [bytes, decoder] = [Uint8Array.from(values), new TextDecoder()];
  return offsets.slice(1).map((end, at) => decoder.decode(bytes.subarray(offsets[at], end)));
}

/** Before 3.4, XGBoost took the length of a name in characters for that in bytes, and lost the end of the list. */
function hasGarbledNames(encoding: Field | undefined, [major, minor]: readonly number[]): boolean {
  if (!encoding?.get("offsets").isThere || major > 3 || minor >= 4) return false;
  const bytes = Uint8Array.from(encoding.get("values").numbers());
  return bytes.some((byte) => byte > 0x7f);
}

/** The codes that some split lists, by feature. */
function listedCodes(trees: readonly Field[], codeSets: readonly Map<number, number[]>[]): Map<number, Set<number>> {
  const listed = new Map<number, Set<number>>();
  for (const [at, sets] of codeSets.entries()) {
    const indices = sets.size > 0 ? trees[at].get("split_indices").numbers() : [];
    for (const [node, codes] of sets) {
      const known = listed.get(indices[node]) ?? new Set();
      for (const code of codes) known.add(code);
      listed.set(indices[node], known);
    }
  }
  return listed;
}

/** Codes count from 0, so those below a listed one are levels too, unless they are plainly sparse. */
function likelyCodes(listed: ReadonlySet<number>): Iterable<number> {
  const largest = [...listed].reduce((a, b) => Math.max(a, b), -1);
  return largest < 4 * listed.size + 16 ? range(largest + 1) : listed;
}

export function readFeatures(
  learner: Field,
  model: Field,
  trees: readonly Field[],
  codeSets: readonly Map<number, number[]>[],
  version: readonly number[],
): { features: BoosterFeature[]; warnings: Warning[] } {
  const count = learner.get("learner_model_param").get("num_feature").count();
  if (count > MAX_FEATURES) throw new Unsupported("with more features than the limit of 1,048,576. Fit it on fewer");
  const byFeature = (field: Field): Field[] => {
    const items = field.isThere ? field.items() : [];
    if (items.length > 0 && items.length !== count)
      throw field.fault(`has ${items.length} entries for ${count} features`);
    return items;
  };
  const [names, types] = [byFeature(learner.get("feature_names")), byFeature(learner.get("feature_types"))];
  const encodings = byFeature(model.get("cats").get("enc"));
  const listed = listedCodes(trees, codeSets);
  const warnings: Warning[] = [];
  const features = range(count).map((at): BoosterFeature => {
    const name = names[at]?.text() ?? `f${at}`;
    const [labels, codes] = [labelsOf(encodings[at]), listed.get(at)];
    if (hasGarbledNames(encodings[at], version)) {
      if (codes) warnings.push(codesWarning(name, "Before 3.4, XGBoost garbles names with characters beyond ASCII."));
      return codedCategory(name, range(labels.length));
    }
    if (labels.length > 0) return namedCategory(name, labels);
    if (!codes && types[at]?.text() !== "c") return { column: { name, type: "number" } };
    if (codes) warnings.push(codesWarning(name, "XGBoost 3.1 and later keep the names of a data frame's categories."));
    return codedCategory(name, likelyCodes(codes ?? new Set()));
  });
  return { features, warnings };
}
