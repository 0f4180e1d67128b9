// Which columns matter, by the gain of their splits and by what shuffling them costs.
import { max } from "d3-array";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SavedModel } from "../../src/model/format";
import { evaluationName } from "../../src/model/words";
import { Section } from "../parts";
import { BarCell, NameCell } from "./bars";
import { formatShare, metrics } from "./metrics";
import { usePaged } from "./paging";

interface Importance {
  name: string;
  gain: number;
  fall: number;
}

/** Every feature, the most important first. */
export function importancesOf({ columns, importances = {}, evaluation }: SavedModel): Importance[] {
  // Maps, since a column may be called `constructor`.
  const gains = new Map(Object.entries(importances));
  const falls = new Map(Object.entries(evaluation?.permutationImportances ?? {}));
  return columns
    .map(({ name }) => ({ name, gain: gains.get(name) ?? 0, fall: falls.get(name) ?? 0 }))
    .sort((a, b) => b.gain - a.gain || b.fall - a.fall);
}

export function Importances({ model }: { model: SavedModel }): VNode | null {
  const all = useMemo(() => importancesOf(model), [model]);
  const [shown, pager] = usePaged(all, 10, "columns", model.target);
  if (!model.importances) return null;
  const shuffled = model.evaluation?.permutationImportances && model.evaluation;
  const metric = metrics[model.classes ? "accuracy" : "r2"];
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
              {shuffled && <BarCell value={fall} most={mostFall} text={metric.formatGap(fall)} />}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      <p class="note">
        By gain: the column's share of all the gain in training.
        {shuffled &&
          ` By permutation: ${model.classes ? "the points of accuracy" : "the R²"} lost when it is shuffled (${evaluationName(shuffled)}).`}
      </p>
    </Section>
  );
}
