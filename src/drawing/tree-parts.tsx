// A tree's boxes and edges at three levels of detail, and its silhouette for when they are too small to tell apart.
import type { VNode } from "preact";
import { predictedClass, shareOfRows } from "../model/headline";
import { shortLabel } from "../model/short-conditions";
import { useInk } from "./ink";
import { type Direction, edgeEnds, edgeLabelBox, type Placed } from "./layout";
import { ClassBar, ClassMark, LABEL_SIZE } from "./marks";
import { LINE_HEIGHT, MARK_WIDTH, PADDING, TITLE_SIZE } from "./node-text";
import { barShare, nodeShade, type Scene } from "./scene";
import { fitText, round, rulerOf, textWidth } from "./text";

/** `brief` has only the question or the prediction, in larger type; `blank` has only the colours. */
export type Detail = "full" | "brief" | "blank";

const MAX_EDGE_WIDTH = 12;
const BRIEF_SIZE = 21;
const LEAST_BRIEF_SIZE = 15;
const PENCIL = "M0 10l1-3.5 6.5-6.5 2.5 2.5-6.5 6.5z";

interface PartProps {
  scene: Scene;
  node: Placed;
  detail: Detail;
}

/** The edge into a node, as wide as its share of all rows. */
export function Edge({
  scene,
  node,
  detail,
  direction,
  lit,
}: PartProps & { direction: Direction; lit?: boolean }): VNode | null {
  const ink = useInk();
  if (!node.parent) return null;
  const [x0, y0, x1, y1] = edgeEnds(node.parent, node, direction, detail === "full").map(round);
  const bend = round(direction === "down" ? (y0 + y1) / 2 : x1 - 22);
  const path =
    direction === "down"
      ? `M${x0} ${y0}C${x0} ${bend} ${x1} ${bend} ${x1} ${y1}`
      : `M${x0} ${y0}H${bend - 22}C${bend} ${y0} ${bend} ${y1} ${x1} ${y1}`;
  const share = shareOfRows(scene, scene.nodes[node.id]);
  const label = edgeLabelBox(node, direction);
  const isCentred = direction === "down";
  return (
    <g class={lit ? "edge lit" : "edge"}>
      <path
        d={path}
        fill="none"
        stroke={lit ? ink.accent : ink.line}
        stroke-width={round(Math.max(lit ? 2 : 1.2, share * MAX_EDGE_WIDTH))}
      />
      {detail === "full" && (
        <text
          transform={`translate(${round(label.x + (isCentred ? label.width / 2 : 0))} ${round(label.y + 12)})`}
          text-anchor={isCentred ? "middle" : undefined}
          font-size={LABEL_SIZE}
          fill={ink.text}
        >
          {node.text.edge}
        </text>
      )}
    </g>
  );
}

function FullText({ scene, node: { id, text } }: Omit<PartProps, "detail">): VNode {
  const ink = useInk();
  const { split, counts } = scene.nodes[id];
  return (
    <>
      {split?.manual && <path class="manual" d={PENCIL} transform={`translate(${PADDING} 7)`} fill={ink.accent} />}
      {!split && counts && <ClassMark index={predictedClass(scene, scene.nodes[id])} x={PADDING + 5} y={13} />}
      {!split && !counts && <circle cx={PADDING + 5} cy={13} r={4.5} fill={nodeShade(scene, scene.nodes[id]).color} />}
      <text
        x={PADDING + (!split || split.manual ? MARK_WIDTH : 0)}
        y={17}
        font-size={TITLE_SIZE}
        font-weight={600}
        fill={ink.text}
      >
        {text.title}
      </text>
      {text.lines.map((line, at) => (
        <text key={at} x={PADDING} y={32 + at * LINE_HEIGHT} font-size={LABEL_SIZE} fill={at ? ink.muted : ink.text}>
          {line}
        </text>
      ))}
    </>
  );
}

