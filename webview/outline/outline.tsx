// The tree as an outline that scrolls. Only the lines in view are in the page, and the selected node's path stays there.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Outline, type OutlineRow, ROW_HEIGHT } from "../../src/drawing/outline";
import type { Scene } from "../../src/drawing/scene";
import { FoldAllButton } from "../diagram/camera-buttons";
import { onKeyDown } from "../tree/keys";
import { marks, useFollowingFocus } from "../tree/marks";
import { inspect, outlineScroll, toggleFold, wanted } from "../tree/tree-state";
import { useSize } from "../use-size";
import { gridOf } from "./grid";
import { Row } from "./row";

/** Lines beyond those in view, so that scrolling shows no gap. */
const SPARE_ROWS = 60;

/** The nodes above one, as many of the nearest as leave it room, from the top down. */
function pinnedAbove(row: OutlineRow | undefined, lines: number): OutlineRow[] {
  const above: OutlineRow[] = [];
  for (let node = row?.parent; node && above.length < lines - 1; node = node.parent) above.push(node);
  return above.reverse();
}

function onClick({ target }: MouseEvent): void {
  const item = (target as Element).closest<HTMLElement>("[data-node]");
  if (item) ((target as Element).closest(".fold") ? toggleFold : inspect)(Number(item.dataset.node));
}

export function OutlineView({ scene, outline }: { scene: Scene; outline: Outline }): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const { width, height } = useSize(element);
  const [firstInView, setFirstInView] = useState(0);
  const { placed, byId } = outline;
  const grid = useMemo(() => gridOf(scene, outline, width), [scene, outline, width]);
  const linesIn = (pixels: number): number => Math.floor(pixels / ROW_HEIGHT) - 1;
  const current = byId.get(marks.value.selected ?? -1);
  const pinned = pinnedAbove(current, linesIn(height));
  useFollowingFocus();

  const [request, restored] = [wanted.value, outlineScroll.value];
  useLayoutEffect(() => element.current?.scrollTo({ top: restored }), [restored, width > 0]);
  useEffect(() => {
    const [scroller, row] = [element.current, request ? byId.get(request.node) : current];
    wanted.value = undefined;
    if (!scroller || !row) return;
    const lines = linesIn(scroller.clientHeight);
    const highest = (row.at - pinnedAbove(row, lines).length) * ROW_HEIGHT;
    // Its first branches too, where there is room.
    const lowest = (row.at + (scene.nodes[row.id].children ? 4 : 2)) * ROW_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = Math.min(highest, Math.max(lowest, scroller.scrollTop));
  }, [request, scene, current?.id, height]);

  const near = placed.slice(Math.max(0, firstInView - SPARE_ROWS), firstInView + linesIn(height) + SPARE_ROWS);
  const rows = [...new Set([...near, ...pinned, byId.get(marks.value.focusable) ?? placed[0]])].sort(
    (a, b) => a.at - b.at,
  );
  const template = [grid.conditions, grid.bar, ...grid.columns.map((column) => column.width)];
  return (
    <div
      class={scene.shading ? "tree-outline" : "tree-outline many-classes"}
      ref={element}
      style={{ "--columns": template.map((pixels) => `${pixels}px`).join(" "), "--row": `${ROW_HEIGHT}px` }}
      onScroll={({ currentTarget }) => setFirstInView(Math.floor(currentTarget.scrollTop / ROW_HEIGHT / 10) * 10)}
      onScrollEnd={({ currentTarget }) => {
        outlineScroll.value = currentTarget.scrollTop;
      }}
    >
      <div class="outline-head">
        <FoldAllButton placed={placed} />
        {grid.columns.map(({ kind, heading }) => (
          <span key={kind} class={kind} aria-hidden="true">
            {heading}
          </span>
        ))}
      </div>
      <div
        role="tree"
        aria-label={`Decision tree for ${scene.target}`}
        style={{ height: `${placed.length * ROW_HEIGHT}px` }}
        {...{ onClick, onKeyDown }}
      >
        {width > 0 &&
          rows.map((row) => {
            // A pinned line slides down its slot, which ends where the path is stacked right above the selected line.
            const pin = pinned.indexOf(row);
            const last = current && pin >= 0 ? current.at - pinned.length + pin : row.at;
            const slot = {
              top: `${row.at * ROW_HEIGHT}px`,
              height: `${(last - row.at + 1) * ROW_HEIGHT}px`,
              "--pin": pin + 1,
            };
            return (
              <div key={row.id} class={pin < 0 ? "slot" : "slot pinned"} style={slot}>
                <Row scene={scene} row={row} grid={grid} marks={marks.value} />
              </div>
            );
          })}
      </div>
    </div>
  );
}
