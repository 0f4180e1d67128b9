// The frame of a chart: its scales, axes and grid. A chart is `<Chart frame={frameOf(…)}>` around its marks.
import { extent, max } from "d3-array";
import { type ScaleContinuousNumeric, scaleLinear, scaleLog, scaleUtc } from "d3-scale";
import { line } from "d3-shape";
import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import simplify from "simplify-js";
import type { ColumnType } from "../base/reading";
import { formatValue } from "../base/text";
import { UNITS } from "../model/words";
import { type Ink, InkContext, useInk } from "./ink";
import { Label } from "./marks";
import { oneLine, round, textWidth } from "./text";

export interface Axis {
  domain: readonly [number, number];
  title?: string;
  /** Dates are milliseconds. */
  type?: ColumnType;
  log?: boolean;
  /** Ticks only at whole numbers. */
  whole?: boolean;
  /** Widen the domain to round values. */
  nice?: boolean;
  format?(value: number): string;
}

interface Tick {
  at: number;
  text: string;
}

export interface Frame {
  width: number;
  height: number;
  /** The edges of the area inside the axes. */
  left: number;
  right: number;
  top: number;
  bottom: number;
  x: ScaleContinuousNumeric<number, number>;
  y: ScaleContinuousNumeric<number, number>;
  xTicks: Tick[];
  yTicks: Tick[];
  xTitle?: string;
  yTitle?: string;
}

const TICK_SIZE = 10;
const UNSEEN_PIXELS = 0.3;

/** The lowest and highest value; [0, 1] for none. */
export function domainOf(values: Iterable<number>): [number, number] {
  const [low = 0, high = 1] = extent(values);
  return [low, high];
}

/** A round number in few characters: `0.25`, `12k`, `3M`. */
export function formatTick(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return Number(value.toPrecision(12)).toExponential();
  const unit = size < 1e4 ? 0 : Math.floor(Math.log10(size) / 3);
  return `${Number((value / 1000 ** unit).toPrecision(12))}${UNITS[unit]}`;
}

function scaleOf({ domain: [low, high], log, nice, type }: Axis, range: [number, number]): Frame["x"] {
  if (log) return scaleLog([low, high > low ? high : low * 2], range);
  const scale = scaleLinear([low, high > low ? high : low + (Math.abs(low) || 1)], range);
  return nice && type !== "date" ? scale.nice(4) : scale;
}

function ticksOf(axis: Axis, scale: Frame["x"], count: number): Tick[] {
  const isDate = axis.type === "date";
  let values = isDate ? scaleUtc(scale.domain(), [0, 1]).ticks(count).map(Number) : scale.ticks(count);
  if (axis.log) values = scale.ticks().filter((value) => /^[125]/.test(value.toExponential()));
  if (axis.whole) values = values.filter(Number.isInteger);
  const format = axis.format ?? (isDate ? (value: number): string => formatValue(value, "date") : formatTick);
  return values.map((value) => ({ at: round(scale(value)), text: format(value) }));
}

/** Drops the labels that would touch the one before or leave the picture. */
function thinned(ticks: Tick[], width: number): Tick[] {
  let free = 0;
  return ticks.filter(({ at, text }) => {
    const half = textWidth(text, TICK_SIZE) / 2;
    if (at - half < free || at + half > width) return false;
    free = at + half + 8;
    return true;
  });
}

/** Without `y` there is no vertical axis. `left` fixes the left margin, to line charts up or make room for names. */
export function frameOf(spec: {
  width: number;
  height: number;
  x: Axis;
  y?: Axis;
  left?: number;
  right?: number;
}): Frame {
  const { width, height } = spec;
  const top = spec.y?.title ? 22 : 8;
  const bottom = height - (spec.x.title ? 32 : 18);
  const y = scaleOf(spec.y ?? { domain: [0, 1] }, [bottom, top]);
  const yTicks = spec.y ? ticksOf(spec.y, y, Math.max(2, Math.floor((bottom - top) / 32))) : [];
  const left = spec.left ?? Math.ceil(max(yTicks, ({ text }) => textWidth(text, TICK_SIZE)) ?? 4) + 8;
  const right = width - (spec.right ?? 12);
  const x = scaleOf(spec.x, [left, right]);
  const xTicks = thinned(ticksOf(spec.x, x, Math.max(2, Math.floor((right - left) / 60))), width);
  return { width, height, left, right, top, bottom, x, y, xTicks, yTicks, xTitle: spec.x.title, yTitle: spec.y?.title };
}

interface PictureProps {
  width: number;
  height: number;
  /** What a screen reader says in its place. */
  label: string;
  children?: ComponentChildren;
}

/** An `<svg>` that stands alone in a file or sits in a page. */
export function Picture({ width, height, label, children }: PictureProps): VNode {
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      class="chart"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      font-family={useInk().font}
      role="img"
      aria-label={oneLine(label)}
    >
      {children}
    </svg>
  );
}

export function Axes({ frame }: { frame: Frame }): VNode {
  const ink = useInk();
  const { left, right, bottom, width, height } = frame;
  return (
    <g>
      {frame.yTicks.map(({ at, text }) => (
        <g key={at}>
          <path d={`M${left} ${at}H${right}`} stroke={ink.grid} />
          <Label text={text} x={left - 5} y={at + 3.5} anchor="end" size={TICK_SIZE} />
        </g>
      ))}
      <path
        d={`M${left} ${bottom}H${right}${frame.xTicks.map(({ at }) => `M${at} ${bottom}v3`).join("")}`}
        stroke={ink.line}
      />
      {frame.xTicks.map(({ at, text }) => (
        <Label key={at} text={text} x={at} y={bottom + 14} anchor="middle" size={TICK_SIZE} />
      ))}
      {frame.xTitle && (
        <Label text={frame.xTitle} x={(left + right) / 2} y={height - 4} anchor="middle" maxWidth={right - left} />
      )}
      {frame.yTitle && <Label text={frame.yTitle} x={0} y={11} maxWidth={width / 2} />}
    </g>
  );
}

export function Chart({ frame, label, children }: { frame: Frame } & Omit<PictureProps, "width" | "height">): VNode {
  return (
    <Picture width={frame.width} height={frame.height} label={label}>
      <Axes frame={frame} />
      {children}
    </Picture>
  );
}

/** Path data through points given in the axes' own units. Those that would not show are left out, to keep hovers light. */
export function linePath({ x, y }: Frame, points: Iterable<[number, number]>, slack: number = UNSEEN_PIXELS): string {
  const placed = Array.from(points, (point) => ({ x: x(point[0]), y: y(point[1]) }));
  const shown = simplify(placed, slack, true);
  return line().digits(1)(shown.map((point) => [point.x, point.y])) ?? "";
}

/** A drawing as the text of an SVG file. */
export function svgText(drawing: VNode, ink: Ink): string {
  return renderToString(<InkContext.Provider value={ink}>{drawing}</InkContext.Provider>);
}
