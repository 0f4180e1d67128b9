// The charts that explain a split: a column against the target with the cut, and gain against threshold.
import { max, sum } from "d3-array";
import type { VNode } from "preact";
import type { ColumnType } from "../base/reading";
import { countOf, formatCount, formatValue } from "../base/text";
import type { ModelCuts } from "../model/given";
import type { Candidate, Group } from "../model/views";
import { formatMeasure, gainName } from "../model/words";
import { Chart, domainOf, type Frame, frameOf, linePath, Picture } from "./chart";
import { useInk } from "./ink";
import { ClassBar, LABEL_SIZE, Label } from "./marks";
import { classColor, valueColor } from "./palette";
import { round, textWidth } from "./text";

/** A threshold's line, named above the plot. */
function Cut({ frame, at, type }: { frame: Frame; at: number; type: ColumnType }): VNode {
  const ink = useInk();
  const x = Math.min(frame.right, Math.max(frame.left, frame.x(at)));
  const text = formatValue(at, type);
  const half = textWidth(text, LABEL_SIZE, true) / 2;
  const titleEnd = Math.min(frame.width / 2, textWidth(frame.yTitle ?? "", LABEL_SIZE)) + 8;
  const labelX = Math.min(frame.width - half, Math.max(titleEnd + half, x));
  return (
    <g class="cut">
      <path d={`M${round(x)} ${frame.top - 6}V${frame.bottom}`} stroke={ink.text} stroke-width={1.5} />
      <path d={`M${round(x - 4)} ${frame.top - 7}h8l-4 6z`} fill={ink.text} />
      <Label text={text} x={labelX} y={11} anchor="middle" bold color={ink.text} />
    </g>
  );
}

interface CutChartProps {
  frame: Frame;
  type: ColumnType;
  threshold?: number;
}

/** `counts[bin][class]`, stacked with the first class at the bottom. */
export function ClassHistogram({
  frame,
  type,
  threshold,
  edges,
  counts,
}: CutChartProps & { edges: number[]; counts: number[][] }): VNode {
  const ink = useInk();
  return (
    <Chart frame={frame} label={`Histogram of ${frame.xTitle ?? "the column"}`}>
      {counts.map((bin, at) => {
        const x = frame.x(edges[at]);
        const width = Math.max(2, frame.x(edges[at + 1]) - x);
        let below = 0;
        return bin.map((count, index) => {
          if (!(count > 0)) return null;
          const base = frame.y(below);
          below += count;
          const y = frame.y(below);
          const box = { x: round(x), y: round(y), width: round(width), height: round(base - y) };
          return <rect key={index} {...box} fill={classColor(index)} stroke={ink.background} stroke-width={0.5} />;
        });
      })}
      {threshold !== undefined && <Cut frame={frame} at={threshold} type={type} />}
    </Chart>
  );
}

/** The top of a histogram's vertical axis. */
export function tallestBin(counts: number[][]): number {
  return max(counts, (bin) => sum(bin)) ?? 1;
}

/** `sides` are the values predicted left and right of the threshold. */
export function TargetScatter({
  frame,
  type,
  threshold,
  x,
  y,
  sides,
}: CutChartProps & { x: number[]; y: number[]; sides?: number[] }): VNode {
  const ink = useInk();
  const dots = x.map((value, at) => `M${round(frame.x(value))} ${round(frame.y(y[at]))}h0`).join("");
  const cut = Math.min(frame.right, Math.max(frame.left, frame.x(threshold ?? 0)));
  return (
    <Chart frame={frame} label={`Scatter of ${frame.yTitle} against ${frame.xTitle ?? "the column"}`}>
      <path d={dots} stroke={classColor(0)} stroke-width={4} stroke-linecap="round" opacity={0.6} />
      {threshold !== undefined &&
        sides?.slice(0, 2).map((value, side) => {
          const end = side ? frame.right : frame.left;
          const level = round(frame.y(value));
          return (
            <g key={side}>
              <path d={`M${round(cut)} ${level}H${end}`} stroke={classColor(1)} stroke-width={2.5} />
              <g stroke={ink.background} stroke-width={3} paint-order="stroke">
                <Label
                  text={formatMeasure(value)}
                  x={end + (side ? -2 : 2)}
                  y={level - 5}
                  anchor={side ? "end" : "start"}
                  bold
                  color={ink.text}
                />
              </g>
            </g>
          );
        })}
      {threshold !== undefined && <Cut frame={frame} at={threshold} type={type} />}
    </Chart>
  );
}

interface GainCurveProps extends CutChartProps {
  curve: { thresholds: number[]; gains: number[] };
  best?: { threshold?: number | null; gain: number };
  /** Where a model cuts the column. */
  marks?: ModelCuts["marks"];
}

/** The stronger a cut, the taller its mark. One beyond the table's values has no place. */
function CutMarks({ frame, marks }: { frame: Frame; marks: ModelCuts["marks"] }): VNode {
  const room = frame.bottom - frame.top;
  const path = marks
    .map(({ threshold, strength }) => ({ x: frame.x(threshold), height: room * (0.15 + 0.45 * strength) }))
    .filter(({ x }) => x >= frame.left && x <= frame.right)
    .map(({ x, height }) => `M${round(x)} ${frame.bottom}v${round(-height)}`);
  return <path class="model-cuts" d={path.join("")} stroke={classColor(1)} stroke-width={2} />;
}

