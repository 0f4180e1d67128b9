// One line of the outline: the branches that pass it, its condition, its bar and its numbers.
import type { VNode } from "preact";
import { formatCount } from "../../src/base/text";
import { ClassMark } from "../../src/drawing/marks";
import { describeNode } from "../../src/drawing/node-text";
import { type OutlineRow, ROW_HEIGHT, rowCondition } from "../../src/drawing/outline";
import { barShare, nodeShade, type Scene } from "../../src/drawing/scene";
import { round, textWidth } from "../../src/drawing/text";
import { predictedClass, shareOfRows } from "../../src/model/headline";
import { Icon } from "../controls";
import { MixBar } from "../parts";
import { itemAttributes, type Marks } from "../tree/item";
import { type Grid, hiddenLeaves, MARK, TEXT_START } from "./grid";

interface RowProps {
  scene: Scene;
  row: OutlineRow;
  grid: Grid;
  marks: Marks;
}

const MIDDLE = ROW_HEIGHT / 2;
const CORNER = 5;

/** The lines from each parent to its branches, as wide as their rows, and a leaf's mark. */
function Branches({ scene, row, grid: { indent, levels }, marks }: RowProps): VNode {
  const centreOf = (depth: number): number => Math.min(depth, levels) * indent + MARK / 2;
  const isMarked = ({ id }: OutlineRow): boolean => marks.path.has(id) || marks.lit.has(id);
  const line = (d: string, to: OutlineRow): VNode => (
    <path
      d={d}
      class={isMarked(to) ? "branch marked" : "branch"}
      stroke-width={round(1 + 3 * shareOfRows(scene, scene.nodes[to.id]))}
    />
  );
  const lines: VNode[] = [];
  for (let above: OutlineRow | undefined = row; above; above = above.parent) {
    if (!above.next || above.depth > levels) continue;
    let to = above.next;
    for (let later: OutlineRow | undefined = to; later; later = later.next) if (isMarked(later)) to = later;
    lines.push(line(`M${centreOf(above.depth - 1)} 0V${ROW_HEIGHT}`, to));
  }
  const x = centreOf(row.depth);
  if (row.parent && row.depth <= levels) {
    const corner = Math.min(CORNER, indent - 5);
    lines.push(line(`M${x - indent} 0V${MIDDLE - corner}q0 ${corner} ${corner} ${corner}H${x - 5}`, row));
  }
  const node = scene.nodes[row.id];
  return (
    <svg class="branches" width={x - MARK / 2 + TEXT_START} height={ROW_HEIGHT} aria-hidden="true">
      {lines}
      {!node.children && node.counts && <ClassMark index={predictedClass(scene, node)} x={x} y={MIDDLE} />}
      {!node.children && !node.counts && <circle cx={x} cy={MIDDLE} r={4} fill={nodeShade(scene, node).color} />}
    </svg>
  );
}

function Bar({ scene, row, grid }: RowProps): VNode {
  const node = scene.nodes[row.id];
  if (!scene.shading) return <MixBar counts={node.rowCounts ?? node.counts ?? []} width={grid.bar} />;
  const share = barShare(scene, node) / grid.longestBar;
  const width = `${round(Math.max(2, grid.bar * Math.min(1, share)))}px`;
  return (
    <span
      class={share > 1 ? "amount-bar cut" : "amount-bar"}
      style={{ width, background: nodeShade(scene, node).color }}
    />
  );
}

export function Row(props: RowProps): VNode {
  const { scene, row, grid, marks } = props;
  const { id, depth, folded } = row;
  const { split, stop, children } = scene.nodes[id];
  const indent = Math.min(depth, grid.levels) * grid.indent;
  const level = depth > grid.levels ? `${formatCount(depth)} ` : "";
  const hidden = hiddenLeaves(scene, row);
  const isEdited = split?.manual || stop === "manual";
  const room = grid.conditions - indent - TEXT_START - textWidth(level, 12) - hidden.width - (isEdited ? 16 : 0) - 2;
  const { name, label } = rowCondition(scene, id, room);
  // A threshold is never shortened, so one of many digits takes the bar's place.
  const isLong = textWidth(name + label, 12) > room + 4;
  const description = describeNode(scene, id).join(",\n");
  return (
    <div {...itemAttributes(scene, row, marks, children ? "line" : "line leaf")} title={description}>
      {/* A screen reader hears the numbers from here, where each has its name. */}
      <p class="visually-hidden">{description}</p>
      <span class={isLong ? "question long" : "question"}>
        <Branches {...props} />
        {children && (
          <span
            aria-hidden="true"
            class="fold"
            style={{ left: `${indent}px` }}
            title={folded ? `Unfold ${hidden.text.slice(1)} leaves` : "Fold"}
          >
            <Icon name={folded ? "chevron-right" : "chevron-down"} />
          </span>
        )}
        <span class="muted">{level + name}</span>
        {label}
        {isEdited && <Icon name="edit" />}
        {folded && !isLong && <span class="hidden-leaves">{hidden.text}</span>}
      </span>
      {!isLong && <Bar {...props} />}
      {grid.columns.map(({ kind, cell }) => (
        <span key={kind} class={kind} aria-hidden="true">
          {cell(id)}
        </span>
      ))}
    </div>
  );
}
