// The Tree tab: the drawing first, and a drawer for the selected node or for a tool.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { deferred } from "../deferred";
import { drawerShares, Sash } from "../drawer/sash";
import { scene, selected, view } from "../state";
import { useSize } from "../use-size";
import { Canvas } from "./canvas";
import { CursorRow } from "./cursor-row";
import { MemberStepper } from "./member-stepper";
import { Toolbar } from "./toolbar";
import { tool } from "./tree-state";

const NodeDetail = deferred("NodeDetail");
const SizeTool = deferred("SizeTool");
const GrowthTool = deferred("GrowthTool");

/** From this width the drawer sits beside the drawing. */
const WIDE = 860;

export function TreeTab(): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const side = useSize(element).width >= WIDE ? "beside" : "below";
  const [tree, node, ensemble] = [scene.value, selected.value, view.value?.ensemble];
  // The top's nodes are not numbered as the whole tree's will be, so nothing can be asked about them.
  const hasDrawer = view.value?.stage !== "top";
  const hasDetail = hasDrawer && !tool.value && node !== undefined;
  return (
    <div class={`tree-tab ${side}`} ref={element} style={{ "--drawer": `${drawerShares.value[side]}%` }}>
      {tree && (
        <>
          <div class="tree-main">
            {ensemble && <MemberStepper {...ensemble} />}
            <Toolbar scene={tree} />
            <Canvas />
            {!tool.value && <CursorRow />}
          </div>
          {hasDetail && <Sash side={side} room={element} />}
          {hasDetail && <NodeDetail scene={tree} id={node} />}
          {hasDrawer && tool.value === "size" && <SizeTool scene={tree} />}
          {hasDrawer && tool.value === "growth" && <GrowthTool scene={tree} />}
        </>
      )}
    </div>
  );
}
