// A column's distribution: small for a table's cell, and in full.
import { max, maxIndex, sum } from "d3-array";
import type { VNode } from "preact";
import { countOf, formatCount, formatValue, listSome } from "../../../src/base/text";
import { domainOf, frameOf } from "../../../src/drawing/chart";
import { classColor } from "../../../src/drawing/palette";
import { ClassHistogram, LevelBars, tallestBin } from "../../../src/drawing/split-charts";
import { round } from "../../../src/drawing/text";
import type { ColumnSummary, Distribution } from "../../../src/model/views";
import { Sized } from "../../parts";

const SPARK_WIDTH = 72;
const SPARK_HEIGHT = 16;
const SPARK_LEVELS = 12;
const CHART_LEVELS = 10;

interface Props {
  column: ColumnSummary;
  distribution: Distribution;
}

function inWords({ column, distribution }: Props): string {
  if (distribution.kind === "levels") {
    return listSome(
      distribution.levels.slice(0, 3).map((level, at) => `${level} (${formatCount(distribution.counts[at])})`),
    );
  }
  const { edges, counts } = distribution;
  const peak = maxIndex(counts);
  const [from, to] = [edges[peak], edges[peak + 1]].map((edge) => formatValue(edge, column.type));
  return `Peak of ${countOf(counts[peak], "row")} between ${from} and ${to}`;
}

/** Bins touch, and levels stand apart. */
export function Spark(props: Props): VNode | null {
  const { kind, counts: all } = props.distribution;
  const counts = kind === "levels" ? all.slice(0, SPARK_LEVELS) : all;
  const most = max(counts);
  if (!most) return null;
  const step = SPARK_WIDTH / Math.max(counts.length, kind === "levels" ? SPARK_LEVELS / 2 : 1);
  const width = round(kind === "levels" ? step - 2 : step);
  const bars = counts.map((count, at) => {
    const height = count && round(Math.max(1, (count / most) * SPARK_HEIGHT));
    return `M${round(at * step)} ${SPARK_HEIGHT}v${-height}h${width}v${height}z`;
  });
  return (
    <svg class="chart" width={SPARK_WIDTH} height={SPARK_HEIGHT} role="img" aria-label={inWords(props)}>
      <title>{inWords(props)}</title>
      <path d={bars.join("")} fill={classColor(0)} />
    </svg>
  );
}

export function DistributionChart({ column, distribution }: Props): VNode {
  if (sum(distribution.counts) === 0) return <p class="note">It has no values.</p>;
  if (distribution.kind === "levels") {
    const rows = distribution.levels
      .slice(0, CHART_LEVELS)
      .map((name, at) => ({ name, group: { rows: distribution.counts[at] } }));
    return <Sized>{(width) => <LevelBars rows={rows} hidden={column.distinct - rows.length} width={width} />}</Sized>;
  }
  const { edges } = distribution;
  const counts = distribution.counts.map((count) => [count]);
  const x = { domain: domainOf(edges), type: column.type, title: column.name };
  const y = { domain: [0, tallestBin(counts)] as const, title: "rows", whole: true };
  return (
    <Sized>
      {(width) => (
        <ClassHistogram
          frame={frameOf({ width, height: 130, x, y })}
          type={column.type}
          edges={edges}
          counts={counts}
        />
      )}
    </Sized>
  );
}
