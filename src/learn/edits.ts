// The user's changes to a fitted tree: a branch pruned, or a split made by hand with a new branch grown below it.
import { range } from "../base/numbers";
import type { Edit } from "../model/format";
import { RuleReader } from "../model/load";
import { followPath } from "../model/nodes";
import type { ResolvedOptions } from "../model/options";
import { saveNodes } from "../model/save";
import { depthFirst, flatten, leafCount, makeLeaf, splitAt, type Tree, type TreeNode, unflatten } from "../model/tree";
import { pruneAt } from "./cost-complexity";
import { type Cut, type NodeSpan, summarizeSpan } from "./cuts";
import type { Rules, Sample } from "./dataset";
import { rulesFor } from "./defaults";
import type { TreeFit } from "./fit-tree";
import type { Part } from "./folds";
import { givenCut } from "./given-cut";
import { growBranch, lowerThresholds } from "./grow";
import { PessimisticPruner } from "./pessimistic";
import { branchesOf, branchSamples, sampleAt } from "./samples";
import { acceptableCuts, bestCuts, searchTask } from "./search";
import { collapse, mergeEqualLeaves } from "./simplify";
import type { Trainer } from "./trainer";
import { withWorkspace } from "./workspace";

interface Editing {
  trainer: Trainer;
  part: Part;
  options: ResolvedOptions;
  /** The cost-complexity penalty that the rest of the tree was pruned with. */
  alpha: number;
}

async function cutFor(
  { trainer }: Editing,
  span: NodeSpan,
  rule: Edit["rule"],
  rules: Rules,
): Promise<Cut | undefined> {
  const { features } = trainer.problem.signature;
  const question = rule && new RuleReader(features).read(rule);
  if (question?.column === -1) return undefined;
  if (question && (rule.categories || rule.threshold !== undefined)) {
    const suitsColumn = Boolean(question.levels) === Boolean(features[question.column].levels);
    return suitsColumn ? givenCut(span, question, rules) : undefined;
  }
  const columns = question ? [question.column] : range(features.length);
  // The user asks for a split where the algorithm may have seen no reason, or no room, for one.
  for (const relaxed of [rules, { ...rules, minLeaf: 1 }]) {
    const cuts = await searchTask.run({ span, columns, rules: relaxed }, trainer.crew);
    const acceptable = acceptableCuts(cuts, span, rules);
    if (cuts.length > 0) return bestCuts(acceptable.length > 0 ? acceptable : cuts, span, rules)[0];
  }
  return undefined;
}

/** Prunes what grew below a hand-made split as the rest of the tree was pruned. */
function pruneBelow({ trainer, options, alpha }: Editing, node: TreeNode, sample: Sample, rootWeight: number): void {
  const { data } = trainer.problem;
  if (!node.split || !node.children) return;
  const samples = branchSamples(sample, branchesOf(data, node.split, sample), node.children.length);
  node.children = node.children.map((grown, branch) => {
    if (options.algorithm === "c45") collapse(grown);
    const child = unflatten(pruneAt(flatten(grown), (alpha * rootWeight) / grown.weight));
    if (options.prune === "pessimistic")
      new PessimisticPruner(data, options, trainer.crew).prune(child, samples[branch]);
    if (options.mergeLeaves && data.classCount > 0) mergeEqualLeaves(child);
    return child;
  });
}

async function splitByHand(
  editing: Editing,
  tree: Tree,
  id: number,
  edit: Edit,
  spareLeaves: number,
): Promise<TreeNode | undefined> {
  const { trainer, part, options, alpha } = editing;
  const { data } = trainer.problem;
  const sample = sampleAt(data, tree, id, trainer.sample(part, options));
  const rules = { ...rulesFor(options, part.rows.length), maxLeaves: spareLeaves, minCost: alpha * tree.weight[0] };
  const grown = await withWorkspace(data, sample, trainer.crew, async (whole) => {
    const span = summarizeSpan(whole, rules);
    const cut = await cutFor(editing, span, edit.rule, rules);
    return cut && growBranch(span, rules, trainer.crew, edit.path.length, cut);
  });
  if (!grown) return undefined;
  const [threshold] = grown.threshold;
  if (options.algorithm === "c45") lowerThresholds(grown, data, part.rows);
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

async function applyEdit(editing: Editing, tree: Tree, edit: Edit): Promise<Tree | undefined> {
  const id = followPath(saveNodes(tree, editing.trainer.problem.signature), edit.path);
  if (id === undefined) return undefined;
  const root = unflatten(tree);
  const node = depthFirst(root)[id];
  if (edit.action === "prune") {
    if (node.split) makeLeaf(node, "manual");
    return flatten(root);
  }
  const otherLeaves = leafCount(tree) - leafCount(flatten(node));
  const spareLeaves = (editing.options.maxLeaves ?? Number.POSITIVE_INFINITY) - otherLeaves;
  const branch = await splitByHand(editing, tree, id, edit, spareLeaves);
  if (!branch) return undefined;
  Object.assign(node, branch);
  return flatten(root);
}

/** Applies each edit, in order, to the tree that the earlier ones left. One that no longer fits is passed over. */
export async function applyEdits(
  trainer: Trainer,
  part: Part,
  options: ResolvedOptions,
  { tree: fitted, pruning }: TreeFit,
  edits: readonly Edit[],
): Promise<{ tree: Tree; applied: boolean[] }> {
  const editing = { trainer, part, options, alpha: pruning?.alpha ?? 0 };
  const applied: boolean[] = [];
  let tree = fitted;
  for (const edit of edits) {
    const edited = await applyEdit(editing, tree, edit);
    applied.push(edited !== undefined);
    tree = edited ?? tree;
  }
  return { tree, applied };
}