function BriefText({ scene, node: { id, text, width, height } }: Omit<PartProps, "detail">): VNode {
  const ink = useInk();
  const { split } = scene.nodes[id];
  const room = width - 8;
  const first = split && !split.multiway && { rule: split, branch: 0, type: scene.types.get(split.column) };
  const lines = [
    split ? split.column : text.title,
    ...(first ? [shortLabel(first, room, rulerOf(LEAST_BRIEF_SIZE))] : []),
  ];
  return (
    <>
      {lines.map((line, at) => {
        const size = Math.floor(Math.max(LEAST_BRIEF_SIZE, Math.min(BRIEF_SIZE, room / textWidth(line, 1))));
        const y = (height - 10) / 2 + 7 + (at - (lines.length - 1) / 2) * BRIEF_SIZE;
        return (
          <text key={at} x={width / 2} y={y} text-anchor="middle" font-size={size} fill={ink.text}>
            {fitText(line, room, size, false, scene.splitColumns)}
          </text>
        );
      })}
    </>
  );
}

/** A node's box with its corner at the origin. It is tinted by its rate or its number; among many classes only a leaf is. */
export function NodeBox({ scene, node, detail }: PartProps): VNode {
  const ink = useInk();
  const { width, height } = node;
  const data = scene.nodes[node.id];
  const { color, strength } = nodeShade(scene, data);
  const isTinted = !data.split || scene.shading !== undefined;
  const counts = data.rowCounts ?? data.counts;
  const thickness = detail === "blank" ? height - 2 * PADDING : 5;
  const bar = { x: PADDING, y: height - PADDING - thickness + 1, width: width - 2 * PADDING, height: thickness };
  return (
    <>
      <rect width={width} height={height} rx={5} fill={data.split ? ink.card : ink.background} />
      <rect
        class="outline"
        width={width}
        height={height}
        rx={5}
        fill={isTinted ? color : "none"}
        fill-opacity={Math.round(4 + (scene.shading ? 24 * Math.sqrt(strength) : 12 * strength)) / 100}
        stroke={data.split ? ink.line : color}
        stroke-dasharray={data.split?.manual || data.stop === "manual" ? "5 3" : undefined}
      />
      {detail === "full" && <FullText scene={scene} node={node} />}
      {detail === "brief" && <BriefText scene={scene} node={node} />}
      {counts ? (
        <ClassBar counts={counts} {...bar} />
      ) : (
        <>
          <rect {...bar} fill={ink.grid} />
          <rect {...bar} width={round(Math.max(3, bar.width * Math.min(1, barShare(scene, data))))} fill={color} />
        </>
      )}
    </>
  );
}

interface SilhouetteProps {
  scene: Scene;
  nodes: readonly Placed[];
  edges: readonly Placed[];
  direction: Direction;
  /** Pixels for each unit of the layout. Marks that would land on the same pixels are drawn once. */
  scale: { x: number; y: number };
  /** Colours only these nodes. */
  only?: ReadonlySet<number>;
}

/** Any number of nodes as a few paths, in pixels: one for the edges, and one for each colour. */
export function Silhouette({ scene, nodes, edges, direction, scale, only }: SilhouetteProps): VNode {
  const ink = useInk();
  const lines = new Set<string>();
  for (const node of edges) {
    if (!node.parent) continue;
    const [x0, y0, x1, y1] = edgeEnds(node.parent, node, direction, false);
    if (Math.abs(direction === "down" ? (x1 - x0) * scale.x : (y1 - y0) * scale.y) < 2) continue;
    lines.add(
      `M${Math.round(x0 * scale.x)} ${Math.round(y0 * scale.y)}L${Math.round(x1 * scale.x)} ${Math.round(y1 * scale.y)}`,
    );
  }
  const taken = new Set<number>();
  // The plain ones come first, to lie beneath.
  const paths = new Map([[ink.grid, ""]]);
  for (const node of nodes) {
    const x = Math.round(node.x * scale.x);
    const y = Math.round(node.y * scale.y);
    const isPlain = only !== undefined && !only.has(node.id);
    const cell = (x >> 1) * 2 ** 26 + (y >> 1) + (isPlain ? 0.5 : 0);
    if (taken.has(cell)) continue;
    taken.add(cell);
    const width = Math.max(2, Math.floor(node.width * scale.x));
    const color = isPlain ? ink.grid : nodeShade(scene, scene.nodes[node.id]).color;
    paths.set(
      color,
      `${paths.get(color) ?? ""}M${x} ${y}h${width}v${Math.max(2, Math.floor(node.height * scale.y))}h${-width}z`,
    );
  }
  return (
    <g class="silhouette">
      <path d={Array.from(lines).join("")} fill="none" stroke={ink.line} />
      {Array.from(paths, ([color, path]) => (
        <path key={color} d={path} fill={color} shape-rendering="crispEdges" />
      ))}
    </g>
  );
}
