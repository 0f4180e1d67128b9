// How the tree is being looked at: its layout, folds and zoom. All of it outlives retraining and reloads.
import { batch, computed, signal } from "@preact/signals";
import { grownTo, growthOf } from "../../src/drawing/growth";
import { type Direction, type Listed, layOut } from "../../src/drawing/layout";
import { outlineOf } from "../../src/drawing/outline";
import {
  type Camera,
  fitted,
  opening,
  type Point,
  pinned,
  project,
  revealing,
  type Stage,
  shows,
  tethered,
  toScreen,
  zoomed,
} from "../diagram/camera";
import { persisted } from "../persist";
import { scene, select, selected, view } from "../state";
import { byImportance, firstView, type Look, overview } from "./first-view";
import { FIRST_FOLDS, type Folds, foldTest, withFolded, withOpened } from "./folds";
import { lineage, nodeAt, routeTo } from "./routes";

export type Tool = "size" | "growth";

const direction = persisted<Direction>("direction", "down");
/** Null leaves the choice to the first view. */
const askedLook = persisted<Look | null>("look", direction.peek() === "right" ? "diagram" : null);
const folds = persisted<Folds>("folds", FIRST_FOLDS);
const askedTool = persisted<Tool | null>("tool", null);

/** Only a single tree with its table has a pruning path. */
export const canResize = computed(() => view.value?.table !== undefined && !view.value.ensemble);
/** Growth follows the fall in impurity, of which another library's booster keeps no record. */
export const canGrow = computed(() => scene.value?.nodes[0].impurity !== undefined);
/** What the drawer shows in place of the selected node. */
export const tool = computed(() => ((askedTool.value === "size" ? canResize : canGrow).value ? askedTool.value : null));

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

/** What the tree has to itself while the drawer is closed. Opening the drawer must not fold it anew. */
export const room = signal({ width: 0, height: 0 });

const importance = computed(() => (scene.value ? byImportance(scene.value) : []));
const opensAs = computed(() => {
  if (!scene.value || !room.value.width) return undefined;
  const order = (tool.value && growth.value?.order) || importance.value;
  return tool.value
    ? overview(order, askedLook.value)
    : firstView(scene.value, order, room.value, direction.value, askedLook.value);
});
export const look = computed(() => opensAs.value?.look);

const isFolded = computed(() => {
  const [tree, first] = [drawn.value, opensAs.value];
  if (!tree || !first) return undefined;
  const inForce =
    tool.value === "growth" ? { ...FIRST_FOLDS, opened: [routeTo(tree, latestSplit.value ?? 0)] } : folds.value;
  return foldTest(tree, inForce, first.open);
});

export const layout = computed(() =>
  look.value === "diagram" && drawn.value ? layOut(drawn.value, direction.value, isFolded.value) : undefined,
);
export const outline = computed(() =>
  look.value === "outline" && drawn.value && isFolded.value ? outlineOf(drawn.value, isFolded.value) : undefined,
);
/** The nodes on show, in either layout. */
export const listing = computed(
  (): { placed: Listed[]; byId: Map<number, Listed> } | undefined => layout.value ?? outline.value,
);
export const outlineScroll = persisted("outlineScroll", 0);

const visitedRoute = signal<string | undefined>(undefined);
/** The selected node, or the last that was: the keyboard and Find go on from there. */
export const visited = computed(
  () =>
    selected.value ??
    (scene.value && visitedRoute.value !== undefined ? nodeAt(scene.value, visitedRoute.value).id : undefined),
);

export const viewport = signal({ width: 0, height: 0 });
export const stage = computed((): Stage | undefined =>
  layout.value && viewport.value.width > 0 ? { layout: layout.value, ...viewport.value } : undefined,
);

/** The two words follow the tree as it changes. A move made only to show the selection has the aim to `returnTo`. */
type Aim = "opening" | "fitted" | (Camera & { returnTo?: Aim });
const treeAim = persisted<Aim>("camera", "opening");
/** A tool has a camera of its own, so that closing it gives the user's back. */
const toolAim = signal<Aim>("fitted");
const aim = computed(() => (tool.value ? toolAim : treeAim));
/** During a drag, which is too busy to be saved at each step. */
const dragged = signal<Camera | undefined>(undefined);
/** The camera follows the hand at once, and otherwise glides. */
export const isHandled = signal(false);

function cameraFor(wanted: Aim, at: Stage): Camera {
  return wanted === "opening" ? opening(at) : wanted === "fitted" ? fitted(at) : tethered(wanted, at);
}

