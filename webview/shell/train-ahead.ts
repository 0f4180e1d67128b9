// Trains on an option while it is being typed or pointed at, so that its tree is ready when it is chosen.
import { effect } from "@preact/signals";
import type { Recipe } from "../../src/protocol/messages";
import { isSameRecipe } from "../../src/protocol/recipe";
import { call } from "../call";
import { training } from "../session";
import { recipe } from "../state";

/** A value that is only passed on the way to another is not trained on. */
const DWELL_MS = 60;

let guess: { recipe: Recipe; stop(): void } | undefined;

function dropGuess(): void {
  guess?.stop();
  guess = undefined;
}

export function trainAhead(likely: Recipe): void {
  if (isSameRecipe(likely, guess?.recipe)) return;
  dropGuess();
  if (training.value || isSameRecipe(likely, recipe.value)) return;
  let cancel: (() => void) | undefined;
  const timer = setTimeout(() => {
    // Any failure is told if the option is chosen.
    cancel = call("trainIfLight", likely, {}, { onReply() {}, onFailure() {} });
  }, DWELL_MS);
  const stop = (): void => {
    clearTimeout(timer);
    cancel?.();
  };
  guess = { recipe: likely, stop };
}

// A right guess goes on, since the training that was asked for waits on the same work.
effect(() => {
  const status = training.value;
  if (status && (status.failure || !isSameRecipe(recipe.value, guess?.recipe))) dropGuess();
});
