// The entry point of the thread that answers the editor's calls, and hands their tasks to the pool.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Crew, Progress } from "../base/crew";
import { toFailure } from "../base/problems";
import { releaseScratch } from "../learn/scratch";
import type { CallMessage, CallReply, Crewing } from "./messages";
import { createHandlers } from "./methods";
import { checkFlag, Pool } from "./pool";
import { Runs } from "./runs";

const PROGRESS_EVERY_MS = 100;

function coordinate(port: MessagePort, { workerFile, threads }: Crewing): void {
  const handlers = createHandlers(new Runs());
  const pool = new Pool(workerFile, threads, releaseScratch);
  port.on("message", async ({ id, method, request, isEncoded, cancelled }: CallMessage) => {
    const send = (reply: CallReply): void => port.postMessage(reply);
    const sendValue = (type: "result" | "partial", value: unknown): void => {
      const sent = isEncoded ? new TextEncoder().encode(JSON.stringify(value)) : value;
      // Bytes are handed over, since copying a saved forest would block the thread that receives it.
      const handedOver = sent instanceof Uint8Array ? [sent.buffer as ArrayBuffer] : [];
      port.postMessage({ id, type, value: sent } satisfies CallReply, handedOver);
    };
    let reportedAt = Number.NEGATIVE_INFINITY;
    const report = (progress: Progress): void => {
      if (progress.share !== undefined && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = performance.now();
      send({ id, type: "progress", progress });
    };
    try {
      checkFlag(cancelled);
      const handler = handlers[method] as (
        request: unknown,
        crew: Crew,
        onPartial: (value: unknown) => void,
      ) => unknown;
      sendValue("result", await handler(request, pool.crew(cancelled, report), (value) => sendValue("partial", value)));
    } catch (error) {
      send({ id, type: "failure", failure: toFailure(error) });
    }
  });
}

if (parentPort) coordinate(parentPort, workerData);
