// How an ensemble grows: its score against the number of trees, and AdaBoost's error and vote in each round.
import { bisectCenter, greatest, max } from "d3-array";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "../../../src/base/text";
import { Chart, domainOf, frameOf, linePath } from "../../../src/drawing/chart";
import { useInk } from "../../../src/drawing/ink";
import { round } from "../../../src/drawing/text";
import type { EnsembleDetail, Member } from "../../../src/model/views";
import { evaluationName, formatMeasure } from "../../../src/model/words";
import { Slider } from "../../controls";
import { Sized } from "../../parts";
import { scoreFormat } from "../metrics";

const TRAINING_DASHES = "4 3";

function LineKey({ color, dashes }: { color: string; dashes?: string }): VNode {
  return (
    <svg class="swatch" width={18} height={8} aria-hidden="true">
      <path d="M0 4H18" stroke={color} stroke-width={2} stroke-dasharray={dashes} />
    </svg>
  );
}

/** `unit` is what the curve counts: `tree` or `round`. */
export function ScoreCurve({ detail, unit }: { detail: EnsembleDetail; unit: string }): VNode {
  const ink = useInk();
  const { curve, heldOutMethod } = detail;
  const metric = scoreFormat(detail.metric);
  const [read, setRead] = useState(Infinity);
  const counts = curve.map(({ trees }) => trees);
  const [fewest, most] = domainOf(counts);
  const at = Math.min(read, most);
  const point = curve[bisectCenter(counts, at)];
  const training = curve.map(({ trees, training }): [number, number] => [trees, training]);
  const heldOut = curve.flatMap(({ trees, heldOut }): [number, number][] =>
    heldOut === undefined ? [] : [[trees, heldOut]],
  );
  const best = greatest(heldOut, ([, score]) => score);
  const [low, high] = domainOf([...training, ...heldOut].map(([, score]) => score));
  return (
    <>
      <Sized>
        {(width) => {
          const frame = frameOf({
            width,
            height: 170,
            x: { domain: [fewest, most], whole: true },
            y: { domain: [Math.min(low, high - 0.02), high], title: metric.name, nice: true, format: metric.tick },
          });
          const x = round(frame.x(point.trees));
          const dot = (score: number, color: string): VNode => (
            <circle cx={x} cy={round(frame.y(score))} r={3.5} fill={color} stroke={ink.background} />
          );
          return (
            <>
              <Chart frame={frame} label={`${metric.name} against the number of ${unit}s`}>
                <path d={`M${x} ${frame.top}V${frame.bottom}`} stroke={ink.line} />
                <g fill="none" stroke-linejoin="round">
                  <path
                    d={linePath(frame, training)}
                    stroke={ink.muted}
                    stroke-width={1.25}
                    stroke-dasharray={TRAINING_DASHES}
                  />
                  <path d={linePath(frame, heldOut)} stroke={ink.accent} stroke-width={2} />
                </g>
                {dot(point.training, ink.muted)}
                {point.heldOut !== undefined && dot(point.heldOut, ink.accent)}
              </Chart>
              <div
                class="curve-slider"
                style={{ marginLeft: `${frame.left - 8}px`, width: `${frame.right - frame.left + 16}px` }}
              >
                <Slider
                  label={`Read the score at a number of ${unit}s`}
                  min={fewest}
                  max={most}
                  value={at}
                  valueText={countOf(point.trees, unit)}
                  onChange={setRead}
                />
              </div>
            </>
          );
        }}
      </Sized>
      <p class="readout" aria-live="polite">
        <b>{countOf(point.trees, unit)}</b>{" "}
        {heldOutMethod && point.heldOut !== undefined && (
          <span>
            <LineKey color={ink.accent} /> {evaluationName(heldOutMethod)} <b>{metric.format(point.heldOut)}</b>
          </span>
        )}{" "}
        <span>
          <LineKey color={ink.muted} dashes={TRAINING_DASHES} /> training <b>{metric.format(point.training)}</b>
        </span>
      </p>
      {heldOutMethod?.method === "out-of-bag" ? (
        <p class="note">The first few trees leave only some rows out of bag, so the curve starts noisy.</p>
      ) : (
        best && (
          <p class="note">
            On unseen rows it first peaks at {countOf(best[0], unit)}, with {metric.format(best[1])}.
          </p>
        )
      )}
    </>
  );
}

/** A bar for each round's error, over one for its vote. */
export function RoundCharts({ members }: { members: Member[] }): VNode {
  const ink = useInk();
  const chart = (width: number, measure: "error" | "vote"): VNode => {
    const values = members.map((member) => member[measure] ?? 0);
    const most = max(values) ?? 0;
    const frame = frameOf({
      width,
      height: measure === "vote" ? 114 : 100,
      left: 34,
      x: { domain: [0.5, values.length + 0.5], whole: true, title: measure === "vote" ? "round" : undefined },
      y: { domain: [0, most], title: measure, nice: true },
    });
    const bars = values.map((value, at) => `M${round(frame.x(at + 1))} ${frame.bottom}V${round(frame.y(value))}`);
    const thickness = Math.max(0.5, Math.min(16, (frame.x(1) - frame.x(0)) * 0.7));
    return (
      <Chart frame={frame} label={`The ${measure} of each round, at most ${formatMeasure(most)}`}>
        <path d={bars.join("")} stroke={measure === "vote" ? ink.accent : "var(--wrong)"} stroke-width={thickness} />
      </Chart>
    );
  };
  return (
    <Sized>
      {(width) => (
        <>
          {chart(width, "error")}
          {chart(width, "vote")}
        </>
      )}
    </Sized>
  );
}
