// The small parts that drawings share: a class's mark, a bar of class shares, a label that fits, and the legend.
import { sum } from "d3-array";
import type { VNode } from "preact";
import { useInk } from "./ink";
import { classColor, classShape } from "./palette";
import { fitText, oneLine, round, textWidth } from "./text";

export const LABEL_SIZE = 11;

interface Point {
  x: number;
  y: number;
}

/** Centred on the point. */
export function ClassMark({
  index,
  x,
  y,
  size,
  opacity,
}: Point & { index: number; size?: number; opacity?: number }): VNode {
  return (
    <path
      d={classShape(index, size)}
      transform={`translate(${round(x)} ${round(y)})`}
      fill={classColor(index)}
      opacity={opacity}
    />
  );
}

/** Classes keep their order and are parted by a gap, so the bar reads without its colours. */
export function ClassBar({
  counts,
  x,
  y,
  width,
  height,
}: Point & { counts: readonly number[]; width: number; height: number }): VNode {
  const total = sum(counts);
  let end = x;
  return (
    <g>
      {counts.map((count, index) => {
        if (!(count > 0)) return null;
        const start = end;
        const span = (count / total) * width;
        end += span;
        const gap = span > 3 && end < x + width - 0.5 ? 1 : 0;
        return (
          <rect
            key={index}
            x={round(start)}
            y={round(y)}
            width={round(span - gap)}
            height={height}
            fill={classColor(index)}
          />
        );
      })}
    </g>
  );
}

interface LabelProps extends Point {
  text: string;
  /** Longer text is shortened, and shown whole on hover. */
  maxWidth?: number;
  /** Names that it must not look like when it is shortened. */
  others?: readonly string[];
  anchor?: "start" | "middle" | "end";
  size?: number;
  bold?: boolean;
  /** Muted by default. */
  color?: string;
}

/** `y` is the baseline. */
export function Label({
  text,
  x,
  y,
  maxWidth = Infinity,
  others,
  anchor,
  size = LABEL_SIZE,
  bold,
  color,
}: LabelProps): VNode {
  const ink = useInk();
  const shown = fitText(text, maxWidth, size, bold, others);
  return (
    <text
      x={round(x)}
      y={round(y)}
      text-anchor={anchor}
      font-size={size}
      font-weight={bold ? 600 : undefined}
      fill={color ?? ink.muted}
    >
      {shown}
      {shown !== text && <title>{oneLine(text)}</title>}
    </text>
  );
}

const LEGEND_ROW = 17;
const LEGEND_NAME_WIDTH = 160;

/** Wraps the classes into rows of the given width. */
export function layOutLegend(
  classes: readonly string[],
  width: number,
): { entries: (Point & { name: string })[]; height: number } {
  let x = 0;
  let y = 0;
  const entries = classes.map((name) => {
    const span = 14 + Math.min(LEGEND_NAME_WIDTH, textWidth(oneLine(name), LABEL_SIZE));
    if (x > 0 && x + span > width) {
      x = 0;
      y += LEGEND_ROW;
    }
    const entry = { name, x, y };
    x += span + 14;
    return entry;
  });
  return { entries, height: classes.length ? y + LEGEND_ROW : 0 };
}

export function Legend({ classes, x, y, width }: Point & { classes: readonly string[]; width: number }): VNode {
  const ink = useInk();
  return (
    <g transform={`translate(${round(x)} ${round(y)})`}>
      {layOutLegend(classes, width).entries.map((entry, index) => (
        <g key={index}>
          <ClassMark index={index} x={entry.x + 5} y={entry.y + 8} />
          <Label
            text={entry.name}
            x={entry.x + 14}
            y={entry.y + 12}
            maxWidth={LEGEND_NAME_WIDTH}
            others={classes}
            color={ink.text}
          />
        </g>
      ))}
    </g>
  );
}
