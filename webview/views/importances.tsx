// Which columns matter, by the gain of their splits and by what shuffling them costs.
import { max } from "d3-array";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SavedModel } from "../../src/model/format/schema";
import { metricOf, metrics, usualMetric } from "../../src/model/metrics";
import { evaluationName } from "../../src/model/words";
import { Section } from "../parts";
import { BarCell, NameCell } from "./bars";
import { formatShare, scoreFormat } from "./metrics";
import { usePaged } from "./paging";

interface Importance {
  name: string;
  gain: number;
  /** Absent for a column that was not shuffled. */
  fall?: number;
}

/** Every feature, the most important first. */
export function importancesOf({ importances = {}, evaluation }: SavedModel): Importance[] {
  // A map, since a column may be called `constructor`.
  const falls = new Map(Object.entries(evaluation?.metricImportances ?? evaluation?.permutationImportances ?? {}));
  return Object.entries(importances)
    .map(([name, gain]) => ({ name, gain, fall: falls.get(name) }))
    .sort((a, b) => b.gain - a.gain);
}

export function Importances({ model }: { model: SavedModel }): VNode | null {
  const all = useMemo(() => importancesOf(model), [model]);
  const [shown, pager] = usePaged(all, 10, "columns", model.target);
  if (all.length === 0) return null;
  const shuffled = model.evaluation?.permutationImportances && model.evaluation;
  const measured = model.evaluation?.metricImportances ? metricOf(model) : usualMetric(model.task);
  const metric = scoreFormat(measured);
  const mostFall = max(all, ({ fall }) => fall) ?? 0;
  return (
    <Section title="Importances">
      <table class="bars" aria-label="Importances">
        <thead>
          <tr>
            <th scope="col">Column</th>
            <th scope="col">By gain</th>
            {shuffled && <th scope="col">By permutation</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, gain, fall }) => (
            <tr key={name}>
              <NameCell name={name} />
              <BarCell value={gain} most={all[0].gain} text={formatShare(gain)} />
              {shuffled && (
                <BarCell value={fall ?? 0} most={mostFall} text={fall === undefined ? "–" : metric.formatGap(fall)} />
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      <p class="note">
        By gain: the column's share of all the gain in training.
        {shuffled &&
          ` By permutation: how much worse the ${metric.name} gets${metrics[measured].isShare ? ", in points," : ""} when it is shuffled (${evaluationName(shuffled)}).`}
        {shuffled &&
          shown.some(({ fall }) => fall === undefined) &&
          " A dash: it was not shuffled, having too little gain."}
      </p>
    </Section>
  );
}
