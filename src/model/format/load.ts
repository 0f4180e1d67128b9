// From the saved format, once parse.ts has checked it, to a model in memory.
import { compareCodePoints } from "../../base/text";
import { decisionOf } from "../decisions/decision";
import { savedCombining } from "../ensembles";
import type { Ensemble, Feature, Model, Predictor, Signature } from "../model";
import { depthFirst, fallbackOf, savedTrees, weightOf } from "../nodes";
import { ALL_BRANCHES, blankTree, type LevelBranches, type Question, stopCode, type Tree } from "../tree";
import type { Rule, SavedEnsemble, SavedModel, SavedNode, SavedSplit } from "./schema";

/** A category's levels are those that its column or some split names, unless `features`, from the model's own table, are given. */
export function loadModel(saved: SavedModel, features: Feature[] = featuresOf(saved)): Model {
  const { task, target, exposure, classes = [], derived, precision, origin } = saved;
  const signature: Signature = { task, target, exposure, classes, features, derived, precision, origin };
  return { ...signature, predictor: loadPredictor(saved, new RuleReader(features)), decision: decisionOf(saved) };
}

function loadPredictor({ nodes, ensemble, classes = [] }: SavedModel, reader: RuleReader): Predictor {
  const loadEnsemble = (ensemble: SavedEnsemble): Ensemble => ({
    ...ensemble,
    ...savedCombining(ensemble, classes.length),
    trees: ensemble.trees.map((member) => loadMember(member, reader)),
  });
  if (!ensemble) return { method: "tree", tree: loadTree(nodes, reader) };
  if ("trees" in ensemble) return loadEnsemble(ensemble);
  const { method, weights, parts, top, inputs = [] } = ensemble;
  const topReader = new RuleReader(inputs.map((name) => ({ name, type: "number" })));
  return { method, weights, parts: parts.map(loadEnsemble), top: top && loadTree(top, topReader) };
}

/** Its tree is loaded when first read, since a drawing shows one of what may be thousands. */
function loadMember(
  { vote, error, nodes }: SavedEnsemble["trees"][number],
  reader: RuleReader,
): Ensemble["trees"][number] {
  let loaded: Tree | undefined;
  return {
    vote,
    error,
    get tree(): Tree {
      loaded ??= loadTree(nodes, reader);
      return loaded;
    },
  };
}

function featuresOf(saved: SavedModel): Feature[] {
  const { columns } = saved;
  const levels = new Map(columns.map(({ name, levels }) => [name, new Set(levels)]));
  const addLevels = ({ column, categories }: Rule): void => {
    const known = categories && levels.get(column);
    if (known) for (const list of categories) for (const level of list) known.add(level);
  };
  for (const nodes of savedTrees(saved)) {
    for (const { split } of nodes) {
      if (split) addLevels(split);
      split?.surrogates?.forEach(addLevels);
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
  read({ column: name, threshold, categories, otherGoesTo }: Rule & Pick<SavedSplit, "otherGoesTo">): Question {
    const column = this.columnOf(name);
    if (!categories) return { column, threshold: threshold ?? Infinity };
    const known = this.columns.get(name)?.codes;
    // A code and its branch as one number, so that a booster's many small splits make little garbage.
    const count = categories.length;
    const listed: number[] = [];
    for (let branch = 0; branch < count; branch++) {
      for (const level of categories[branch]) {
        const code = known?.get(level);
        if (code !== undefined) listed.push(code * count + branch);
      }
    }
    if (listed.length > 1) listed.sort((a, b) => a - b);
    const levels: LevelBranches = {
      codes: listed.map((pair) => Math.floor(pair / count)),
      branches: listed.map((pair) => pair % count),
    };
    if (otherGoesTo !== undefined) levels.other = otherGoesTo;
    return { column, threshold: NaN, levels };
  }
}

/** A file may list its nodes in any order, and a tree in memory has them depth first. */
function loadTree(saved: readonly SavedNode[], reader: RuleReader): Tree {
  const order = depthFirst(saved);
  const ids: number[] = new Array(saved.length);
  for (let id = 0; id < order.length; id++) ids[order[id]] = id;
  const tree = blankTree(order.length, saved[0].counts?.length ?? 1);
  if (saved.some(({ cover }) => cover !== undefined)) tree.cover = new Float64Array(tree.size);
  for (let id = 0; id < order.length; id++) {
    const node = saved[order[id]];
    loadSummary(tree, id, node);
    let slot = tree.childStart[id];
    if (node.split && node.children) {
      loadSplit(tree, id, node.split, fallbackOf(saved, node), reader);
      for (const child of node.children) tree.children[slot++] = ids[child];
    }
    tree.childStart[id + 1] = slot;
  }
  if (!saved.some(({ probabilities, observed }) => (probabilities ?? observed) !== undefined)) return tree;
  const answers = saved.map(({ counts, probabilities = counts, value = 0 }) => probabilities ?? [value]);
  return { ...tree, estimates: Float64Array.from(order.flatMap((id) => answers[id])) };
}

/** Fills in a node as a leaf. */
function loadSummary(tree: Tree, id: number, node: SavedNode): void {
  tree.rows[id] = node.rows ?? NaN;
  tree.weight[id] = weightOf(node);
  tree.impurity[id] = node.impurity ?? NaN;
  if (tree.cover) tree.cover[id] = node.cover ?? NaN;
  if (node.counts) tree.outputs.set(node.counts, id * tree.width);
  else tree.outputs[id] = node.observed ?? node.value ?? 0;
  tree.stop[id] = stopCode(node.split ? undefined : node.stop);
  tree.column[id] = -1;
}

function loadSplit(tree: Tree, id: number, saved: SavedSplit, fallback: number | "all", reader: RuleReader): void {
  const { column, threshold, levels } = reader.read(saved);
  tree.column[id] = column;
  tree.threshold[id] = threshold;
  tree.fallback[id] = fallback === "all" ? ALL_BRANCHES : fallback;
  const { multiway, gainRatio, splitInformation, manual, stated, lossReduction } = saved;
  const surrogates = saved.surrogates?.map(({ lowGoesTo = 0, agreement, adjusted, ...rule }) => ({
    ...reader.read(rule),
    lowGoesTo: rule.categories ? 0 : lowGoesTo,
    agreement,
    adjusted,
  }));
  const tiedWith = saved.tiedWith?.map((name) => reader.columnOf(name)).filter((other) => other >= 0);
  const any = levels ?? lossReduction ?? stated ?? surrogates ?? multiway ?? gainRatio ?? splitInformation;
  if ((any ?? tiedWith ?? manual) === undefined) return;
  const details = {
    levels,
    multiway,
    surrogates,
    gainRatio,
    splitInformation,
    tiedWith,
    manual,
    stated,
    lossReduction,
  };
  tree.details.set(id, details);
}
