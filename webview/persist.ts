// Signals that survive the panel being hidden, the window being reloaded, and the tree being saved or renamed.
import { effect, type Signal, signal } from "@preact/signals";
import type { ReleasedState, ViewState } from "../src/protocol/messages";
import { host } from "./host";

const PAUSE_MS = 100;

// Version 0.1.0 also kept its recipes here. The editor has taken those over.
const { uri: _uri, recipe: _recipe, past: _past, future: _future, ...view } = (host.getState() ?? {}) as ReleasedState;
const saved: ViewState = view;
const signals = new Map<string, Signal<unknown>>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** The page goes on from another's look. */
export const hasPast = signal(Object.keys(saved).length > 0);

/** The value must be plain JSON, and the name unique. */
export function persisted<Value>(name: string, initial: Value): Signal<Value> {
  const state = signal(Object.hasOwn(saved, name) ? (saved[name] as Value) : initial);
  signals.set(name, state);
  effect(() => {
    saved[name] = state.value;
    host.setState(saved);
    clearTimeout(timer);
    timer = setTimeout(() => host.postMessage({ type: "view", view: saved }), PAUSE_MS);
  });
  return state;
}

/** Takes over from another editor's page, unless this one has a past of its own. */
export function restoreView(given: ViewState): void {
  if (hasPast.value) return;
  hasPast.value = true;
  // The deferred components' signals are still to be made.
  Object.assign(saved, given);
  for (const [name, state] of signals) if (Object.hasOwn(given, name)) state.value = given[name];
}
