// How the tree is being looked at: its direction, folds and zoom. All of it outlives retraining and reloads.
import { batch, computed, signal } from "@preact/signals";
import { grownTo, growthOf } from "../../src/drawing/growth";
import { type Direction, layOut } from "../../src/drawing/layout";
import { persisted } from "../persist";
import { scene, select, selected, view } from "../state";
import {
  type Camera,
  contains,
  fitted,
  opening,
  type Point,
  pinned,
  project,
  revealing,
  type Stage,
  tethered,
  toScreen,
  zoomed,
} from "./camera";
import { FIRST_FOLDS, type Folds, foldTest, withFolded, withOpened } from "./folds";
import { lineage, routeTo } from "./routes";

export type Tool = "size" | "growth";

const direction = persisted<Direction>("direction", "down");
const folds = persisted<Folds>("folds", FIRST_FOLDS);
const askedTool = persisted<Tool | null>("tool", null);

/** Only a single tree with its table has a pruning path. */
export const canResize = computed(() => view.value?.table !== undefined && !view.value.ensemble);
/** What the drawer shows in place of the selected node. */
export const tool = computed(() => (askedTool.value === "size" && !canResize.value ? null : askedTool.value));

export const growth = computed(() => scene.value && growthOf(scene.value.nodes));
/** How many splits have been made, while the growth is on show. */
export const growthStep = persisted("growthStep", 0);
/** The node that the latest of those splits divided. */
export const latestSplit = computed(() =>
  tool.value === "growth" ? growth.value?.order.slice(0, growthStep.value).at(-1) : undefined,
);

/** The tree on show, or as much of it as has grown. */
export const drawn = computed(() =>
  scene.value && tool.value === "growth" && growth.value
    ? grownTo(scene.value, growth.value, growthStep.value)
    : scene.value,
);

export const layout = computed(() => {
  const tree = drawn.value;
  if (!tree) return undefined;
  const inForce =
    tool.value === "growth" ? { ...FIRST_FOLDS, opened: [routeTo(tree, latestSplit.value ?? 0)] } : folds.value;
  return layOut(tree, direction.value, foldTest(tree, inForce));
});

export const viewport = signal({ width: 0, height: 0 });
export const stage = computed((): Stage | undefined =>
  layout.value && viewport.value.width > 0 ? { layout: layout.value, ...viewport.value } : undefined,
);

/** The two words follow the tree as it changes. `borrowed` marks a move made only to keep the selection in view. */
type Aim = "opening" | "fitted" | (Camera & { borrowed?: boolean });
const treeAim = persisted<Aim>("camera", "opening");
/** A tool has a camera of its own, so that closing it gives the user's back. */
const toolAim = signal<Aim>("fitted");
const aim = computed(() => (tool.value ? toolAim : treeAim));
/** During a drag, which is too busy to be saved at each step. */
const dragged = signal<Camera | undefined>(undefined);
/** The camera follows the hand at once, and otherwise glides. */
export const isHandled = signal(false);

export const camera = computed(() => {
  const [at, wanted] = [stage.value, dragged.value ?? aim.value.value];
  if (!at) return undefined;
  return wanted === "opening" ? opening(at) : wanted === "fitted" ? fitted(at) : tethered(wanted, at);
});

export function aimAt(next: Aim, how: "glide" | "jump" | "drag" = "glide"): void {
  batch(() => {
    isHandled.value = how !== "glide";
    dragged.value = how === "drag" && typeof next === "object" ? next : undefined;
    if (how !== "drag") aim.value.value = next;
  });
}

/** About a pixel, or the middle of the viewport. */
export function zoomBy(factor: number, pixel?: Point): void {
  if (!camera.value || !stage.value) return;
  const { layout, width, height } = stage.value;
  const tree = toScreen(layout.bounds, project(camera.value, stage.value));
  // The middle of what shows of the tree: the middle of the viewport may be empty.
  const middle = (start: number, size: number, room: number): number =>
    (Math.max(0, start) + Math.min(room, start + size)) / 2;
  const about = pixel ?? { x: middle(tree.x, tree.width, width), y: middle(tree.y, tree.height, height) };
  aimAt(zoomed(camera.value, factor, about, stage.value), pixel ? "jump" : "glide");
}

export function bringIntoView(node: number): void {
  const [from, at, box] = [camera.value, stage.value, layout.value?.byId.get(node)];
  if (!from || !at || !box) return;
  const to = revealing(from, box, at);
  const before = aim.value.value;
  if (to !== from) aimAt({ ...to, borrowed: typeof before === "string" || before.borrowed });
}

/** The node to bring into view once the drawer has taken its room. */
export const wanted = signal<{ node: number } | undefined>(undefined);

/** Selects a node, unfolds the way to it and brings it into view. */
export function inspect(node: number): void {
  const tree = scene.value;
  if (!tree?.nodes[node]) return;
  batch(() => {
    askedTool.value = null;
    if (!layout.value?.byId.has(node)) folds.value = withOpened(folds.value, tree, tree.parents[node]);
    select(node);
    wanted.value = { node };
  });
}

export function closeDrawer(): void {
  batch(() => {
    if (!tool.value) select(undefined);
    askedTool.value = null;
    if (selected.value === undefined && typeof treeAim.value === "object" && treeAim.value.borrowed) aimAt("opening");
  });
}

export function toggleTool(name: Tool): void {
  batch(() => {
    askedTool.value = tool.value === name ? null : name;
    toolAim.value = "fitted";
    isHandled.value = false;
    growthStep.value = 0;
  });
}

/** The node stays under the pointer, unless the camera is showing the whole tree and still can. */
export function toggleFold(id: number): void {
  const [tree, from, at] = [drawn.value, camera.value, stage.value];
  const node = at?.layout.byId.get(id);
  if (!tree?.nodes[id].children || !from || !at || !node || tool.value === "growth") return;
  batch(() => {
    folds.value = (node.folded ? withOpened : withFolded)(folds.value, tree, id);
    if (!node.folded && selected.value !== undefined && lineage(tree, selected.value).includes(id)) select(id);
    const [next, moved] = [stage.value, layout.value?.byId.get(id)];
    if (!next || !moved || !camera.value) return;
    const showsAll = contains(
      { x: 0, y: 0, ...viewport.value },
      toScreen(next.layout.bounds, project(camera.value, next)),
    );
    if (typeof aim.value.value === "string" && showsAll) return;
    aimAt(pinned(moved, toScreen(node, project(from, at)), from.zoom, next));
  });
}

export function foldEverything(base: "none" | "all"): void {
  batch(() => {
    folds.value = { ...FIRST_FOLDS, base };
    aimAt("fitted");
  });
}

export function turn(): void {
  batch(() => {
    direction.value = direction.value === "down" ? "right" : "down";
    treeAim.value = "opening";
    toolAim.value = "fitted";
    if (selected.value !== undefined && !tool.value) wanted.value = { node: selected.value };
  });
}

/** Resets the camera, folds and selection, for a tree that has nothing in common with the one before. */
export function resetTreeView(): void {
  batch(() => {
    select(undefined);
    folds.value = FIRST_FOLDS;
    treeAim.value = "opening";
    growthStep.value = 0;
  });
}
