// Copies what selects a node's rows, for use somewhere else.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ConditionForm } from "../../src/engine/api";
import { call } from "../call";
import { LinkButton } from "../controls";
import { act } from "../host";
import { shown } from "../state";

const FORMS: [ConditionForm, string][] = [
  ["sql", "SQL"],
  ["pandas", "pandas"],
  ["sentence", "sentence"],
];

/** With `stops`, the rows whose level has no branch at that node. */
export function CopyAs({ node, stops }: { node: number; stops?: boolean }): VNode {
  const [told, setTold] = useState("");
  const stop = useRef<(() => void) | undefined>(undefined);
  const tree = shown.value;
  useEffect(() => setTold(""), [node, tree]);
  const copy = (form: ConditionForm): void => {
    stop.current?.();
    setTold("");
    const onReply = (text: string): void => {
      act({ name: "copyText", text });
      setTold("Copied.");
    };
    const asked = { member: tree?.member, node, stops, form };
    stop.current = call("describeNode", tree?.recipe ?? null, asked, {
      onReply,
      onFailure: ({ message }) => setTold(message),
    });
  };
  return (
    <p class="row copy-as">
      <span class="muted">Copy as</span>
      {FORMS.map(([form, name]) => (
        <LinkButton key={form} label={`Copy as ${name}`} onClick={() => copy(form)}>
          {name}
        </LinkButton>
      ))}
      <span class="muted" role="status">
        {told}
      </span>
    </p>
  );
}
