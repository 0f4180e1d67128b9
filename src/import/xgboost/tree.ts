// One tree of XGBoost's model. A row goes left if its value, as a float32, is below the condition, or is a level that
// the split does not list.
import type { SavedNode, SavedSplit } from "../../model/format/schema";
import { type BoosterFeature, levelRule } from "../booster";
import { float32Below, shortFloat32 } from "../floats";
import { type Field, isIndex } from "./json";

/** Codes pass through float32. */
const CODE_LIMIT = 2 ** 24;

/** The codes that each categorical split lists, by node. */
export function readCodeSets(tree: Field): Map<number, number[]> {
  if (!tree.get("categories_nodes").isThere) return new Map();
  const nodes = tree.get("categories_nodes").numbers();
  const codes = tree.get("categories").indexes(CODE_LIMIT);
  const starts = tree.get("categories_segments").indexes(codes.length + 1, nodes.length);
  const sizes = tree.get("categories_sizes").indexes(codes.length + 1, nodes.length);
  if (starts.some((start, at) => start + sizes[at] !== (starts[at + 1] ?? codes.length))) {
    throw tree.get("categories_sizes").fault("does not agree with the lists of levels");
  }
  return new Map(nodes.map((node, at) => [node, codes.slice(starts[at], starts[at] + sizes[at])]));
}

/** With `isSwapped`, XGBoost's right child is our first. */
function numberRule(column: string, condition: number, defaultsLeft: boolean): [SavedSplit, isSwapped: boolean] {
  const threshold = float32Below(condition);
  // An endless condition parts the present values from the missing.
  if (condition === Infinity && !defaultsLeft) return [{ column, threshold: null }, false];
  if (!Number.isFinite(threshold) && defaultsLeft) return [{ column, threshold: null }, true];
  const stated = Number.isFinite(condition) ? { threshold: shortFloat32(condition), strict: true } : undefined;
  return [{ column, threshold, stated, missingGoesTo: defaultsLeft ? 0 : 1 }, false];
}

/** `scale` is DART's weight of the tree. Nodes that pruning deleted stay in the file, and are never reached. */
export function readTree(
  tree: Field,
  codeSets: Map<number, number[]>,
  features: readonly BoosterFeature[],
  scale: number,
): SavedNode[] {
  const size = tree.get("tree_param").get("num_nodes").count();
  const list = (key: string): number[] => tree.get(key).numbers(size);
  const [left, right, indices] = [list("left_children"), list("right_children"), list("split_indices")];
  const [conditions, defaultsLeft] = [list("split_conditions"), list("default_left")];
  const [gains, covers] = [list("loss_changes"), list("sum_hessian")];
  const types = tree.get("split_type").isThere ? list("split_type") : [];

  const ruleAt = (id: number): [SavedSplit, isSwapped: boolean] => {
    const feature = features[indices[id]];
    if (!feature) throw tree.get("split_indices").fault(`has ${indices[id]}, which is not the number of a feature`);
    if (types[id]) {
      const codes = codeSets.get(id);
      if (!codes) throw tree.get("categories_nodes").fault(`lacks node ${id}, which splits a category`);
      return [levelRule(feature, codes, defaultsLeft[id] ? 1 : 0), true];
    }
    if (Number.isNaN(conditions[id])) throw tree.get("split_conditions").fault(`has no number for node ${id}`);
    return numberRule(feature.column.name, Math.fround(conditions[id]), defaultsLeft[id] !== 0);
  };

  const order = size > 0 ? [0] : [];
  const isMet = new Uint8Array(size).fill(1, 0, 1);
  const placeOf = (key: string, child: number): number => {
    if (!isIndex(child, size) || isMet[child]) throw tree.get(key).fault(`has ${child}, so the nodes form no tree`);
    isMet[child] = 1;
    return order.push(child) - 1;
  };
  const nodes: SavedNode[] = [];
  for (const id of order) {
    const cover = shortFloat32(covers[id]);
    if (left[id] === -1) {
      nodes.push({ cover, value: shortFloat32(conditions[id]) * scale });
      continue;
    }
    const [split, isSwapped] = ruleAt(id);
    if (Number.isFinite(Math.fround(gains[id]))) split.lossReduction = shortFloat32(gains[id]);
    const children = [placeOf("left_children", left[id]), placeOf("right_children", right[id])];
    nodes.push({ cover, value: 0, split, children: isSwapped ? children.reverse() : children });
  }
  averageUpward(nodes);
  return nodes;
}

/** The file's `base_weights` of splits lack the learning rate, so a split shows the mean of its leaves, by cover. */
function averageUpward(nodes: SavedNode[]): void {
  for (let id = nodes.length - 1; id >= 0; id--) {
    const { children } = nodes[id];
    if (!children) continue;
    const { value: first = 0, cover: firstCover = 0 } = nodes[children[0]];
    const { value: second = 0, cover: secondCover = 0 } = nodes[children[1]];
    nodes[id].value = shortFloat32((first * firstCover + second * secondCover) / (firstCover + secondCover || 1));
  }
}
