// The small chart in a column's hover, as the text of an SVG image.
import type { VNode } from "preact";
import type { ModelCuts } from "../model/given";
import type { ColumnDetail, Distribution } from "../model/views";
import { domainOf, frameOf, Picture, svgText } from "./chart";
import { inks } from "./ink";
import { Legend, layOutLegend } from "./marks";
import {
  ClassHistogram,
  GainCurve,
  gainFrame,
  LevelBars,
  type LevelRow,
  layOutLevels,
  levelRows,
  tallestBin,
} from "./split-charts";

const WIDTH = 320;
/** Leaves room in a hover's 250 px for one more line: the missing rows, or the selected node. */
const HEIGHT = 84;
const MAX_LEVELS = 8;
/** Under the table of branches, more would make the hover scroll. */
const MAX_SPLIT_LEVELS = 5;

function levelChart(all: LevelRow[], others: number, room: number, classes: readonly string[] = []): VNode {
  // The count of the hidden levels takes a line too.
  const shown = all.length + others > room ? room - 1 : room;
  const rows = all.toSorted((a, b) => b.group.rows - a.group.rows).slice(0, shown);
  const hidden = others + all.length - rows.length;
  const { height } = layOutLevels(rows, hidden);
  const named = classes.length <= MAX_LEVELS ? classes : [];
  return (
    <Picture width={WIDTH} height={height + 4 + layOutLegend(named, WIDTH).height} label="Rows by level">
      <LevelBars rows={rows} hidden={hidden} width={WIDTH} />
      <Legend classes={named} x={0} y={height + 4} width={WIDTH} />
    </Picture>
  );
}

function targetChart({ classes, node, type }: ColumnDetail, distribution: Distribution): VNode {
  if (classes && node.counts) {
    const rows = node.counts.map((count, index) => ({
      name: classes[index],
      group: { rows: count, counts: classes.map((_, other) => (other === index ? count : 0)) },
    }));
    return levelChart(rows, 0, MAX_LEVELS);
  }
  if (distribution.kind === "levels") {
    return levelChart(
      distribution.levels.map((name, at) => ({ name, group: { rows: distribution.counts[at] } })),
      0,
      MAX_LEVELS,
    );
  }
  const counts = distribution.counts.map((count) => [count]);
  const frame = frameOf({
    width: WIDTH,
    height: HEIGHT,
    x: { domain: domainOf(distribution.edges), type },
    y: { domain: [0, tallestBin(counts)], title: "rows", whole: true },
  });
  return <ClassHistogram frame={frame} type={type} edges={distribution.edges} counts={counts} />;
}

function chartOf(detail: ColumnDetail, marks: ModelCuts["marks"]): VNode | undefined {
  if (detail.role === "unused") return undefined;
  if (detail.role === "target") return targetChart(detail, detail.distribution);
  const { relation, curve, best, type } = detail;
  if (relation.kind === "levels") {
    return levelChart(
      levelRows(relation.levels, relation.groups, best?.categories),
      relation.otherLevels,
      MAX_SPLIT_LEVELS,
      detail.classes,
    );
  }
  if (!curve?.thresholds.length) return undefined;
  const values = relation.kind === "histogram" ? relation.edges : relation.x;
  const frame = gainFrame({ curve, best }, WIDTH, HEIGHT, { domain: domainOf([...values, ...curve.thresholds]), type });
  return (
    <GainCurve
      frame={frame}
      type={type}
      curve={curve}
      best={best}
      marks={marks}
      threshold={best?.threshold ?? undefined}
    />
  );
}

/** The hover's SVG. It is empty when there is nothing to draw: an unused column, or one with no threshold to try. */
export function hoverChart(detail: ColumnDetail, theme: "light" | "dark", marks: ModelCuts["marks"] = []): string {
  const chart = chartOf(detail, marks);
  return chart ? svgText(chart, inks[theme]) : "";
}
