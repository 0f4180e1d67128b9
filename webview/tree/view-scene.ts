// The scene of a tree as the engine sends it.
import { type Scene, sceneOf } from "../../src/drawing/scene";
import type { TreeView } from "../../src/model/views";

export function sceneOfView(view: Pick<TreeView, "model" | "criterion" | "heldOut" | "ensemble" | "given">): Scene {
  const { model, criterion, heldOut, ensemble, given } = view;
  const { isCorrection, rawScore } = ensemble ?? {};
  // A cutoff applies to the whole ensemble, and not to the member on show.
  const own = ensemble && { isCorrection, rawScore, decision: undefined };
  return { ...sceneOf({ ...model, ...own }, criterion, heldOut), onTable: given?.tree };
}
