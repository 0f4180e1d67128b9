// The keyboard on the diagram and the outline.
import type { Listed } from "../../src/drawing/layout";
import { panned } from "../diagram/camera";
import { selected } from "../state";
import { arrowActions } from "./arrows";
import { openSearch } from "./search-state";
import { aimAt, camera, closeDrawer, foldEverything, inspect, listing, toggleFold, zoomBy } from "./tree-state";

export const ZOOM_STEP = 1.4;
const PAN_PIXELS = 80;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function actionFor(
  { key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent,
  node: Listed,
  placed: Listed[],
): (() => void) | undefined {
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === "f" && !shiftKey ? openSearch : undefined;
  const from = camera.value;
  if (shiftKey && PANS[key] && from)
    return () => aimAt(panned(from, PANS[key][0] * PAN_PIXELS, PANS[key][1] * PAN_PIXELS));
  const enter = (): void =>
    selected.value === node.id ? document.getElementById("drawer")?.focus() : inspect(node.id);
  const actions: Record<string, () => void> = {
    ...arrowActions(node, placed, inspect, () => toggleFold(node.id)),
    Enter: enter,
    " ": () => inspect(node.id),
    Escape: closeDrawer,
    "+": () => zoomBy(ZOOM_STEP),
    "=": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
    "0": () => aimAt("fitted"),
    "*": () => foldEverything("none"),
    "/": openSearch,
  };
  return actions[key];
}

export function onKeyDown(event: KeyboardEvent): void {
  const id = (event.target as Element).closest<SVGElement>("[data-node]")?.dataset.node;
  const node = listing.value?.byId.get(Number(id ?? 0));
  const action = node && listing.value && actionFor(event, node, listing.value.placed);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
