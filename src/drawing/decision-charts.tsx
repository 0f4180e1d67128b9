// The charts of held-out answers: ROC, precision against recall, gains, value and calibration; and a number's errors.
import { max } from "d3-array";
import type { VNode } from "preact";
import { countOf } from "../base/text";
import { actedShare, type Costs, type Outcome, precision, recall, savingOf } from "../model/decisions/costs";
import type { ClassCurves, ErrorCurves } from "../model/format/schema";
import { classLabel, formatMeasure, formatPercent } from "../model/words";
import { type Axis, Chart, domainOf, type Frame, frameOf, linePath } from "./chart";
import { useInk } from "./ink";
import { Dot, type Point } from "./learning-charts";
import { round } from "./text";

function shareAxis(title: string): Axis {
  return { domain: [0, 1], title, format: formatPercent };
}

/** A rare class's rates would lie in a corner of an axis that runs to 100%. */
function rateAxis(title: string, rates: number[]): Axis {
  return { ...shareAxis(title), domain: [0, Math.min(1, 1.05 * (max(rates) || 1))], nice: true };
}

/** What acting at each of a curve's cutoffs would come to. */
export function outcomesOf({ hits, falseAlarms }: ClassCurves): Outcome[] {
  const [positives, negatives] = [hits[hits.length - 1], falseAlarms[falseAlarms.length - 1]];
  return hits.map((_, at) => ({ hits: hits[at], falseAlarms: falseAlarms[at], positives, negatives }));
}

/** A chart with a point for each cutoff. */
export interface CutoffPlot {
  title: string;
  /** One figure that sums it up. */
  summary?: string;
  x: Axis;
  y: Axis;
  place(outcome: Outcome): Point;
  /** What picking rows at random would give. */
  chance: [Point, Point];
  /** Precision holds until the next cutoff: a straight line between two would flatter it. */
  isStepped?: boolean;
}

export function cutoffPlots(curves: ClassCurves, costs?: Costs): CutoffPlot[] {
  const outcomes = outcomesOf(curves);
  const all = outcomes[outcomes.length - 1];
  const found = `${classLabel(curves.positive)} found`;
  const rising = (from: number, to: number): [Point, Point] => [
    [0, from],
    [1, to],
  ];
  const values = costs ? outcomes.map((outcome) => savingOf(outcome, costs)) : [];
  const [least, most] = domainOf([0, ...values]);
  const value: CutoffPlot | undefined = costs && {
    title: "Value",
    summary: `at most ${formatMeasure(most)}`,
    x: shareAxis("rows acted on"),
    // Acting on nearly everything can lose so much that the gain would not show beside it.
    y: { domain: [most > 0 ? Math.max(least, -most) : least, most], title: "saved", nice: true },
    place: (outcome) => [actedShare(outcome), savingOf(outcome, costs)],
    chance: rising(0, savingOf(all, costs)),
  };
  return [
    ...(value ? [value] : []),
    {
      title: "Cumulative gains",
      x: shareAxis("rows acted on"),
      y: shareAxis(found),
      place: (outcome) => [actedShare(outcome), recall(outcome)],
      chance: rising(0, 1),
    },
    {
      title: "ROC",
      summary: `AUC ${formatMeasure(curves.auc)}`,
      x: shareAxis("false positive rate"),
      y: shareAxis("true positive rate"),
      place: (outcome) => [outcome.falseAlarms / outcome.negatives, recall(outcome)],
      chance: rising(0, 1),
    },
    {
      title: "Precision-recall",
      summary: `average ${formatMeasure(curves.averagePrecision)}`,
      x: shareAxis("recall"),
      y: rateAxis("precision", outcomes.map(precision)),
      place: (outcome) => [recall(outcome), precision(outcome)],
      chance: rising(precision(all), precision(all)),
      isStepped: true,
    },
  ];
}

export function plotFrame({ x, y }: Pick<CutoffPlot, "x" | "y">, width: number): Frame {
  return frameOf({ width, height: Math.round(Math.min(width * 0.8, 240)), x, y, right: 18 });
}

/** Marks inside the axes. An inner `<svg>` cuts off what lies beyond it. */
function Inside({ frame: { left, right, top, bottom }, children }: { frame: Frame; children: VNode[] }): VNode {
  const [x, y, width, height] = [left - 2, top - 2, right - left + 4, bottom - top + 4];
  return (
    <svg x={x} y={y} width={width} height={height} viewBox={`${x} ${y} ${width} ${height}`} aria-hidden="true">
      {children}
    </svg>
  );
}

function Line({ frame, points }: { frame: Frame; points: Point[] }): VNode {
  return (
    <path d={linePath(frame, points)} fill="none" stroke={useInk().accent} stroke-width={2} stroke-linejoin="round" />
  );
}

function Guide({ frame, points }: { frame: Frame; points: Point[] }): VNode {
  return <path d={linePath(frame, points)} fill="none" stroke={useInk().muted} stroke-dasharray="3 3" />;
}

