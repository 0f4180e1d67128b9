// A node's route is the branches taken from the root, such as `1.0`. Unlike its number, it outlives retraining.
import type { Scene } from "../../src/drawing/scene";

type Shape = Pick<Scene, "nodes" | "parents">;

/** The nodes from the root to this one. */
export function lineage({ parents }: Shape, id: number): number[] {
  const nodes: number[] = [];
  for (let node = id; node >= 0; node = parents[node]) nodes.push(node);
  return nodes.reverse();
}

export function routeTo(tree: Shape, id: number): string {
  return lineage(tree, id)
    .slice(1)
    .map((node) => tree.nodes[tree.parents[node]].children?.indexOf(node))
    .join(".");
}

/** Follows a route as far as the tree goes. */
export function nodeAt({ nodes }: Shape, route: string): { id: number; isExact: boolean } {
  let id = 0;
  for (const branch of route ? route.split(".") : []) {
    const child = nodes[id].children?.[Number(branch)];
    if (child === undefined) return { id, isExact: false };
    id = child;
  }
  return { id, isExact: true };
}
