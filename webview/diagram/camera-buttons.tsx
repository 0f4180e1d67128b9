// The buttons that float over the drawing.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Layout, Listed } from "../../src/drawing/layout";
import { IconButton } from "../controls";
import { ZOOM_STEP } from "../tree/keys";
import { aimAt, foldEverything, tool, turn, zoomBy } from "../tree/tree-state";

export function FoldAllButton({ placed }: { placed: readonly Listed[] }): VNode {
  const hasFolds = useMemo(() => placed.some((node) => node.folded), [placed]);
  return (
    <IconButton
      icon={hasFolds ? "expand-all" : "collapse-all"}
      label={hasFolds ? "Unfold all" : "Fold all"}
      disabled={tool.value === "growth"}
      onClick={() => foldEverything(hasFolds ? "none" : "all")}
    />
  );
}

export function CameraButtons({ layout, zoom }: { layout: Layout; zoom: number }): VNode {
  return (
    <div class="camera-buttons">
      <IconButton icon="zoom-out" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
      <span class="zoom">{zoom < 0.01 ? "<1" : Math.round(zoom * 100)}%</span>
      <IconButton icon="zoom-in" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
      <IconButton icon="screen-full" label="Fit" onClick={() => aimAt("fitted")} />
      <FoldAllButton placed={layout.placed} />
      <IconButton
        icon="type-hierarchy-sub"
        label="Left to right"
        pressed={layout.direction === "right"}
        onClick={turn}
      />
    </div>
  );
}
