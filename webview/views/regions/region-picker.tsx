// A tree's regions as a list to choose from, laid over their drawing.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { formatValue } from "../../../src/base/text";
import type { Frame } from "../../../src/drawing/chart";
import type { Scene } from "../../../src/drawing/node-text";
import { answerOf, sizeText } from "../../../src/model/headline";
import type { Regions } from "../../../src/model/views";
import { select, selected } from "../../state";
import { rectOf } from "./regions-chart";

/** Smaller regions get an element only once they are chosen, which a click or a key still does. */
const MAX_ELEMENTS = 300;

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

type Leaf = Required<Regions["boxes"][number]>;

/** The leaves from left to right, and the places among them of the largest. */
function arrange({ boxes }: Regions): { leaves: Leaf[]; largest: number[] } {
  const leaves = boxes.filter((box): box is Leaf => box.node !== undefined).sort((a, b) => a.x0 - b.x0 || a.y0 - b.y0);
  const areas = leaves.map(({ x0, x1, y0, y1 }) => (x1 - x0) * (y1 - y0));
  return { leaves, largest: [...leaves.keys()].sort((a, b) => areas[b] - areas[a]).slice(0, MAX_ELEMENTS) };
}

export function RegionPicker({ regions, frame, scene }: { regions: Regions; frame: Frame; scene: Scene }): VNode {
  const { leaves, largest } = useMemo(() => arrange(regions), [regions]);
  const at = leaves.findIndex(({ node }) => node === selected.value);
  const stop = Math.max(0, at);
  // The root holds every region, which is no use to outline.
  const within = branchOf(scene, at < 0 && selected.value === 0 ? undefined : selected.value);
  const takesFocus = useRef(false);
  useLayoutEffect(() => {
    if (takesFocus.current) document.getElementById(`region-${at}`)?.focus();
    takesFocus.current = false;
  }, [at]);
  const choose = (index: number): void => {
    if (!leaves[index] || index === at) return;
    takesFocus.current = true;
    select(leaves[index].node);
  };
  const onClick = ({ currentTarget, clientX, clientY }: MouseEvent): void => {
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    const [x, y] = [frame.x.invert(clientX - left), frame.y.invert(clientY - top)];
    choose(leaves.findIndex(({ x0, x1, y0, y1 }) => x0 <= x && x <= x1 && y0 <= y && y <= y1));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moves = { ArrowRight: stop + 1, ArrowDown: stop + 1, ArrowLeft: stop - 1, ArrowUp: stop - 1 };
    const to = { ...moves, Home: 0, End: leaves.length - 1, Enter: stop, " ": stop }[event.key];
    if (event.key === "Escape") select(undefined);
    if (to === undefined) return;
    event.preventDefault();
    choose(to);
  };
  const present = [...new Set([...largest, stop])].sort((a, b) => a - b);
  return (
    <div class="region-picker" role="listbox" aria-label="Regions" onClick={onClick} onKeyDown={onKeyDown}>
      {present.map((index) => {
        const leaf = leaves[index];
        const { x, y, width, height } = rectOf(leaf, frame);
        const node = scene.nodes[leaf.node];
        const where = [...span(regions.x, leaf.x0, leaf.x1), ...span(regions.y, leaf.y0, leaf.y1)].join(" and ");
        const label = `${answerOf(scene, node)}, ${sizeText(node)}: ${where || "everywhere"}`;
        return (
          <div
            key={index}
            id={`region-${index}`}
            role="option"
            aria-selected={index === at}
            aria-posinset={index + 1}
            aria-setsize={leaves.length}
            aria-label={label}
            title={label}
            class={within[leaf.node] ? "within" : undefined}
            style={{ left: `${x}px`, top: `${y}px`, width: `${width + 1}px`, height: `${height + 1}px` }}
            tabIndex={index === stop ? 0 : -1}
          />
        );
      })}
    </div>
  );
}
