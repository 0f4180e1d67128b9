// What a tree opens as in the room at hand: a diagram or an outline, with its least important branches folded.
import { growthOf } from "../../src/drawing/growth";
import { type Direction, layOut } from "../../src/drawing/layout";
import { ROW_HEIGHT } from "../../src/drawing/outline";
import type { Scene } from "../../src/drawing/scene";
import { sizeOf } from "../../src/model/nodes";
import { fittingZoom } from "../diagram/camera";

export type Look = "diagram" | "outline";

export interface Room {
  width: number;
  height: number;
}

export interface FirstView {
  look: Look;
  /** The splits whose branches show. */
  open: ReadonlySet<number>;
}

/** A folded diagram says about as much as the outline if it has this many nodes, or this share of them all. */
const ENOUGH_NODES = 17;
const ENOUGH_SHARE = 0.7;
/** No panel holds a diagram of more splits, or of more nodes, at full size. */
const MAX_SPLITS = 64;
const MAX_NODES = 200;

/** The splits by how much they lower the impurity, and by their rows: a few extreme rows would else fill the view. */
export function byImportance({ nodes }: Scene): number[] {
  return growthOf(nodes, sizeOf).order;
}

/** Opens the root, and then each split in turn that is on show and still fits. */
function openWhile(
  scene: Scene,
  order: readonly number[],
  fits: (open: Set<number>, nodes: number) => boolean,
): Set<number> {
  const open = new Set([0]);
  let shown = 1 + (scene.nodes[0].children?.length ?? 0);
  for (const id of order) {
    if (!open.has(scene.parents[id])) continue;
    const added = scene.nodes[id].children?.length ?? 0;
    if (fits(open.add(id), shown + added)) shown += added;
    else open.delete(id);
  }
  return open;
}

/** `order` has the splits, the most important first and each after its parent. `asked` is the user's choice. */
export function firstView(
  scene: Scene,
  order: readonly number[],
  room: Room,
  direction: Direction,
  asked: Look | null,
): FirstView {
  if (asked !== "outline") {
    const layoutOf = (open: Set<number>) => layOut(scene, direction, (id) => !open.has(id));
    const zoomOf = (open: Set<number>): number => fittingZoom({ layout: layoutOf(open), ...room });
    const all = scene.nodes.length <= MAX_NODES ? new Set(order) : undefined;
    if (all && zoomOf(all) >= 1) return { look: "diagram", open: all };
    const open = openWhile(
      scene,
      order.slice(0, MAX_SPLITS),
      (tried, nodes) => nodes <= MAX_NODES && zoomOf(tried) >= 1,
    );
    const isEnough = (): boolean =>
      layoutOf(open).placed.length >= Math.min(ENOUGH_NODES, ENOUGH_SHARE * scene.nodes.length) && zoomOf(open) >= 1;
    if (asked || isEnough()) return { look: "diagram", open };
  }
  // The headings take a line.
  const lines = Math.floor(room.height / ROW_HEIGHT) - 1;
  return { look: "outline", open: openWhile(scene, order, (_, nodes) => nodes <= lines) };
}

/** Size and Growth are about a tree's shape, so they show much of it, however small that makes it. */
export function overview(order: readonly number[], asked: Look | null): FirstView {
  return { look: asked ?? "diagram", open: new Set([0, ...order.slice(0, MAX_SPLITS)]) };
}
