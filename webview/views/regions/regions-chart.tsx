// A scatter of rows over the regions in which a model predicts alike.
import { groups } from "d3-array";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { countOf, listSome } from "../../../src/base/text";
import { type Axis, Chart, domainOf, type Frame, frameOf } from "../../../src/drawing/chart";
import { useInk } from "../../../src/drawing/ink";
import { ClassMark, LABEL_SIZE, Label } from "../../../src/drawing/marks";
import { classColor, valueColor } from "../../../src/drawing/palette";
import { round, textWidth } from "../../../src/drawing/text";
import type { Regions } from "../../../src/model/views";
import { formatMeasure } from "../../../src/model/words";
import { ClassLegend, RampLegend } from "../../parts";

type Region = Regions["boxes"][number];

const MAX_NAMED_BOXES = 200;
/** More outlines than this would bury the colours. */
const MAX_OUTLINED_BOXES = 1000;

export function regionsFrame({ x, y }: Regions, width: number, height: number): Frame {
  const axis = ({ column, type, min, max }: Regions["x"]): Axis => ({ domain: [min, max], title: column, type });
  return frameOf({ width, height, x: axis(x), y: axis(y) });
}

/** A box in pixels. */
export function rectOf(
  { x0, x1, y0, y1 }: Region,
  frame: Frame,
): { x: number; y: number; width: number; height: number } {
  const [left, right, top, bottom] = [frame.x(x0), frame.x(x1), frame.y(y1), frame.y(y0)].map(round);
  return { x: left, y: top, width: round(right - left), height: round(bottom - top) };
}

/** Of the predictions, where no row has a target. */
function targetRange({ points, boxes }: Regions): [number, number] {
  const targets = points.flatMap(({ target }) => target ?? []);
  return domainOf(targets.length > 0 ? targets : boxes.map(({ prediction }) => prediction));
}

interface RegionsChartProps {
  regions: Regions;
  frame: Frame;
  /** Absent when the target is a number. */
  classes?: readonly string[];
}

function Boxes({ regions, frame, classes }: RegionsChartProps): VNode {
  const ink = useInk();
  const { boxes } = regions;
  const leaves = boxes.filter(({ node }) => node !== undefined);
  const range = targetRange(regions);
  const colorOf = ({ prediction }: Region): string =>
    classes ? classColor(prediction) : valueColor(prediction, range);
  const outline = (some: Region[]): string =>
    some
      .map((box) => rectOf(box, frame))
      .map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`)
      .join("");
  return (
    <g shape-rendering="crispEdges">
      {/* Hides the grid, whose lines would pass for cuts. */}
      <path d={`M${frame.left} ${frame.top - 1}H${frame.right}V${frame.bottom}H${frame.left}z`} fill={ink.background} />
      {groups(boxes, colorOf).map(([color, some]) => (
        <path key={color} d={outline(some)} fill={color} opacity={classes ? 0.2 : 0.36} />
      ))}
      {leaves.length <= MAX_OUTLINED_BOXES && <path d={outline(leaves)} fill="none" stroke={ink.line} />}
    </g>
  );
}

/** Each leaf's prediction in its corner, where it fits, so that a region reads without its colour. */
function BoxNames({ regions, frame, classes }: RegionsChartProps): VNode {
  const ink = useInk();
  const leaves = regions.boxes.filter(({ node }) => node !== undefined);
  return (
    <g stroke={ink.background} stroke-width={2.5} stroke-opacity={0.7} stroke-linejoin="round" paint-order="stroke">
      {leaves.length <= MAX_NAMED_BOXES &&
        leaves.map((box) => {
          const { x, y, width, height } = rectOf(box, frame);
          const text = classes ? classes[box.prediction] : formatMeasure(box.prediction);
          const fits = height >= 18 && width >= Math.min(90, textWidth(text, LABEL_SIZE)) + 8;
          return (
            fits && <Label key={`${x} ${y}`} text={text} x={x + 4} y={y + 13} maxWidth={width - 8} color={ink.text} />
          );
        })}
    </g>
  );
}

function Points({ regions, frame, classes }: RegionsChartProps): VNode {
  const ink = useInk();
  const { points } = regions;
  const range = targetRange(regions);
  const roomEach = ((frame.right - frame.left) * (frame.bottom - frame.top)) / points.length;
  const size = Math.max(4, Math.min(7.5, Math.sqrt(roomEach) / 2.4));
  return (
    <g class="points" stroke={ink.background} stroke-width={size > 5 ? 0.75 : 0.3}>
      {points.map(({ row, x, y, target }) =>
        classes && target !== undefined ? (
          <ClassMark key={row} index={target} x={frame.x(x)} y={frame.y(y)} size={size} />
        ) : (
          <circle
            key={row}
            cx={round(frame.x(x))}
            cy={round(frame.y(y))}
            r={size / 2}
            fill={target === undefined ? ink.muted : valueColor(target, range)}
          />
        ),
      )}
    </g>
  );
}

/** `children` lie over the plot. */
export function RegionsChart({
  name,
  children,
  ...props
}: RegionsChartProps & { name: string; children?: ComponentChildren }): VNode {
  const { regions, frame } = props;
  const label = `Regions of ${name}, with ${countOf(regions.points.length, "row")}: ${regions.y.column} against ${regions.x.column}`;
  // Thousands of marks, which choosing a region leaves as they are.
  const chart = useMemo(
    () => (
      <Chart frame={frame} label={label}>
        <Boxes {...props} />
        <Points {...props} />
        <BoxNames {...props} />
      </Chart>
    ),
    [regions, frame.width, frame.height, props.classes, label],
  );
  return (
    <div class="regions">
      {chart}
      {children}
    </div>
  );
}

export function RegionsLegend({
  regions,
  classes,
  target,
}: Pick<RegionsChartProps, "regions" | "classes"> & { target: string }): VNode {
  return classes ? <ClassLegend classes={classes} /> : <RampLegend name={target} range={targetRange(regions)} />;
}

/** Whether the regions are the whole truth about the model, which `name` names. */
export function SliceNote({
  regions: { slice },
  name,
  children,
}: {
  regions: Regions;
  name: string;
  children?: ComponentChildren;
}): VNode {
  const held = slice.map(({ column, value }) => `${column} = ${value}`);
  return (
    <p class="note">
      <span class="badge">{slice.length > 0 ? "Slice" : "Exact"}</span>{" "}
      {slice.length > 0
        ? `The ${name} uses other columns too, held here at ${listSome(held, 4)}. A row may belong to another region than the one it lies over.`
        : `The ${name} uses no other columns.`}{" "}
      {children}
    </p>
  );
}
