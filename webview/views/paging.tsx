// Long lists are shown a page at a time, so that thousands of columns or millions of rows cost no more than a few.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../../src/base/text";
import { IconButton } from "../controls";

export interface Page {
  offset: number;
  size: number;
  turnTo(offset: number): void;
}

/** Goes back to the first page whenever `subject` changes. */
export function usePage(size: number, subject: unknown): Page {
  const [turned, setTurned] = useState({ subject, offset: 0 });
  const offset = turned.subject === subject ? turned.offset : 0;
  return { offset, size, turnTo: (next) => setTurned({ subject, offset: next }) };
}

function lastOffset(total: number, size: number): number {
  return Math.max(0, Math.ceil(total / size) - 1) * size;
}

/** The buttons that turn a list's pages; nothing when one page holds all. `noun` is plural. */
export function Pager({ page, total, noun }: { page: Page; total: number; noun: string }): VNode | null {
  const { offset, size, turnTo } = page;
  if (total <= size && offset === 0) return null;
  const last = lastOffset(total, size);
  const button = (icon: string, label: string, to: number, disabled: boolean): VNode => (
    <IconButton icon={icon} label={`${label} ${noun}`} disabled={disabled} onClick={() => turnTo(to)} />
  );
  return (
    <div class="pager">
      <span class="note" aria-live="polite">
        {formatCount(offset + 1)}–{formatCount(Math.min(total, offset + size))} of {formatCount(total)} {noun}
      </span>
      {button("fold-up", "First", 0, offset === 0)}
      {button("chevron-left", "Previous", offset - size, offset === 0)}
      {button("chevron-right", "Next", offset + size, offset >= last)}
      {button("fold-down", "Last", last, offset >= last)}
    </div>
  );
}

/** One page of a list that is all at hand, and the buttons that turn it. */
export function usePaged<Item>(items: readonly Item[], size: number, noun: string, subject?: unknown): [Item[], VNode] {
  const page = usePage(size, subject);
  const offset = Math.min(page.offset, lastOffset(items.length, size));
  return [
    items.slice(offset, offset + size),
    <Pager key="pager" page={{ ...page, offset }} total={items.length} noun={noun} />,
  ];
}
