// The entry point of every thread: one coordinates the engine's calls, and the others run its tasks.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type Crew, type Progress, soloCrew, type Task } from "../base/crew";
import { toFailure } from "../base/problems";
import { releaseScratch } from "../learn/scratch";
import { learningTasks } from "../learn/tasks";
import { tableTasks } from "../table/tasks";
import type { CallMessage, CallReply, WorkerRole } from "./messages";
import { checkFlag, Pool, type TaskMessage, type TaskReply } from "./pool";

const PROGRESS_EVERY_MS = 100;

function runTasks(port: MessagePort): void {
  const tasks = new Map([...tableTasks, ...learningTasks].map((task) => [task.name, task as Task<unknown, unknown>]));
  const send = (reply: TaskReply): void => port.postMessage(reply);
  port.on("message", async ({ name, input, cancelled }: TaskMessage) => {
    try {
      checkFlag(cancelled);
      const crew = soloCrew({ checkCancelled: () => checkFlag(cancelled), report: () => {} });
      send({ output: await (tasks.get(name) as Task<unknown, unknown>).run(input, crew) });
    } catch (error) {
      send({ failure: toFailure(error) });
    }
  });
}

async function coordinate(port: MessagePort, workerFile: string, threads: number): Promise<void> {
  // Loaded here, so that the task threads start without them.
  const [{ createHandlers }, { Runs }] = await Promise.all([import("./methods"), import("./runs")]);
  const handlers = createHandlers(new Runs());
  const pool = new Pool(workerFile, threads, releaseScratch);
  port.on("message", async ({ id, method, request, isEncoded, cancelled }: CallMessage) => {
    const send = (reply: CallReply): void => port.postMessage(reply);
    const sendValue = (type: "result" | "partial", value: unknown): void => {
      const bytes = isEncoded ? new TextEncoder().encode(JSON.stringify(value)) : undefined;
      port.postMessage({ id, type, value: bytes ?? value } satisfies CallReply, bytes ? [bytes.buffer] : []);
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

const given = workerData as WorkerRole;
if (parentPort && given.role === "tasks") runTasks(parentPort);
if (parentPort && given.role === "coordinator") void coordinate(parentPort, given.workerFile, given.threads);
