// The models compared: a table, one column of which is a plot of their scores.

import { greatest } from "d3-array";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { capitalized, countOf, formatCount } from "../../../src/base/text";
import { Axes, domainOf, type Frame, frameOf, Picture } from "../../../src/drawing/chart";
import { useInk } from "../../../src/drawing/ink";
import { round } from "../../../src/drawing/text";
import { leadOver, metrics } from "../../../src/model/metrics";
import type { Comparison, Contender } from "../../../src/model/views";
import { NumberHeading } from "../../parts";
import { useSize } from "../../use-size";
import { scoreFormat } from "../metrics";

type Result = NonNullable<Contender["result"]>;

const ROW_HEIGHT = 26;
const AXIS_HEIGHT = 18;
const MIN_TICK_GAP = 34;

function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(1, Math.round(ms))} ms`;
  return ms < 100_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`;
}

/** A baseline far behind the models would squeeze them together, so it is left off the scale. */
function scoreDomain({ contenders, metric }: Comparison): [number, number] {
  const ends = (some: Contender[]): number[] =>
    some.flatMap(({ result }) =>
      result ? [result.score - result.standardError, result.score + result.standardError] : [],
    );
  const all = domainOf(ends(contenders));
  const models = ends(contenders.filter(({ id }) => id !== "baseline"));
  const [low, high] = domainOf(models);
  const [from, to] = models.length > 0 && Math.max(low - all[0], all[1] - high) > high - low ? [low, high] : all;
  const margin = (to - from) * 0.06 || 0.02;
  return [
    metric === "r2" ? from - margin : Math.max(0, from - margin),
    metrics[metric].isLoss ? to + margin : Math.min(1, to + margin),
  ];
}

function plotFrame(comparison: Comparison, width: number): Frame {
  const frame = frameOf({ width, height: AXIS_HEIGHT, left: 16, x: { domain: scoreDomain(comparison) } });
  const { tick } = scoreFormat(comparison.metric);
  // A chart's usual spacing can leave so narrow a plot one tick, which is no scale.
  const values = frame.x.ticks(Math.max(3, Math.floor(width / 60)));
  const xTicks = values.map((value) => ({ at: round(frame.x(value)), text: tick(value) }));
  const crowded = xTicks.length > 1 && xTicks[1].at - xTicks[0].at < MIN_TICK_GAP;
  return { ...frame, xTicks: xTicks.filter((_, at) => !crowded || at % 2 === 0) };
}

function ScoreMark({ frame, result, best }: { frame: Frame; result?: Result; best?: Result }): VNode {
  const ink = useInk();
  const at = (score: number): number => round(Math.max(frame.left, Math.min(frame.right, frame.x(score))));
  const reach = ({ score, standardError }: Result): [number, number] => [
    at(score - standardError),
    at(score + standardError),
  ];
  const middle = ROW_HEIGHT / 2;
  const color = result === best ? ink.accent : ink.text;
  return (
    <svg class="chart" width={frame.width} height={ROW_HEIGHT} aria-hidden="true">
      {best && (
        <path d={`M${reach(best).join(" 0H")}V${ROW_HEIGHT}H${reach(best)[0]}z`} fill={ink.accent} opacity={0.14} />
      )}
      <path d={frame.xTicks.map((tick) => `M${tick.at} 0V${ROW_HEIGHT}`).join("")} stroke={ink.grid} />
      {result &&
        (frame.x(result.score) < frame.left ? (
          <path d={`M${frame.left + 5} ${middle - 4}l-5 4l5 4m-5 -4h12`} fill="none" stroke={ink.muted} />
        ) : frame.x(result.score) > frame.right ? (
          <path d={`M${frame.right - 5} ${middle - 4}l5 4l-5 4m5 -4h-12`} fill="none" stroke={ink.muted} />
        ) : (
          <g class="score-mark">
            <path d={`M${reach(result).join(` ${middle}H`)}`} stroke={color} stroke-width={1.25} />
            <circle
              cx={at(result.score)}
              cy={middle}
              r={result === best ? 4.5 : 3.5}
              fill={color}
              stroke={ink.background}
            />
          </g>
        ))}
    </svg>
  );
}

interface ContenderTableProps {
  comparison: Comparison;
  running: boolean;
  /** The model on show in the Tree tab. */
  openId: string;
  onOpen(contender: Contender): void;
}

export function ContenderTable({ comparison, running, openId, onOpen }: ContenderTableProps): VNode {
  const plot = useRef<HTMLTableCellElement | null>(null);
  const { width } = useSize(plot);
  const metric = scoreFormat(comparison.metric);
  const frame = plotFrame(comparison, width);
  // As in the verdict, the user's own model wins a tie.
  const ownFirst = comparison.contenders.toSorted((a, b) => Number(b.id === "current") - Number(a.id === "current"));
  const best = greatest(
    ownFirst.flatMap(({ result }) => result ?? []),
    ({ score }) => leadOver(comparison.metric, score, 0),
  );
  return (
    <table class="contenders" aria-label="Models">
      <thead>
        <tr>
          <th scope="col">Model</th>
          <NumberHeading text={capitalized(metric.name)} />
          <th scope="col" class="plot" ref={plot}>
            <span class="visually-hidden">Plot</span>
          </th>
          <NumberHeading text="Leaves" />
          <NumberHeading text="Time" />
        </tr>
      </thead>
      <tbody>
        {comparison.contenders.map((contender) => {
          const { id, label, options, result, skipped } = contender;
          const canOpen = options !== undefined && !skipped;
          return (
            // The button's click, by mouse or by key, bubbles up to here.
            <tr
              key={id}
              class={canOpen ? "clickable" : undefined}
              aria-current={id === openId}
              onClick={canOpen ? () => onOpen(contender) : undefined}
            >
              <th scope="row">
                {canOpen ? (
                  <button type="button" class="link-button" aria-label={`Open ${label}`}>
                    {label}
                  </button>
                ) : (
                  label
                )}
              </th>
              {skipped ? (
                <td colSpan={4} class="note">
                  {skipped}
                </td>
              ) : (
                <>
                  <td class="number">
                    {result && (result === best ? <b>{metric.format(result.score)}</b> : metric.format(result.score))}{" "}
                    <span class="muted">
                      {result ? `± ${metric.formatGap(result.standardError)}` : running ? "waiting" : "not run"}
                    </span>
                  </td>
                  <td class="plot">
                    {result && result === best && <span class="visually-hidden">best</span>}
                    {width > 0 && <ScoreMark frame={frame} result={result} best={best} />}
                  </td>
                  <td class="number" title={result && `In ${countOf(result.trees, "tree")}`}>
                    {result && formatCount(result.leaves)}
                  </td>
                  <td class="number muted">{result && formatDuration(result.ms)}</td>
                </>
              )}
            </tr>
          );
        })}
      </tbody>
      <tfoot aria-hidden="true">
        <tr>
          <td colSpan={2} />
          <td class="plot">
            {width > 0 && (
              <Picture width={width} height={AXIS_HEIGHT} label={metric.name}>
                <Axes frame={frame} />
              </Picture>
            )}
          </td>
        </tr>
      </tfoot>
    </table>
  );
}
