// The whole procedure that the options describe, on one part of the rows. A score repeats it on each fold.
import type { Notice } from "../base/errors";
import { sum } from "../base/numbers";
import { batchOf } from "../model/bound-table";
import { traitsOf } from "../model/ensembles";
import type { Predictor } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { isEnsemble } from "../model/options";
import { combineOutputs, treeOutputs } from "../model/predict";
import { leafCount } from "../model/tree";
import { learnCombination, partsOf } from "./ensemble/blending";
import { fitEnsemble } from "./ensemble/fit-ensemble";
import { askEnsemble, outputsAt } from "./ensemble/unseen";
import type { Trainer } from "./trainer";
import { fitTree, type TreeFit } from "./tree/fit-tree";
import type { Subset } from "./validate/folds";

export interface Fit extends Pick<TreeFit, "pruning"> {
  predictor: Predictor;
  notices: Notice[];
}

export async function fitModel(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<Fit> {
  if (!isEnsemble(options)) {
    const { tree, pruning } = await fitTree(trainer, part, options);
    return { predictor: { method: "tree", tree }, pruning, notices: [] };
  }
  if (!traitsOf(options.ensemble).learnsFrom) {
    const fits = await trainer.each(partsOf(trainer, options), (each) => fitEnsemble(trainer, part, each));
    const combination = await learnCombination(trainer, part, options);
    return { predictor: { ...combination, parts: fits.map(({ ensemble }) => ensemble) }, notices: [] };
  }
  const { ensemble, ...rest } = await fitEnsemble(trainer, part, options);
  return { predictor: ensemble, ...rest };
}

/** A model that is only to be scored. */
export interface ScoringFit {
  /** For rows outside the part. */
  outputsFor(rows: Int32Array): Float64Array;
  trees: number;
  leaves: number;
}

/** Answers as `fitModel`'s model would. It keeps no ensemble's trees, and a blend fits none of its parts again. */
export async function fitForScoring(trainer: Trainer, part: Subset, options: ResolvedOptions): Promise<ScoringFit> {
  const { classCount } = trainer.data;
  if (!isEnsemble(options)) {
    const { tree } = await fitTree(trainer, part, options);
    return { outputsFor: (rows) => treeOutputs(tree, batchOf(trainer, rows)), trees: 1, leaves: leafCount(tree) };
  }
  if (traitsOf(options.ensemble).learnsFrom) {
    const unseen = await askEnsemble(trainer, part, options);
    return { outputsFor: (rows) => outputsAt(unseen, rows, classCount), trees: unseen.trees, leaves: unseen.leaves };
  }
  const parts = await trainer.each(partsOf(trainer, options), (each) => fitForScoring(trainer, part, each));
  const combination = await learnCombination(trainer, part, options);
  const { top } = combination;
  return {
    outputsFor: (rows) =>
      combineOutputs(
        combination,
        parts.map(({ outputsFor }) => outputsFor(rows)),
        classCount,
      ),
    trees: sum(parts.map(({ trees }) => trees)) + (top ? 1 : 0),
    leaves: sum(parts.map(({ leaves }) => leaves)) + (top ? leafCount(top) : 0),
  };
}
