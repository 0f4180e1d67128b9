// One tree of a run, as the panel draws it.
import { heldOutGroups } from "../analysis/rows";
import { allMembers, memberIndex } from "../analysis/study";
import type { Crew } from "../base/crew";
import { saveNodes, saveSignature } from "../model/save";
import type { TreeView } from "../model/views";
import { type Run, studyOf } from "./runs";

export async function treeView(run: Run, asked: number | undefined, crew: Crew): Promise<TreeView> {
  const { model, head, basis, notices, editsApplied, sourceState } = run;
  const { method } = model.predictor;
  const member = memberIndex(model, asked);
  const { tree, signature } = allMembers(model)[member];
  const own = head.options?.criterion ?? (head.task === "classification" ? "gini" : "mse");
  const view: TreeView = {
    model: { ...head, columns: saveSignature(signature).columns, nodes: saveNodes(tree, signature) },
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
  if (run.saved) view.model.nodes = run.saved.nodes;
  if (!basis?.options.holdout) return view;
  const study = studyOf(run, crew);
  return { ...view, heldOut: study.heldOut && heldOutGroups(study, tree, study.heldOut) };
}