/** `now` is where the model decides at present. */
export function CutoffChart(props: { frame: Frame; plot: CutoffPlot; curves: ClassCurves; now?: Outcome }): VNode {
  const { frame, plot, curves, now } = props;
  const ink = useInk();
  const outcomes = outcomesOf(curves);
  const points = [{ ...outcomes[0], hits: 0, falseAlarms: 0 }, ...outcomes].map(plot.place);
  const stairs = (): Point[] => points.slice(1).flatMap(([x, y], at): Point[] => [[points[at][0], y] as Point, [x, y]]);
  const dot = now && plot.place(now);
  const [lowest, highest] = frame.y.domain();
  return (
    <Chart frame={frame} label={`${plot.title}: ${plot.y.title} against ${plot.x.title}. ${plot.summary ?? ""}`}>
      <Inside frame={frame}>
        <Guide frame={frame} points={plot.chance} />
        <Line frame={frame} points={plot.isStepped ? stairs() : points} />
      </Inside>
      {dot && <Dot frame={frame} at={[dot[0], Math.min(Math.max(dot[1], lowest), highest)]} color={ink.text} />}
    </Chart>
  );
}

/** A dot's area goes with its rows. */
export function CalibrationChart({ width, curves: { bins, positive } }: { width: number; curves: ClassCurves }): VNode {
  const ink = useInk();
  const rates = bins.flatMap(({ predicted, actual }) => [predicted, actual]);
  const frame = plotFrame(
    { x: rateAxis("predicted probability", rates), y: rateAxis(`rate of ${classLabel(positive)}`, rates) },
    width,
  );
  const end = Math.min(frame.x.domain()[1], frame.y.domain()[1]);
  const most = max(bins, ({ rows }) => rows) ?? 1;
  const told = bins.map(
    ({ predicted, actual }) => `${formatPercent(predicted)} predicted, ${formatPercent(actual)} found`,
  );
  return (
    <Chart frame={frame} label={`Calibration: ${told.join("; ")}`}>
      <Guide frame={frame} points={[0, end].map((rate) => [rate, rate])} />
      <Line frame={frame} points={bins.map(({ predicted, actual }) => [predicted, actual])} />
      {bins.map(({ rows, predicted, actual }, at) => (
        <circle
          key={at}
          cx={round(frame.x(predicted))}
          cy={round(frame.y(actual))}
          r={round(2 + 4 * Math.sqrt(rows / most))}
          fill={ink.accent}
          stroke={ink.background}
        >
          <title>{`${countOf(rows, "row")}: ${told[at]}`}</title>
        </circle>
      ))}
    </Chart>
  );
}

interface FitProps {
  width: number;
  errors: ErrorCurves;
  /** Single rows, as predicted and actual. A report has none. */
  points?: Point[];
  /** Shows actual less predicted in place of actual. */
  asResiduals?: boolean;
}

/** Each bin is its mean, and a bar over the middle 80% of its rows. */
export function FitChart({ width, errors: { bins }, points = [], asResiduals }: FitProps): VNode {
  const ink = useInk();
  const place = (predicted: number, actual: number): Point => [predicted, asResiduals ? actual - predicted : actual];
  const bars = bins.map(({ predicted, low, high }) => [place(predicted, low), place(predicted, high)]);
  const dots = points.map((point) => place(...point));
  const means = bins.map(({ predicted, actual }) => place(predicted, actual));
  const all = [...bars.flat(), ...means, ...dots];
  const frame = plotFrame(
    {
      x: { domain: domainOf(all.map(([x]) => x)), title: "predicted", nice: true },
      y: { domain: domainOf(all.map(([, y]) => y)), title: asResiduals ? "actual − predicted" : "actual", nice: true },
    },
    width,
  );
  const specks = dots.map(([x, y]) => `M${round(frame.x(x))} ${round(frame.y(y))}h0`).join("");
  const told = means.map(([x, y]) => `${formatMeasure(y)} at ${formatMeasure(x)}`);
  return (
    <Chart frame={frame} label={`The mean of ${frame.yTitle} by prediction: ${told.join("; ")}`}>
      <path d={specks} stroke={ink.muted} stroke-width={3} stroke-linecap="round" opacity={0.35} />
      <Inside frame={frame}>
        <Guide frame={frame} points={frame.x.domain().map((end) => place(end, end))} />
        <path d={bars.map((bar) => linePath(frame, bar)).join("")} stroke={ink.accent} stroke-width={2} />
      </Inside>
      {means.map((mean, at) => (
        <Dot key={at} frame={frame} at={mean} color={ink.accent} />
      ))}
    </Chart>
  );
}

export function ResidualChart({ width, errors: { residuals } }: Pick<FitProps, "width" | "errors">): VNode {
  const ink = useInk();
  const { edges, counts } = residuals;
  const frame = plotFrame(
    {
      x: { domain: domainOf([0, ...edges]), title: "actual − predicted" },
      y: { domain: [0, max(counts) ?? 1], title: "rows", nice: true, whole: true },
    },
    width,
  );
  const bars = counts.map((count, at) => {
    const [left, right] = [frame.x(edges[at]), frame.x(edges[at + 1]) - 1].map(round);
    return `M${left} ${frame.bottom}V${round(frame.y(count))}H${right}V${frame.bottom}`;
  });
  return (
    <Chart frame={frame} label={`Residuals, from ${formatMeasure(edges[0])} to ${formatMeasure(edges[counts.length])}`}>
      <path d={bars.join("")} fill={ink.accent} />
      <Guide frame={frame} points={frame.y.domain().map((end) => [0, end])} />
    </Chart>
  );
}
