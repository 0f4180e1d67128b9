// The charts that explain a model: a row's waterfall, the swarm of many rows' contributions, and partial dependence.
import { greatest, least, max, mean, rollups } from "d3-array";
import type { VNode } from "preact";
import { clamp, range } from "../base/numbers";
import { formatValue } from "../base/text";
import type {
  ContributionSummary,
  ExplainedOutput,
  PartialDependence,
  Swarm,
  Waterfall,
} from "../model/explanations/views";
import { formatContribution, formatOutput, namedSteps } from "../model/explanations/words";
import { type Axis, Chart, domainOf, type Frame, formatTick, frameOf, linePath } from "./chart";
import { useInk } from "./ink";
import { LABEL_SIZE, Label } from "./marks";
import { valueColor } from "./palette";
import { round, textWidth } from "./text";

const BAND = 19;
const SWARM_BAND = 36;
/** The rest of a band is for the names of levels. */
const SWARM_THICKNESS = 18;
const LEVEL_SIZE = 10;
const LEVEL_GAP = 10;
/** What a frame takes above and below its bands, with a title. */
const MARGINS = 40;
const FIGURE_ROOM = 54;
const SHADES = 8;

const lowOrHigh = (share: number): string => valueColor(share, [0, 1]);
const percentTick = (share: number): string => formatTick(100 * share);

/** A little wider than the values, so that no mark lies on the edge. */
function outputAxis({ isShare }: ExplainedOutput, title: string, values: number[]): Axis {
  const [low, high] = domainOf(values);
  const margin = (high - low) / 25 || Math.abs(low) / 20 || 0.05;
  const domain = isShare
    ? ([Math.max(0, low - margin), Math.min(1, high + margin)] as const)
    : ([low - margin, high + margin] as const);
  return { domain, title, format: isShare ? (share) => `${percentTick(share)}%` : undefined };
}

/** One band for each name, with room for the names at the left and for a figure at the right. */
function bandFrame(names: string[], band: number, width: number, x: Axis): Frame {
  const left = clamp((max(names, (name) => textWidth(name, LABEL_SIZE)) ?? 0) + 12, 48, 0.42 * width);
  return frameOf({ width, height: MARGINS + band * names.length, x, left, right: FIGURE_ROOM });
}

interface BandProps {
  frame: Frame;
  y: number;
  name: string;
  others: string[];
  figure: string;
  bold?: boolean;
}

function BandLabels({ frame: { left, width }, y, name, others, figure, bold }: BandProps): VNode {
  const shared = { y: y + 4, anchor: "end", color: useInk().text, bold } as const;
  return (
    <>
      <Label {...shared} text={name} x={left - 8} maxWidth={left - 10} others={others} />
      <Label {...shared} text={figure} x={width - 1} />
    </>
  );
}

/** From the base at the top, each column moves the output on, to the row's own at the bottom. */
export function WaterfallChart(props: { waterfall: Waterfall; width: number; limit: number }): VNode {
  const { waterfall, width, limit } = props;
  const { output, base, total } = waterfall;
  const ink = useInk();
  const steps = namedSteps(waterfall, limit);
  const reached = [base];
  for (const { contribution } of steps) reached.push(reached[reached.length - 1] + contribution);
  const names = ["base", ...steps.map(({ name }) => name), "this row"];
  const [low, high] = domainOf(reached);
  const figures = [
    formatOutput(output, base, high - low),
    ...steps.map(({ contribution }) => formatContribution(output, contribution)),
    formatOutput(output, total, high - low),
  ];
  // A running sum of contributions to a share can pass 0 or 1.
  const axis = outputAxis(output, output.name, reached);
  const domain = [Math.min(low, axis.domain[0]), Math.max(high, axis.domain[1])] as const;
  const frame = bandFrame(names, BAND, width, { ...axis, domain });
  const middle = (band: number): number => frame.top + (band + 0.5) * BAND;
  const xs = reached.map((value) => round(frame.x(value)));
  const told = names.map((name, at) => `${name}: ${figures[at]}`).join("; ");
  return (
    <Chart frame={frame} label={`Contributions to the ${output.name}. ${told}`}>
      <path d={xs.map((x, at) => `M${x} ${middle(at)}v${BAND}`).join("")} stroke={ink.muted} />
      {steps.map(({ contribution }, at) => (
        <rect
          key={at}
          x={Math.min(xs[at], xs[at + 1])}
          y={middle(at + 1) - 6}
          width={Math.max(1, round(Math.abs(xs[at + 1] - xs[at])))}
          height={12}
          fill={lowOrHigh(+(contribution > 0))}
        />
      ))}
      <circle cx={xs[0]} cy={middle(0)} r={3.5} fill={ink.muted} />
      <circle cx={xs[steps.length]} cy={middle(steps.length + 1)} r={4} fill={ink.text} />
      {names.map((name, at) => (
        <BandLabels
          key={at}
          {...{ frame, name, others: names, y: middle(at), figure: figures[at] }}
          bold={at === names.length - 1}
        />
      ))}
    </Chart>
  );
}

