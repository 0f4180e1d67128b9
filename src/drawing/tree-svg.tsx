// A whole tree with its legend as the text of a standalone SVG, for the SVG, PNG and HTML exports.
import type { VNode } from "preact";
import { pngScale } from "../base/png-size";
import { countOf } from "../base/text";
import type { SavedModel } from "../model/format/schema";
import { countLeaves, treeDepth } from "../model/nodes";
import type { Criterion } from "../model/options";
import type { Group } from "../model/views";
import { Picture, svgText } from "./chart";
import { inks, useInk } from "./ink";
import { type Box, type Direction, layOut, type Placed } from "./layout";
import { Label, Legend, layOutLegend } from "./marks";
import { describeNode } from "./node-text";
import { type Scene, sceneOf } from "./scene";
import { KEY_HEIGHT, ShadingKey, shadingKeyText } from "./shading-key";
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
  /** Lines to go under the heading. */
  notes?: readonly string[];
  /** A tree too large for a PNG is then refused before it is drawn. */
  isForPng?: boolean;
  /** Takes the text a piece at a time, so that it is never held whole. What is returned is then only its ending. */
  write?(piece: string): void;
}

const MARGIN = 16;
const NOTE_HEIGHT = 16;
const MIN_WIDTH = 320;
/** Nodes are written so many at a time. The elements of a whole large tree would take many times its text's memory. */
const BATCH = 20;
const ENDING = "</g></svg>";

/** All but the nodes and edges, which go into its last group. */
function Sheet({ scene, bounds, notes }: { scene: Scene; bounds: Box; notes: readonly string[] }): VNode {
  const ink = useInk();
  const inner = Math.ceil(Math.max(MIN_WIDTH, bounds.width));
  const legendWidth = Math.min(inner, 900);
  const key = shadingKeyText(scene, inner);
  const legendTop = MARGIN + 20 + notes.length * NOTE_HEIGHT;
  const keyTop = legendTop + layOutLegend(scene.classes, legendWidth).height;
  const top = keyTop + (key ? KEY_HEIGHT : 0) + 14;
  const width = inner + 2 * MARGIN;
  const height = Math.ceil(top + bounds.height + MARGIN / 2);
  const heading = `${scene.target}: ${countOf(countLeaves(scene.nodes), "leaf", "leaves")}, depth ${treeDepth(scene.nodes)}`;
  return (
    <Picture width={width} height={height} label={`Decision tree for ${heading}`}>
      <rect width={width} height={height} fill={ink.background} />
      <Label text={heading} x={MARGIN} y={MARGIN + 12} size={13} bold color={ink.text} maxWidth={inner} />
      {notes.map((note, at) => (
        <Label key={at} text={note} x={MARGIN} y={MARGIN + 12 + (at + 1) * NOTE_HEIGHT} maxWidth={inner} />
      ))}
      <Legend classes={scene.classes} x={MARGIN} y={legendTop} width={legendWidth} />
      {scene.shading && key && (
        <g transform={`translate(${MARGIN} ${keyTop})`}>
          <ShadingKey shading={scene.shading} text={key} />
        </g>
      )}
      <g transform={`translate(${round((width - bounds.width) / 2 - bounds.x)} ${round(top - bounds.y)})`} />
    </Picture>
  );
}

/** Draws `model.nodes`: for an ensemble, put one member's nodes there. */
export function treeSvg(
  model: SavedModel,
  { theme = "light", direction = "down", criterion, heldOut, notes = [], isForPng, write }: TreeSvgOptions = {},
): string {
  const scene = sceneOf(model, criterion, heldOut);
  const { placed, bounds } = layOut(scene, direction);
  if (isForPng) pngScale(bounds.width, bounds.height);
  const edge = (node: Placed): VNode => <Edge scene={scene} node={node} detail="full" direction={direction} />;
  const box = (node: Placed): VNode => (
    <g class="node" transform={`translate(${round(node.x)} ${round(node.y)})`}>
      <title>{describeNode(scene, node.id).map(oneLine).join("\n")}</title>
      <NodeBox scene={scene} node={node} detail="full" />
    </g>
  );
  let svg = "";
  const add = write ?? ((piece: string): string => (svg += piece));
  add(svgText(<Sheet scene={scene} bounds={bounds} notes={notes} />, inks[theme]).slice(0, -ENDING.length));
  for (const draw of [edge, box]) {
    for (let from = 0; from < placed.length; from += BATCH) {
      const texts = placed.slice(from, from + BATCH).map((node) => svgText(draw(node), inks[theme]));
      // Joining makes one flat string of what was a rope of every tag and attribute.
      add(texts.join(""));
    }
  }
  return svg + ENDING;
}