export function GainCurve({ frame, type, threshold, curve, best, marks = [] }: GainCurveProps): VNode {
  const ink = useInk();
  const points = curve.thresholds.map((at, index): [number, number] => [at, curve.gains[index]]);
  const path = linePath(frame, points);
  // The line hides a rougher edge to the faint area under it.
  const edge = linePath(frame, points, 1.5).replace("Z", "");
  const [first, last] = domainOf(curve.thresholds).map((at) => round(frame.x(at)));
  return (
    <Chart frame={frame} label="Gain against threshold">
      {path && <path d={`${edge}L${last} ${round(frame.y(0))}H${first}Z`} fill={ink.accent} opacity={0.12} />}
      <path d={path} fill="none" stroke={ink.accent} stroke-width={1.5} stroke-linejoin="round" />
      {threshold !== undefined && <Cut frame={frame} at={threshold} type={type} />}
      {marks.length > 0 && <CutMarks frame={frame} marks={marks} />}
      {typeof best?.threshold === "number" && (
        <circle
          cx={round(frame.x(best.threshold))}
          cy={round(frame.y(best.gain))}
          r={4}
          fill={ink.accent}
          stroke={ink.background}
        />
      )}
    </Chart>
  );
}

export function gainFrame(
  { curve, best }: { curve: GainCurveProps["curve"]; best?: Candidate },
  width: number,
  height: number,
  x: Parameters<typeof frameOf>[0]["x"],
  left?: number,
): Frame {
  const [low, high] = domainOf(curve.gains);
  return frameOf({
    width,
    height,
    left,
    x,
    y: { domain: [Math.min(0, low), Math.max(0, high)], title: best ? gainName(best) : "gain", nice: true },
  });
}

export interface LevelRow {
  name: string;
  group: Pick<Group, "rows" | "counts" | "value">;
  /** The branch that takes it. */
  branch?: number;
}

const LEVEL_ROW = 18;
const BRANCH_GAP = 9;

/** Rows in the order of their branches, with the top of each, and the height of all. */
export function layOutLevels(
  rows: LevelRow[],
  hidden: number,
): { placed: (LevelRow & { y: number; parted: boolean })[]; height: number } {
  const sorted = rows.toSorted((a, b) => (a.branch ?? Number.MAX_VALUE) - (b.branch ?? Number.MAX_VALUE));
  const shareBranches = new Set(rows.map((row) => row.branch)).size < rows.length;
  let height = 0;
  const placed = sorted.map((row, at) => {
    const parted = shareBranches && at > 0 && row.branch !== sorted[at - 1].branch;
    const y = height + (parted ? BRANCH_GAP : 0);
    height = y + LEVEL_ROW;
    return { ...row, y, parted };
  });
  return { placed, height: height + (hidden ? LEVEL_ROW : 0) };
}

/** A bar for each level, as long as its rows, with a dashed line between branches. `hidden` counts the levels left out. */
export function LevelBars({ rows, hidden, width }: { rows: LevelRow[]; hidden: number; width: number }): VNode {
  const ink = useInk();
  const { placed, height } = layOutLevels(rows, hidden);
  const noteOf = ({ group }: LevelRow): string =>
    group.value === undefined
      ? formatCount(group.rows)
      : `${formatMeasure(group.value)} (${countOf(group.rows, "row")})`;
  const nameWidth = Math.min(width * 0.35, (max(rows, ({ name }) => textWidth(name, LABEL_SIZE)) ?? 0) + 1);
  const room = width - nameWidth - (max(rows, (row) => textWidth(noteOf(row), LABEL_SIZE)) ?? 0) - 14;
  const names = rows.map(({ name }) => name);
  const most = max(rows, ({ group }) => group.rows) || 1;
  const range = domainOf(rows.map(({ group }) => group.value ?? 0));
  return (
    <Picture
      width={width}
      height={height}
      label={`Rows by level: ${placed.map((row) => `${row.name} ${noteOf(row)}`).join(", ")}`}
    >
      {placed.map((row) => {
        const { counts, value, rows: size } = row.group;
        const bar = {
          x: round(nameWidth + 6),
          y: row.y + 3,
          width: round(Math.max(1, (size / most) * room)),
          height: 12,
        };
        return (
          <g key={row.y}>
            {row.parted && (
              <path d={`M0 ${row.y - BRANCH_GAP / 2}H${width}`} stroke={ink.text} stroke-dasharray="4 3" />
            )}
            <Label
              text={row.name}
              x={nameWidth}
              y={row.y + 13}
              anchor="end"
              maxWidth={nameWidth}
              others={names}
              color={ink.text}
            />
            {counts ? (
              <ClassBar counts={counts} {...bar} />
            ) : (
              <rect {...bar} fill={value === undefined ? classColor(0) : valueColor(value, range)} />
            )}
            <Label text={noteOf(row)} x={bar.x + bar.width + 5} y={row.y + 13} />
          </g>
        );
      })}
      {hidden > 0 && <Label text={`and ${countOf(hidden, "rarer level")}`} x={0} y={height - 5} />}
    </Picture>
  );
}

/** Pairs a relation's levels with the branches that a rule gives them. */
export function levelRows(levels: string[], groups: Group[], categories?: string[][]): LevelRow[] {
  const branches = new Map(categories?.flatMap((list, branch) => list.map((level) => [level, branch] as const)));
  return levels.map((name, at) => ({ name, group: groups[at], branch: branches.get(name) }));
}
