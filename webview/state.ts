// What the whole panel shares: the recipe, the tree on show, and the selection.
import { batch, computed, signal } from "@preact/signals";
import type { RowExplanation, RowFilter, TreeScores, TreeView } from "../src/model/views";
import type { DocumentState, Recipe } from "../src/protocol/messages";
import { isSameRecipe, recipeOf } from "../src/protocol/recipe";
import { host } from "./host";
import { persisted } from "./persist";
import { nodeAt, routeTo } from "./tree/routes";
import { sceneOfView } from "./tree/view-scene";

/** The file's name. Undefined until the editor has said what to show. */
export const fileName = signal<string | undefined>(undefined);
/** What the user asked for; null is a saved model as it was saved. Change it with `changeRecipe`. */
export const recipe = signal<Recipe | null>(null);
/** Which tree of an ensemble is asked for. */
export const member = persisted("member", 0);
/** Goes up whenever the table's text changes. */
export const revision = signal(0);
/** A large table was edited, and the tree has not taken that up. */
export const isStale = signal(false);
export const tableMovedTo = signal<string | undefined>(undefined);
/** The name of the table that a saved model was given. */
export const givenTable = signal<string | undefined>(undefined);
/** Goes up when a command asks for the open view afresh. */
export const visits = signal(0);
export const tab = persisted("tab", "tree");

export interface Shown {
  view: TreeView;
  /** Those that followed an unscored `view`. */
  scores?: TreeScores;
  /** Until they do: the last scored tree, if it was of the same kind. */
  earlier?: TreeView;
  recipe: Recipe | null;
  member: number;
  revision: number;
}

/** The last tree that arrived, with what it answers. It lags behind `recipe` while training, and after a failure. */
export const shown = signal<Shown | undefined>(undefined);
export const view = computed((): TreeView | undefined => {
  const { view: tree, scores } = shown.value ?? {};
  if (!tree || !scores) return tree;
  return { ...tree, model: { ...tree.model, ...scores.head }, notices: scores.notices, stage: undefined };
});
/** For messages and controls that rest on the scores, which would else vanish and come back at every change. */
export const lastScored = computed(() => shown.value?.earlier ?? view.value);
/** The same before and after its scores arrive, so that they disturb nothing that the user is doing in the tree. */
const arrived = computed(() => shown.value?.view);
export const scene = computed(() => {
  if (!arrived.value) return undefined;
  return sceneOfView(arrived.value);
});
export const isCurrent = computed(() => {
  const tree = shown.value;
  if (tree?.view.stage === "top") return false;
  return tree?.recipe === recipe.value && tree.member === member.value && tree.revision === revision.value;
});

/** The recipe to build changes on: for a saved model, the one it records. */
export const baseRecipe = computed((): Recipe => {
  if (recipe.value) return recipe.value;
  const model = view.value?.model;
  return model ? recipeOf(model) : { options: {}, reading: {}, edits: [] };
});

export const canUndo = signal(false);
export const canRedo = signal(false);
let changesSent = 0;
/** A key or a button is down, so a gesture may go on. */
let isPressed = false;
/** The recipe on show is a gesture's, and the editor has not been told. */
let isUnsent = false;

function adopt(next: Recipe | null): void {
  const [before, after] = [recipe.value?.options, next?.options];
  batch(() => {
    if (before?.ensemble !== after?.ensemble || before?.trees !== after?.trees) member.value = 0;
    recipe.value = next;
  });
}

function send(amends?: boolean): void {
  isUnsent = false;
  changesSent++;
  host.postMessage({ type: "change", recipe: recipe.value, amends });
}

/** Retrains, as one step of Undo. The changes of a `gesture`, such as a slider's, share a step until it is let go. */
export function setRecipe(next: Recipe | null, gesture?: string): void {
  if (isSameRecipe(next, recipe.value)) return;
  adopt(next);
  if (gesture && isPressed) isUnsent = true;
  else send();
}

/** Replaces the options, the reading or the edits, and keeps the rest. */
export function changeRecipe(change: Partial<Recipe>, gesture?: string): void {
  setRecipe({ ...baseRecipe.value, ...change }, gesture);
}

/** Completes the last change with what could be known only afterwards. It is no step of Undo. */
export function amendRecipe(next: Recipe): void {
  if (isSameRecipe(next, recipe.value)) return;
  adopt(next);
  if (!isUnsent) send(true);
}

export function setPressed(isDown: boolean): void {
  isPressed = isDown;
  if (!isDown && isUnsent) send();
}

export function undo(): void {
  host.postMessage({ type: "undo" });
}

export function redo(): void {
  host.postMessage({ type: "redo" });
}

export function takeDocument(given: DocumentState): void {
  if (given.changes < changesSent || isUnsent) return;
  if (fileName.value === undefined) recipe.value = given.recipe;
  else if (!isSameRecipe(given.recipe, recipe.value)) adopt(given.recipe);
  fileName.value = given.name;
  canUndo.value = given.canUndo;
  canRedo.value = given.canRedo;
  tableMovedTo.value = given.tableMovedTo;
  givenTable.value = given.givenTable;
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
