// A table's row that opens to show more below it.
import type { ComponentChildren, VNode } from "preact";
import { Icon } from "../../controls";

interface OpenerProps {
  text: string;
  isOpen: boolean;
  onToggle(): void;
  /** Badges, after the text. */
  children?: ComponentChildren;
}

export function OpenerCell({ text, isOpen, onToggle, children }: OpenerProps): VNode {
  return (
    <th scope="row" class="fill">
      <button type="button" class="opener" title={text} aria-expanded={isOpen} onClick={onToggle}>
        <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
        <span class="ellipsis">{text}</span> {children}
      </button>
    </th>
  );
}

export function OpenedRow({ columns, children }: { columns: number; children: ComponentChildren }): VNode {
  return (
    <tr class="opened">
      <td colSpan={columns}>
        <div class="stack">{children}</div>
      </td>
    </tr>
  );
}
