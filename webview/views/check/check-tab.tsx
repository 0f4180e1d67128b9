// Does the tree still hold? Another table's scores, shifted columns and nodes, beside those of training.
import type { VNode } from "preact";
import { formatCount } from "../../../src/base/text";
import { type Check, shiftPhrase } from "../../../src/model/checks";
import type { Shift } from "../../../src/model/views";
import { formatMeasure, formatPercent } from "../../../src/model/words";
import { Answer, NumberHeading, Section } from "../../parts";
import { useQuery } from "../../use-query";
import { usePaged } from "../paging";
import { OverallScores } from "../scores/score-tables";
import { Finding, OtherFileBar } from "./frame";
import { NodeTable } from "./node-table";
import { otherFile } from "./other-file";

const ICONS: Record<Check["status"], string> = {
  holds: "pass",
  unscored: "pass",
  shifted: "warning",
  worse: "warning",
};

function Shifts({ shifted }: { shifted: Shift[] }): VNode {
  const [shown, pager] = usePaged(shifted, 8, "columns");
  return (
    <>
      <table class="shifts" aria-label="Shifted columns">
        <thead>
          <tr>
            <th scope="col">Rows where</th>
            <NumberHeading text="Then" />
            <NumberHeading text="Now" />
            <NumberHeading text="PSI" title="The population stability index. From 0.25 a shift is large." />
          </tr>
        </thead>
        <tbody>
          {shown.map((shift) => (
            <tr key={shift.column} class={shift.isUsed ? undefined : "muted"}>
              <th scope="row" class="fill" title={`${shift.column} is ${shiftPhrase(shift)}`}>
                <b>{shift.column}</b> is {shiftPhrase(shift)}
              </th>
              <td class="number">{formatPercent(shift.before)}</td>
              <td class="number">{formatPercent(shift.now)}</td>
              <td class="number">{formatMeasure(shift.psi)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
      {shifted.some(({ isUsed }) => !isUsed) && <p class="note">No split asks about the greyed columns.</p>}
    </>
  );
}

function Report({ status, verdict, notices, shifted, nodes, scores, expected, rows, metric }: Check): VNode {
  const then = expected ? [{ id: "then", name: "Then, held out", scores: expected }] : [];
  return (
    <div>
      <Finding icon={ICONS[status]} notices={notices}>
        {verdict}
      </Finding>
      {shifted.length > 0 && (
        <Section title="Shifted columns" note={formatCount(shifted.length)}>
          <Shifts shifted={shifted} />
        </Section>
      )}
      {scores && (
        <Section title="Scores, then and now">
          <OverallScores sets={[...then, { id: "now", name: "Now", scores }]} metric={metric} headline="now" />
        </Section>
      )}
      {nodes.length > 0 && (
        <Section title="Nodes, then and now" note={`${formatCount(rows)} new rows`}>
          <NodeTable nodes={nodes} />
        </Section>
      )}
    </div>
  );
}

export function CheckTab(): VNode {
  const query = useQuery("check", otherFile.value && { other: otherFile.value.uri });
  return (
    <div class="page check">
      <OtherFileBar lead="On" onRefresh={query.retry} />
      <Answer query={query} label="Checking">
        {(check) => <Report {...check} />}
      </Answer>
    </div>
  );
}
