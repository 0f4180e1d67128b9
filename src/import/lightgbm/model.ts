// LightGBM's text model, as `Booster.save_model` writes it. Leaf values already hold the learning rate, DART's weights
// and the starting score, and the file ends at the best iteration.
import { range } from "../../base/numbers";
import type { Booster, Objective } from "../booster";
import { Unsupported, unknownObjective } from "../refusals";
import { readFeatures } from "./features";
import { type Section, splitSections } from "./sections";
import { markZerosAsMissing, readSplits, TreeReader } from "./tree";

const PLAIN = [
  "regression",
  "regression_l1",
  "huber",
  "fair",
  "quantile",
  "mape",
  "lambdarank",
  "rank_xendcg",
  "custom",
];
const LOGARITHMIC = ["poisson", "gamma", "tweedie"];

const kinds = new Map([
  ["dart", "DART"],
  ["rf", "random forest"],
]);

/** As each objective's ConvertOutput has it. The line reads `binary sigmoid:1` or `regression sqrt`. */
function objectiveOf(header: Section, [name, ...settings]: string[], scoreCount: number): Objective {
  const sigmoid = (): number => {
    const scale = Number(settings.find((setting) => setting.startsWith("sigmoid:"))?.slice("sigmoid:".length));
    if (!(scale > 0 && scale < Infinity)) throw header.fault("objective", "has no sigmoid above 0");
    return scale;
  };
  if (scoreCount > 1) {
    if (name === "multiclass") return { classCount: scoreCount };
    if (name === "multiclassova") return { classCount: scoreCount, link: "one-vs-rest", linkScale: sigmoid() };
    if (name !== "custom") throw unknownObjective(name);
    throw new Unsupported(
      `with a custom objective and ${scoreCount} scores, and does not say how they become classes. ` +
        'Fit it with objective="multiclass"',
    );
  }
  if (PLAIN.includes(name)) return { classCount: 0, link: settings.includes("sqrt") ? "square-root" : undefined };
  if (LOGARITHMIC.includes(name)) return { classCount: 0, link: "log" };
  if (name === "binary") return { classCount: 2, linkScale: sigmoid() };
  if (name === "cross_entropy" || name === "xentropy") return { classCount: 0, link: "logit" };
  throw unknownObjective(name);
}

/** Past `mostTrees` the trees are only counted, so what they alone would tell of the features is not known. */
export function readLightGbm(text: string, mostTrees: number): Booster {
  const sections = splitSections(text, mostTrees);
  const { header, parameters, treeCount } = sections;
  const format = header.text("version") ?? "v2";
  if (!/^v[234]$/.test(format)) {
    throw new Unsupported("in a format later than version 4. Update Decision Tree Explorer");
  }
  const scoreCount = header.integer("num_tree_per_iteration", 1);
  if (treeCount > 0 && scoreCount > treeCount) {
    throw header.fault("num_tree_per_iteration", "is more than the number of trees");
  }
  const words = (header.text("objective") ?? "custom").split(" ");
  const objective = objectiveOf(header, words, scoreCount);
  const names = header.words("feature_names", header.integer("max_feature_idx", 0) + 1);
  const splits = sections.trees.map((section) => readSplits(section, names.length));
  const { features, warnings } = readFeatures(sections, names, splits);
  markZerosAsMissing(features, splits);
  const reader = new TreeReader(features);
  const isAveraged = header.text("average_output") !== undefined;
  const kind = kinds.get(isAveraged ? "rf" : (parameters.get("boosting") ?? ""));
  return {
    origin: { library: "LightGBM", kind, objective: words[0] },
    objective,
    features,
    initial: range(Math.min(scoreCount, treeCount)).map(() => 0),
    treeCount,
    readTree: (at) => reader.read(splits[at]),
    isAveraged,
    warnings,
  };
}
