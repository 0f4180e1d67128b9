// The Tree tab.
import type { VNode } from "preact";
import { Edge, NodeBox } from "../../src/drawing/tree-parts";
import { scene } from "../state";
import { layout } from "./tree-state";

export function TreeTab(): VNode | null {
  const [tree, drawn] = [scene.value, layout.value];
  if (!tree || !drawn) return null;
  const { x, y, width, height } = drawn.bounds;
  return (
    // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the drawing is the tree
    <svg class="drawing" viewBox={`${x} ${y} ${width} ${height}`} role="tree" aria-label="Decision tree">
      {drawn.placed.map((node) => (
        <g key={node.id}>
          <Edge scene={tree} node={node} detail="full" direction={drawn.direction} />
          <g role="treeitem" tabIndex={-1} transform={`translate(${node.x} ${node.y})`}>
            <NodeBox scene={tree} node={node} detail="full" />
          </g>
        </g>
      ))}
    </svg>
  );
}
