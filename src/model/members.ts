// An ensemble's trees, one at a time, each as a model of its own that can be drawn.

import type { SavedModel } from "./format";
import type { Committee, Model, Signature } from "./model";
import { memberSignature, saveNodes, saveSignature, stackSignature } from "./save";
import { leafCount, type Tree } from "./tree";
import type { Member } from "./views";
import { modelNames } from "./words";

export interface MemberTree extends Member {
  tree: Tree;
  /** What this tree predicts and reads, which need not be what the ensemble does. */
  signature: Signature;
}

const listed = new WeakMap<Model, MemberTree[]>();

/** In the order of `treesOf`. A single tree is its own only member. */
export function allMembers(model: Model): MemberTree[] {
  const known = listed.get(model) ?? listMembers(model);
  listed.set(model, known);
  return known;
}

/** An index past the end gives the last. */
export function memberIndex(model: Model, index: number = 0): number {
  return Math.min(index, allMembers(model).length - 1);
}

export function memberAt(model: Model, index?: number): MemberTree {
  return allMembers(model)[memberIndex(model, index)];
}

function listMembers(model: Model): MemberTree[] {
  const { predictor } = model;
  if (predictor.method === "tree") return [member("Tree", predictor.tree, model)];
  if ("trees" in predictor) return committeeMembers(predictor, model);
  const parts = predictor.parts.flatMap((part) =>
    committeeMembers(part, model).map((tree) => ({ ...tree, label: `${modelNames[part.method]}: ${tree.label}` })),
  );
  return predictor.top ? [member("Top tree", predictor.top, stackSignature(predictor, model)), ...parts] : parts;
}

function member(label: string, tree: Tree, signature: Signature): MemberTree {
  return { label, leaves: leafCount(tree), tree, signature };
}

function committeeMembers(committee: Committee, model: Signature): MemberTree[] {
  const { method, trees, initial, learningRate } = committee;
  const perRound = initial?.length ?? 1;
  const signature = memberSignature(committee, model);
  return trees.map(({ tree, vote, error }, index) => {
    const name = `${method === "bagging" || method === "forest" ? "Tree" : "Round"} ${Math.floor(index / perRound) + 1}`;
    const label = perRound > 1 ? `${name}, class ${model.classes[index % perRound]}` : name;
    const isCorrection = method === "boosting" || undefined;
    const drawsColumns = method === "forest" || undefined;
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
