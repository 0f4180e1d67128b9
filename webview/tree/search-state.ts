// Finding the splits on a column, and the leaves of a class.
import { computed, signal } from "@preact/signals";
import { predictedClass } from "../../src/model/headline";
import { depthsOf } from "../../src/model/nodes";
import { persisted } from "../persist";
import { scene } from "../state";

/** Null while the search box is closed. */
export const searchText = persisted<string | null>("search", null);
/** Goes up each time the box should take the focus. */
export const searchRequests = signal(0);

export function openSearch(): void {
  searchText.value ??= "";
  searchRequests.value++;
}

function plain(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Nearest the root first. Undefined when nothing is being sought. */
export const matches = computed(() => {
  const sought = plain(searchText.value ?? "").trim();
  const tree = scene.value;
  if (!tree || !sought) return undefined;
  const { nodes, classes, types } = tree;
  const columns = new Set([...types.keys()].filter((name) => plain(name).includes(sought)));
  const isSought = classes.map((name) => plain(name).includes(sought));
  const depths = depthsOf(nodes);
  return nodes
    .flatMap(({ split, counts }, id) =>
      (split ? columns.has(split.column) : counts && isSought[predictedClass(tree, nodes[id])]) ? [id] : [],
    )
    .sort((a, b) => depths[a] - depths[b]);
});

export const matchSet = computed(() => matches.value && new Set(matches.value));

export const aboveMatches = computed(() => {
  const parents = scene.value?.parents;
  if (!parents || !matches.value) return undefined;
  const above = new Set<number>();
  for (const match of matches.value)
    for (let id = parents[match]; id >= 0 && !above.has(id); id = parents[id]) above.add(id);
  return above;
});
