// Which nodes stand out, in the diagram and in the outline alike, and which one has the keyboard.
import { computed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Listed } from "../../src/drawing/layout";
import type { Scene } from "../../src/drawing/scene";
import { selected } from "../state";
import { cursorPath } from "./cursor-row";
import { lineage } from "./routes";
import { aboveMatches, matchSet } from "./search-state";
import { drawn, latestSplit, listing, tool, visited } from "./tree-state";

export interface Marks {
  /** The one that Tab reaches. It is always in the page. */
  focusable: number;
  selected?: number;
  /** From the root to the selected node. */
  path: ReadonlySet<number>;
  /** From the root to where the row at the cursor ends. */
  lit: ReadonlySet<number>;
  matches?: ReadonlySet<number>;
  aboveMatches?: ReadonlySet<number>;
}

export const marks = computed((): Marks => {
  const isGrowing = tool.value === "growth";
  const current = isGrowing ? latestSplit.value : selected.value;
  const pathTo = (id: number | undefined): number[] =>
    drawn.value && id !== undefined ? lineage(drawn.value, id) : [];
  return {
    focusable: pathTo(current ?? visited.value).findLast((id) => listing.value?.byId.has(id)) ?? 0,
    selected: current,
    path: new Set(pathTo(current)),
    lit: new Set(isGrowing ? [] : cursorPath.value),
    matches: matchSet.value,
    aboveMatches: aboveMatches.value,
  };
});

/** What makes an element a node of an accessible tree, and the classes that say how it stands out. */
export function itemAttributes(scene: Scene, { id, depth, folded }: Listed, marks: Marks, kind: string) {
  const siblings = scene.nodes[scene.parents[id]]?.children ?? [id];
  const match = marks.matches?.has(id);
  // A folded node stands for what it hides.
  const dim = marks.matches && !match && !(folded && marks.aboveMatches?.has(id));
  const states = { folded, match, dim, lit: marks.lit.has(id), "on-path": marks.path.has(id) };
  return {
    role: "treeitem" as const,
    class: [kind, ...Object.entries(states).flatMap(([name, isOn]) => (isOn ? [name] : []))].join(" "),
    "data-node": id,
    tabindex: id === marks.focusable ? 0 : -1,
    "aria-level": depth + 1,
    "aria-posinset": siblings.indexOf(id) + 1,
    "aria-setsize": siblings.length,
    "aria-selected": id === marks.selected,
    "aria-expanded": scene.nodes[id].children ? !folded : undefined,
  };
}

export function focusTree(): void {
  document.querySelector<HTMLElement>('[role="treeitem"][tabindex="0"]')?.focus({ preventScroll: true });
}

/** While the keyboard is in the tree, the focus goes where the selection does, even if its element is replaced. */
export function useFollowingFocus(): void {
  const hadFocus = document.hasFocus() && document.activeElement?.closest('[role="tree"]');
  useLayoutEffect(() => {
    if (hadFocus) focusTree();
  });
}
