// Changes by hand, as entries of the recipe.
import type { Scene } from "../../src/drawing/scene";
import type { Edit, Rule } from "../../src/model/format/schema";
import { followPath, pathTo } from "../../src/model/nodes";
import { baseRecipe, changeRecipe } from "../state";

/** The node's path, and the edits but for its own. */
function editsAround(scene: Scene, id: number): { path: Edit["path"]; below: Edit[]; elsewhere: Edit[] } {
  const path = pathTo(scene.nodes, id, scene.parents);
  const isWithin = (edit: Edit): boolean => followPath(scene.nodes, edit.path.slice(0, path.length)) === id;
  const { edits } = baseRecipe.value;
  return {
    path,
    below: edits.filter((edit) => edit.path.length > path.length && isWithin(edit)),
    elsewhere: edits.filter((edit) => !isWithin(edit)),
  };
}

/** The edits below a moved threshold stay on their sides of it. Below any other new split they wait, and are reported. */
export function splitNode(scene: Scene, id: number, rule: Rule & { multiway?: boolean }): void {
  const { path, below, elsewhere } = editsAround(scene, id);
  const { split } = scene.nodes[id];
  const isMove =
    split?.column === rule.column && typeof split.threshold === "number" && typeof rule.threshold === "number";
  const follow = (step: Edit["path"][number], depth: number): Edit["path"][number] =>
    isMove && depth === path.length && isSameRule(step, split) ? { ...step, threshold: rule.threshold } : step;
  const own: Edit = { path, action: "split", rule: ruleToKeep(rule) };
  changeRecipe({ edits: [...elsewhere, own, ...below.map((edit) => ({ ...edit, path: edit.path.map(follow) }))] });
}

/** The branch goes, with the edits in it. */
export function pruneNode(scene: Scene, id: number): void {
  const { path, elsewhere } = editsAround(scene, id);
  changeRecipe({ edits: [...elsewhere, { path, action: "prune" }] });
}

export function revertNode(scene: Scene, id: number): void {
  const { below, elsewhere } = editsAround(scene, id);
  changeRecipe({ edits: [...elsewhere, ...below] });
}

/** A split's rule, without the numbers of the split or candidate that asks it. */
export function ruleOf({ column, threshold, categories }: Rule): Rule {
  return categories ? { column, categories } : { column, threshold };
}

/** A branch for each level is not a rule that can be written down, so the engine finds it again. */
export function ruleToKeep(rule: Rule & { multiway?: boolean }): Rule {
  return rule.multiway ? { column: rule.column } : ruleOf(rule);
}

export function isSameRule(a: Rule | undefined, b: Rule | undefined): boolean {
  return a !== undefined && b !== undefined && JSON.stringify(ruleOf(a)) === JSON.stringify(ruleOf(b));
}
