// Threads on Node.
import { type MessagePort, parentPort as toParent, Worker } from "node:worker_threads";
import { outOfMemory } from "../../base/errors";
import type { Port, Thread } from "../platform";

/** Jobs make short-lived garbage, which a small nursery holds as well as V8's 48 MB. */
const JOB_HEAP = { maxYoungGenerationSizeMb: 24 };

/** What to tell the user of a thread that ended in the middle of its work. */
function crashError(cause?: Error & { code?: string }): Error {
  if (cause?.code !== "ERR_WORKER_OUT_OF_MEMORY") {
    return new Error(`A worker stopped unexpectedly${cause ? ` (${cause.message})` : ""}. Try again.`);
  }
  return outOfMemory();
}

function portOf<Sent, Received>(end: Worker | MessagePort): Port<Sent, Received> {
  return {
    post: (message, moved) => end.postMessage(message, moved),
    listen: (listener) => end.on("message", listener),
  };
}

export function startThread<Sent, Received>(file: string, onExit: (crash: Error) => void): Thread<Sent, Received> {
  const worker = new Worker(file, { resourceLimits: JOB_HEAP });
  worker.on("error", (cause) => onExit(crashError(cause))).on("exit", () => onExit(crashError()));
  return { ...portOf(worker), terminate: () => worker.terminate() };
}

export function parentPort<Sent, Received>(): Port<Sent, Received> {
  return portOf(toParent as MessagePort);
}
