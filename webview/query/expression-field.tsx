// A filter or a derived column being written. Nothing changes until it is entered, and the engine has taken it.
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { countOf, formatCount } from "../../src/base/text";
import { splitDefinition } from "../../src/expression/spelling";
import type { ColumnSummary, ExpressionTrial } from "../../src/model/views";
import { LinkButton } from "../controls";
import { Message } from "../parts";
import { training } from "../session";
import { ExpressionInput } from "./expression-input";
import { type Outcome, type Question, useTrial } from "./trial";

interface FieldProps extends Omit<Question, "text"> {
  label: string;
  placeholder: string;
  /** The text in force. */
  value: string;
  columns: readonly ColumnSummary[];
  /** With no trial, the text is empty. */
  onChange(text: string, trial?: ExpressionTrial): void;
  /** Buttons beside the text. */
  children?: ComponentChildren;
}

function summaryOf({ rows, totalRows, examples }: ExpressionTrial): string {
  if (!examples) return `Keeps ${formatCount(rows)} of ${countOf(totalRows, "row")}.`;
  const gaps = rows < totalRows ? ` ${countOf(totalRows - rows, "row has", "rows have")} no value.` : "";
  return `${examples.length > 0 ? `For example ${examples.join(", ")}.` : ""}${gaps}`;
}

function Verdict({ outcome, onApply }: { outcome: Outcome; onApply(): void }): VNode {
  const { trial, failure, isEntered } = outcome;
  if (!trial)
    return isEntered ? <Message level="error">{failure?.message}</Message> : <p class="note">{failure?.message}</p>;
  return (
    <>
      <p class="note">
        {summaryOf(trial)} <LinkButton onClick={onApply}>Apply (Enter)</LinkButton>
      </p>
      {trial.notices.map(({ level, message }) => (
        <Message key={message} level={level}>
          {message}
        </Message>
      ))}
    </>
  );
}

export function ExpressionField({ option, derive, value, onChange, children, ...input }: FieldProps): VNode {
  const id = useId();
  const [text, setText] = useState(value);
  useLayoutEffect(() => setText(value), [value]);
  const isChanged = text.trim() !== value.trim();
  const [outcome, enter] = useTrial({ option, derive, text }, isChanged && text.trim() !== "");
  const apply = (): void => {
    if (!isChanged) return;
    if (!text.trim()) onChange("");
    else
      enter((trial) => {
        // A field that adds to a list keeps its empty value.
        setText(value);
        onChange(text.trim(), trial);
      });
  };
  // What is in force may have stopped working, as when the table loses a column. The messages say why.
  const { place } = (outcome?.text === text ? outcome : training.value)?.failure ?? {};
  const fault = place?.text === text ? place : undefined;
  return (
    <div class="expression-field">
      <div class="expression-row">
        <ExpressionInput
          {...input}
          text={text}
          startIn={(whole) => (option === "where" ? 0 : splitDefinition(whole)?.offset)}
          fault={fault}
          isInvalid={outcome ? outcome.isEntered && outcome.text === text : fault !== undefined}
          describedBy={id}
          onInput={setText}
          onEnter={apply}
          onEscape={() => setText(value)}
        />
        {children}
      </div>
      <div id={id} class="expression-note" aria-live="polite">
        {outcome && (
          <Verdict outcome={{ ...outcome, isEntered: outcome.isEntered && outcome.text === text }} onApply={apply} />
        )}
      </div>
    </div>
  );
}