interface LevelLabel {
  text: string;
  x: number;
  width: number;
}

interface Band {
  name: string;
  meanSize: number;
  swarm: Swarm;
  middle: number;
  /** In step with the summary's `lines`. */
  dots: [x: number, y: number][];
  levels: LevelLabel[];
}

export interface SwarmLayout {
  frame: Frame;
  bands: Band[];
}

/** Levels have no shade, so the two with the lowest and highest mean are named there, moved apart if need be. */
function extremeLevels({ contributions, values, ranks }: Swarm, { x, left, right }: Frame): LevelLabel[] {
  if (ranks.some((rank) => rank !== null)) return [];
  const meanOf = (places: number[]): number => mean(places, (at) => contributions[at]) ?? 0;
  const means = rollups(range(values.length), meanOf, (at) => values[at] ?? "(missing)");
  const ends = [least(means, ([, value]) => value), greatest(means, ([, value]) => value)].filter((end) => !!end);
  if (ends[0] === ends[1]) return [];
  const most = (right - left - LEVEL_GAP) / 2;
  const [low, high] = ends.map(([text, value]) => ({
    text,
    x: x(value),
    width: Math.min(most, textWidth(text, LEVEL_SIZE) + 1),
  }));
  const apart = (low.width + high.width) / 2 + LEVEL_GAP;
  const overlap = Math.max(0, apart - (high.x - low.x));
  const [first, last] = [left + low.width / 2, right - high.width / 2];
  low.x = clamp(low.x - overlap / 2, first, last - apart);
  high.x = clamp(high.x + overlap / 2, low.x + apart, last);
  return [low, high];
}

/** Dots of like contribution pile up on both sides of their band's middle, so its thickness shows how many they are. */
export function layOutSwarms({ columns, output }: ContributionSummary, width: number): SwarmLayout {
  const drawn = columns.flatMap(({ swarm, ...column }) => (swarm ? { ...column, swarm } : []));
  const values = [0, ...drawn.flatMap(({ swarm }) => swarm.contributions)];
  const title = `contribution to the ${output.name}${output.isShare ? ", in points" : ""}`;
  const axis = {
    ...outputAxis({ ...output, isShare: false }, title, values),
    format: output.isShare ? percentTick : undefined,
  };
  const frame = bandFrame(
    drawn.map(({ name }) => name),
    SWARM_BAND,
    width,
    axis,
  );
  const bands = drawn.map((column, band) => {
    const middle = frame.top + (band + 0.5) * SWARM_BAND;
    const piles = new Map<number, number>();
    const placed = column.swarm.contributions.map((value) => {
      const pile = Math.round(frame.x(value) / 3);
      const place = piles.get(pile) ?? 0;
      piles.set(pile, place + 1);
      return { x: round(frame.x(value)), layer: Math.ceil(place / 2) * (place % 2 ? 1 : -1) };
    });
    const step = Math.min(2, SWARM_THICKNESS / Math.max(...piles.values()));
    return {
      ...column,
      middle,
      levels: extremeLevels(column.swarm, frame),
      dots: placed.map(({ x, layer }): [number, number] => [x, round(middle + layer * step)]),
    };
  });
  return { frame, bands };
}

