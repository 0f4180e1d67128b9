// From the saved format, once parse.ts has checked it, to a model in memory.
import { compareCodePoints } from "../../base/text";
import { decisionOf } from "../decisions/decision";
import { combiningOf } from "../ensembles";
import type { Ensemble, Feature, Model, Predictor, Signature } from "../model";
import { fallbackOf, savedTrees, weightOf } from "../nodes";
import { ALL_BRANCHES, flatten, linkedNodes, newLeaf, type Question, type Split, type Tree } from "../tree";
import type { Rule, SavedEnsemble, SavedModel, SavedNode, SavedSplit } from "./schema";

/** A category's levels are those that some split names, unless `features`, from the model's own table, are given. */
export function loadModel(saved: SavedModel, features: Feature[] = featuresOf(saved)): Model {
  const { task, target, exposure, classes = [], derived, precision } = saved;
  const signature: Signature = { task, target, exposure, classes, features, derived, precision };
  return { ...signature, predictor: loadPredictor(saved, new RuleReader(features)), decision: decisionOf(saved) };
}

function loadPredictor({ nodes, ensemble, classes = [] }: SavedModel, reader: RuleReader): Predictor {
  const loadEnsemble = (ensemble: SavedEnsemble): Ensemble => ({
    ...ensemble,
    ...combiningOf(ensemble.method, classes.length),
    trees: ensemble.trees.map(({ vote, error, nodes }) => ({ vote, error, tree: loadTree(nodes, reader) })),
  });
  if (!ensemble) return { method: "tree", tree: loadTree(nodes, reader) };
  if ("trees" in ensemble) return loadEnsemble(ensemble);
  const { method, weights, parts, top, inputs = [] } = ensemble;
  const topReader = new RuleReader(inputs.map((name) => ({ name, type: "number" })));
  return { method, weights, parts: parts.map(loadEnsemble), top: top && loadTree(top, topReader) };
}

function featuresOf(saved: SavedModel): Feature[] {
  const { columns } = saved;
  const levels = new Map(columns.map(({ name }) => [name, new Set<string>()]));
  for (const nodes of savedTrees(saved)) {
    for (const { split } of nodes) {
      for (const rule of split ? [split, ...(split.surrogates ?? [])] : []) {
        for (const level of rule.categories?.flat() ?? []) levels.get(rule.column)?.add(level);
      }
    }
  }
  return columns.map((column) =>
    column.type === "category"
      ? { ...column, levels: [...(levels.get(column.name) ?? [])].sort(compareCodePoints) }
      : column,
  );
}

/** Turns a rule's names into numbers. */
export class RuleReader {
  private readonly columns: Map<string, { column: number; codes: Map<string, number> }>;

  constructor(features: readonly Feature[]) {
    this.columns = new Map(
      features.map(({ name, levels = [] }, column) => [
        name,
        { column, codes: new Map(levels.map((level, code) => [level, code])) },
      ]),
    );
  }

  /** A feature's index; -1 for a name that is no feature. */
  columnOf(name: string): number {
    return this.columns.get(name)?.column ?? -1;
  }

  /** Levels that the feature does not have are left out. */
  read({ column: name, threshold, categories }: Rule): Question {
    const column = this.columnOf(name);
    if (!categories) return { column, threshold: threshold ?? Infinity };
    const listed = categories
      .flatMap((levels, branch) =>
        levels.map((level) => ({ code: this.columns.get(name)?.codes.get(level) ?? -1, branch })),
      )
      .filter(({ code }) => code >= 0)
      .sort((a, b) => a.code - b.code);
    const levels = { codes: listed.map(({ code }) => code), branches: listed.map(({ branch }) => branch) };
    return { column, threshold: NaN, levels };
  }
}

function loadTree(saved: readonly SavedNode[], reader: RuleReader): Tree {
  const nodes = saved.map((node) => {
    const { rows, impurity, counts, value = 0, observed = value, stop, split } = node;
    return newLeaf({ rows, weight: weightOf(node), impurity, outputs: counts ?? [observed] }, split ? undefined : stop);
  });
  saved.forEach((node, id) => {
    if (!node.split || !node.children) return;
    nodes[id].split = loadSplit(node.split, fallbackOf(saved, node), reader);
    nodes[id].children = node.children.map((child) => nodes[child]);
  });
  const tree = flatten(nodes[0]);
  if (!saved.some(({ probabilities, observed }) => (probabilities ?? observed) !== undefined)) return tree;
  // A file may list its nodes in another order than `flatten` numbers them.
  const answers = new Map(
    saved.map(({ counts, probabilities = counts, value = 0 }, id) => [nodes[id], probabilities ?? [value]]),
  );
  return { ...tree, estimates: Float64Array.from(linkedNodes(nodes[0]).flatMap((node) => answers.get(node) ?? [])) };
}

function loadSplit(saved: SavedSplit, fallback: number | "all", reader: RuleReader): Split {
  const { column, threshold, levels } = reader.read(saved);
  const { multiway, gainRatio, splitInformation, manual } = saved;
  const surrogates = saved.surrogates?.map(({ lowGoesTo = 0, agreement, adjusted, ...rule }) => ({
    ...reader.read(rule),
    lowGoesTo: rule.categories ? 0 : lowGoesTo,
    agreement,
    adjusted,
  }));
  const tiedWith = saved.tiedWith?.map((name) => reader.columnOf(name)).filter((other) => other >= 0);
  const details = { levels, multiway, surrogates, gainRatio, splitInformation, tiedWith, manual };
  return {
    column,
    threshold,
    fallback: fallback === "all" ? ALL_BRANCHES : fallback,
    details: Object.values(details).some((detail) => detail !== undefined) ? details : undefined,
  };
}
