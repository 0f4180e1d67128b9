// The arithmetic of zooming and panning. It touches no DOM.
import { clamp } from "../../src/base/numbers";
import type { Box, Layout, Placed } from "../../src/drawing/layout";
import type { Detail } from "../../src/drawing/tree-parts";

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are pixels from the middle of the edge where the root sits, so a resize keeps the root in place. */
export interface Camera extends Point {
  zoom: number;
}

/** A layout in a viewport of this size. */
export interface Stage {
  layout: Layout;
  width: number;
  height: number;
}

/** A point of the layout is drawn at `origin + point * scale`. */
export interface Projection {
  origin: Point;
  scale: Point;
}

const MARGIN = 14;
/** The buttons float over the bottom of the viewport. */
const BUTTONS_HEIGHT = 22;
const MAX_ZOOM = 3;
const MAX_FITTED_ZOOM = 1.1;
const READABLE_ZOOM = 1;
const FULL_ZOOM = 0.62;
const BRIEF_ZOOM = 0.36;
const LEVELS_ZOOM = 0.14;
/** So many pixels of the tree always stay in view. */
const FOOTHOLD = 60;

export function detailAt(zoom: number): Detail {
  return zoom >= FULL_ZOOM ? "full" : zoom >= BRIEF_ZOOM ? "brief" : "blank";
}

function fittingScale({ layout: { bounds }, width, height }: Stage): Point {
  return {
    x: Math.max(1, width - 2 * MARGIN) / bounds.width,
    y: Math.max(1, height - 2 * MARGIN - BUTTONS_HEIGHT) / bounds.height,
  };
}

export function fittingZoom(stage: Stage): number {
  const { x, y } = fittingScale(stage);
  return Math.min(x, y, MAX_FITTED_ZOOM);
}

/** A large tree is a thousand times as wide as it is deep, so far out its levels stop shrinking. */
function scaleAt(zoom: number, stage: Stage): Point {
  const fitting = fittingScale(stage);
  return stage.layout.direction === "down"
    ? { x: zoom, y: Math.max(zoom, Math.min(LEVELS_ZOOM, fitting.y)) }
    : { x: Math.max(zoom, Math.min(LEVELS_ZOOM, fitting.x)), y: zoom };
}

function anchorOf({ layout, width, height }: Stage): Point {
  return layout.direction === "down" ? { x: width / 2, y: 0 } : { x: 0, y: height / 2 };
}

export function project(camera: Camera, stage: Stage): Projection {
  const anchor = anchorOf(stage);
  return { origin: { x: anchor.x + camera.x, y: anchor.y + camera.y }, scale: scaleAt(camera.zoom, stage) };
}

export function toScreen({ x, y, width, height }: Box, { origin, scale }: Projection): Box {
  return { x: origin.x + x * scale.x, y: origin.y + y * scale.y, width: width * scale.x, height: height * scale.y };
}

export function toLayout({ x, y, width, height }: Box, { origin, scale }: Projection): Box {
  return { x: (x - origin.x) / scale.x, y: (y - origin.y) / scale.y, width: width / scale.x, height: height / scale.y };
}

