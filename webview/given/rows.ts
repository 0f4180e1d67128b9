// What differs between a model on its own table and one on a table that it was given.
import type { Scene } from "../../src/drawing/scene";
import type { SavedNode } from "../../src/model/format/schema";
import type { TreeOnTable } from "../../src/model/given";
import { hasOwnWeight } from "../../src/model/headline";
import type { TableSummary, TreeView } from "../../src/model/views";

/** The table whose rows the model is shown on. Only its own, `view.table`, can retrain it. */
export function rowTableOf(view: TreeView | undefined): TableSummary | undefined {
  return view?.table ?? view?.given?.table;
}

/** The same tree with the table's figures in place of the file's, counting only the rows that have a target. */
export function sceneOnTable(scene: Scene, { criterion, classes, nodes }: TreeOnTable): Scene {
  const none = { rows: 0, impurity: 0, ...(classes.length > 0 && { counts: classes.map(() => 0) }) };
  const measured = scene.nodes.map(({ split, children }, id): SavedNode => {
    const { scored = none, gain } = nodes[id];
    const unweighed = { gainRatio: undefined, splitInformation: undefined, lossReduction: undefined };
    return { ...scored, children, split: split && { ...split, ...unweighed, gain } };
  });
  const ofModel = { isCorrection: undefined, rawScore: undefined, heldOut: undefined };
  return {
    ...scene,
    ...ofModel,
    criterion,
    classes,
    nodes: measured,
    isWeighted: hasOwnWeight(measured[0]),
    spread: 0,
  };
}
