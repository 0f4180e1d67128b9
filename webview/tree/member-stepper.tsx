// Steps through an ensemble's trees.
import type { VNode } from "preact";
import { formatCount } from "../../src/base/text";
import { traitsOf } from "../../src/model/ensembles";
import type { TreeView } from "../../src/model/views";
import { formatMeasure, formatPercent } from "../../src/model/words";
import { IconButton, Slider } from "../controls";
import { member } from "../state";

export function MemberStepper({ method, members }: NonNullable<TreeView["ensemble"]>): VNode {
  const last = members.length - 1;
  const at = Math.min(member.value, last);
  const { label, vote, error } = members[at];
  const facts = [
    ...(vote === undefined ? [] : [`vote ${traitsOf(method).hasRounds ? formatMeasure(vote) : formatPercent(vote)}`]),
    ...(error === undefined ? [] : [`error ${formatMeasure(error)}`]),
  ];
  const go = (to: number): void => {
    member.value = to;
  };
  return (
    <section class="stepper" aria-label="Trees of the ensemble">
      <IconButton icon="chevron-left" label="Previous tree" onClick={() => go(at ? at - 1 : last)} />
      <Slider
        label="Tree"
        min={1}
        max={last + 1}
        value={at + 1}
        valueText={[label, ...facts].join(", ")}
        onChange={(to) => go(to - 1)}
      />
      <IconButton icon="chevron-right" label="Next tree" onClick={() => go(at < last ? at + 1 : 0)} />
      <p role="status" title={`${formatCount(at + 1)} of ${formatCount(last + 1)}`}>
        <b>{label}</b>
        {facts.map((fact) => ` · ${fact}`)}
      </p>
    </section>
  );
}
