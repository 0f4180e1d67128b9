// One tree of a run, as the panel draws it.
import { heldOutGroups } from "../analysis/rows";
import type { Crew } from "../base/crew";
import { allMembers, memberIndex } from "../model/members";
import { saveNodes, saveSignature } from "../model/save";
import type { TreeView } from "../model/views";
import { type Run, studyOf } from "./runs";
import { outlineOf } from "./saved-form";

export async function treeView(run: Run, asked: number | undefined, crew: Crew): Promise<TreeView> {
  const { model, head, basis, notices, editsApplied, sourceState } = run;
  const { method } = model.predictor;
  const member = memberIndex(model, asked);
  const { tree, signature } = allMembers(model)[member];
  const own = head.options?.criterion ?? (head.task === "classification" ? "gini" : "mse");
  const nodes = method === "tree" ? outlineOf(run).nodes : saveNodes(tree, signature);
  const view: TreeView = {
    model: { ...head, columns: saveSignature(signature).columns, nodes },
    options: basis?.options,
    criterion: signature.task === head.task ? own : "mse",
    table: await basis?.shelf.summary(crew),
    notices,
    editsApplied,
    sourceState,
  };
  if (method !== "tree") {
    const members = allMembers(model).map(({ tree: _tree, signature: _signature, ...shown }) => shown);
    return { ...view, ensemble: { method, members, member } };
  }
  if (!basis?.options.holdout) return view;
  const study = studyOf(run, crew);
  return { ...view, heldOut: study.heldOut && heldOutGroups(study, tree, study.heldOut) };
}
