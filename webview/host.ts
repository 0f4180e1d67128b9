// The panel's one line to the editor: messages both ways, and state that outlives the page.
import type { FromPanel, PanelAction, ToPanel } from "../src/protocol/messages";

/** What the first script of `protocol/page.ts` has left. */
declare const greeting: {
  host: { postMessage(message: FromPanel): void; getState(): unknown; setState(state: unknown): void };
  heard: ToPanel[];
};

export const { host } = greeting;
const listeners: ((message: ToPanel) => void)[] = [];

export function act(action: PanelAction): void {
  host.postMessage({ type: "action", action });
}

export function onMessage(listener: (message: ToPanel) => void): void {
  listeners.push(listener);
}

/** Passes on the messages that came while this script was loading, and all later ones. */
export function startListening(): void {
  const pass = (message: ToPanel): void => {
    for (const listener of listeners) listener(message);
  };
  window.onmessage = ({ data }) => pass(data);
  greeting.heard.splice(0).forEach(pass);
}
