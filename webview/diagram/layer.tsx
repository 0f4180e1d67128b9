// The boxes and edges of one area of the layout, as an accessible tree.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../../src/base/text";
import { type Box, type Direction, type Layout, type Placed, within } from "../../src/drawing/layout";
import { describeNode } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import { round, textWidth } from "../../src/drawing/text";
import { type Detail, Edge, NodeBox } from "../../src/drawing/tree-parts";
import { itemAttributes, type Marks } from "../tree/item";
import { routeTo } from "../tree/routes";

/** Up to this many nodes are all in the page, wherever the camera is, and glide when the tree changes. */
export const FEW_NODES = 160;

/** The handle that folds a node by mouse. The keyboard folds with the arrows. */
function FoldHandle({ scene, node, direction, detail }: Omit<ItemProps, "marks">): VNode {
  const text = node.folded ? `+${formatCount(scene.leafCounts[node.id])}` : "−";
  const width = Math.max(16, Math.ceil(textWidth(text, 11)) + 10);
  const size = detail === "full" ? 1 : 1.7;
  const [x, y] =
    direction === "down"
      ? [node.width / 2, node.height + 8 * size - 3]
      : [node.width + (width / 2) * size - 3, node.height / 2];
  return (
    <g class="fold" transform={`translate(${x} ${y}) scale(${size})`}>
      <title>{node.folded ? `Unfold ${text.slice(1)} leaves` : "Fold"}</title>
      <rect x={-width / 2} y={-8} width={width} height={16} rx={8} />
      <text y={4}>{text}</text>
    </g>
  );
}

interface ItemProps {
  scene: Scene;
  node: Placed;
  direction: Direction;
  detail: Detail;
  marks: Marks;
}

function Item({ scene, node, direction, detail, marks }: ItemProps): VNode {
  const { id, width, height, folded } = node;
  const hasChildren = scene.nodes[id].children !== undefined;
  const [description, box] = useMemo(
    () => [describeNode(scene, id), <NodeBox key="box" scene={scene} node={node} detail={detail} />] as const,
    [scene, id, detail],
  );
  return (
    <g {...itemAttributes(scene, node, marks, "node")} transform={`translate(${round(node.x)} ${round(node.y)})`}>
      {/* The tooltip, and the name that a screen reader says. */}
      <title>{description.join(",\n")}</title>
      <rect class="ring" x={-3} y={-3} width={width + 6} height={height + 6} rx={8} />
      {box}
      {hasChildren && (folded || detail !== "blank") && <FoldHandle {...{ scene, node, direction, detail }} />}
    </g>
  );
}

interface LayerProps {
  scene: Scene;
  layout: Layout;
  /** Without one, only the focusable node is drawn. */
  area?: Box;
  detail: Detail;
  marks: Marks;
}

export function Layer({ scene, layout, area, detail, marks }: LayerProps): VNode {
  const { placed, direction, byId } = layout;
  const isFew = placed.length <= FEW_NODES;
  const { nodes, edges } = !area
    ? { nodes: [], edges: [] }
    : isFew
      ? { nodes: placed, edges: placed }
      : within(layout, area);
  const focusable = byId.get(marks.focusable);
  const items = focusable && !nodes.includes(focusable) ? [...nodes, focusable] : nodes;
  // A route names the same box in the next tree, where a number does not.
  const keyOf = ({ id }: Placed): string | number => (isFew ? routeTo(scene, id) : id);
  const isLit = ({ id }: Placed): boolean => marks.lit.has(id) || marks.path.has(id);
  return (
    <>
      {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: a group takes no focus; each node's label names its edge */}
      <g class="edges" aria-hidden="true">
        {edges.map((node) => (
          <Edge key={keyOf(node)} scene={scene} node={node} detail={detail} direction={direction} lit={isLit(node)} />
        ))}
      </g>
      {items.map((node) => (
        <Item key={keyOf(node)} scene={scene} node={node} direction={direction} detail={detail} marks={marks} />
      ))}
    </>
  );
}
