// Starts the engine's worker from the extension host. A worker cannot load the extension's files by their addresses on
// every host, so they are read for it, and it starts from a blob.
import type { Thread } from "../platform";
import { type FromWorker, mapLeaves, type Reference, type ToWorker } from "./messages";

/** Reads a file in dist/. */
export type ReadBundle = (name: string) => PromiseLike<Uint8Array>;

/** Kept, since cancelling starts the worker again. */
let scriptAddress: string | undefined;

async function newWorker(read: ReadBundle): Promise<Worker> {
  if (!scriptAddress) {
    const [runtime, coordinator] = await Promise.all(["browser/runtime.js", "coordinator.js"].map(read));
    // A script's variables would be globals, which are slower than a function's.
    const parts = [runtime, "\n(() => {", coordinator, "\n})();"] as BlobPart[];
    scriptAddress = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
  }
  return new Worker(scriptAddress, { name: "Decision Tree Explorer" });
}

/** Gives bytes their reference, and sends them the first time. The worker drops them once this side has. */
function referrer(send: (message: ToWorker) => void): (leaf: unknown) => unknown {
  const references = new WeakMap<Uint8Array, Reference>();
  const unused = new FinalizationRegistry<Reference>((id) => send({ type: "drop", id }));
  let id = 0n;
  return (leaf) => {
    if (!(leaf instanceof Uint8Array)) return leaf;
    if (!references.has(leaf)) {
      references.set(leaf, ++id);
      unused.register(leaf, id);
      send({ type: "keep", id, bytes: leaf });
    }
    return references.get(leaf);
  };
}

export function startWorker<Sent, Received>(read: ReadBundle, onExit: (crash: Error) => void): Thread<Sent, Received> {
  const fail = ({ message }: { message: string }): void =>
    onExit(new Error(`The worker stopped unexpectedly (${message}). Try again.`));
  const starting = newWorker(read);
  const withWorker = (use: (worker: Worker) => void): Promise<void> => starting.then(use).catch(fail);
  const send = (message: ToWorker): Promise<void> => withWorker((worker) => worker.postMessage(message));
  const refer = referrer(send);
  return {
    post: (message) => send({ type: "message", message: mapLeaves(message, refer) }),
    listen: (listener) =>
      withWorker((worker) => {
        worker.onerror = fail;
        worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
          if (data.type === "message") listener(data.message as Received);
          else read(data.name).then((code) => send({ type: "bundle", name: data.name, code }), fail);
        };
      }),
    terminate: () => withWorker((worker) => worker.terminate()),
  };
}
