// XGBoost's model, as `save_model` writes it in JSON or UBJSON.
import { log } from "../../base/elementary";
import { clamp, range } from "../../base/numbers";
import { countOf } from "../../base/text";
import type { Booster, Objective, Warning } from "../booster";
import { shortFloat32 } from "../floats";
import { excerpt, Unsupported, unknownObjective } from "../refusals";
import { readFeatures } from "./features";
import { Field } from "./json";
import { readCodeSets, readTree } from "./tree";

const PLAIN = [
  "reg:squarederror",
  "reg:linear",
  "reg:squaredlogerror",
  "reg:pseudohubererror",
  "reg:absoluteerror",
  "reg:quantileerror",
  "reg:expectileerror",
  "binary:logitraw",
  "rank:pairwise",
  "rank:ndcg",
  "rank:map",
];
const LOGARITHMIC = ["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"];

/** XGBoost keeps a base probability this far from 0 and 1. */
const LEAST_PROBABILITY = 1e-6;

function logit(probability: number): number {
  const bounded = Math.fround(clamp(probability, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY));
  return -log(Math.fround(1 / bounded) - 1);
}

/** As each objective's PredTransform has it. `toScore` is its ProbToMargin, since the base score is a prediction. */
function objectiveOf(name: string, scoreCount: number): Objective & { toScore?: (base: number) => number } {
  if (scoreCount > 1) {
    if (name === "multi:softprob" || name === "multi:softmax") return { classCount: scoreCount };
  } else {
    if (PLAIN.includes(name)) return { classCount: 0 };
    if (LOGARITHMIC.includes(name)) return { classCount: 0, link: "log", toScore: log };
    if (name === "binary:logistic") return { classCount: 2, toScore: logit };
    if (name === "reg:logistic") return { classCount: 0, link: "logit", toScore: logit };
  }
  throw unknownObjective(name);
}

/** One number for all scores, or since 3.1 a list in brackets. */
function initialScores(field: Field, count: number, toScore: (base: number) => number = (base) => base): number[] {
  const words = field
    .text()
    .replace(/^\[|\]$/g, "")
    .split(",");
  const scores = words.map((word) => toScore(shortFloat32(word.trim() ? Number(word) : NaN)));
  if (!scores.every(Number.isFinite) || (scores.length !== 1 && scores.length !== count)) {
    throw field.fault(`cannot be ${excerpt(field.text())}`);
  }
  return range(count).map((at) => scores[at] ?? scores[0]);
}

/** The trees that predict, with the scores taking turns: the file has each score's parallel trees side by side. */
function treesInUse(learner: Field, model: Field, treeCount: number, scoreCount: number): [number[], Warning[]] {
  const byScore = range(scoreCount).map((): number[] => []);
  for (const [tree, score] of model.get("tree_info").indexes(scoreCount, treeCount).entries())
    byScore[score].push(tree);
  const each = byScore[0].length;
  if (byScore.some(({ length }) => length !== each))
    throw model.get("tree_info").fault("gives the classes unequal numbers of trees");
  const attributes = learner.get("attributes");
  const rounds = attributes.get("best_iteration").count(Infinity) + 1;
  // Before 1.6 the file has no number of parallel trees, but it has that of each score's trees up to the best round.
  const implied = Math.ceil(attributes.get("best_ntree_limit").count(0) / rounds);
  const parallel = model.get("gbtree_model_param").get("num_parallel_tree").count(implied) || 1;
  const used = Math.min(each, rounds * parallel);
  const message =
    `Early stopping found round ${rounds} of ${countOf(each / parallel, "round")} best, and the later ones are left out, as ` +
    `XGBClassifier and XGBRegressor leave them. Booster.predict does so with iteration_range=(0, ${rounds}).`;
  const order = range(used).flatMap((at) => byScore.map((trees) => trees[at]));
  return [order, used < each ? [{ kind: "best-iteration", message }] : []];
}

export function readXgboost(document: unknown): Booster {
  // A checkpoint holds the model beside its settings.
  const whole = new Field(document);
  const root = whole.get("Model").isThere ? whole.get("Model") : whole;
  const learner = root.get("learner");
  const booster = learner.get("gradient_booster");
  const kind = booster.get("name").text();
  if (kind !== "gbtree" && kind !== "dart") {
    throw new Unsupported(`with the booster ${excerpt(kind)}, which has no trees. Fit it with booster="gbtree"`);
  }
  const parameters = learner.get("learner_model_param");
  const targets = parameters.get("num_target").count(1);
  if (targets > 1) {
    throw new Unsupported(`of ${targets} targets or quantiles, and only one can be read. Fit a model for each`);
  }
  const version = root.get("version").numbers(3);
  const name = learner.get("objective").get("name").text();
  // XGBoost 1 changed how this objective reads its base score.
  if (name === "binary:logitraw" && version[0] < 2) throw unknownObjective(name);

  const model = (kind === "dart" ? booster.get("gbtree") : booster).get("model");
  const allTrees = model.get("trees").items();
  const scoreCount = Math.max(1, parameters.get("num_class").count());
  const { toScore, ...objective } = objectiveOf(name, scoreCount);
  if (allTrees.length === 0) throw new Unsupported("with no trees. Fit it before saving it");
  if (allTrees.some((tree) => tree.get("tree_param").get("size_leaf_vector").count(1) > 1)) {
    throw new Unsupported('with vector leaves, which cannot be read. Fit it with multi_strategy="one_output_per_tree"');
  }
  if (scoreCount > allTrees.length) throw parameters.get("num_class").fault("is more than the number of trees");
  const drops = (kind === "dart" ? booster : model).get("weight_drop");
  const scales = kind === "dart" || drops.isThere ? drops.numbers(allTrees.length).map(shortFloat32) : undefined;

  const [order, ofRounds] = treesInUse(learner, model, allTrees.length, scoreCount);
  const trees = order.map((at) => allTrees[at]);
  const codeSets = trees.map(readCodeSets);
  const { features, warnings } = readFeatures(learner, model, trees, codeSets, version);
  return {
    origin: { library: "XGBoost", version: version.join("."), kind: scales && "DART", objective: name },
    precision: "float32",
    objective,
    features,
    initial: initialScores(parameters.get("base_score"), scoreCount, toScore),
    treeCount: trees.length,
    readTree: (at) => readTree(trees[at], codeSets[at], features, scales?.[order[at]] ?? 1),
    warnings: [...ofRounds, ...warnings],
  };
}
