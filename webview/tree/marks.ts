// Which nodes stand out, in the diagram and in the outline alike, and which one has the keyboard.
import { computed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { selected } from "../state";
import { cursorPath } from "./cursor-row";
import type { Marks } from "./item";
import { lineage } from "./routes";
import { aboveMatches, matchSet } from "./search-state";
import { drawn, latestSplit, listing, tool, visited } from "./tree-state";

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
