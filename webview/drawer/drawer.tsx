// The pane below the drawing, or beside it when there is room: a node's detail, or a tool.
import type { ComponentChildren, VNode } from "preact";
import { IconButton } from "../controls";
import { focusTree } from "../tree/marks";
import { closeDrawer } from "../tree/tree-state";

interface DrawerProps {
  /** The accessible name. */
  label: string;
  title: ComponentChildren;
  children: ComponentChildren;
}

function close(): void {
  focusTree();
  closeDrawer();
}

function onKeyDown(event: KeyboardEvent): void {
  // In an open list, Escape closes only the list.
  if (event.key === "Escape" && !(event.target as Element).closest("vscode-dropdown[open]")) close();
}

export function Drawer({ label, title, children }: DrawerProps): VNode {
  return (
    <section class="drawer" aria-label={label} onKeyDownCapture={onKeyDown}>
      <header>
        <h3>{title}</h3>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div id="drawer" class="drawer-body" tabIndex={0}>
        {children}
      </div>
    </section>
  );
}
