// Places a tree's boxes. Each depth has a band of its own, and within a band each node has a slot that holds its box
// and the label of the edge into it. Slots never touch, so nothing overlaps.
import { hierarchy, tree } from "d3-hierarchy";
import { EDGE_LABEL_HEIGHT, nodeText } from "./node-text";
import type { NodeText, Scene } from "./scene";

export type Direction = "down" | "right";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A node on show, in a diagram or an outline. */
export interface Listed {
  id: number;
  depth: number;
  parent?: Listed;
  /** It has children that are not drawn. */
  folded: boolean;
}

export interface Placed extends Listed, Box {
  text: NodeText;
  parent?: Placed;
}

export interface Layout {
  direction: Direction;
  /** In reading order: each node, then its branches. */
  placed: Placed[];
  byId: Map<number, Placed>;
  /** The root's centre line is at 0, so the root stays put when the rest changes. */
  bounds: Box;
}

const SLOT_GAP = { down: 10, right: 6 };
const BAND_GAP = { down: 28 + EDGE_LABEL_HEIGHT, right: 44 };
/** Room for the handle that folds a node. */
const MARGIN = 14;

export function layOut(
  scene: Scene,
  direction: Direction = "down",
  isFolded: (id: number) => boolean = () => false,
): Layout {
  const down = direction === "down";
  const { texts } = scene;
  const textOf = (id: number): NodeText => texts.get(id) ?? (texts.set(id, nodeText(scene, id)).get(id) as NodeText);
  const along = (text: NodeText): number => (down ? text.height : Math.max(text.width, text.edgeWidth));
  const across = (text: NodeText): number =>
    down ? Math.max(text.width, text.edgeWidth) : text.height + EDGE_LABEL_HEIGHT;

  const root = tree<number>()
    .nodeSize([1, 1])
    .separation((a, b) => (across(textOf(a.data)) + across(textOf(b.data))) / 2 + SLOT_GAP[direction])(
    hierarchy(0, (id) => (isFolded(id) ? undefined : scene.nodes[id].children)),
  );

  const bands: number[] = new Array(root.height + 1).fill(0);
  root.eachBefore(({ data, depth }) => {
    bands[depth] = Math.max(bands[depth], along(textOf(data)));
  });
  const starts = [0];
  for (const band of bands) starts.push(starts[starts.length - 1] + band + BAND_GAP[direction]);

  const placed: Placed[] = [];
  const byId = new Map<number, Placed>();
  let low = 0;
  let high = 0;
  root.eachBefore(({ data: id, depth, x: centre, children }) => {
    const text = textOf(id);
    const { width, height } = text;
    const x = down ? centre - width / 2 : starts[depth];
    const y = down ? starts[depth] : centre - (height - EDGE_LABEL_HEIGHT) / 2;
    const folded = !children && scene.nodes[id].children !== undefined;
    const node = { id, depth, x, y, width, height, text, parent: byId.get(scene.parents[id]), folded };
    placed.push(node);
    byId.set(id, node);
    low = Math.min(low, centre - across(text) / 2);
    high = Math.max(high, centre + across(text) / 2);
  });

  const length = starts[bands.length] - BAND_GAP[direction] + MARGIN;
  const bounds = down
    ? { x: low, y: 0, width: high - low, height: length }
    : { x: 0, y: low, width: length + MARGIN, height: high - low };
  return { direction, placed, byId, bounds };
}

/** Where the label of the edge into a node goes: just above its box. */
export function edgeLabelBox({ x, y, width, text }: Placed, direction: Direction): Box {
  const left = direction === "down" ? x + (width - text.edgeWidth) / 2 : x;
  return { x: left, y: y - EDGE_LABEL_HEIGHT, width: text.edgeWidth, height: EDGE_LABEL_HEIGHT };
}

/** The ends of the edge from a parent to a child. With `labelled`, it stops short of the label. */
export function edgeEnds(
  parent: Box,
  child: Box,
  direction: Direction,
  labelled: boolean,
): [number, number, number, number] {
  return direction === "down"
    ? [
        parent.x + parent.width / 2,
        parent.y + parent.height,
        child.x + child.width / 2,
        child.y - (labelled ? EDGE_LABEL_HEIGHT : 0),
      ]
    : [parent.x + parent.width, parent.y + parent.height / 2, child.x, child.y + child.height / 2];
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The nodes whose box, and those whose edge, may show in an area. */
export function within({ placed }: Layout, area: Box): { nodes: Placed[]; edges: Placed[] } {
  const nodes: Placed[] = [];
  const edges: Placed[] = [];
  const right = area.x + area.width;
  const bottom = area.y + area.height;
  for (const node of placed) {
    if (overlaps(node, area)) nodes.push(node);
    const { parent } = node;
    if (!parent || Math.min(node.x, parent.x) > right || Math.min(node.y, parent.y) > bottom) continue;
    const reachesRight = Math.max(node.x + node.width, parent.x + parent.width) > area.x;
    if (reachesRight && Math.max(node.y + node.height, parent.y + parent.height) > area.y) edges.push(node);
  }
  return { nodes, edges };
}
