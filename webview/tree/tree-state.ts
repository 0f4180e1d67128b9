// How the tree is being looked at: its direction, folds and zoom. All of it outlives retraining and reloads.
import { batch, computed, signal } from "@preact/signals";
import { type Direction, layOut } from "../../src/drawing/layout";
import { persisted } from "../persist";
import { scene, select } from "../state";

export const direction = persisted<Direction>("direction", "down");
export const layout = computed(() => scene.value && layOut(scene.value, direction.value));
/** A node that the drawing should bring into view. */
export const wanted = signal<{ node: number } | undefined>(undefined);

/** Selects a node, unfolds the way to it and brings it into view. */
export function inspect(node: number): void {
  batch(() => {
    select(node);
    wanted.value = { node };
  });
}

/** For a tree that has nothing in common with the one before. */
export function resetTreeView(): void {
  select(undefined);
}
