// A blend's or a stack's parts, and the rows on which it learns how to combine them.

import { concatenate } from "../../base/numbers";
import type { MetaEnsemble } from "../../model/model";
import type { ResolvedOptions } from "../../model/options";
import { widthOf } from "../../model/predict";
import { ensembleMethods, resolveOptions } from "../defaults";
import type { Trainer } from "../trainer";
import type { Fold, Subset } from "../validate/folds";
import { canUseOutOfBag } from "./out-of-bag";
import { learnTop, learnWeights, type OutOfFold } from "./stacking";
import { askEnsemble, outputsAt } from "./unseen";

/** Each costs the parts again, inside every fold of the score. */
const BLENDING_FOLDS = 3;
/** The folds of a score in so many parts share what their own folds learn, which then costs less than three each. */
const SHARING_PARTS = 5;
/** Four weights, or a tree of eight leaves, need no more rows than this. */
const ENOUGH_ROWS = 1000;
/** A row is out of bag for a third of the trees. With fewer than this in all, their mean is too unlike the whole's. */
const TREES_FOR_OUT_OF_BAG = 30;

export function partsOf({ trainingSet }: Trainer, options: ResolvedOptions): ResolvedOptions[] {
  return ensembleMethods.map((ensemble) => resolveOptions({ ...options, ensemble }, trainingSet)[0]);
}

function blendingFolds({ foldSplitter }: Trainer, part: Subset, options: ResolvedOptions): Fold[] {
  const { origin } = part;
  if (options.prune !== "auto" || origin?.partCount !== SHARING_PARTS)
    return foldSplitter.tuningFolds(part, options, BLENDING_FOLDS);
  const folds = foldSplitter.tuningFolds(part, options, SHARING_PARTS);
  // Each fold takes the parts on either side of its own, so that five fits serve all five.
  const neighbours = [-1, 0].flatMap((step) => folds[(origin.part + step + folds.length) % folds.length] ?? []);
  const rows = neighbours.reduce((total, { heldOut }) => total + heldOut.length, 0);
  return folds.length > 2 && rows >= ENOUGH_ROWS ? neighbours : folds;
}

async function outOfFold(trainer: Trainer, part: Subset, folds: Fold[], parts: ResolvedOptions[]): Promise<OutOfFold> {
  const { classCount } = trainer.data;
  // A named pruning always gives the blends that were saved with it. On few rows, bagged parts would win by having
  // learned from more of them than a fold's boosted ones.
  const mayBeOutOfBag = parts[0].prune === "auto" && part.rows.length >= ENOUGH_ROWS;
  const isOutOfBag = (options: ResolvedOptions): boolean =>
    mayBeOutOfBag && (options.trees ?? 0) >= TREES_FOR_OUT_OF_BAG && canUseOutOfBag(trainer, options);
  const answers = await trainer.each(parts, (options) =>
    trainer.each(folds, ({ training }) => askEnsemble(trainer, isOutOfBag(options) ? part : training, options)),
  );
  // A row that every tree drew has no answer.
  const rows = folds.map(({ heldOut }, fold) =>
    heldOut.filter((row) => answers.every((own) => !Number.isNaN(own[fold].byRow[row * widthOf(classCount)]))),
  );
  const outputs = answers.map((own) =>
    concatenate(
      Float64Array,
      own.map((unseen, fold) => outputsAt(unseen, rows[fold], classCount)),
    ),
  );
  return { sample: trainer.weigh(concatenate(Int32Array, rows), part, parts[0]), outputs };
}

export async function learnCombination(
  trainer: Trainer,
  part: Subset,
  options: ResolvedOptions,
): Promise<Omit<MetaEnsemble, "parts">> {
  const method = options.ensemble as MetaEnsemble["method"];
  const parts = partsOf(trainer, options);
  const folds = method === "blend" ? [] : blendingFolds(trainer, part, options);
  // One row leaves nothing to hold out.
  if (folds.length === 0) return { method: "blend", weights: parts.map(() => 1 / parts.length) };
  const answers = await outOfFold(trainer, part, folds, parts);
  if (method === "stack") return { method, top: await learnTop(trainer, answers, options) };
  return { method, weights: learnWeights(trainer, answers) };
}
