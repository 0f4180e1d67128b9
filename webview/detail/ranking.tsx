// Every column's best split at a node. Choosing one tries it.

import { max } from "d3-array";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { capitalized, countOf, listSome } from "../../src/base/text";
import type { Rule } from "../../src/model/format/schema";
import type { RankedCandidate, Ranking } from "../../src/model/views";
import { formatMeasure, gainName, splitTitle } from "../../src/model/words";
import { LinkButton } from "../controls";
import { NumberHeading } from "../parts";
import { isSameRule } from "./edits";
import { ThinLevelsBadge } from "./thin-levels-badge";

const ROWS_AT_FIRST = 10;

interface RankingProps {
  ranking: Ranking;
  /** The node's own split. */
  inUse?: Rule;
  /** The column in the charts. */
  column?: string;
  onChoose(column: string): void;
}

export function RankingTable({ ranking: { splits, unsplittable }, inUse, column, onChoose }: RankingProps): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const hasRatio = splits.some(({ gainRatio }) => gainRatio !== undefined);
  const scoreOf = ({ gain, gainRatio }: RankedCandidate): number => Math.max(0, gainRatio ?? gain);
  const best = max(splits, scoreOf) || 1;
  const shown = splits.filter((split, at) => showsAll || at < ROWS_AT_FIRST || split.column === inUse?.column);
  return (
    <>
      {splits.length > 0 && (
        <table class="ranking">
          <thead>
            <tr>
              <NumberHeading text="Rank" />
              <th>Best split</th>
              <NumberHeading text={capitalized(gainName(...splits))} />
              {hasRatio && <NumberHeading text="Split info" />}
              {hasRatio && <NumberHeading text="Gain ratio" />}
            </tr>
          </thead>
          <tbody>
            {shown.map((split) => {
              const title = splitTitle(split, split.type, 12);
              return (
                <tr key={split.column} aria-current={split.column === column}>
                  <td class="number">{split.rank}</td>
                  <td class="fill">
                    <button type="button" class="candidate" title={title} onClick={() => onChoose(split.column)}>
                      <span class="node-title">{splitTitle(split, split.type, 3)}</span>{" "}
                      {isSameRule(split, inUse) && <span class="badge">in use</span>}{" "}
                      {split.tied && (
                        <span class="badge" title="Another column's best split is exactly as good.">
                          tied
                        </span>
                      )}{" "}
                      {split.belowAverage && (
                        <span class="badge" title="C4.5 passes over a column whose gain is below the average.">
                          low gain
                        </span>
                      )}{" "}
                      <ThinLevelsBadge split={split} />
                    </button>
                    <span class="score-bar" style={{ width: `${(100 * scoreOf(split)) / best}%` }} />
                  </td>
                  <td class="number">{formatMeasure(split.gain)}</td>
                  {hasRatio && <td class="number">{formatMeasure(split.splitInformation ?? 0)}</td>}
                  {hasRatio && <td class="number">{formatMeasure(split.gainRatio ?? 0)}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {shown.length < splits.length && (
        <LinkButton onClick={() => setShowsAll(true)}>Show all {countOf(splits.length, "column")}</LinkButton>
      )}
      {unsplittable.length > 0 && <p class="note">No allowed split here: {listSome(unsplittable, 8)}.</p>}
    </>
  );
}
