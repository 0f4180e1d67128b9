// An ensemble's trees, each a way into the drawing.

import { batch } from "@preact/signals";
import { max } from "d3-array";
import type { VNode } from "preact";
import { formatCount } from "../../../src/base/text";
import type { TreeView } from "../../../src/model/views";
import { formatMeasure } from "../../../src/model/words";
import { NumberHeading } from "../../parts";
import { member, tab } from "../../state";
import { BarCell } from "../bars";
import { usePaged } from "../paging";

function open(index: number): void {
  batch(() => {
    member.value = index;
    tab.value = "tree";
  });
}

export function MemberTable({ ensemble }: { ensemble: NonNullable<TreeView["ensemble"]> }): VNode {
  const { members, method } = ensemble;
  const [shown, pager] = usePaged([...members.keys()], 10, "trees", method);
  const hasErrors = members.some(({ error }) => error !== undefined);
  const votesDiffer = members.some(({ vote }) => vote !== members[0].vote);
  const mostVote = votesDiffer ? max(members, ({ vote }) => vote) : undefined;
  return (
    <>
      <table class="bars" aria-label="Trees">
        <thead>
          <tr>
            <th scope="col">Tree</th>
            <NumberHeading text="Leaves" />
            {hasErrors && <NumberHeading text="Error" />}
            {mostVote !== undefined && <th scope="col">Vote</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map((index) => {
            const { label, leaves, error, vote } = members[index];
            return (
              // The button's click, by mouse or by key, bubbles up to here.
              <tr key={index} class="clickable" aria-current={index === ensemble.member} onClick={() => open(index)}>
                <th scope="row" class="fill" title={label}>
                  <button type="button" class="link-button" aria-label={`Open ${label}`}>
                    {label}
                  </button>
                </th>
                <td class="number">{formatCount(leaves)}</td>
                {hasErrors && <td class="number">{error === undefined ? "" : formatMeasure(error)}</td>}
                {mostVote !== undefined && (
                  <BarCell value={vote ?? 0} most={mostVote} text={vote === undefined ? "" : formatMeasure(vote)} />
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {pager}
      {!votesDiffer && members[0].vote !== undefined && (
        <p class="note">Each has the same vote, {formatMeasure(members[0].vote)}.</p>
      )}
    </>
  );
}
