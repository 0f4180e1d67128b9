// Every control of the panel. The toolkit is archived upstream, so no other module draws its elements.
import { type ComponentChildren, h, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { deferredComponents } from "./deferred";

/** A codicon, by its name. */
export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface Pressable {
  onClick(): void;
  disabled?: boolean;
}

export function Button({
  primary,
  children,
  ...rest
}: Pressable & { primary?: boolean; children: ComponentChildren }): VNode {
  const onClick = (): void => (rest.disabled ? undefined : rest.onClick());
  return h(
    "vscode-button",
    { appearance: primary ? "primary" : "secondary", disabled: !!rest.disabled, onClick },
    children,
  ) as VNode;
}

interface IconButtonProps extends Pressable {
  icon: string;
  /** The tooltip and the accessible name. */
  label: string;
  /** Shown beside the icon; it must be part of the label. */
  text?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
}

/** A toolbar's button. It is native, since the toolkit's cannot say that it is pressed. */
export function IconButton({ icon, label, text, pressed, ...rest }: IconButtonProps): VNode {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
      {text && <span>{text}</span>}
    </button>
  );
}

/** An action within a line of text. */
export function LinkButton({
  children,
  label,
  ...rest
}: Pressable & { label?: string; children: ComponentChildren }): VNode {
  return (
    <button type="button" class="link-button" aria-label={label} {...rest}>
      {children}
    </button>
  );
}

export interface Choice<Value> {
  value: Value;
  label: string;
}

interface Input<Value> {
  /** The accessible name. Wrap the control in a `Field` to show it too. */
  label: string;
  value: Value;
  onChange(value: Value): void;
  disabled?: boolean;
}

interface Foreseen<Value> {
  /** Hears of each value that Enter or a click would choose. */
  onLook?(value: Value): void;
}

type DropdownProps<Value> = Input<Value> & Foreseen<Value> & { choices: readonly Choice<Value>[] };

/** A field keeps its room until the toolkit has loaded. Its value cannot be set before. */
const AWAITED_FIELD = <span class="awaited-field" />;

/** The toolkit makes a component of each choice, which takes seconds for thousands of columns. */
const MAX_TOOLKIT_CHOICES = 100;

