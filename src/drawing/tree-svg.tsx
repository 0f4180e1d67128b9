// A whole tree with its legend as the text of a standalone SVG, for the SVG, PNG and HTML exports.
import type { VNode } from "preact";
import { countOf } from "../base/text";
import type { SavedModel } from "../model/format/schema";
import { countLeaves, treeDepth } from "../model/nodes";
import type { Criterion } from "../model/options";
import type { Group } from "../model/views";
import { Picture, svgText } from "./chart";
import { inks, useInk } from "./ink";
import { type Direction, layOut } from "./layout";
import { Label, Legend, layOutLegend } from "./marks";
import { describeNode, type Scene, sceneOf } from "./node-text";
import { oneLine, round } from "./text";
import { Edge, NodeBox } from "./tree-parts";

export interface TreeSvgOptions {
  /** Default: light. */
  theme?: "light" | "dark";
  /** Default: down. */
  direction?: Direction;
  /** Default: the one in the model's options. */
  criterion?: Criterion;
  heldOut?: readonly Group[];
}

const MARGIN = 16;
const MIN_WIDTH = 320;

function WholeTree({ scene, target, direction }: { scene: Scene; target: string; direction: Direction }): VNode {
  const ink = useInk();
  const { placed, bounds } = layOut(scene, direction);
  const inner = Math.ceil(Math.max(MIN_WIDTH, bounds.width));
  const legendWidth = Math.min(inner, 900);
  const top = MARGIN + 34 + layOutLegend(scene.classes, legendWidth).height;
  const width = inner + 2 * MARGIN;
  const height = Math.ceil(top + bounds.height + MARGIN / 2);
  const heading = `${target}: ${countOf(countLeaves(scene.nodes), "leaf", "leaves")}, depth ${treeDepth(scene.nodes)}`;
  return (
    <Picture width={width} height={height} label={`Decision tree for ${heading}`}>
      <rect width={width} height={height} fill={ink.background} />
      <Label text={heading} x={MARGIN} y={MARGIN + 12} size={13} bold color={ink.text} maxWidth={inner} />
      <Legend classes={scene.classes} x={MARGIN} y={MARGIN + 20} width={legendWidth} />
      <g transform={`translate(${round((width - bounds.width) / 2 - bounds.x)} ${round(top - bounds.y)})`}>
        {placed.map((node) => (
          <Edge key={node.id} scene={scene} node={node} detail="full" direction={direction} />
        ))}
        {placed.map((node) => (
          <g key={node.id} class="node" transform={`translate(${round(node.x)} ${round(node.y)})`}>
            <title>{describeNode(scene, node.id).map(oneLine).join("\n")}</title>
            <NodeBox scene={scene} node={node} detail="full" />
          </g>
        ))}
      </g>
    </Picture>
  );
}

/** Draws `model.nodes`: for an ensemble, put one member's nodes there. */
export function treeSvg(
  model: SavedModel,
  { theme = "light", direction = "down", criterion, heldOut }: TreeSvgOptions = {},
): string {
  return svgText(
    <WholeTree scene={sceneOf(model, criterion, heldOut)} target={model.target} direction={direction} />,
    inks[theme],
  );
}
