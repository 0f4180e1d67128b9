// A column against the target among a node's rows, with a cut that the user can move.
import { bisectCenter } from "d3-array";
import type { VNode } from "preact";
import { compareCodePoints, formatValue } from "../../src/base/text";
import { type Axis, domainOf, frameOf } from "../../src/drawing/chart";
import {
  ClassHistogram,
  GainCurve,
  gainFrame,
  LevelBars,
  levelRows,
  TargetScatter,
  tallestBin,
} from "../../src/drawing/split-charts";
import type { Rule } from "../../src/model/format/schema";
import type { ColumnDetail, Relation } from "../../src/model/views";
import { Checkbox } from "../controls";
import { dragging } from "../dragging";
import { Sized } from "../parts";
import { scene } from "../state";

type FeatureDetail = Extract<ColumnDetail, { role: "feature" }>;

interface CutProps {
  detail: FeatureDetail;
  rule?: Rule & { multiway?: boolean };
  /** What each side predicts, for a number. */
  sides?: number[];
  onChange(rule: Rule): void;
}

/** Both charts keep this margin, so that the cut is one line through them. */
const LEFT = 42;

/** The threshold that a key moves to. */
function stepped(key: string, thresholds: number[], from: number): number | undefined {
  const [below, above] = [thresholds.filter((at) => at < from).reverse(), thresholds.filter((at) => at > from)];
  const moves: Record<string, number | undefined> = {
    ArrowLeft: below[0],
    ArrowDown: below[0],
    ArrowRight: above[0],
    ArrowUp: above[0],
    PageDown: below.slice(0, 10).at(-1),
    PageUp: above.slice(0, 10).at(-1),
    Home: thresholds[0],
    End: thresholds.at(-1),
  };
  return key in moves ? (moves[key] ?? from) : undefined;
}

function NumberCharts({
  detail,
  rule,
  sides,
  onChange,
  relation,
  width,
}: CutProps & { relation: Exclude<Relation, { kind: "levels" }>; width: number }): VNode {
  const { column, type, curve, best } = detail;
  const thresholds = curve?.thresholds ?? [];
  const threshold = rule?.threshold ?? undefined;
  const x: Axis = {
    domain: domainOf([...(relation.kind === "histogram" ? relation.edges : relation.x), ...thresholds]),
    type,
  };
  const y: Axis =
    relation.kind === "histogram"
      ? { domain: [0, tallestBin(relation.counts)], title: "rows", whole: true }
      : {
          domain: domainOf([...relation.y, ...(sides ?? [])]),
          title: scene.value?.isCorrection && !scene.value.onTable ? "residual" : detail.target,
          nice: true,
        };
  const frame = frameOf({ width, height: 124, left: LEFT, x, y });
  const shared = { frame, type, threshold };
  const upper =
    relation.kind === "histogram" ? (
      <ClassHistogram {...shared} {...relation} />
    ) : (
      <TargetScatter {...shared} {...relation} sides={sides} />
    );
  if (!curve || !thresholds.length) return upper;
  const now = threshold ?? thresholds[0];
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = stepped(event.key, thresholds, now);
    if (to === undefined) return;
    event.preventDefault();
    onChange({ column, threshold: to });
  };
  return (
    <div
      class="draggable"
      role="slider"
      tabIndex={0}
      aria-label={`Cut of ${column}`}
      aria-valuemin={Math.min(now, thresholds[0])}
      aria-valuemax={Math.max(now, ...thresholds)}
      aria-valuenow={now}
      aria-valuetext={formatValue(now, type)}
      onKeyDown={onKeyDown}
      {...dragging((pixel) =>
        onChange({ column, threshold: thresholds[bisectCenter(thresholds, frame.x.invert(pixel))] }),
      )}
    >
      {upper}
      <GainCurve
        {...shared}
        frame={gainFrame({ curve, best }, width, 104, { ...x, title: column }, LEFT)}
        curve={curve}
        best={best}
      />
    </div>
  );
}

function LevelCharts({
  detail: { column },
  rule,
  onChange,
  relation,
  width,
}: CutProps & { relation: Extract<Relation, { kind: "levels" }>; width: number }): VNode {
  const sides = rule?.multiway ? undefined : rule?.categories;
  const move = (level: string, to: number): void => {
    const categories = sides?.map((levels, side) =>
      [...levels.filter((other) => other !== level), ...(side === to ? [level] : [])].sort(compareCodePoints),
    );
    onChange({ column, categories });
  };
  return (
    <div class="stack">
      <LevelBars
        rows={levelRows(relation.levels, relation.groups, rule?.categories)}
        hidden={relation.otherLevels}
        width={width}
      />
      {sides && relation.levels.length > 2 && (
        <fieldset class="levels">
          <legend class="caption">In the first branch</legend>
          {relation.levels.map((level) => (
            <Checkbox
              key={level}
              label={level}
              value={sides[0].includes(level)}
              onChange={(isFirst) => move(level, isFirst ? 0 : 1)}
            />
          ))}
        </fieldset>
      )}
    </div>
  );
}

export function CutCharts(props: CutProps): VNode {
  const { relation } = props.detail;
  return (
    <Sized>
      {(width) =>
        relation.kind === "levels" ? (
          <LevelCharts {...props} relation={relation} width={width} />
        ) : (
          <NumberCharts {...props} relation={relation} width={width} />
        )
      }
    </Sized>
  );
}
