// Keeps the tree on show in step with the recipe, and the editor in step with the panel.
import { batch, effect, signal } from "@preact/signals";
import type { Failure } from "../src/base/errors";
import type { Progress } from "../src/base/executor";
import type { TableSummary, TreeScores, TreeView } from "../src/model/views";
import { withMendedTarget } from "../src/protocol/change-option";
import type { Recipe, ToPanel } from "../src/protocol/messages";
import { CANCELLED, call } from "./call";
import { host, onMessage, startListening } from "./host";
import { restoreView } from "./persist";
import { copyPng, rasterize } from "./rasterize";
import { listenForUndo } from "./shell/undo-keys";
import * as state from "./state";
import { inspect, resetTreeView } from "./tree/tree-state";
import { showOtherFile } from "./views/check/other-file";

/** Undefined when the tree on show is the one asked for, with its scores. */
export const training = signal<{ progress?: Progress; failure?: Failure } | undefined>(undefined);
export const isAwaitingTarget = signal(false);
const attempt = signal(0);
let stopTraining: (() => void) | undefined;
/** The node to select once its tree is on show. */
let awaitedNode: { member: number; node: number } | undefined;

export function cancelTraining(): void {
  stopTraining?.();
  training.value = { failure: CANCELLED };
}

export function retryTraining(): void {
  attempt.value++;
}

function selectAwaited(): void {
  if (awaitedNode?.member === state.member.value) inspect(awaitedNode.node);
  awaitedNode = undefined;
}

/** Whether the camera and the selection of one tree mean anything in the other. */
function isAlike(before: TreeView, next: TreeView): boolean {
  const kindOf = ({ model, ensemble }: TreeView): string =>
    JSON.stringify([model.target, model.options?.where, ensemble?.method]);
  return kindOf(before) === kindOf(next);
}

function show(next: state.Shown): void {
  const [before, scored] = [state.view.value, state.lastScored.value];
  const continues = before && isAlike(before, next.view);
  batch(() => {
    if (before && !continues) resetTreeView();
    state.shown.value = { ...next, earlier: continues && next.view.stage ? scored : undefined };
    if (!next.view.stage) training.value = undefined;
    if (next.view.stage !== "top") selectAwaited();
  });
}

/** A tree of the same target and rows says more, until the new one comes, than the new one's top would. */
function wantsTop(asked: Recipe | null): boolean {
  const { view, recipe } = state.shown.peek() ?? {};
  if (!view || view.stage === "top") return true;
  const { target, where } = recipe?.options ?? view.model.options ?? {};
  return target !== asked?.options.target || where !== asked?.options.where;
}

function mendTarget(failed: Recipe): void {
  const onReply = (table: TableSummary): void => {
    if (state.recipe.value === failed) state.amendRecipe(withMendedTarget(failed, table));
  };
  call("describeTable", failed, {}, { onReply, onFailure: () => {} });
}

function train(): (() => void) | undefined {
  if (state.fileName.value === undefined) return undefined;
  // Reading it is what makes a retry run this effect again.
  attempt.value;
  const asked = { recipe: state.recipe.value, member: state.member.value, revision: state.revision.value };
  training.value = {};
  const watching = {
    onFailure(failure: Failure): void {
      training.value = { failure };
      if (failure.remedy === "choose-target" && asked.recipe) mendTarget(asked.recipe);
    },
    onProgress(progress: Progress): void {
      training.value = { progress };
    },
  };
  const showAndComplete = (view: TreeView): void => {
    show({ view, ...asked });
    if (view.stage === "preview")
      stopTraining = call("train", asked.recipe, {}, { ...watching, onReply: showAndComplete });
    if (view.stage !== "unscored") return;
    const onReply = (scores: TreeScores): void =>
      batch(() => {
        state.shown.value = { view, scores, ...asked };
        training.value = undefined;
      });
    stopTraining = call("score", asked.recipe, {}, { ...watching, onReply });
  };
  // The other views are mostly scores, so they keep the previous ones until there are new.
  const isEarly = state.tab.peek() === "tree";
  stopTraining = call(
    "train",
    asked.recipe,
    { member: asked.member, isEarly, withTop: isEarly && wantsTop(asked.recipe) },
    { ...watching, onPartial: (view) => show({ view, ...asked }), onReply: showAndComplete },
  );
  return () => stopTraining?.();
}

function reportShowing(): void {
  if (state.fileName.value === undefined) return;
  const isCurrent = state.isCurrent.value;
  const node = isCurrent ? state.selected.value : undefined;
  // The root's rows are all of them, which is no use to light.
  const highlight = isCurrent ? (state.highlight.value ?? (node ? { node } : undefined)) : undefined;
  host.postMessage({ type: "showing", recipe: state.recipe.value, member: state.member.value, node, highlight });
}

function receive(message: ToPanel): void {
  if (message.type === "document") state.takeDocument(message);
  if (message.type === "awaitingTarget") isAwaitingTarget.value = true;
  if (message.type === "view") restoreView(message.view);
  if (message.type === "retry" && training.value?.failure) retryTraining();
  if (message.type === "compare") {
    state.tab.value = "compare";
    state.visits.value++;
  }
  if (message.type === "otherFile") showOtherFile(message.file);
  if (message.type === "stale") state.isStale.value = true;
  // No row can be explained during training. Keeping the last one keeps the drawing from jumping.
  if (message.type === "cursor" && (message.explanation || !training.value || training.value.failure)) {
    state.cursorRow.value = message.explanation;
  }
  if (message.type === "select") {
    awaitedNode = message;
    state.member.value = message.member;
    if (state.isCurrent.value) selectAwaited();
  }
  if (message.type === "changed") {
    state.isStale.value = false;
    state.revision.value++;
  }
  if (message.type === "rasterize") {
    const answer = (picture?: { png?: Uint8Array; isCopied?: boolean }): void =>
      host.postMessage({ type: "rasterized", id: message.id, ...picture });
    rasterize(message.svg)
      .then(async (png) => (message.copies ? { isCopied: await copyPng(png) } : { png }))
      .then(answer, () => answer());
  }
}

export function startSession(): void {
  onMessage((message) => batch(() => receive(message)));
  effect(reportShowing);
  effect(train);
  listenForUndo();
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => state.setPressed(true), true);
  for (const type of ["pointerup", "pointercancel", "keyup"])
    addEventListener(type, () => state.setPressed(false), true);
  addEventListener("blur", () => state.setPressed(false));
  startListening();
}
