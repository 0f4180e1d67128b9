// Each column's best split of all the rows: what its hover says, for files that are too large to have hovers.

import { max } from "d3-array";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { capitalized, countOf, formatCount, listSome } from "../../../src/base/text";
import { domainOf } from "../../../src/drawing/chart";
import { mixOf } from "../../../src/drawing/node-text";
import { GainCurve, gainFrame, LevelBars, levelRows } from "../../../src/drawing/split-charts";
import type { ColumnDetail, RankedCandidate, Ranking } from "../../../src/model/views";
import { branchLabel, formatMeasure, gainName, splitTitle, thinLevelsNote } from "../../../src/model/words";
import { ThinLevelsBadge } from "../../detail/thin-levels-badge";
import { Answer, ClassLegend, MixBar, NumberHeading, Sized } from "../../parts";
import { useQuery } from "../../use-query";
import { BarCell, NameCell } from "../bars";
import { usePaged } from "../paging";
import { OpenedRow, OpenerCell } from "./opening-row";
import { isToldAbove } from "./told-above";

const MAX_LEVELS = 3;

function SplitChart({ detail }: { detail: ColumnDetail }): VNode | null {
  if (detail.role !== "feature") return null;
  const { relation, curve, best, type, column } = detail;
  if (relation.kind === "levels") {
    const rows = levelRows(relation.levels, relation.groups, best?.categories);
    return <Sized>{(width) => <LevelBars rows={rows} hidden={relation.otherLevels} width={width} />}</Sized>;
  }
  if (!curve?.thresholds.length) return null;
  const x = { domain: domainOf(curve.thresholds), type, title: `threshold of ${column}` };
  return (
    <Sized>
      {(width) => (
        <GainCurve
          frame={gainFrame({ curve, best }, width, 130, x)}
          type={type}
          curve={curve}
          best={best}
          threshold={best?.threshold ?? undefined}
        />
      )}
    </Sized>
  );
}

function SplitDetail({ split, ranking }: { split: RankedCandidate; ranking: Ranking }): VNode {
  const { criterion, classes = [] } = ranking;
  const { before, after, gain, gainRatio, splitInformation, missingRows, belowAverage, thinLevels } = split;
  const query = useQuery("describeColumn", { column: split.column });
  const [branches, pager] = usePaged([...split.branches.entries()], 8, "branches");
  return (
    <>
      <p>
        {criterion} {formatMeasure(before.impurity)} before, {formatMeasure(after)} after:{" "}
        <b>
          {gainName(split)} {formatMeasure(gain)}
        </b>
        {gainRatio !== undefined &&
          `, split information ${formatMeasure(splitInformation ?? 0)}, gain ratio ${formatMeasure(gainRatio)}`}
        .{missingRows > 0 && ` It is missing in ${countOf(missingRows, "row")}.`}
        {belowAverage && " C4.5 passes it over, since its gain is below the average."}
        {thinLevels && ` Its ${thinLevelsNote(thinLevels)}.`}
      </p>
      <table aria-label={`Branches of ${split.column}`}>
        <thead>
          <tr>
            <th scope="col">Branch</th>
            <NumberHeading text="Rows" />
            <NumberHeading text={criterion} />
            <th scope="col">{ranking.classes ? "Classes" : "Predicts"}</th>
          </tr>
        </thead>
        <tbody>
          {branches.map(([at, group]) => (
            <tr key={at}>
              <NameCell name={branchLabel(split, at, split.type, 30)} />
              <td class="number">{formatCount(group.rows)}</td>
              <td class="number">{formatMeasure(group.impurity)}</td>
              <td class="branch-mix">
                {group.counts && <MixBar counts={group.counts} />} {mixOf(group, { classes, criterion })}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      {ranking.classes && <ClassLegend classes={classes} />}
      <Answer query={query} label="Trying every threshold">
        {(detail) => <SplitChart detail={detail} />}
      </Answer>
    </>
  );
}

function RankingTable({ ranking }: { ranking: Ranking }): VNode {
  const { splits, unsplittable, target, criterion, node } = ranking;
  const [opened, setOpened] = useState<string | undefined>(undefined);
  const [shown, pager] = usePaged(splits, 10, "splits", target);
  const byRatio = splits.some(({ gainRatio }) => gainRatio !== undefined);
  const merit = ({ gain, gainRatio }: RankedCandidate): number => (byRatio ? (gainRatio ?? 0) : gain);
  const most = max(splits, merit) ?? 0;
  return (
    <>
      <p class="note">
        Each column's best split against {target}, whose {criterion} is {formatMeasure(node.impurity)} over{" "}
        {countOf(node.rows, "row")}.
      </p>
      <table class="bars" aria-label="Best splits">
        <thead>
          <tr>
            <NumberHeading text="Rank" />
            <th scope="col">Split</th>
            <th scope="col">{byRatio ? "Gain ratio" : capitalized(gainName(...splits))}</th>
          </tr>
        </thead>
        <tbody>
          {shown.flatMap((split) => {
            const isOpen = split.column === opened;
            return [
              <tr key={`row ${split.column}`}>
                <td class="number">{split.rank}</td>
                <OpenerCell
                  text={splitTitle(split, split.type, MAX_LEVELS)}
                  isOpen={isOpen}
                  onToggle={() => setOpened(isOpen ? undefined : split.column)}
                >
                  {split.tied && <span class="badge">tied</span>}
                  <ThinLevelsBadge split={split} />
                </OpenerCell>
                <BarCell value={merit(split)} most={most} text={formatMeasure(merit(split))} />
              </tr>,
              isOpen && (
                <OpenedRow key="detail" columns={3}>
                  <SplitDetail key={split.column} split={split} ranking={ranking} />
                </OpenedRow>
              ),
            ];
          })}
        </tbody>
      </table>
      {pager}
      {unsplittable.length > 0 && <p class="note">No split is allowed on {listSome(unsplittable)}.</p>}
    </>
  );
}

export function ColumnRanking(): VNode {
  const query = useQuery("rankColumns", {});
  if (isToldAbove(query.failure)) return <p class="note">They can be ranked once the problem above is mended.</p>;
  return (
    <Answer query={query} label="Ranking the columns" keep>
      {(ranking) => <RankingTable ranking={ranking} />}
    </Answer>
  );
}
