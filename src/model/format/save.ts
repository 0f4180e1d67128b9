// From a model in memory to the saved format.

import type { Combining } from "../ensembles";
import type { Ensemble, Feature, MetaEnsemble, Model, Signature } from "../model";
import {
  ALL_BRANCHES,
  answerAt,
  childrenOf,
  gainAt,
  leafAt,
  type Question,
  type Summary,
  splitAt,
  type Tree,
} from "../tree";
import type { Group } from "../views";
import { modelNames } from "../words";
import type { Rule, SavedEnsemble, SavedModel, SavedNode, SavedSplit, SavedSurrogate } from "./schema";

export function saveSignature(model: Signature): Omit<SavedModel, "nodes"> {
  const { task, target, exposure, classes, features, derived, precision, origin } = model;
  return {
    format: "decision-tree",
    version: 1,
    task,
    target,
    origin,
    exposure,
    classes: task === "classification" ? classes : undefined,
    columns: features.map(({ name, type, from, zeroIsMissing }) => ({ name, type, from, zeroIsMissing })),
    derived,
    precision,
  };
}

export function savePredictor(model: Model, checkCancelled: () => void): Pick<SavedModel, "nodes" | "ensemble"> {
  const { predictor } = model;
  const saveEnsemble = (ensemble: Ensemble): SavedEnsemble => {
    const signature = memberSignature(ensemble, model);
    const trees = ensemble.trees.map(({ tree, vote, error }) => {
      checkCancelled();
      return { vote, error, nodes: saveNodes(tree, signature) };
    });
    const { method, initial, learningRate, link, linkScale } = ensemble;
    const isImplied = link === "identity" || link === "logistic" || link === "softmax";
    return { method, trees, initial, learningRate, link: isImplied ? undefined : link, linkScale };
  };
  if (predictor.method === "tree") return { nodes: saveSingleTree(predictor.tree, model) };
  if ("trees" in predictor) return { nodes: [], ensemble: saveEnsemble(predictor) };
  const { method, weights, top } = predictor;
  const stacked = stackSignature(predictor, model);
  const parts = predictor.parts.map(saveEnsemble);
  const stack = top && { inputs: stacked.features.map(({ name }) => name), top: saveNodes(top, stacked) };
  return { nodes: [], ensemble: { method, parts, weights, ...stack } };
}

/** Trees whose steps are summed predict numbers, whatever the model predicts. */
export function memberSignature({ aggregation }: Combining, model: Signature): Signature {
  return aggregation === "sum" ? { ...model, task: "regression", classes: [] } : model;
}

/** What a stack's top tree reads. */
export function stackSignature(
  { parts }: { parts: Pick<MetaEnsemble["parts"][number], "method">[] },
  model: Signature,
): Signature {
  const names = parts.flatMap(({ method }) =>
    model.task === "regression"
      ? [modelNames[method]]
      : model.classes.map((label) => `${modelNames[method]}: ${label}`),
  );
  return { ...model, precision: undefined, features: names.map((name) => ({ name, type: "number" })) };
}

export function saveNodes(tree: Tree, signature: Pick<Signature, "task" | "features">): SavedNode[] {
  return Array.from({ length: tree.size }, (_, id) => saveNode(tree, id, signature));
}

/** A weighted tree gives every node's weight, even one that happens to equal its rows, as a balanced root's does. */
export function saveSingleTree(tree: Tree, signature: Signature): SavedNode[] {
  const nodes = saveNodes(tree, signature);
  if (nodes.some(({ weight }) => weight !== undefined)) for (const node of nodes) node.weight ??= node.rows;
  return nodes;
}

export function saveNode(tree: Tree, id: number, { task, features }: Pick<Signature, "task" | "features">): SavedNode {
  const leaf = leafAt(tree, id);
  const node: SavedNode = saveGroup(leaf, task === "classification");
  if (Number.isNaN(leaf.rows)) node.rows = undefined;
  if (Number.isNaN(leaf.impurity)) node.impurity = undefined;
  if (tree.cover && !Number.isNaN(tree.cover[id])) node.cover = tree.cover[id];
  if (tree.column[id] < 0) {
    node.stop = leaf.stop;
    if (tree.estimates && node.counts) node.probabilities = answerAt(tree, id);
    else if (tree.estimates) [node.value, node.observed] = [tree.estimates[id], node.value];
  } else {
    node.split = saveSplit(tree, id, features);
    node.children = childrenOf(tree, id);
  }
  return node;
}

/** Nodes and splits are built without spreads, which double their memory and take five times as long. */
export function saveGroup({ rows, weight, impurity, outputs }: Summary, hasClasses: boolean): Group {
  const group: Group = hasClasses ? { rows, impurity, counts: outputs } : { rows, impurity, value: outputs[0] };
  if (weight !== rows) group.weight = weight;
  return group;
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
  const { levels, multiway, surrogates, gainRatio, splitInformation, tiedWith, manual, stated, lossReduction } =
    details;
  const branchCount = tree.childStart[id + 1] - tree.childStart[id];
  const split: SavedSplit = Object.assign(saveRule({ column, threshold, levels }, features, branchCount), {
    gain: Number.isNaN(tree.impurity[id]) ? undefined : gainAt(tree, id),
  });
  if (gainRatio !== undefined) Object.assign(split, { gainRatio, splitInformation });
  if (multiway) split.multiway = true;
  if (surrogates) {
    split.surrogates = surrogates.map(({ lowGoesTo, agreement, adjusted, ...question }) => {
      const rule = saveRule(question, features, 2) as Pick<SavedSurrogate, "column" | "threshold" | "categories">;
      return Object.assign(rule, question.levels ? {} : { lowGoesTo }, { agreement, adjusted });
    });
  }
  split.missingGoesTo = fallback === ALL_BRANCHES ? "all" : fallback;
  if (levels?.other !== undefined) split.otherGoesTo = levels.other;
  if (stated) split.stated = stated;
  if (lossReduction !== undefined) split.lossReduction = lossReduction;
  if (tiedWith) split.tiedWith = tiedWith.map((other) => features[other].name);
  if (manual) split.manual = true;
  return split;
}
