// How the outline's width is shared among indents, conditions, bars and numbers.
import { max, sum } from "d3-array";
import { clamp } from "../../src/base/numbers";
import { formatCount } from "../../src/base/text";
import {
  type Outline,
  type OutlineColumn,
  type OutlineRow,
  outlineColumns,
  ROW_TEXT_SIZE,
  rowCondition,
} from "../../src/drawing/outline";
import { barShare, type Scene } from "../../src/drawing/scene";
import { textWidth } from "../../src/drawing/text";

/** The widths that all lines share, in pixels. */
export interface Grid {
  conditions: number;
  bar: number;
  /** The greatest `barShare` on show, which is drawn at full length. */
  longestBar: number;
  columns: OutlineColumn[];
  /** For each level, down to `levels`. Deeper lines give their depth as a number. */
  indent: number;
  levels: number;
}

/** The room of a line's chevron or mark, and where its text starts. */
export const MARK = 18;
export const TEXT_START = 20;
/** Any wider, and the eye would lose the line between a condition and its numbers. */
const MAX_WIDTH = 800;
const PADDING = 6 + 10;
const GAP = 8;
const BAR = { least: 26, fair: 50, most: 120 };
const INDENT = { least: 8, most: 14 };
/** Indents take at most this share of the conditions' room. */
const INDENT_SHARE = 0.33;
/** A list of levels could take any room, so one that would leave no fair bar is asked to make do with this. */
const WANTED_WIDTH = 210;
/** Of a long outline, only about so many lines are measured. */
const MEASURED_ROWS = 240;

/** `+12` after a folded line. */
export function hiddenLeaves(scene: Scene, { id, folded }: OutlineRow): { text: string; width: number } {
  const text = folded ? `+${formatCount(scene.leafCounts[id])}` : "";
  return { text, width: folded ? textWidth(text, 11) + 6 : 0 };
}

/** The numbers take what they need, then the conditions, and the bars have the rest. */
export function gridOf(scene: Scene, { placed, depth }: Outline, room: number): Grid {
  const every = Math.ceil(placed.length / MEASURED_ROWS);
  const measured = placed.filter(({ at }) => at % every === 0);
  const columns = outlineColumns(
    scene,
    measured.map(({ id }) => id),
  );
  const free = Math.min(room, MAX_WIDTH) - PADDING - sum(columns, ({ width }) => width + GAP) - GAP;
  const forIndents = Math.max(0, free - BAR.least) * INDENT_SHARE;
  const indent = clamp(Math.floor(forIndents / (depth || 1)), INDENT.least, INDENT.most);
  const levels = Math.floor(forIndents / indent);
  const wanted = max(measured, (row) => {
    const [whole, shortened] = [Infinity, WANTED_WIDTH].map((width) => {
      const { name, label } = rowCondition(scene, row.id, width);
      return row.depth * indent + TEXT_START + textWidth(name + label, ROW_TEXT_SIZE) + hiddenLeaves(scene, row).width;
    });
    return whole <= free - BAR.fair ? whole : shortened;
  });
  const bar = Math.floor(clamp(free - (wanted ?? 0) - 4, Math.max(BAR.least, free * 0.25 - 40), BAR.most));
  const longestBar = Math.min(1, (every === 1 && max(placed, ({ id }) => barShare(scene, scene.nodes[id]))) || 1);
  return { conditions: free - bar, bar, longestBar, columns, indent, levels };
}
