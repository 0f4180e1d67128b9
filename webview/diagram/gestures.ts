// The mouse on the drawing: drag to pan, wheel or pinch to zoom, click to select or fold.
import { least } from "d3-array";
import { within } from "../../src/drawing/layout";
import { focusTree } from "../tree/marks";
import { aimAt, camera, closeDrawer, inspect, stage, toggleFold, tool, zoomBy } from "../tree/tree-state";
import { detailAt, type Point, panned, project, toLayout, toScreen } from "./camera";

/** A press that moves less is a click. */
const DRAG_PIXELS = 4;
/** More than the gap between a silhouette's levels. */
const REACH_PIXELS = 10;

function pixelOf(event: MouseEvent): Point {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** Far out, a node is a speck or has no element at all, so the layout is asked for the nearest. */
function nodeNear({ x, y }: Point): number | undefined {
  if (!camera.value || !stage.value || detailAt(camera.value.zoom) !== "blank") return undefined;
  const projection = project(camera.value, stage.value);
  const around = { x: x - REACH_PIXELS, y: y - REACH_PIXELS, width: 2 * REACH_PIXELS, height: 2 * REACH_PIXELS };
  return least(within(stage.value.layout, toLayout(around, projection)).nodes, (node) => {
    const box = toScreen(node, projection);
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
  })?.id;
}

function click(event: MouseEvent): void {
  const target = event.target as Element;
  const item = target.closest<SVGElement>("[data-node]");
  const id = item ? Number(item.dataset.node) : nodeNear(pixelOf(event));
  if (id !== undefined) (target.closest(".fold") ? toggleFold : inspect)(id);
  else if (!tool.value) closeDrawer();
}

let hasDragged = false;

export function onPointerDown(press: PointerEvent): void {
  const surface = press.currentTarget as SVGElement;
  const start = camera.value;
  hasDragged = false;
  if (!start || press.button > 1) return;
  const gesture = new AbortController();
  const move = (event: PointerEvent): void => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!event.buttons) gesture.abort();
    if (!event.buttons || (!hasDragged && Math.hypot(x, y) < DRAG_PIXELS)) return;
    // Not at the press: a captured pointer would take the click away from the node.
    if (!hasDragged) surface.setPointerCapture(event.pointerId);
    hasDragged = true;
    aimAt(panned(start, x, y), "drag");
  };
  surface.addEventListener("pointermove", move, gesture);
  for (const type of ["pointerup", "pointercancel"]) {
    const release = (): void => {
      gesture.abort();
      if (hasDragged && camera.value) aimAt(camera.value, "jump");
    };
    surface.addEventListener(type, release, gesture);
  }
}

export function onClick(event: MouseEvent): void {
  if (!hasDragged) click(event);
  hasDragged = false;
  // A press on the background or a silhouette has left the focus on the page, where no key works.
  focusTree();
}

export function onWheel(event: WheelEvent): void {
  event.preventDefault();
  if (!camera.value) return;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey) {
    aimAt(panned(camera.value, -(event.deltaX || event.deltaY), 0), "jump");
    return;
  }
  // A pinch arrives as a wheel with Ctrl, in far smaller steps.
  const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
  zoomBy(2 ** (-event.deltaY * (isPinch ? 0.02 : 0.003)), pixelOf(event));
}
