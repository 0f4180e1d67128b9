// The charts of how a tree learns: score against size, impurity against splits, and impurity against class share.
import { max, range, sum } from "d3-array";
import type { VNode } from "preact";
import { countOf } from "../base/text";
import { metrics } from "../model/metrics";
import type { Criterion } from "../model/options";
import type { SizeCurve } from "../model/views";
import { formatMeasure, formatPercent } from "../model/words";
import { Chart, domainOf, type Frame, frameOf, linePath } from "./chart";
import { useInk } from "./ink";
import { Label } from "./marks";
import { round } from "./text";

export type Point = [number, number];

export function Dot({ frame, at, color, hollow }: { frame: Frame; at: Point; color: string; hollow?: boolean }): VNode {
  const { background } = useInk();
  const paint = hollow ? { fill: background, stroke: color } : { fill: color, stroke: background };
  return (
    <circle
      cx={round(frame.x(at[0]))}
      cy={round(frame.y(at[1]))}
      r={hollow ? 3.5 : 4.5}
      stroke-width={1.5}
      {...paint}
    />
  );
}

export function sizeFrame({ steps, metric }: SizeCurve, width: number, height: number): Frame {
  const { name, isShare } = metrics[metric];
  const scores = domainOf(
    steps.flatMap(({ training, heldOut, standardError }) => [
      training,
      heldOut - standardError,
      heldOut + standardError,
    ]),
  );
  const domain = domainOf(steps.map(({ leaves }) => leaves));
  return frameOf({
    width,
    height,
    x: { domain, title: "leaves", whole: true, log: domain[1] > 20 },
    y: {
      domain: [scores[0], metrics[metric].isLoss ? scores[1] : Math.min(1, scores[1])],
      title: name,
      nice: true,
      format: isShare ? formatPercent : undefined,
    },
  });
}

/** The band is one standard error on each side. `at` is the step on show. */
export function SizeChart({
  frame,
  curve: { steps, recommended },
  at,
}: {
  frame: Frame;
  curve: SizeCurve;
  at: number;
}): VNode {
  const ink = useInk();
  const heldOut = (errors: number): Point[] =>
    steps.map((step) => [step.leaves, Math.min(frame.y.domain()[1], step.heldOut + errors * step.standardError)]);
  const training = steps.map((step): Point => [step.leaves, step.training]);
  const best = round(frame.x(steps[recommended].leaves));
  const isOnRight = best > (frame.left + frame.right) / 2;
  return (
    <Chart
      frame={frame}
      label={`Training and held-out score against the number of leaves, from ${steps[0].leaves} to ${steps.at(-1)?.leaves}`}
    >
      <path d={`${linePath(frame, [...heldOut(1), ...heldOut(-1).reverse()])}Z`} fill={ink.accent} opacity={0.15} />
      <path d={`M${best} ${frame.top}V${frame.bottom}`} stroke={ink.line} stroke-dasharray="2 2" />
      <Label
        text="recommended"
        x={best + (isOnRight ? -5 : 5)}
        y={frame.top + 11}
        anchor={isOnRight ? "end" : "start"}
        size={10}
      />
      <path d={linePath(frame, training)} fill="none" stroke={ink.muted} stroke-width={1.5} stroke-dasharray="5 3" />
      <path d={linePath(frame, heldOut(0))} fill="none" stroke={ink.accent} stroke-width={2} stroke-linejoin="round" />
      <path d={`M${round(frame.x(steps[at].leaves))} ${frame.top}V${frame.bottom}`} stroke={ink.text} />
      <Dot frame={frame} at={training[at]} color={ink.muted} hollow />
      <Dot frame={frame} at={heldOut(0)[at]} color={ink.accent} />
    </Chart>
  );
}

export function lossFrame(totals: number[], criterion: Criterion, width: number, height: number): Frame {
  return frameOf({
    width,
    height,
    x: { domain: [0, totals.length - 1], title: "splits", whole: true },
    y: { domain: [0, max(totals) ?? 1], title: `total ${criterion}`, nice: true },
  });
}

