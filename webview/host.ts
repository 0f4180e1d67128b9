// The panel's one line to the editor: messages both ways, and state that outlives the page.
import type { FromPanel, PanelAction, ToPanel } from "../src/protocol/messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export const host = acquireVsCodeApi();

export function act(action: PanelAction): void {
  host.postMessage({ type: "action", action });
}

export function onMessage(listener: (message: ToPanel) => void): void {
  addEventListener("message", (event: MessageEvent<ToPanel>) => listener(event.data));
}
