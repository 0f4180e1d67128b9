// From a model in memory to the saved format.
import type { Rule, SavedCommittee, SavedModel, SavedNode, SavedSplit, SavedSurrogate } from "./format";
import type { Combination, Committee, Feature, Model, Predictor, Signature } from "./model";
import { ALL_BRANCHES, childrenOf, gainAt, leafAt, type Question, type Summary, splitAt, type Tree } from "./tree";
import type { Group } from "./views";
import { modelNames } from "./words";

export function saveSignature(model: Signature): Omit<SavedModel, "nodes"> {
  const { task, target, classes, features, precision } = model;
  return {
    format: "decision-tree",
    version: 1,
    task,
    target,
    classes: task === "classification" ? classes : undefined,
    columns: features.map(({ name, type, from }) => ({ name, type, from })),
    precision,
  };
}

export function savePredictor(model: Model): Pick<SavedModel, "nodes" | "ensemble"> {
  const { predictor } = model;
  if (predictor.method === "tree") return { nodes: saveNodes(predictor.tree, model) };
  if ("trees" in predictor) return { nodes: [], ensemble: saveCommittee(predictor, model) };
  const { method, weights, top } = predictor;
  const stacked = stackSignature(predictor, model);
  const parts = predictor.parts.map((part) => saveCommittee(part, model));
  const stack = top && { inputs: stacked.features.map(({ name }) => name), top: saveNodes(top, stacked) };
  return { nodes: [], ensemble: { method, parts, weights, ...stack } };
}

function saveCommittee(committee: Committee, model: Signature): SavedCommittee {
  const signature = memberSignature(committee, model);
  return {
    ...committee,
    trees: committee.trees.map(({ tree, vote, error }) => ({ vote, error, nodes: saveNodes(tree, signature) })),
  };
}

/** Gradient boosting's trees predict numbers, whatever the model predicts. */
export function memberSignature({ method }: Pick<Predictor, "method">, model: Signature): Signature {
  return method === "boosting" ? { ...model, task: "regression", classes: [] } : model;
}

/** What a stack's top tree reads. */
export function stackSignature(
  { parts }: { parts: Pick<Combination["parts"][number], "method">[] },
  model: Signature,
): Signature {
  const names = parts.flatMap(({ method }) =>
    model.task === "regression"
      ? [modelNames[method]]
      : model.classes.map((label) => `${modelNames[method]}: ${label}`),
  );
  return { ...model, precision: undefined, features: names.map((name) => ({ name, type: "number" })) };
}

export function saveNodes(tree: Tree, { task, features }: Pick<Signature, "task" | "features">): SavedNode[] {
  return Array.from({ length: tree.size }, (_, id) => {
    const leaf = leafAt(tree, id);
    const node: SavedNode = saveGroup(leaf, task === "classification");
    if (tree.column[id] < 0) {
      node.stop = leaf.stop;
    } else {
      node.split = saveSplit(tree, id, features);
      node.children = childrenOf(tree, id);
    }
    return node;
  });
}

export function saveGroup({ rows, weight, impurity, outputs }: Summary, hasClasses: boolean): Group {
  const size = weight === rows ? { rows } : { rows, weight };
  return hasClasses ? { ...size, impurity, counts: outputs } : { ...size, impurity, value: outputs[0] };
}

export function saveRule(
  { column, threshold, levels }: Question,
  features: readonly Feature[],
  branchCount: number,
): Rule {
  const { name, levels: names = [] } = features[column];
  if (!levels) return { column: name, threshold: threshold === Infinity ? null : threshold };
  const categories = Array.from({ length: branchCount }, (): string[] => []);
  for (const [at, code] of levels.codes.entries()) categories[levels.branches[at]].push(names[code]);
  return { column: name, categories };
}

function saveSplit(tree: Tree, id: number, features: readonly Feature[]): SavedSplit {
  const { column, threshold, fallback, details = {} } = splitAt(tree, id);
  const { levels, multiway, surrogates, gainRatio, splitInformation, tiedWith, manual } = details;
  const branchCount = tree.childStart[id + 1] - tree.childStart[id];
  const split: SavedSplit = {
    ...saveRule({ column, threshold, levels }, features, branchCount),
    gain: gainAt(tree, id),
  };
  if (gainRatio !== undefined) Object.assign(split, { gainRatio, splitInformation });
  if (multiway) split.multiway = true;
  if (surrogates) {
    split.surrogates = surrogates.map(({ lowGoesTo, agreement, adjusted, ...question }) => {
      const rule = saveRule(question, features, 2) as Pick<SavedSurrogate, "column" | "threshold" | "categories">;
      return { ...rule, ...(question.levels ? {} : { lowGoesTo }), agreement, adjusted };
    });
  }
  split.missingGoesTo = fallback === ALL_BRANCHES ? "all" : fallback;
  if (tiedWith) split.tiedWith = tiedWith.map((other) => features[other].name);
  if (manual) split.manual = true;
  return split;
}
