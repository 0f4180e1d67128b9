// The whole procedure that the options describe, on one part of the rows. A score repeats it on each fold.
import type { Notice } from "../base/problems";
import type { Combination, Predictor } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { predictOutputs } from "../model/predict";
import { adaBoostTask } from "./adaboost";
import { fitBagged } from "./bagging";
import { boostingTask } from "./boosting";
import { learnTop, learnWeights, type OutOfFold } from "./combine";
import { type CommitteeMethod, committeeMethods, resolveOptions } from "./defaults";
import { fitTree, type TreeFit } from "./fit-tree";
import type { Fold, Part } from "./folds";
import type { CommitteeFit, Trainer } from "./trainer";

/** Each costs four ensembles, inside every fold of the score. */
const BLENDING_FOLDS = 3;

export interface Fit extends Pick<TreeFit, "pruning"> {
  predictor: Predictor;
  notices: Notice[];
}

/** How it is scored makes no difference to a committee. */
function committeeKey(part: Part, options: ResolvedOptions): string {
  return JSON.stringify([part.id, { ...options, folds: undefined, holdout: undefined }]);
}

function growCommittee(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<CommitteeFit> {
  const sample = trainer.sample(part, options);
  if (options.ensemble === "bagging" || options.ensemble === "forest") return fitBagged(trainer, sample, options);
  const task = options.ensemble === "adaboost" ? adaBoostTask : boostingTask;
  return trainer.run(task, { data: trainer.problem.data, sample, options }, options.trees);
}

function fitCommittee(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<CommitteeFit> {
  return trainer.kept.committees.get(committeeKey(part, options), trainer.crew, () =>
    growCommittee(trainer, part, options),
  );
}

/** Only the answers are kept: every blend and the stack need the same ones, and the trees would fill the memory. */
function heldOutOutputs(
  trainer: Trainer,
  { training, heldOut }: Fold,
  options: ResolvedOptions,
): Promise<Float64Array> {
  const { kept, crew, problem } = trainer;
  const key = committeeKey(training, options);
  return kept.outputs.get(key, crew, async () => {
    const { committee } = kept.committees.peek(key) ?? (await growCommittee(trainer, training, options));
    return predictOutputs(committee, { ...problem.data, rows: heldOut, checkCancelled: crew.checkCancelled });
  });
}

function joined<Values extends Int32Array | Float64Array>(pieces: Values[], whole: Values): Values {
  pieces.reduce((offset, piece) => {
    whole.set(piece, offset);
    return offset + piece.length;
  }, 0);
  return whole;
}

function totalLength(pieces: { length: number }[]): number {
  return pieces.reduce((total, { length }) => total + length, 0);
}

async function outOfFold(trainer: Trainer, part: Part, folds: Fold[], parts: ResolvedOptions[]): Promise<OutOfFold> {
  const outputs: Float64Array[] = [];
  for (const options of parts) {
    const pieces = await trainer.each(folds, (fold) => heldOutOutputs(trainer, fold, options));
    outputs.push(joined(pieces, new Float64Array(totalLength(pieces))));
  }
  const heldOut = folds.map((fold) => fold.heldOut);
  return { sample: trainer.weigh(joined(heldOut, new Int32Array(totalLength(heldOut))), part, parts[0]), outputs };
}

async function fitCombination(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<Combination> {
  const method = options.ensemble as Combination["method"];
  const partOptions = committeeMethods.map((ensemble) => resolveOptions({ ...options, ensemble }, trainer.problem)[0]);
  const parts = (await trainer.each(partOptions, (each) => fitCommittee(trainer, part, each))).map(
    (fit) => fit.committee,
  );
  const folds = method === "blend" ? [] : trainer.kept.dealer.tuningFolds(part, options, BLENDING_FOLDS);
  // One row leaves nothing to hold out.
  if (folds.length === 0) return { method: "blend", parts, weights: parts.map(() => 1 / parts.length) };
  const answers = await outOfFold(trainer, part, folds, partOptions);
  if (method === "stack") return { method, parts, top: await learnTop(trainer, answers, options) };
  return { method, parts, weights: learnWeights(trainer, answers) };
}

export async function fitModel(trainer: Trainer, part: Part, options: ResolvedOptions): Promise<Fit> {
  const { ensemble = "none" } = options;
  if (ensemble === "none") {
    const { tree, pruning } = await fitTree(trainer, part, options);
    return { predictor: { method: "tree", tree }, pruning, notices: [] };
  }
  if (!committeeMethods.includes(ensemble as CommitteeMethod)) {
    return { predictor: await fitCombination(trainer, part, options), notices: [] };
  }
  const { committee, ...rest } = await fitCommittee(trainer, part, options);
  return { predictor: committee, ...rest };
}
