// The user's changes to a fitted tree: a branch pruned, or a split made by hand with a new branch grown below it.
import { range } from "../../base/numbers";
import { algorithms } from "../../model/algorithms";
import { RuleReader } from "../../model/format/load";
import { saveNodes } from "../../model/format/save";
import type { Edit } from "../../model/format/schema";
import { followPath } from "../../model/nodes";
import type { ResolvedOptions } from "../../model/options";
import {
  flatten,
  leafCount,
  linkedNodes,
  makeLeaf,
  splitAt,
  type Tree,
  type TreeNode,
  unflatten,
} from "../../model/tree";
import type { Sample, TreeParams } from "../data/dataset";
import { branchesOf, branchSamples, sampleAt } from "../data/samples";
import { treeParams } from "../defaults";
import { GrownTree, pruneAt } from "../prune/cost-complexity";
import { PessimisticPruner } from "../prune/pessimistic";
import { withEstimates } from "../prune/shrinkage";
import { collapse, mergeEqualLeaves } from "../prune/simplify";
import { type Cut, type NodeSpan, summarizeSpan } from "../split/cuts";
import { givenCut } from "../split/given-cut";
import { acceptableCuts, bestCuts, searchJob } from "../split/splitter";
import type { Trainer } from "../trainer";
import type { Subset } from "../validate/folds";
import { withWorkspace } from "../workspace/workspace";
import { growBranch, lowerThresholds } from "./builder";
import type { TreeFit } from "./fit-tree";

interface EditContext {
  trainer: Trainer;
  subset: Subset;
  options: ResolvedOptions;
  /** The cost-complexity penalty that the rest of the tree was pruned with. */
  alpha: number;
}

async function cutFor(
  { trainer }: EditContext,
  span: NodeSpan,
  rule: Edit["rule"],
  params: TreeParams,
): Promise<Cut | undefined> {
  const { features } = trainer.trainingSet.signature;
  const question = rule && new RuleReader(features).read(rule);
  if (question?.column === -1) return undefined;
  if (question && (rule.categories || rule.threshold !== undefined)) {
    const suitsColumn = Boolean(question.levels) === Boolean(features[question.column].levels);
    return suitsColumn ? givenCut(span, question, params) : undefined;
  }
  const columns = question ? [question.column] : range(features.length);
  // The user asks for a split where the algorithm may have seen no reason, or no room, for one.
  for (const relaxed of [params, { ...params, minLeaf: 1 }]) {
    const cuts = await searchJob.run({ span, columns, params: relaxed }, trainer.executor);
    const acceptable = acceptableCuts(cuts, span, params);
    if (cuts.length > 0) return bestCuts(acceptable.length > 0 ? acceptable : cuts, span, params)[0];
  }
  return undefined;
}

/** Prunes what grew below a hand-made split as the rest of the tree was pruned. */
function pruneBelow(
  { trainer, options, alpha }: EditContext,
  node: TreeNode,
  sample: Sample,
  rootWeight: number,
): void {
  const { data } = trainer.trainingSet;
  if (!node.split || !node.children) return;
  const samples = branchSamples(sample, branchesOf(data, node.split, sample), node.children.length);
  node.children = node.children.map((grown, branch) => {
    if (algorithms[options.algorithm].collapses) collapse(grown);
    const child = unflatten(
      pruneAt(new GrownTree(flatten(grown), options.prune === "auto"), (alpha * rootWeight) / grown.weight),
    );
    if (options.prune === "pessimistic")
      new PessimisticPruner(data, options, trainer.executor).prune(child, samples[branch]);
    if (options.mergeLeaves && data.classCount > 0) mergeEqualLeaves(child);
    return child;
  });
}

async function splitByHand(
  editing: EditContext,
  tree: Tree,
  id: number,
  edit: Edit,
  spareLeaves: number,
): Promise<TreeNode | undefined> {
  const { trainer, subset, options, alpha } = editing;
  const { data } = trainer.trainingSet;
  const sample = sampleAt(data, tree, id, trainer.sample(subset, options));
  const params = {
    ...treeParams(options, subset.rows.length),
    maxLeaves: spareLeaves,
    minCost: options.prune === "auto" ? 0 : alpha * tree.weight[0],
  };
  const grown = await withWorkspace(data, sample, trainer.executor, async (whole) => {
    const span = summarizeSpan(whole, params);
    const cut = await cutFor(editing, span, edit.rule, params);
    return cut && growBranch(span, params, trainer.executor, edit.path.length, cut);
  });
  if (!grown) return undefined;
  const [threshold] = grown.threshold;
  if (algorithms[options.algorithm].observesThresholds) lowerThresholds(grown, data, subset.rows);
  const node = unflatten(grown);
  const split = splitAt(grown, 0);
  // A typed threshold stays as it was typed.
  node.split = {
    ...split,
    details: { ...split.details, manual: true },
    ...(edit.rule?.threshold !== undefined && { threshold }),
  };
  pruneBelow(editing, node, sample, tree.weight[0]);
  return node;
}

async function applyEdit(editing: EditContext, tree: Tree, edit: Edit): Promise<Tree | undefined> {
  const id = followPath(saveNodes(tree, editing.trainer.trainingSet.signature), edit.path);
  if (id === undefined) return undefined;
  const root = unflatten(tree);
  const node = linkedNodes(root)[id];
  if (edit.action === "prune") {
    if (node.split) makeLeaf(node, "manual");
    return flatten(root);
  }
  const otherLeaves = leafCount(tree) - leafCount(flatten(node));
  const spareLeaves = (editing.options.maxLeaves ?? Infinity) - otherLeaves;
  const branch = await splitByHand(editing, tree, id, edit, spareLeaves);
  if (!branch) return undefined;
  Object.assign(node, branch);
  return flatten(root);
}

/** Applies each edit, in order, to the tree that the earlier ones left. One that no longer fits is passed over. */
export async function applyEdits(
  trainer: Trainer,
  subset: Subset,
  options: ResolvedOptions,
  { tree: fitted, pruning }: TreeFit,
  edits: readonly Edit[],
): Promise<{ tree: Tree; applied: boolean[] }> {
  const editing = { trainer, subset, options, alpha: pruning?.alpha ?? 0 };
  const applied: boolean[] = [];
  let tree = fitted;
  for (const edit of edits) {
    const edited = await applyEdit(editing, tree, edit);
    applied.push(edited !== undefined);
    tree = edited ?? tree;
  }
  return { tree: withEstimates(tree, pruning?.shrinkage, trainer.data.classCount > 0), applied };
}
