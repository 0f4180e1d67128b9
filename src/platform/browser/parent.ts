// The worker's end of its line to the extension host.
import type { Port } from "../platform";
import { type FromWorker, mapLeaves, type Reference, type ToWorker } from "./messages";

function post(message: FromWorker, moved: ArrayBuffer[] = []): void {
  self.postMessage(message, { transfer: moved });
}

function listen(listener: (message: ToWorker) => void): void {
  self.addEventListener("message", ({ data }) => listener(data));
}

export function parentPort<Sent, Received>(): Port<Sent, Received> {
  const kept = new Map<Reference, Uint8Array>();
  const restore = (leaf: unknown): unknown => (typeof leaf === "bigint" ? kept.get(leaf) : leaf);
  return {
    post: (message, moved) => post({ type: "message", message }, moved),
    listen: (listener) =>
      listen((sent) => {
        if (sent.type === "keep") kept.set(sent.id, sent.bytes);
        else if (sent.type === "drop") kept.delete(sent.id);
        else if (sent.type === "message") listener(mapLeaves(sent.message, restore) as Received);
      }),
  };
}

/** The code of a file in dist/, which only the extension host can read. */
export function requestBundle(name: string): Promise<Uint8Array> {
  return new Promise((resolve) => {
    listen((sent) => sent.type === "bundle" && sent.name === name && resolve(sent.code));
    post({ type: "load", name });
  });
}
