// One tree of a model, as the panel draws it.
import { heldOutGroups } from "../analysis/rows";
import type { Executor } from "../base/executor";
import { saveNodes, saveSignature } from "../model/format/save";
import { allMembers, memberIndex } from "../model/members";
import { leafCount } from "../model/tree";
import type { TreeView } from "../model/views";
import { type CachedModel, trainedModelOf } from "./model-cache";
import { outlineOf } from "./saved-form";

export async function treeView(cached: CachedModel, asked: number | undefined, executor: Executor): Promise<TreeView> {
  const { model, head, trainedOn, notices, editsApplied, sourceState, stage } = cached;
  const { method } = model.predictor;
  const member = memberIndex(model, asked);
  const { tree, signature } = allMembers(model)[member];
  const own = head.options?.criterion ?? (head.task === "classification" ? "gini" : "mse");
  const nodes = method === "tree" ? outlineOf(cached).nodes : saveNodes(tree, signature);
  const view: TreeView = {
    model: { ...head, columns: saveSignature(signature).columns, nodes },
    options: trainedOn?.options,
    criterion: signature.task === head.task ? own : "mse",
    table: await trainedOn?.cachedTable.summary(
      executor,
      { target: head.target },
      trainedOn.trainer.trainingSet.isAuto,
    ),
    notices,
    editsApplied,
    sourceState,
    stage,
  };
  if (method !== "tree") {
    const members = allMembers(model).map(({ tree, signature: _, ...shown }) => ({
      ...shown,
      leaves: leafCount(tree),
    }));
    return { ...view, ensemble: { method, members, member } };
  }
  if (!trainedOn?.options.holdout) return view;
  return { ...view, heldOut: heldOutGroups(trainedModelOf(cached, executor), tree) };
}
