// Changes by hand, as entries of the recipe.
import type { Scene } from "../../src/drawing/scene";
import type { Edit, Rule } from "../../src/model/format/schema";
import { followPath, pathTo } from "../../src/model/nodes";
import { baseRecipe, changeRecipe } from "../state";

/** The edits but for those of this node and below it, which a change here makes void. */
function editsElsewhere(scene: Scene, id: number): Edit[] {
  const depth = pathTo(scene.nodes, id, scene.parents).length;
  return baseRecipe.value.edits.filter(
    ({ path }) => path.length < depth || followPath(scene.nodes, path.slice(0, depth)) !== id,
  );
}

export function editNode(scene: Scene, id: number, action: Edit["action"], rule?: Rule): void {
  const edit = { path: pathTo(scene.nodes, id, scene.parents), action, ...(rule && { rule }) };
  changeRecipe({ edits: [...editsElsewhere(scene, id), edit] });
}

export function revertNode(scene: Scene, id: number): void {
  changeRecipe({ edits: editsElsewhere(scene, id) });
}

/** A split's rule, without the numbers of the split or candidate that asks it. */
export function ruleOf({ column, threshold, categories }: Rule): Rule {
  return categories ? { column, categories } : { column, threshold };
}

export function isSameRule(a: Rule | undefined, b: Rule | undefined): boolean {
  return a !== undefined && b !== undefined && JSON.stringify(ruleOf(a)) === JSON.stringify(ruleOf(b));
}
