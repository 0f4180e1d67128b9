// The building blocks that views share: sections, class names, messages, and the states of a query.
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Progress } from "../src/base/executor";
import { ClassBar, ClassMark } from "../src/drawing/marks";
import { valueColor } from "../src/drawing/palette";
import { formatMeasure } from "../src/model/words";
import { Icon, LinkButton } from "./controls";
import { persisted } from "./persist";
import type { Query } from "./use-query";
import { useSize } from "./use-size";

const openSections = persisted<Record<string, boolean>>("sections", {});

interface SectionProps {
  /** Also the name under which it remembers being open. */
  title: string;
  /** Muted, after the title. */
  note?: string;
  closed?: boolean;
  children: ComponentChildren;
}

/** A part that folds away, as in a side bar. While closed its children are not rendered, so they ask for nothing. */
export function Section({ title, note, closed, children }: SectionProps): VNode {
  const isOpen = openSections.value[title] ?? !closed;
  const toggle = (): void => {
    openSections.value = { ...openSections.value, [title]: !isOpen };
  };
  return (
    <section class="section" aria-label={title}>
      <h3>
        <button type="button" aria-expanded={isOpen} onClick={toggle}>
          <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
          {title}
          {note && <span class="muted">{note}</span>}
        </button>
      </h3>
      {isOpen && <div class="section-body">{children}</div>}
    </section>
  );
}

/** A class's coloured shape. */
export function Swatch({ index }: { index: number }): VNode {
  return (
    <svg class="swatch" width={12} height={12} aria-hidden="true">
      <ClassMark index={index} x={6} y={6} />
    </svg>
  );
}

/** A class's swatch and name, shortened if need be. */
export function ClassName({ index, name }: { index: number; name: string }): VNode {
  return (
    <span class="class-name" title={name}>
      <Swatch index={index} />
      <span class="ellipsis">{name}</span>
    </span>
  );
}

/** Class shares for a table's cell. Give the counts as text beside it. */
export function MixBar({ counts, width = 48 }: { counts: readonly number[]; width?: number }): VNode {
  return (
    <svg class="swatch" width={width} height={8} aria-hidden="true">
      <ClassBar counts={counts} x={0} y={0} width={width} height={8} />
    </svg>
  );
}

/** A legend of more classes scrolls. */
const CLASSES_IN_VIEW = 8;

/** In a long legend, the classes that `lead` come first. */
export function ClassLegend({ classes, lead }: { classes: readonly string[]; lead?: ReadonlySet<number> }): VNode {
  const isLong = classes.length > CLASSES_IN_VIEW;
  const order = [...classes.keys()];
  if (isLong && lead) order.sort((a, b) => +lead.has(b) - +lead.has(a));
  return (
    // The keyboard must reach what scrolls.
    <ul class="legend" aria-label="Classes" tabIndex={isLong ? 0 : undefined}>
      {order.map((index) => (
        <li key={index}>
          <ClassName index={index} name={classes[index]} />
        </li>
      ))}
    </ul>
  );
}

/** The colours of a range of numbers. */
export function RampLegend({ name, range: [low, high] }: { name: string; range: readonly [number, number] }): VNode {
  const stops = [0, 0.5, 1].map((share) => valueColor(share, [0, 1]));
  return (
    <p class="ramp">
      <span class="muted ellipsis">{name}</span> {formatMeasure(low)}
      <span
        class="colors"
        role="img"
        aria-label="to"
        style={{ background: `linear-gradient(90deg, ${stops.join()})` }}
      />{" "}
      {formatMeasure(high)}
    </p>
  );
}

/** Gives a chart the width at hand, up to `max`. */
export function Sized({ children, max = 640 }: { children(width: number): ComponentChildren; max?: number }): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const { width } = useSize(element);
  return (
    <div class="sized" ref={element}>
      {width > 0 && children(Math.min(width, max))}
    </div>
  );
}

interface MessageProps {
  level: "info" | "warning" | "error";
  /** Link buttons, after the text. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Message({ level, actions, children }: MessageProps): VNode {
  return (
    <div class={`message ${level}`} role={level === "error" ? "alert" : undefined}>
      <Icon name={level} />
      <p>
        {children} {actions}
      </p>
    </div>
  );
}

/** A progress bar that fades in late, so quick work shows nothing. */
export function Busy({ label, progress, onCancel }: { label: string; progress?: Progress; onCancel(): void }): VNode {
  return (
    <div class="busy">
      <span class="ellipsis">{progress?.message ?? label}…</span>
      {progress?.share === undefined ? (
        <progress aria-label={label} />
      ) : (
        <progress aria-label={label} value={progress.share} />
      )}
      <LinkButton onClick={onCancel}>Cancel</LinkButton>
    </div>
  );
}

interface AnswerProps<Data> {
  query: Query<Data>;
  /** What is going on while there is no answer: `Ranking the columns`. */
  label: string;
  /** Keep the previous answer on show until the next arrives. */
  keep?: boolean;
  children(data: Data): ComponentChildren;
}

/** A query's answer, with its progress and Cancel while it runs, and its failure if it fails. */
export function Answer<Data>({ query, label, keep, children }: AnswerProps<Data>): VNode {
  const { failure, loading, progress } = query;
  const data = keep ? query.latest : query.data;
  return (
    <div class="answer" aria-busy={loading}>
      {failure && (
        <Message
          level={failure.kind === "cancelled" ? "info" : "error"}
          actions={<LinkButton onClick={query.retry}>Try again</LinkButton>}
        >
          {failure.message}
        </Message>
      )}
      {data !== undefined && children(data)}
      {loading && <Busy label={label} progress={progress} onCancel={query.cancel} />}
    </div>
  );
}

/** The heading of a column of numbers. */
export function NumberHeading({ text, title }: { text: string; title?: string }): VNode {
  return (
    <th scope="col" class="number" title={title}>
      {text}
    </th>
  );
}