/** More stairs than this are narrower than a pixel. */
const MAX_STAIRS = 300;

/** A staircase: each split is one step down. Those made so far are drawn strongly. */
export function LossChart({ frame, totals, step }: { frame: Frame; totals: number[]; step: number }): VNode {
  const ink = useInk();
  const stride = Math.ceil(totals.length / MAX_STAIRS);
  const stairs = (end: number): string =>
    [...range(0, end, stride), end]
      .map((at, index) => `${index ? "H" : "M"}${round(frame.x(at))}${index ? "V" : " "}${round(frame.y(totals[at]))}`)
      .join("");
  return (
    <Chart
      frame={frame}
      label={`The ${frame.yTitle} is ${formatMeasure(totals[step])} after ${countOf(step, "split")}`}
    >
      <path d={stairs(totals.length - 1)} fill="none" stroke={ink.line} stroke-dasharray="3 2" />
      <path d={`${stairs(step)}V${frame.bottom}H${frame.left}Z`} fill={ink.accent} opacity={0.12} />
      <path d={stairs(step)} fill="none" stroke={ink.accent} stroke-width={2} stroke-linejoin="round" />
      <Dot frame={frame} at={[step, totals[step]]} color={ink.accent} />
    </Chart>
  );
}

const bits = (share: number): number => (share > 0 ? -share * Math.log2(share) : 0);

/** The impurity of two classes, by the share of one, with where the curve's name goes. */
const CURVES = {
  entropy: { of: (share: number): number => bits(share) + bits(1 - share), labelAt: 0.7 },
  gini: { of: (share: number): number => 2 * share * (1 - share), labelAt: 0.52 },
  error: { of: (share: number): number => Math.min(share, 1 - share), labelAt: 0.1 },
};

interface ImpurityChartProps {
  width: number;
  height: number;
  criterion: Criterion;
  /** The class whose share is plotted. */
  name: string;
  node: number;
  branches: { share: number; weight: number }[];
}

/** The children's weighted impurity lies straight below the node, and the drop to it is the gain. */
export function ImpurityChart({ width, height, criterion, name, node, branches }: ImpurityChartProps): VNode {
  const ink = useInk();
  const frame = frameOf({
    width,
    height,
    x: { domain: [0, 1], title: `share of ${name}` },
    y: { domain: [0, 1], title: "impurity" },
  });
  const used = criterion === "entropy" || criterion === "error" ? criterion : "gini";
  const on = (share: number): Point => [share, CURVES[used].of(share)];
  const after = sum(branches, ({ share, weight }) => weight * on(share)[1]) / sum(branches, ({ weight }) => weight);
  const places = branches.length
    ? `, and its children at ${branches.map(({ share }) => formatPercent(share)).join(" and ")}`
    : "";
  return (
    <Chart
      frame={frame}
      label={`Entropy, Gini and error against the share of ${name}. The node is at ${formatPercent(node)}${places}`}
    >
      {Object.entries(CURVES).map(([curve, { of, labelAt }]) => (
        <g key={curve}>
          <path
            d={linePath(
              frame,
              range(51).map((at) => [at / 50, of(at / 50)]),
            )}
            fill="none"
            stroke={curve === used ? ink.accent : ink.line}
            stroke-width={curve === used ? 2 : 1}
          />
          <Label
            text={curve}
            x={frame.x(node < 0.5 ? 0.66 : 0.34)}
            y={frame.y(labelAt)}
            anchor="middle"
            size={10}
            color={curve === used ? ink.accent : ink.muted}
          />
        </g>
      ))}
      {branches.map(({ share }, at) => (
        <path key={at} d={linePath(frame, [on(share), [node, after]])} stroke={ink.text} stroke-dasharray="2 2" />
      ))}
      {branches.length > 0 && (
        <path d={linePath(frame, [on(node), [node, after]])} stroke={ink.text} stroke-width={2} />
      )}
      {branches.map(({ share }, at) => (
        <Dot key={at} frame={frame} at={on(share)} color={ink.text} hollow />
      ))}
      <Dot frame={frame} at={on(node)} color={ink.text} />
    </Chart>
  );
}