export function Dropdown<Value>(props: DropdownProps<Value>): VNode {
  const { label, value, choices, onChange, disabled } = props;
  if (!deferredComponents.value) return AWAITED_FIELD;
  if (choices.length <= MAX_TOOLKIT_CHOICES) return <ToolkitDropdown {...props} />;
  return (
    <select
      aria-label={label}
      disabled={disabled}
      value={choices.findIndex((choice) => choice.value === value)}
      onChange={(event) => onChange(choices[event.currentTarget.selectedIndex].value)}
    >
      {choices.map((choice, at) => (
        <option key={at} value={at}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

function ToolkitDropdown<Value>({ label, value, choices, onChange, onLook, disabled }: DropdownProps<Value>): VNode {
  const element = useRef<(HTMLElement & { selectedIndex: number }) | null>(null);
  const index = choices.findIndex((choice) => choice.value === value);
  // The toolkit loses track of options that change under it, so other choices get a new element.
  const key = JSON.stringify(choices.map((choice) => choice.label));
  const hadFocus = element.current !== null && element.current === document.activeElement;
  useLayoutEffect(() => {
    if (hadFocus) element.current?.focus();
  }, [key]);
  useEffect(() => {
    if (element.current) element.current.selectedIndex = index;
  }, [index, key]);
  const pick = (): void => {
    const choice = choices[element.current?.selectedIndex ?? -1];
    if (choice && choice.value !== value) onChange(choice.value);
  };
  // The toolkit takes whatever the arrows have reached when its list closes, by Escape too.
  const onKeyDownCapture = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && element.current) element.current.selectedIndex = index;
  };
  const lookAt = (at: number = -1): void => (choices[at] && at !== index ? onLook?.(choices[at].value) : undefined);
  const onKeyUp = (): void => lookAt(element.current?.selectedIndex);
  const options = choices.map(({ label: title }, at) =>
    h(
      "vscode-option",
      { value: String(at), defaultSelected: at === index, title, onPointerEnter: () => lookAt(at) },
      title,
    ),
  );
  return h(
    "vscode-dropdown",
    { key, ref: element, "aria-label": label, disabled: !!disabled, onChange: pick, onKeyDownCapture, onKeyUp },
    options,
  ) as VNode;
}

interface TextFieldProps extends Input<string> {
  placeholder?: string;
  /** Called at each key. `onChange` waits for Enter, or for the focus to leave. */
  onInput?(text: string): void;
  onKeyDown?(event: KeyboardEvent): void;
}

export function TextField(props: TextFieldProps): VNode {
  return deferredComponents.value ? <ToolkitTextField {...props} /> : AWAITED_FIELD;
}

function ToolkitTextField({
  label,
  value,
  onChange,
  onInput,
  onKeyDown,
  placeholder = "",
  disabled,
}: TextFieldProps): VNode {
  const element = useRef<(HTMLElement & { value: string }) | null>(null);
  // Not a property in the markup: any redraw would then wipe what is being typed.
  useLayoutEffect(() => {
    if (element.current) element.current.value = value;
  }, [value]);
  const typed = (): string => element.current?.value ?? "";
  const props = {
    ref: element,
    placeholder,
    disabled: !!disabled,
    onChange: () => onChange(typed()),
    onInput: () => onInput?.(typed()),
    onKeyDown,
  };
  return h("vscode-text-field", props, <span class="visually-hidden">{label}</span>) as VNode;
}

interface NumberFieldProps extends Input<number | undefined>, Foreseen<number | undefined> {
  placeholder?: string;
  /** What is wrong with a number, if anything. NaN stands for text that is no number. */
  check?(value: number): string | undefined;
}

/** A field whose value is undefined when it is empty. A wrong entry stays in the field, with the reason below it. */
export function NumberField({ value, onChange, onLook, check, ...rest }: NumberFieldProps): VNode {
  const [problem, setProblem] = useState<string | undefined>(undefined);
  useEffect(() => setProblem(undefined), [value]);
  const read = (text: string): { number?: number; wrong?: string } => {
    if (!text.trim()) return {};
    const number = Number(text);
    return { number, wrong: check?.(number) ?? (Number.isFinite(number) ? undefined : "Type a number.") };
  };
  const look = (text: string): void => {
    const { number, wrong } = read(text);
    if (!wrong && number !== value) onLook?.(number);
  };
  const commit = (text: string): void => {
    const { number, wrong } = read(text);
    setProblem(wrong);
    if (!wrong && number !== value) onChange(number);
  };
  return (
    <span class="checked-field">
      <TextField {...rest} value={value === undefined ? "" : String(value)} onChange={commit} onInput={look} />
      {problem && (
        <span class="field-problem" role="alert">
          {problem}
        </span>
      )}
    </span>
  );
}

export function Checkbox({
  label,
  value,
  onChange,
  disabled,
  hideLabel,
}: Input<boolean> & { hideLabel?: boolean }): VNode {
  const toggle = (event: Event): void => {
    // The toolkit also fires this when the property is set from here.
    const { checked } = event.currentTarget as HTMLInputElement;
    if (checked !== value) onChange(checked);
  };
  const props = { checked: value, disabled: !!disabled, onChange: toggle };
  // The toolkit names the box after its text, and overwrites any `aria-label`.
  return h("vscode-checkbox", props, hideLabel ? <span class="visually-hidden">{label}</span> : label) as VNode;
}

/** Whole numbers from `min` to `max`. `valueText` is what a screen reader says for the value. */
export function Slider({
  label,
  value,
  onChange,
  valueText,
  min = 0,
  ...rest
}: Input<number> & { min?: number; max: number; valueText?: string; onKeyDown?(event: KeyboardEvent): void }): VNode {
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={valueText}
      min={min}
      {...rest}
      value={value}
      onInput={({ currentTarget: input }) => {
        const moved = input.valueAsNumber;
        // The thumb rests only where `value` says, even if this move changes nothing.
        input.valueAsNumber = value;
        onChange(moved);
      }}
    />
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  /** It takes two columns of a grid. */
  isWide?: boolean;
  children: ComponentChildren;
}

/** A control under its caption. The control carries the same words as its accessible name. */
export function Field({ label, hint, isWide, children }: FieldProps): VNode {
  return (
    <div class={isWide ? "field wide" : "field"} title={hint}>
      <span class="caption" aria-hidden="true">
        {label}
      </span>
      {children}
    </div>
  );
}
