// An ensemble's trees, one at a time, each as a model of its own that can be drawn.

import { InputError } from "../base/errors";
import { traitsOf } from "./ensembles";
import { memberSignature, saveNodes, saveSignature, stackSignature } from "./format/save";
import type { SavedModel } from "./format/schema";
import type { Ensemble, Model, Signature } from "./model";
import { treesOf } from "./model";
import type { Tree } from "./tree";
import type { Member } from "./views";
import { modelNames } from "./words";

export interface MemberTree extends Omit<Member, "leaves"> {
  tree: Tree;
  /** What this tree predicts and reads, which need not be what the ensemble does. */
  signature: Signature;
}

/** An index past the end gives the last. */
export function memberIndex(model: Model, index: number = 0): number {
  return Math.min(index, treesOf(model.predictor).length - 1);
}

export function memberAt(model: Model, index?: number): MemberTree {
  return allMembers(model)[memberIndex(model, index)];
}

/** The members in the order of `treesOf`. A single tree is its own only member. */
export function allMembers(model: Model): MemberTree[] {
  const { predictor } = model;
  if (predictor.method === "tree") return [member("Tree", predictor.tree, model)];
  if ("trees" in predictor) return ensembleMembers(predictor, model);
  const parts = predictor.parts.flatMap((part) =>
    ensembleMembers(part, model).map((tree) => ({ ...tree, label: `${modelNames[part.method]}: ${tree.label}` })),
  );
  return predictor.top ? [member("Top tree", predictor.top, stackSignature(predictor, model)), ...parts] : parts;
}

function member(label: string, tree: Tree, signature: Signature): MemberTree {
  return { label, tree, signature };
}

function ensembleMembers(ensemble: Ensemble, model: Signature): MemberTree[] {
  const { method, trees, initial, learningRate } = ensemble;
  const perRound = initial?.length ?? 1;
  const signature = memberSignature(ensemble, model);
  return trees.map(({ tree, vote, error }, index) => {
    const name = `${traitsOf(method).hasRounds ? "Round" : "Tree"} ${Math.floor(index / perRound) + 1}`;
    const label = perRound > 1 ? `${name}, class ${model.classes[index % perRound]}` : name;
    const isCorrection = ensemble.aggregation === "sum" || undefined;
    const { drawsColumns } = traitsOf(method);
    return {
      ...member(label, tree, signature),
      vote: vote ?? learningRate ?? 1 / trees.length,
      error,
      isCorrection,
      drawsColumns,
    };
  });
}

/** One member of an ensemble as a saved single tree, with its label and how many members there are. */
export function savedMember(
  saved: SavedModel,
  ensemble: Model,
  index: number,
): { model: SavedModel & Pick<MemberTree, "isCorrection">; label: string; count: number } {
  const { tree, signature, label, isCorrection } = memberAt(ensemble, index);
  const options = signature.task === saved.task ? saved.options : { ...saved.options, criterion: "mse" as const };
  return {
    model: { ...saveSignature(signature), options, nodes: saveNodes(tree, signature), isCorrection },
    label,
    count: allMembers(ensemble).length,
  };
}

export function isStackTop({ predictor }: Model, member: number = 0): boolean {
  return predictor.method === "stack" && member === 0;
}

export function checkNode({ tree }: MemberTree, node: number): void {
  if (!(node >= 0 && node < tree.size)) throw new InputError(`The tree has no node ${node}. Select one again.`);
}
