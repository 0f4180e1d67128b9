// The pane below the drawing, or beside it when there is room: a node's detail, or a tool.
import type { ComponentChildren, VNode } from "preact";
import { IconButton } from "../controls";
import { focusTree } from "./toolbar";
import { closeDrawer } from "./tree-state";

interface DrawerProps {
  /** The accessible name. */
  label: string;
  title: ComponentChildren;
  /** Stays in view below what scrolls. */
  footer?: ComponentChildren;
  children: ComponentChildren;
}

function close(): void {
  focusTree();
  closeDrawer();
}

function onKeyDown(event: KeyboardEvent): void {
  // There Escape closes the list of choices.
  if (event.key === "Escape" && !(event.target as Element).closest("vscode-dropdown")) close();
}

export function Drawer({ label, title, footer, children }: DrawerProps): VNode {
  return (
    <section class="drawer" aria-label={label} onKeyDown={onKeyDown}>
      <header>
        <h3>{title}</h3>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div id="drawer" class="drawer-body" tabIndex={0}>
        {children}
      </div>
      {footer}
    </section>
  );
}