export const camera = computed(() => stage.value && cameraFor(dragged.value ?? aim.value.value, stage.value));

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
  const present = aim.value.value;
  const returnTo = (typeof present === "object" && present.returnTo) || present;
  const to = revealing(from, box, at, cameraFor(returnTo, at).zoom);
  if (to !== from) aimAt({ ...to, returnTo });
}

/** Gives back the camera that showing a node took, unless that would lose sight of the node. */
function returnCamera(node: number | undefined): void {
  const [present, from, box] = [treeAim.value, camera.value, layout.value?.byId.get(node ?? 0)];
  if (typeof present === "string" || !present.returnTo || !layout.value || !from || !box) return;
  const whole = { layout: layout.value, ...room.value };
  const before = cameraFor(present.returnTo, whole);
  const { x, y, zoom } = from;
  aimAt(shows(before, box, whole) ? present.returnTo : { x, y, zoom });
}

/** The node to bring into view once the drawer has taken its room. */
export const wanted = signal<{ node: number } | undefined>(undefined);

/** Selects a node, unfolds the way to it and brings it into view. */
export function inspect(node: number): void {
  const tree = scene.value;
  if (!tree?.nodes[node]) return;
  batch(() => {
    askedTool.value = null;
    // What the first view shows by itself, it may fold for the next tree or in less room.
    const mayBeHidden = folds.value.base === "deep" || !listing.value?.byId.has(node);
    if (node > 0 && mayBeHidden) folds.value = withOpened(folds.value, tree, tree.parents[node]);
    select(node);
    wanted.value = { node };
  });
}

export function closeDrawer(): void {
  batch(() => {
    if (!tool.value && scene.value && selected.value !== undefined) {
      visitedRoute.value = routeTo(scene.value, selected.value);
      returnCamera(selected.value);
      select(undefined);
    }
    askedTool.value = null;
  });
}

export function toggleTool(name: Tool): void {
  batch(() => {
    askedTool.value = tool.value === name ? null : name;
    toolAim.value = "fitted";
    isHandled.value = false;
    wantsSimplest.value = false;
    growthStep.value = 0;
  });
}

/** Set until Size has its curve, and can move to the simplest tree within one standard error. */
export const wantsSimplest = signal(false);

export function simplify(): void {
  if (tool.value !== "size") toggleTool("size");
  wantsSimplest.value = true;
}

/** The node stays under the pointer, unless the camera is showing the whole tree and still can. */
export function toggleFold(id: number): void {
  const [tree, from, at] = [drawn.value, camera.value, stage.value];
  const node = listing.value?.byId.get(id);
  if (!tree?.nodes[id].children || !node || tool.value === "growth") return;
  batch(() => {
    folds.value = (node.folded ? withOpened : withFolded)(folds.value, tree, id);
    if (!node.folded && selected.value !== undefined && lineage(tree, selected.value).includes(id)) select(id);
    const [next, box, moved] = [stage.value, at?.layout.byId.get(id), layout.value?.byId.get(id)];
    if (!from || !at || !box || !next || !moved || !camera.value) return;
    if (typeof aim.value.value === "string" && shows(camera.value, next.layout.bounds, next)) return;
    aimAt(pinned(moved, toScreen(box, project(from, at)), from.zoom, next));
  });
}

export function foldEverything(base: "none" | "all"): void {
  batch(() => {
    folds.value = { ...FIRST_FOLDS, base };
    aimAt("fitted");
  });
}

/** After a change of layout, which leaves the camera with nothing to hold on to. */
function reopen(): void {
  treeAim.value = "opening";
  toolAim.value = "fitted";
  if (selected.value !== undefined && !tool.value) inspect(selected.value);
}

export function turn(): void {
  batch(() => {
    askedLook.value = "diagram";
    direction.value = direction.value === "down" ? "right" : "down";
    reopen();
  });
}

export function toggleLook(): void {
  batch(() => {
    askedLook.value = look.value === "outline" ? "diagram" : "outline";
    // What was unfolded to fill one layout would overflow the other.
    if (folds.value.base === "deep") folds.value = FIRST_FOLDS;
    reopen();
  });
}

/** Resets the camera, folds and selection, for a tree that has nothing in common with the one before. */
export function resetTreeView(): void {
  batch(() => {
    select(undefined);
    visitedRoute.value = undefined;
    folds.value = FIRST_FOLDS;
    treeAim.value = "opening";
    outlineScroll.value = 0;
    growthStep.value = 0;
  });
}