/** `marked` is a place among the summary's `lines`, whose dots are ringed. */
export function SwarmChart(props: { layout: SwarmLayout; output: ExplainedOutput; marked?: number }): VNode {
  const { layout, output, marked = -1 } = props;
  const { frame, bands } = layout;
  const ink = useInk();
  const names = bands.map(({ name }) => name);
  const sizeOf = (meanSize: number): string => formatContribution(output, meanSize).slice(1);
  const told = bands.map(({ name, meanSize }) => `${name}: ${sizeOf(meanSize)}`).join("; ");
  // One path for each shade keeps thousands of dots light.
  const dotsOf = (shade: number | null): string =>
    bands
      .flatMap(({ dots, swarm: { ranks } }) =>
        dots.filter((_, at) => (ranks[at] === null ? null : Math.round((ranks[at] ?? 0) * SHADES)) === shade),
      )
      .map(([x, y]) => `M${x} ${y}h0`)
      .join("");
  return (
    <Chart frame={frame} label={`Mean size of each column's contribution to the ${output.name}. ${told}`}>
      <path d={`M${round(frame.x(0))} ${frame.top}V${frame.bottom}`} stroke={ink.line} />
      {[null, ...range(SHADES + 1)].map((shade) => (
        <path
          key={String(shade)}
          d={dotsOf(shade)}
          stroke={shade === null ? ink.muted : lowOrHigh(shade / SHADES)}
          stroke-width={4}
          stroke-linecap="round"
          opacity={0.8}
        />
      ))}
      {bands.map(({ name, meanSize, middle, dots, levels }) => (
        <g key={name}>
          <BandLabels frame={frame} y={middle} name={name} others={names} figure={sizeOf(meanSize)} />
          {levels.map(({ text, x, width }) => (
            <Label key={text} text={text} x={x} y={middle - 13} maxWidth={width} anchor="middle" size={LEVEL_SIZE} />
          ))}
          {dots[marked] && (
            <circle cx={dots[marked][0]} cy={dots[marked][1]} r={4} fill="none" stroke={ink.text} stroke-width={1.5} />
          )}
        </g>
      ))}
    </Chart>
  );
}

/** A dot for each level, since the axis of a mean need not start at zero as a bar's must. */
function LevelDependence({ dependence, width }: { dependence: PartialDependence; width: number }): VNode {
  const { column, output, points } = dependence;
  const ink = useInk();
  const names = points.map(({ value }) => String(value ?? "(missing)"));
  const means = points.map((point) => point.means[output.label ?? 0]);
  const [low, high] = domainOf(means);
  const figures = means.map((mean) => formatOutput(output, mean, high - low));
  const frame = bandFrame(names, BAND, width, outputAxis(output, `mean ${output.name}`, means));
  const told = names.map((name, at) => `${name}: ${figures[at]}`).join("; ");
  return (
    <Chart frame={frame} label={`Partial dependence on ${column}: mean ${output.name}. ${told}`}>
      {names.map((name, at) => {
        const y = frame.top + (at + 0.5) * BAND;
        return (
          <g key={at}>
            <path d={`M${frame.left} ${y}H${frame.right}`} stroke={ink.grid} />
            <circle cx={round(frame.x(means[at]))} cy={y} r={4} fill={ink.accent} />
            <BandLabels frame={frame} y={y} name={name} others={names} figure={figures[at]} />
          </g>
        );
      })}
    </Chart>
  );
}

export function DependenceChart({ dependence, width }: { dependence: PartialDependence; width: number }): VNode {
  const { column, type, output, points, deciles } = dependence;
  const ink = useInk();
  const meanOf = ({ means }: (typeof points)[number]): number => means[output.label ?? 0];
  const curve = points.flatMap((point): [number, number][] =>
    typeof point.value === "number" ? [[point.value, meanOf(point)]] : [],
  );
  if (curve.length < 2) return <LevelDependence dependence={dependence} width={width} />;
  const gap = points.find(({ value }) => value === null);
  const domain = domainOf(curve.map(([value]) => value));
  const frame = frameOf({
    width,
    height: 210,
    x: { domain, title: column, type, whole: curve.every(([value]) => Number.isInteger(value)) },
    y: outputAxis(output, `mean ${output.name}`, points.map(meanOf)),
    right: gap ? 64 : 18,
  });
  const rug = deciles.filter((value) => value >= domain[0] && value <= domain[1]);
  const [lowest, highest] = [1, -1].map((way) => curve.reduce((a, b) => (way * b[1] < way * a[1] ? b : a)));
  const at = ([value, mean]: [number, number]): string =>
    `${formatOutput(output, mean)} at ${formatValue(value, type)}`;
  const ofGap = gap ? `; ${formatOutput(output, meanOf(gap))} where it is missing` : "";
  return (
    <Chart
      frame={frame}
      label={`Partial dependence on ${column}: mean ${output.name}. Lowest ${at(lowest)}; highest ${at(highest)}${ofGap}`}
    >
      <path d={rug.map((value) => `M${round(frame.x(value))} ${frame.bottom}v-6`).join("")} stroke={ink.muted} />
      <path d={linePath(frame, curve)} fill="none" stroke={ink.accent} stroke-width={2} stroke-linejoin="round" />
      {gap && <circle cx={width - 26} cy={round(frame.y(meanOf(gap)))} r={4} fill={ink.accent} />}
      {gap && <Label text="missing" x={width - 26} y={frame.bottom + 14} anchor="middle" size={10} />}
    </Chart>
  );
}
