// The panel's diagram, folded to fit a cell. It scrolls as a page does, and leaves the wheel alone.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { clamp } from "../../src/base/numbers";
import { layOut, type Placed } from "../../src/drawing/layout";
import type { Scene } from "../../src/drawing/scene";
import { Layer } from "../diagram/layer";
import { arrowActions } from "../tree/arrows";
import { byImportance, firstView } from "../tree/first-view";
import { FIRST_FOLDS, foldTest, withFolded, withOpened } from "../tree/folds";
import type { Marks } from "../tree/item";
import { lineage } from "../tree/routes";

/** The height that the first view fills. Unfolding makes the output taller. */
const FIRST_HEIGHT = 520;
/** Room for the rings and fold handles, which reach past the boxes. */
const MARGIN = 14;
/** A diagram that is too wide shrinks this far, and then scrolls. */
const LEAST_ZOOM = 0.75;

export function InlineDiagram({ scene, width }: { scene: Scene; width: number }): VNode {
  const scroller = useRef<HTMLDivElement | null>(null);
  const [folds, setFolds] = useState(FIRST_FOLDS);
  const [selected, select] = useState<number | undefined>(undefined);
  const { open } = useMemo(
    () => firstView(scene, byImportance(scene), { width, height: FIRST_HEIGHT }, "down", "diagram"),
    [scene, width],
  );
  const layout = useMemo(() => layOut(scene, "down", foldTest(scene, folds, open)), [scene, folds, open]);
  const { bounds, placed, byId } = layout;
  const fullWidth = Math.ceil(bounds.width) + 2 * MARGIN;
  const path = selected === undefined ? [] : lineage(scene, selected);
  const focusable = path.findLast((id) => byId.has(id)) ?? 0;
  const marks: Marks = { focusable, selected, path: new Set(path), lit: new Set() };

  useLayoutEffect(() => {
    const item = scroller.current?.querySelector<SVGElement>('[tabindex="0"]');
    if (!scroller.current || !item) return;
    if (selected !== undefined && scroller.current.matches(":focus-within")) item.focus({ preventScroll: true });
    // Only sideways: the notebook scrolls itself.
    const box = item.getBoundingClientRect();
    const left = box.left - scroller.current.getBoundingClientRect().left;
    if (left < 0 || left + box.width > width) scroller.current.scrollLeft += left - (width - box.width) / 2;
  }, [layout, selected]);

  const nodeOf = ({ target }: Event): Placed | undefined =>
    byId.get(Number((target as Element).closest<SVGElement>("[data-node]")?.dataset.node));
  const toggle = ({ id, folded }: Placed): void => {
    if (scene.nodes[id].children) setFolds((folded ? withOpened : withFolded)(folds, scene, id));
  };

  function onClick(event: MouseEvent): void {
    const node = nodeOf(event);
    select(node?.id);
    if (node && (node.folded || (event.target as Element).closest(".fold"))) toggle(node);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const node = nodeOf(event);
    if (!node || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const fold = (): void => toggle(node);
    const action = event.key === "Enter" ? fold : arrowActions(node, placed, select, fold)[event.key];
    if (!action) return;
    // The notebook would move to another cell.
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    <div class="scroller" ref={scroller}>
      <svg
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the drawing is the tree
        role="tree"
        aria-label={`Decision tree for ${scene.target}`}
        viewBox={`0 0 ${fullWidth} ${Math.ceil(bounds.height) + 2 * MARGIN}`}
        width={clamp(width, fullWidth * LEAST_ZOOM, fullWidth)}
        {...{ onClick, onKeyDown }}
      >
        <g transform={`translate(${Math.round(MARGIN - bounds.x)} ${Math.round(MARGIN / 2 - bounds.y)})`}>
          <Layer scene={scene} layout={layout} area={bounds} detail="full" marks={marks} />
        </g>
      </svg>
    </div>
  );
}
