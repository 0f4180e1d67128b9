// Signals that survive the panel being hidden and the window being reloaded.
import { effect, type Signal, signal } from "@preact/signals";
import { host } from "./host";

const saved: Record<string, unknown> = { ...(host.getState() as object | undefined) };

/** The value must be plain JSON, and the name unique. The editor reads `uri` and `recipe` to restore the panel. */
export function persisted<Value>(name: string, initial: Value): Signal<Value> {
  const state = signal(Object.hasOwn(saved, name) ? (saved[name] as Value) : initial);
  effect(() => {
    saved[name] = state.value;
    host.setState(saved);
  });
  return state;
}
