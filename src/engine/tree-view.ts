// One tree of a model, as the panel draws it.
import { heldOutGroups } from "../analysis/rows";
import { toFailure } from "../base/errors";
import type { Executor } from "../base/executor";
import { saveNodes, saveSignature } from "../model/format/save";
import { memberAt, memberIndex, memberOutlines } from "../model/members";
import { treesOf } from "../model/model";
import { countLeaves, savedTreesWithTop } from "../model/nodes";
import { leafCount } from "../model/tree";
import type { TreeView } from "../model/views";
import { GivenQueries } from "./given/queries";
import { type CachedModel, trainedModelOf } from "./model-cache";
import { outlineOf } from "./saved-form";

export async function treeView(cached: CachedModel, asked: number | undefined, executor: Executor): Promise<TreeView> {
  const { model, head, saved, trainedOn, notices, editsApplied, sourceState, stage } = cached;
  const { method } = model.predictor;
  const member = memberIndex(model, asked);
  const { tree, signature, isCorrection, rawScore, drawsColumns } = memberAt(model, member);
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
    given: await GivenQueries.about(cached, executor)?.view(member),
    givenFault: cached.givenFault && toFailure(cached.givenFault),
    notices,
    editsApplied,
    sourceState,
    stage,
  };
  if (method !== "tree") {
    const leaves = saved ? savedTreesWithTop(saved).map(countLeaves) : treesOf(model.predictor).map(leafCount);
    const members = memberOutlines(model).map(({ label, vote, error }, at) => ({
      label,
      vote,
      error,
      leaves: leaves[at],
    }));
    return { ...view, ensemble: { method, members, member, isCorrection, rawScore, drawsColumns } };
  }
  if (!trainedOn?.options.holdout) return view;
  return { ...view, heldOut: heldOutGroups(trainedModelOf(cached, executor), tree) };
}
