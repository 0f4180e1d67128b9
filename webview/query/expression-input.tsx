// A text box for an expression: it grows with its text, offers the names of columns, and underlines a fault.
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Completion, completionsAt } from "../../src/expression/completion";
import { spellName } from "../../src/expression/spelling";

interface InputProps {
  label: string;
  placeholder: string;
  text: string;
  columns: readonly { name: string; type: string }[];
  /** Where the expression starts in a text, if it has started. Nothing is offered before that. */
  startIn(text: string): number | undefined;
  fault?: { start: number; end: number };
  isInvalid: boolean;
  /** The element that says what the text would do. */
  describedBy: string;
  onInput(text: string): void;
  onEnter(): void;
  onEscape(): void;
}

interface Offer {
  completions: Completion[];
  /** The one that Enter and Tab take; -1 leaves those keys their usual work. */
  active: number;
}

const NO_OFFER: Offer = { completions: [], active: -1 };

function offerAt(text: string, caret: number, { columns, startIn }: InputProps, isAsked: boolean): Offer {
  const start = startIn(text);
  if (start === undefined || caret < start) return NO_OFFER;
  const all = completionsAt(text.slice(start), caret - start, columns, isAsked).map((completion) => ({
    ...completion,
    text: text.slice(0, start) + completion.text,
    caret: start + completion.caret,
  }));
  const completions = all.filter((completion) => completion.text.toLowerCase() !== text.toLowerCase());
  // A whole name or keyword is likely meant as it stands, though a longer name starts with it.
  const word = /\p{L}+$/u.exec(text.slice(0, caret))?.[0];
  const isWhole = completions.length < all.length || (word !== undefined && spellName(word) !== word);
  return { completions, active: isWhole || completions.length === 0 ? -1 : 0 };
}

export function ExpressionInput(props: InputProps): VNode {
  const { label, placeholder, text, onInput } = props;
  const id = useId();
  const box = useRef<HTMLTextAreaElement | null>(null);
  const nextCaret = useRef<number | undefined>(undefined);
  const [{ completions, active }, setOffer] = useState(NO_OFFER);

  useLayoutEffect(() => {
    if (nextCaret.current !== undefined) box.current?.setSelectionRange(nextCaret.current, nextCaret.current);
    nextCaret.current = undefined;
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [text, active]);

  const take = (completion: Completion): void => {
    nextCaret.current = completion.caret;
    setOffer(NO_OFFER);
    onInput(completion.text);
  };

  const actionFor = ({ key, ctrlKey, shiftKey }: KeyboardEvent, field: HTMLTextAreaElement): (() => void) | false => {
    const count = completions.length;
    if (key === " " && ctrlKey) return () => setOffer(offerAt(text, field.selectionStart, props, true));
    if (key === "ArrowDown") return count > 0 && (() => setOffer({ completions, active: (active + 1) % count }));
    if (key === "ArrowUp")
      return count > 0 && (() => setOffer({ completions, active: (active > 0 ? active : count) - 1 }));
    if (key === "Escape") return count > 0 ? () => setOffer(NO_OFFER) : props.onEscape;
    if ((key === "Enter" || key === "Tab") && active >= 0 && !shiftKey) return () => take(completions[active]);
    if (key !== "Enter") return false;
    return () => {
      setOffer(NO_OFFER);
      // As a one-line field does. It tells Undo that the typing is over.
      field.dispatchEvent(new Event("change"));
      props.onEnter();
    };
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const action = !event.isComposing && box.current && actionFor(event, box.current);
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) setOffer(NO_OFFER);
  };

  // A name that is still being completed is no fault yet.
  const fault = completions.length > 0 ? undefined : props.fault;
  // A fault at the very end is shown under a space.
  const padded = `${text} `;
  const { start = 0, end = 0 } = fault ? { start: fault.start, end: Math.max(fault.end, fault.start + 1) } : {};
  return (
    <div class="expression">
      <div class="expression-shadow" aria-hidden="true">
        {padded.slice(0, start)}
        {fault && <mark>{padded.slice(start, end)}</mark>}
        {padded.slice(end)}
      </div>
      <textarea
        ref={box}
        rows={1}
        spellcheck={false}
        value={text}
        placeholder={placeholder}
        aria-label={label}
        aria-invalid={props.isInvalid}
        aria-describedby={props.describedBy}
        aria-autocomplete="list"
        aria-controls={completions.length > 0 ? id : undefined}
        aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
        onInput={({ currentTarget: { value, selectionStart } }) => {
          setOffer(offerAt(value, selectionStart, props, false));
          onInput(value);
        }}
        onKeyDown={onKeyDown}
        onPointerDown={() => setOffer(NO_OFFER)}
        onBlur={() => setOffer(NO_OFFER)}
      />
      {completions.length > 0 && (
        // A press must not take the focus from the text.
        <div
          class="completions"
          id={id}
          role="listbox"
          tabIndex={-1}
          aria-label="Suggestions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {completions.map((completion, at) => (
            <div
              key={completion.text}
              id={`${id}-${at}`}
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              onPointerUp={() => take(completion)}
            >
              <span class="ellipsis">{completion.label}</span> <span class="detail">{completion.detail}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
