// Copies what selects a node's rows, for use somewhere else.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ConditionForm } from "../../src/engine/api";
import { call } from "../call";
import { LinkButton } from "../controls";
import { act } from "../host";
import { shown } from "../state";

const NAMES: Record<ConditionForm, string> = { sql: "SQL", pandas: "pandas", sentence: "sentence" };

interface LinksProps<Form> {
  /** The words before the forms. */
  lead: string;
  forms: Form[];
  /** Asks for the text, and returns what cancels that. */
  ask(form: Form, handlers: { onReply(text: string): void; onFailure(failure: { message: string }): void }): () => void;
}

function CopyLinks<Form extends ConditionForm>({ lead, forms, ask }: LinksProps<Form>): VNode {
  const [told, setTold] = useState("");
  const stop = useRef<(() => void) | undefined>(undefined);
  useEffect(() => setTold(""), [shown.value]);
  const copy = (form: Form): void => {
    stop.current?.();
    setTold("");
    const onReply = (text: string): void => {
      act({ name: "copyText", text });
      setTold("Copied.");
    };
    stop.current = ask(form, { onReply, onFailure: ({ message }) => setTold(message) });
  };
  return (
    <p class="row copy-as">
      <span class="muted">{lead}</span>
      {forms.map((form) => (
        <LinkButton key={form} label={`${lead} ${NAMES[form]}`} onClick={() => copy(form)}>
          {NAMES[form]}
        </LinkButton>
      ))}
      <span class="muted" role="status">
        {told}
      </span>
    </p>
  );
}

/** With `stops`, the rows whose level has no branch at that node. */
export function CopyAs({ node, stops }: { node: number; stops?: boolean }): VNode {
  const { recipe = null, member } = shown.value ?? {};
  return (
    <CopyLinks
      key={node}
      lead="Copy as"
      forms={["sql", "pandas", "sentence"]}
      ask={(form, handlers) => call("describeNode", recipe, { member, node, stops, form }, handlers)}
    />
  );
}

/** All the segments to act on, as one condition. */
export function CopyActed(): VNode {
  const recipe = shown.value?.recipe ?? null;
  return (
    <CopyLinks
      lead="Copy those as"
      forms={["sql", "pandas"]}
      ask={(form, handlers) => call("describeActed", recipe, { form }, handlers)}
    />
  );
}
