// A tree's first levels, to show while a large table trains. Pruning may still take some of their splits away.
import { isEnsemble, type ResolvedOptions } from "../../model/options";
import type { Tree } from "../../model/tree";
import { treeParams } from "../defaults";
import { growthOptions } from "../prune/auto";
import type { Trainer } from "../trainer";

const TOP_DEPTH = 3;

/** Undefined for an ensemble, and for a tree that is limited to little more than its top. */
export async function growTop(trainer: Trainer, options: ResolvedOptions): Promise<Tree | undefined> {
  const { trainingSet, foldSplitter } = trainer;
  const { maxDepth = Infinity, maxLeaves = Infinity, leaves = Infinity } = options;
  if (isEnsemble(options) || maxDepth <= TOP_DEPTH || Math.min(maxLeaves, leaves) <= 2 ** TOP_DEPTH) return undefined;
  const { training } = foldSplitter.main(options);
  const params = treeParams(growthOptions(options, trainingSet), training.rows.length);
  // Surrogates are not on show, so only those that place rows are needed.
  const limits = { maxDepth: TOP_DEPTH, maxLeaves: Infinity, surrogatesOnlyForGaps: true };
  return (await trainer.grown(training, options, { ...params, ...limits })).tree;
}
