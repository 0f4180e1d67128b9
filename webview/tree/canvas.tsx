// The drawing in its viewport. Panning moves one transform; the boxes are drawn again only on leaving their area.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Box, within } from "../../src/drawing/layout";
import type { Scene } from "../../src/drawing/scene";
import { Silhouette } from "../../src/drawing/tree-parts";
import { type Camera, contains, detailAt, project, type Stage, toLayout } from "../diagram/camera";
import { CameraButtons } from "../diagram/camera-buttons";
import { onClick, onPointerDown, onWheel } from "../diagram/gestures";
import { FEW_NODES, Layer } from "../diagram/layer";
import { Minimap } from "../diagram/minimap";
import { OutlineView } from "../outline/outline";
import { view } from "../state";
import { useSize } from "../use-size";
import { onKeyDown } from "./keys";
import { marks, useFollowingFocus } from "./marks";
import { matchSet } from "./search-state";
import { bringIntoView, camera, drawn, isHandled, outline, room, stage, viewport, wanted } from "./tree-state";

/** In a low viewport, the minimap of a small tree would hide more than it shows. */
function suitsMinimap({ layout, height }: Stage): boolean {
  return height >= (layout.placed.length > 31 ? 160 : 360);
}

/** The visible area with a margin, kept until the camera leaves it or closes well in. */
function useArea(visible: Box): Box {
  const area = useRef<Box | undefined>(undefined);
  const { x, y, width, height } = visible;
  if (!area.current || !contains(area.current, visible) || area.current.width > 2.5 * width) {
    area.current = { x: x - width * 0.3, y: y - height * 0.3, width: width * 1.6, height: height * 1.6 };
  }
  return area.current;
}

function Drawing({ scene, at, from }: { scene: Scene; at: Stage; from: Camera }): VNode {
  const { layout, width, height } = at;
  const projection = project(from, at);
  const { origin, scale } = projection;
  const visible = toLayout({ x: 0, y: 0, width, height }, projection);
  const area = useArea(visible);
  const detail = detailAt(from.zoom);
  const isFew = layout.placed.length <= FEW_NODES;
  const isFar = detail === "blank" && !isFew;
  useFollowingFocus();

  const boxes = useMemo(
    () => <Layer scene={scene} layout={layout} area={isFar ? undefined : area} detail={detail} marks={marks.value} />,
    [scene, layout, isFew || isFar || area, isFar, detail, marks.value],
  );
  const silhouette = useMemo(
    () =>
      isFar && (
        <Silhouette
          scene={scene}
          {...within(layout, area)}
          direction={layout.direction}
          scale={scale}
          only={matchSet.value}
        />
      ),
    [scene, layout, isFar && area, isFar && scale.x, isFar && scale.y, matchSet.value],
  );
  const shift = { transform: `translate(${Math.round(origin.x)}px, ${Math.round(origin.y)}px)` };
  const states = [isFew && "few", !isHandled.value && "gliding", matchSet.value && "searching"];
  return (
    <>
      <svg
        class={["drawing", ...states.filter(Boolean)].join(" ")}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the drawing is the tree
        role="tree"
        aria-label={`Decision tree for ${view.value?.model.target}`}
        data-detail={isFar ? "silhouette" : detail}
        {...{ onClick, onPointerDown, onWheel, onKeyDown }}
      >
        <g class="pan" style={shift}>
          {silhouette}
          <g class="world" transform={`scale(${scale.x} ${scale.y})`}>
            {boxes}
          </g>
        </g>
      </svg>
      {suitsMinimap(at) && !contains(visible, layout.bounds) && (
        <Minimap scene={scene} at={at} visible={visible} zoom={from.zoom} />
      )}
      <CameraButtons layout={layout} zoom={from.zoom} />
    </>
  );
}

function Viewed(): VNode | null {
  const [scene, at, from] = [drawn.value, stage.value, camera.value];
  if (scene && outline.value) return <OutlineView scene={scene} outline={outline.value} />;
  return scene && at && from ? <Drawing scene={scene} at={at} from={from} /> : null;
}

export function Canvas(): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const measure = (): void => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = element.current ?? {};
    if (width !== viewport.peek().width || height !== viewport.peek().height) viewport.value = { width, height };
    const tab = element.current?.closest(".tree-tab")?.getBoundingClientRect();
    const top = element.current?.getBoundingClientRect().top;
    const whole = tab && top !== undefined && { width: Math.floor(tab.width), height: Math.floor(tab.bottom - top) };
    if (whole && (whole.width !== room.peek().width || whole.height !== room.peek().height)) room.value = whole;
  };
  useLayoutEffect(measure, [useSize(element)]);
  const request = wanted.value;
  useEffect(() => {
    if (!request || outline.peek()) return;
    measure();
    bringIntoView(request.node);
    wanted.value = undefined;
  }, [request]);
  return (
    <div class="canvas" ref={element}>
      <Viewed />
    </div>
  );
}
