// The rows, weights and parameters that the splitter had at a node of a trained model.

import { InputError } from "../../base/errors";
import type { BoundModel } from "../../model/bound-table";
import { traitsOf } from "../../model/ensembles";
import { checkNode, memberAt, memberIndex } from "../../model/members";
import type { Ensemble, Model, Signature } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import type { Dataset, Sample, TreeParams } from "../data/dataset";
import { sampleAt } from "../data/samples";
import { resolveOptions, type TreeEnsembleMethod, treeParams } from "../defaults";
import { boostedSample } from "../ensemble/adaboost";
import { bootstrapCounts, drawnSample } from "../ensemble/bagging";
import { residualDataset } from "../ensemble/gradient-boosting";
import { workingResiduals } from "../histogram/loss";
import type { Trainer } from "../trainer";
import type { Subset } from "../validate/folds";

/** A model on the table that it was trained on. */
export interface TrainedModel extends BoundModel {
  trainer: Trainer;
  options: ResolvedOptions;
  training: Subset;
}

/** Rows to be searched for a split, with all that the builder knew of them. */
export interface SearchInput {
  signature: Signature;
  data: Dataset;
  sample: Sample;
  params: TreeParams;
  /** All the rows that the tree learns from. */
  trainingRows: Int32Array;
}

export function searchInputOf(trainer: Trainer, options: ResolvedOptions, part: Subset): SearchInput {
  const { signature, data } = trainer.trainingSet;
  const params = treeParams(options, part.rows.length);
  return { signature, data, sample: trainer.sample(part, options), params, trainingRows: part.rows };
}

/** Replays an ensemble up to one of its trees. */
function replayEnsemble(
  { trainer, training, options: given }: TrainedModel,
  ensemble: Ensemble,
  index: number,
): SearchInput {
  const [options] = resolveOptions({ ...given, ensemble: ensemble.method as TreeEnsembleMethod }, trainer.trainingSet);
  const input = searchInputOf(trainer, options, training);
  const { data, sample, params } = input;
  const { learnsFrom, isBinned } = traitsOf(ensemble.method);
  if (learnsFrom === "weights") {
    return { ...input, sample: boostedSample({ data, sample, options }, ensemble.trees.slice(0, index)) };
  }
  if (isBinned) {
    return { ...input, ...workingResiduals(ensemble, index, data, sample), params: { ...params, criterion: "mse" } };
  }
  if (learnsFrom === "residuals") {
    return {
      ...input,
      data: residualDataset(ensemble, index, data, sample.rows),
      params: { ...params, criterion: "mse" },
    };
  }
  return { ...input, sample: drawnSample(sample, bootstrapCounts(sample.rows.length, options.seed, index)) };
}

function memberSearchInput(trained: TrainedModel, member: number): SearchInput {
  const { predictor } = trained.model;
  if (predictor.method === "tree") return searchInputOf(trained.trainer, trained.options, trained.training);
  let index = member - (predictor.method === "stack" ? 1 : 0);
  for (const ensemble of "parts" in predictor ? predictor.parts : [predictor]) {
    if (index >= 0 && index < ensemble.trees.length) return replayEnsemble(trained, ensemble, index);
    index -= ensemble.trees.length;
  }
  throw new InputError("A stack's top tree splits on its parts' answers, not on the table's columns.");
}

/** What the builder saw at a node. */
export function nodeSearchInput(trained: TrainedModel, member: number | undefined, node: number): SearchInput {
  const shown = memberAt(trained.model, member);
  checkNode(shown, node);
  const input = memberSearchInput(trained, memberIndex(trained.model, member));
  return { ...input, signature: shown.signature, sample: sampleAt(input.data, shown.tree, node, input.sample) };
}

export function trainedModel(trainer: Trainer, options: ResolvedOptions, model: Model): TrainedModel {
  const { training, heldOut: heldOutRows = new Int32Array() } = trainer.foldSplitter.main(options);
  const { trainingSet, executor } = trainer;
  return { ...trainingSet, model, executor, trainingRows: training.rows, heldOutRows, trainer, options, training };
}
