// One firing of an event, as a promise.
import type * as vscode from "vscode";

export function nextEvent<Value>(event: vscode.Event<Value>): Promise<Value> {
  return new Promise((resolve) => {
    const listener = event((value) => {
      listener.dispose();
      resolve(value);
    });
  });
}
