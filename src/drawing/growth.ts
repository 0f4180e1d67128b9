// A tree's splits in the order that lowers its impurity fastest, and the tree part of the way there.
import { sum } from "d3-array";
import FlatQueue from "flatqueue";
import type { SavedNode } from "../model/format/schema";
import { weightOf } from "../model/nodes";
import type { Scene } from "./scene";

export interface Growth {
  /** The nodes that split, best first among those that exist by then. */
  order: number[];
  /** The leaves' impurity, weighted by their shares, before any split and after each. */
  totals: number[];
}

/** `favour` multiplies the fall in impurity that a split is ranked by. */
export function growthOf(nodes: readonly SavedNode[], favour: (node: SavedNode) => number = () => 1): Growth {
  const lossOf = (id: number): number => ((nodes[id].impurity ?? 0) * weightOf(nodes[id])) / (weightOf(nodes[0]) || 1);
  const fallAt = (id: number): number => lossOf(id) - sum(nodes[id].children ?? [], lossOf);
  // Another library's booster has no impurities, but says what each split gained.
  const worthOf = (id: number): number => nodes[id].split?.lossReduction ?? fallAt(id);
  const ready = new FlatQueue<number>();
  const offer = (id: number): void => {
    if (nodes[id].children) ready.push(id, -worthOf(id) * favour(nodes[id]));
  };
  const growth: Growth = { order: [], totals: [lossOf(0)] };
  offer(0);
  for (let id = ready.pop(), total = lossOf(0); id !== undefined; id = ready.pop()) {
    total -= fallAt(id);
    growth.order.push(id);
    // What is left of a pure tree's impurity is rounding.
    growth.totals.push(total > lossOf(0) * 1e-12 ? total : 0);
    nodes[id].children?.forEach(offer);
  }
  return growth;
}

/** Nodes keep their numbers; those not yet split are leaves. */
export function grownTo(scene: Scene, { order }: Growth, splits: number): Scene {
  const nodes = [...scene.nodes];
  for (const id of order.slice(splits)) nodes[id] = { ...nodes[id], split: undefined, children: undefined };
  return { ...scene, nodes, texts: new Map() };
}
