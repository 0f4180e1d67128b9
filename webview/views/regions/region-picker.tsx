// A tree's regions as a list to choose from, laid over their drawing.
import type { VNode } from "preact";
import { countOf } from "../../../src/base/text";
import type { Frame } from "../../../src/drawing/chart";
import type { Scene } from "../../../src/drawing/node-text";
import type { Regions } from "../../../src/model/views";
import { formatValue, predictionOf } from "../../../src/model/words";
import { select, selected } from "../../state";
import { rectOf } from "./regions-chart";

function span({ column, type, min, max }: Regions["x"], from: number, to: number): string[] {
  if (from <= min && to >= max) return [];
  if (to >= max) return [`${column} > ${formatValue(from, type)}`];
  return [`${from > min ? `${formatValue(from, type)} < ` : ""}${column} ≤ ${formatValue(to, type)}`];
}

/** Marks the nodes at and below `top`. A child comes after its parent, so one pass does it. */
function branchOf({ parents }: Scene, top: number | undefined): Uint8Array {
  const within = new Uint8Array(parents.length);
  for (let id = top ?? parents.length; id < parents.length; id++)
    within[id] = id === top ? 1 : (within[parents[id]] ?? 0);
  return within;
}

export function RegionPicker({ regions, frame, scene }: { regions: Regions; frame: Frame; scene: Scene }): VNode {
  const leaves = regions.boxes
    .flatMap(({ node, ...box }) => (node === undefined ? [] : [{ node, ...box }]))
    .sort((a, b) => a.x0 - b.x0 || a.y0 - b.y0);
  const at = leaves.findIndex(({ node }) => node === selected.value);
  // The root holds every region, which is no use to outline.
  const within = branchOf(scene, at < 0 && selected.value === 0 ? undefined : selected.value);
  const onKeyDown = (event: KeyboardEvent, from: number): void => {
    const last = leaves.length - 1;
    const moves = { ArrowRight: from + 1, ArrowDown: from + 1, ArrowLeft: from - 1, ArrowUp: from - 1 };
    const to = { ...moves, Home: 0, End: last, Enter: from, " ": from }[event.key];
    if (event.key === "Escape") select(undefined);
    if (to === undefined) return;
    event.preventDefault();
    if (!leaves[to]) return;
    select(leaves[to].node);
    document.getElementById(`region-${to}`)?.focus();
  };
  return (
    <div class="region-picker" role="listbox" aria-label="Regions">
      {leaves.map((leaf, index) => {
        const { x, y, width, height } = rectOf(leaf, frame);
        const node = scene.nodes[leaf.node];
        const where = [...span(regions.x, leaf.x0, leaf.x1), ...span(regions.y, leaf.y0, leaf.y1)].join(" and ");
        const label = `${predictionOf(node, scene.classes)}, ${countOf(node.rows, "row")}: ${where || "everywhere"}`;
        return (
          <div
            key={index}
            id={`region-${index}`}
            role="option"
            aria-selected={index === at}
            aria-label={label}
            title={label}
            class={within[leaf.node] ? "within" : undefined}
            style={{ left: `${x}px`, top: `${y}px`, width: `${width + 1}px`, height: `${height + 1}px` }}
            tabIndex={index === Math.max(0, at) ? 0 : -1}
            onClick={() => select(leaf.node)}
            onKeyDown={(event) => onKeyDown(event, index)}
          />
        );
      })}
    </div>
  );
}
