// The whole tree in a corner, with a frame around the part in view. The keyboard pans with Shift and the arrows.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { clamp } from "../../src/base/numbers";
import type { Box } from "../../src/drawing/layout";
import type { Scene } from "../../src/drawing/scene";
import { Silhouette } from "../../src/drawing/tree-parts";
import { dragging } from "../dragging";
import { focusTree } from "../tree/marks";
import { matchSet } from "../tree/search-state";
import { aimAt } from "../tree/tree-state";
import { pinned, type Stage, toLayout, toScreen } from "./camera";

const PADDING = 4;
const SIZES = { down: { width: 116, height: 60 }, right: { width: 68, height: 100 } };

export function Minimap({ scene, at, visible, zoom }: { scene: Scene; at: Stage; visible: Box; zoom: number }): VNode {
  const { bounds, placed, direction } = at.layout;
  const { width, height } = SIZES[direction];
  const scale = { x: (width - 2 * PADDING) / bounds.width, y: (height - 2 * PADDING) / bounds.height };
  const origin = { x: PADDING - bounds.x * scale.x, y: PADDING - bounds.y * scale.y };
  const picture = useMemo(
    () => (
      <svg width={width} height={height} aria-hidden="true">
        <g transform={`translate(${Math.round(origin.x)} ${origin.y})`}>
          <Silhouette
            scene={scene}
            nodes={placed}
            edges={placed}
            direction={direction}
            scale={scale}
            only={matchSet.value}
          />
        </g>
      </svg>
    ),
    [at.layout, matchSet.value],
  );
  const shown = toScreen(visible, { origin, scale });
  const [left, top] = [clamp(shown.x, 0, width - 4), clamp(shown.y, 0, height - 4)];
  const frame = {
    transform: `translate(${left}px, ${top}px)`,
    width: `${clamp(shown.x + shown.width - left, 4, width - left)}px`,
    height: `${clamp(shown.y + shown.height - top, 4, height - top)}px`,
  };
  const centreOn = (x: number, y: number): void => {
    const point = toLayout({ x, y, width: 0, height: 0 }, { origin, scale });
    aimAt(pinned(point, { x: at.width / 2, y: at.height / 2 }, zoom, at), "jump");
  };
  return (
    <div class="minimap" aria-hidden="true" {...dragging(centreOn)} onPointerUp={focusTree}>
      {picture}
      <div class="frame" style={frame} />
    </div>
  );
}
