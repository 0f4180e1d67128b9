// One question to the engine, with its progress, partial results and cancelling.

import type { Failure } from "../src/base/errors";
import type { Progress } from "../src/base/executor";
import type { Reply } from "../src/engine/api";
import type { QueryArguments, QueryMethod, QueryRequest, Recipe } from "../src/protocol/messages";
import { host, onMessage } from "./host";

interface Listener<Data> {
  onReply(data: Data): void;
  onFailure(failure: Failure): void;
  onPartial?(data: Data): void;
  onProgress?(progress: Progress): void;
}

export const CANCELLED: Failure = { kind: "cancelled", message: "Cancelled." };

const waiting = new Map<number, Listener<never>>();
// The editor may still answer the page that was here before a reload, so ids never start from the same number.
let lastId = Date.now() * 1000;
let anticipated: QueryRequest | undefined;

function decode(json: Uint8Array): never {
  return JSON.parse(new TextDecoder().decode(json)) as never;
}

onMessage((message) => {
  if (message.type === "anticipated") anticipated = message.query;
  const listener = "id" in message && message.type !== "rasterize" ? waiting.get(message.id) : undefined;
  if (!listener) return;
  if (message.type === "reply" || message.type === "failure") waiting.delete(message.id);
  if (message.type === "reply") listener.onReply(decode(message.json));
  if (message.type === "failure") listener.onFailure(message.failure);
  if (message.type === "partial") listener.onPartial?.(decode(message.json));
  if (message.type === "progress") listener.onProgress?.(message.progress);
});

/** Gives the id that the answer will have. */
function send(query: Omit<QueryRequest, "id">): number {
  const expected = anticipated;
  anticipated = undefined;
  if (expected && JSON.stringify({ ...expected, ...query }) === JSON.stringify(expected)) return expected.id;
  host.postMessage({ type: "query", id: ++lastId, ...query });
  return lastId;
}

/** Asks the engine. The function returned stops the work, and the listener then hears nothing more. */
export function call<Name extends QueryMethod>(
  method: Name,
  recipe: Recipe | null,
  args: QueryArguments<Name>,
  listener: Listener<Reply<Name>>,
): () => void {
  const id = send({ method, recipe, arguments: args });
  waiting.set(id, listener);
  return () => {
    if (waiting.delete(id)) host.postMessage({ type: "cancel", id });
  };
}
