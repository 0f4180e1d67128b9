// An ensemble's trees, one at a time, each as a model of its own that can be drawn.

import { InputError } from "../base/errors";
import { traitsOf } from "./ensembles";
import { memberSignature, saveNodes, saveSignature, stackSignature } from "./format/save";
import type { SavedModel } from "./format/schema";
import type { Ensemble, Model, Signature } from "./model";
import { holdersOf, treesOf } from "./model";
import { rawScoreOf } from "./origin";
import type { Tree } from "./tree";
import type { Member, MemberRole } from "./views";
import { modelNames } from "./words";

interface MemberOutline extends Omit<Member, "leaves">, MemberRole {
  /** What this tree predicts and reads, which need not be what the ensemble does. */
  signature: Signature;
}

export interface MemberTree extends MemberOutline {
  tree: Tree;
}

/** An index past the end gives the last. */
export function memberIndex(model: Model, index: number = 0): number {
  return Math.min(index, holdersOf(model.predictor).length - 1);
}

export function memberAt(model: Model, asked?: number): MemberTree {
  const index = memberIndex(model, asked);
  return { ...memberOutlines(model)[index], tree: holdersOf(model.predictor)[index].tree };
}

export function allMembers(model: Model): MemberTree[] {
  const trees = treesOf(model.predictor);
  return memberOutlines(model).map((outline, index) => ({ ...outline, tree: trees[index] }));
}

/** The members in the order of `treesOf`, with no tree loaded. A single tree is its own only member. */
export function memberOutlines(model: Model): MemberOutline[] {
  const { predictor } = model;
  if (predictor.method === "tree") return [{ label: "Tree", signature: model }];
  if ("trees" in predictor) return ensembleMembers(predictor, model);
  const parts = predictor.parts.flatMap((part) =>
    ensembleMembers(part, model).map((tree) => ({ ...tree, label: `${modelNames[part.method]}: ${tree.label}` })),
  );
  return predictor.top ? [{ label: "Top tree", signature: stackSignature(predictor, model) }, ...parts] : parts;
}

function ensembleMembers(ensemble: Ensemble, model: Signature): MemberOutline[] {
  const { method, trees, initial, learningRate } = ensemble;
  const perRound = initial?.length ?? 1;
  const signature = memberSignature(ensemble, model);
  const isCorrection = ensemble.aggregation === "sum" || undefined;
  const rawScore = isCorrection && model.origin && rawScoreOf(ensemble, model.classes[1]);
  return trees.map(({ vote, error }, index) => {
    const name = `${traitsOf(method).hasRounds ? "Round" : "Tree"} ${Math.floor(index / perRound) + 1}`;
    const label = perRound > 1 ? `${name}, class ${model.classes[index % perRound]}` : name;
    const { drawsColumns } = traitsOf(method);
    return {
      label,
      signature,
      // LightGBM and XGBoost shrink the leaves themselves.
      vote: rawScore && learningRate === 1 ? undefined : (vote ?? learningRate ?? 1 / trees.length),
      error,
      isCorrection,
      rawScore,
      drawsColumns,
    };
  });
}

/** One member of an ensemble as a saved single tree, with its label and how many members there are. */
export function savedMember(
  saved: SavedModel,
  ensemble: Model,
  index: number,
): { model: SavedModel & Pick<MemberTree, "isCorrection" | "rawScore">; label: string; count: number } {
  const { tree, signature, label, isCorrection, rawScore } = memberAt(ensemble, index);
  const options = signature.task === saved.task ? saved.options : { ...saved.options, criterion: "mse" as const };
  return {
    model: { ...saveSignature(signature), options, nodes: saveNodes(tree, signature), isCorrection, rawScore },
    label,
    count: holdersOf(ensemble.predictor).length,
  };
}

export function isStackTop({ predictor }: Model, member: number = 0): boolean {
  return predictor.method === "stack" && member === 0;
}

export function checkNode({ tree }: MemberTree, node: number): void {
  if (!(node >= 0 && node < tree.size)) throw new InputError(`The tree has no node ${node}. Select one again.`);
}
