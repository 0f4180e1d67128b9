// The keys that move through a tree, as they do in every other tree of the editor.
import type { Listed } from "../../src/drawing/layout";

/** By key. `placed` are the nodes on show, depth first. */
export function arrowActions(
  node: Listed,
  placed: readonly Listed[],
  select: (id: number) => void,
  toggleFold: () => void,
): Record<string, (() => void) | undefined> {
  const at = placed.indexOf(node);
  const firstChild = placed[at + 1]?.parent === node ? placed[at + 1] : undefined;
  const goTo = (other: Listed | undefined) => (): void => select((other ?? node).id);
  return {
    ArrowDown: goTo(placed[at + 1]),
    ArrowUp: goTo(placed[at - 1]),
    ArrowRight: node.folded ? toggleFold : goTo(firstChild),
    ArrowLeft: firstChild ? toggleFold : goTo(node.parent),
    Home: goTo(placed[0]),
    End: goTo(placed.at(-1)),
  };
}