export function contains(outer: Box, inner: Box): boolean {
  const fitsAcross = inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width;
  return fitsAcross && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

/** The camera that draws a point of the layout at a pixel. */
export function pinned(point: Point, pixel: Point, zoom: number, stage: Stage): Camera {
  const [anchor, scale] = [anchorOf(stage), scaleAt(zoom, stage)];
  return { x: pixel.x - point.x * scale.x - anchor.x, y: pixel.y - point.y * scale.y - anchor.y, zoom };
}

export function panned(camera: Camera, x: number, y: number): Camera {
  return { x: camera.x + x, y: camera.y + y, zoom: camera.zoom };
}

export function zoomed(camera: Camera, factor: number, pixel: Point, stage: Stage): Camera {
  const lowest = Math.min(camera.zoom, fittingZoom(stage) * 0.8, LEVELS_ZOOM * 1.5);
  const point = toLayout({ ...pixel, width: 0, height: 0 }, project(camera, stage));
  return pinned(point, pixel, clamp(camera.zoom * factor, lowest, MAX_ZOOM), stage);
}

/** Pulls back a camera that has lost the tree, as after a drag or when the tree shrinks. */
export function tethered(camera: Camera, stage: Stage): Camera {
  const tree = toScreen(stage.layout.bounds, project(camera, stage));
  const pull = (start: number, size: number, room: number): number => {
    const kept = Math.min(FOOTHOLD, size);
    return clamp(start, kept - size, room - kept) - start;
  };
  return panned(camera, pull(tree.x, tree.width, stage.width), pull(tree.y, tree.height, stage.height));
}

/** The root at its edge. Across, the tree is centred if it fits; if not the root is, without wasting room on a side. */
function fromRoot(zoom: number, { layout: { bounds, direction }, width, height }: Stage): Camera {
  const [start, size, room] =
    direction === "down" ? [bounds.x, bounds.width, width] : [bounds.y, bounds.height, height - BUTTONS_HEIGHT];
  const half = room / 2 - MARGIN;
  const across =
    size * zoom <= 2 * half ? -(start + size / 2) * zoom : clamp(0, half - (start + size) * zoom, -half - start * zoom);
  return direction === "down" ? { x: across, y: MARGIN, zoom } : { x: MARGIN, y: across - BUTTONS_HEIGHT / 2, zoom };
}

export function fitted(stage: Stage): Camera {
  return fromRoot(fittingZoom(stage), stage);
}

/** The whole tree if it can be read; otherwise its top, in full, with the root's branches if they are near. */
export function opening(stage: Stage): Camera {
  if (fittingZoom(stage) >= FULL_ZOOM) return fitted(stage);
  const isDown = stage.layout.direction === "down";
  let [low, high] = [0, 0];
  for (const { depth, x, y, width, height } of stage.layout.placed) {
    if (depth > 1) continue;
    low = Math.min(low, isDown ? x : y);
    high = Math.max(high, isDown ? x + width : y + height);
  }
  const room = (isDown ? stage.width : stage.height) - MARGIN;
  const camera = fromRoot(clamp(room / (high - low), FULL_ZOOM, READABLE_ZOOM), stage);
  const [least, most] = [-room / 2 - low * camera.zoom, room / 2 - high * camera.zoom];
  // Rounding may leave branches that just fit a hair too wide.
  if (least > most + 1) return camera;
  return isDown ? { ...camera, x: clamp(camera.x, least, most) } : { ...camera, y: clamp(camera.y, least, most) };
}

function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function shows(camera: Camera, box: Box, stage: Stage): boolean {
  return contains({ x: 0, y: 0, width: stage.width, height: stage.height }, toScreen(box, project(camera, stage)));
}

/**
 * Brings a node into view with its path from the root, and moves as little as that takes. It zooms out from `zoom` as
 * long as the conditions can be read; of a path too long for that, it shows the end in full detail.
 */
export function revealing(camera: Camera, node: Placed, stage: Stage, zoom: number = camera.zoom): Camera {
  const { width, height } = stage;
  const zoomFor = (box: Box): number => Math.min((width - MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
  const paths: Box[] = [node];
  for (let above = node.parent; above; above = above.parent) paths.push(around(paths[paths.length - 1], above));
  const most = zoom < BRIEF_ZOOM ? READABLE_ZOOM : zoom;
  const least = zoomFor(paths[paths.length - 1]) >= BRIEF_ZOOM ? BRIEF_ZOOM : Math.min(most, FULL_ZOOM);
  const box = paths.findLast((path) => zoomFor(path) >= least) ?? node;
  const to = Math.min(most, zoomFor(box));
  if (to === camera.zoom && shows(camera, box, stage)) return camera;
  const kept = pinned(node, toScreen(node, project(camera, stage)), to, stage);
  const shown = toScreen(box, project(kept, stage));
  const shift = (start: number, size: number, room: number): number => {
    const margin = Math.min(start >= 0 && start + size <= room ? 0 : FOOTHOLD, (room - size) / 2);
    return clamp(start, margin, room - size - margin) - start;
  };
  return panned(kept, shift(shown.x, shown.width, width), shift(shown.y, shown.height, height));
}
