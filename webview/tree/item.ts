// A node as an element of the page. It knows nothing of the panel's state, so a notebook can draw it too.
import type { Listed } from "../../src/drawing/layout";
import type { Scene } from "../../src/drawing/scene";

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
