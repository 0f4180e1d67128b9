// Threads on Node.
import { type MessagePort, parentPort as toParent, Worker } from "node:worker_threads";
import { outOfMemory } from "../../base/errors";
import type { Port, Thread } from "../platform";
import { addressSpaceLeft } from "./memory";

/** Jobs make short-lived garbage, which a small nursery holds as well as V8's 48 MB. */
const JOB_HEAP = { maxYoungGenerationSizeMb: 24 };

/** The addresses that a thread reserves as it starts. V8 aborts the whole process if it cannot have them. */
const THREAD_ADDRESSES = 800 * 2 ** 20;

/** Half of what `ulimit -v` leaves is kept for the table. */
export function mostThreads(): number {
  return Math.max(1, Math.floor(addressSpaceLeft() / 2 / THREAD_ADDRESSES));
}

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
