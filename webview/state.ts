// What the whole panel shares: the recipe and its history, the tree on show, and the selection.
import { batch, computed, signal } from "@preact/signals";
import { sceneOf } from "../src/drawing/scene";
import type { RowExplanation, RowFilter, TreeView } from "../src/model/views";
import type { Recipe } from "../src/protocol/messages";
import { persisted } from "./persist";
import { nodeAt, routeTo } from "./tree/routes";

export const uri = persisted<string | undefined>("uri", undefined);
/** The file's name. Undefined until the editor has said what to show. */
export const fileName = signal<string | undefined>(undefined);
/** What the user asked for; null is a saved model as it was saved. Change it with `changeRecipe`. */
export const recipe = persisted<Recipe | null>("recipe", null);
/** Which tree of an ensemble is asked for. */
export const member = persisted("member", 0);
/** Goes up whenever the table's text changes. */
export const revision = signal(0);
/** A large table was edited, and the tree has not taken that up. */
export const isStale = signal(false);
export const tab = persisted("tab", "tree");

export interface Shown {
  view: TreeView;
  recipe: Recipe | null;
  member: number;
  revision: number;
}

/** The last tree that arrived, with what it answers. It lags behind `recipe` while training, and after a failure. */
export const shown = signal<Shown | undefined>(undefined);
export const view = computed(() => shown.value?.view);
export const scene = computed(() => {
  if (!view.value) return undefined;
  const { model, criterion, heldOut, ensemble } = view.value;
  // A cutoff applies to the whole ensemble, and not to the member on show.
  const own = ensemble && { isCorrection: ensemble.members[ensemble.member].isCorrection, decision: undefined };
  return sceneOf({ ...model, ...own }, criterion, heldOut);
});
export const isCurrent = computed(() => {
  const tree = shown.value;
  return tree?.recipe === recipe.value && tree.member === member.value && tree.revision === revision.value;
});

/** The recipe to build changes on: for a saved model, the one it records. */
export const baseRecipe = computed((): Recipe => {
  if (recipe.value) return recipe.value;
  const model = view.value?.model;
  const options = { target: model?.target, ...model?.options };
  return { options, reading: model?.reading ?? {}, edits: model?.edits ?? [] };
});

const HISTORY_LIMIT = 100;
const past = persisted<(Recipe | null)[]>("past", []);
const future = persisted<(Recipe | null)[]>("future", []);
let lastGesture: string | undefined;

export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

function adopt(next: Recipe | null): void {
  const [before, after] = [recipe.value?.options, next?.options];
  if (before?.ensemble !== after?.ensemble || before?.trees !== after?.trees) member.value = 0;
  recipe.value = next;
}

/** Retrains, as one step of undo. Changes in a row with the same `gesture`, such as a slider's, share one step. */
export function setRecipe(next: Recipe | null, gesture?: string): void {
  if (JSON.stringify(next) === JSON.stringify(recipe.value)) return;
  batch(() => {
    if (!gesture || gesture !== lastGesture) past.value = [...past.value, recipe.value].slice(-HISTORY_LIMIT);
    lastGesture = gesture;
    future.value = [];
    adopt(next);
  });
}

/** Replaces the options, the reading or the edits, and keeps the rest. */
export function changeRecipe(change: Partial<Recipe>, gesture?: string): void {
  setRecipe({ ...baseRecipe.value, ...change }, gesture);
}

function travel(from: typeof past, to: typeof past): void {
  const next = from.value.at(-1);
  if (next === undefined) return;
  batch(() => {
    lastGesture = undefined;
    to.value = [...to.value, recipe.value];
    from.value = from.value.slice(0, -1);
    adopt(next);
  });
}

export function undo(): void {
  travel(past, future);
}

export function redo(): void {
  travel(future, past);
}

const selectedRoute = persisted<string | null>("selection", null);

/** The selected node of the tree on show. If retraining took it away, the nearest ancestor stands in. */
export const selected = computed(() =>
  scene.value && selectedRoute.value !== null ? nodeAt(scene.value, selectedRoute.value).id : undefined,
);

export function select(node: number | undefined): void {
  selectedRoute.value = node === undefined || !scene.value?.nodes[node] ? null : routeTo(scene.value, node);
}

/** Rows to light in the table's editor, in place of the selected node's. Whoever sets it clears it. */
export const highlight = signal<RowFilter | undefined>(undefined);
/** The row under the cursor in the table's editor. */
export const cursorRow = signal<RowExplanation | null>(null);
