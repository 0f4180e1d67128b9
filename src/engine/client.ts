// The engine from a thread that must never block. It starts on the first call, and again after a crash.
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { sharedArray } from "../base/crew";
import { Cancelled, fromFailure } from "../base/problems";
import type { CallOptions, Engine, Method } from "./api";
import type { CallMessage, CallReply, Crewing } from "./messages";
import { crashError } from "./pool";

interface PendingCall extends CallOptions<never> {
  resolve(value: never): void;
  reject(error: Error): void;
}

/** `workerFile` is the bundle of worker.ts, with that of coordinator.ts beside it. */
export function startEngine({
  workerFile,
  threads = availableParallelism(),
}: {
  workerFile: string;
  threads?: number;
}): Engine {
  const pending = new Map<number, PendingCall>();
  let coordinator: Worker | undefined;
  let lastId = 0;

  function receive(reply: CallReply): void {
    const call = pending.get(reply.id);
    if (reply.type === "progress") call?.onProgress?.(reply.progress);
    else if (reply.type === "partial") call?.onPartial?.(reply.value as never);
    else {
      pending.delete(reply.id);
      if (reply.type === "failure") call?.reject(fromFailure(reply.failure));
      else call?.resolve(reply.value as never);
    }
  }

  async function stop(thread: Worker | undefined, reason: Error): Promise<void> {
    if (thread !== coordinator) return;
    coordinator = undefined;
    for (const call of pending.values()) call.reject(reason);
    pending.clear();
    await thread?.terminate();
  }

  function start(): Worker {
    const workerData: Crewing = { workerFile, threads };
    const thread = new Worker(join(dirname(workerFile), "coordinator.js"), { workerData });
    return thread
      .on("message", receive)
      .on("error", (cause) => stop(thread, crashError(cause)))
      .on("exit", () => stop(thread, crashError()));
  }

  async function send(
    method: Method,
    request: unknown,
    isEncoded: boolean,
    options: CallOptions<never> = {},
  ): Promise<never> {
    if (options.signal?.aborted) throw new Cancelled();
    const id = ++lastId;
    const cancelled = sharedArray(Int32Array, 1);
    const cancel = (): void => {
      Atomics.store(cancelled, 0, 1);
      pending.get(id)?.reject(new Cancelled());
      pending.delete(id);
    };
    coordinator ??= start();
    coordinator.postMessage({ id, method, request, isEncoded, cancelled } satisfies CallMessage);
    options.signal?.addEventListener("abort", cancel);
    const reply = new Promise<never>((resolve, reject) => pending.set(id, { ...options, resolve, reject }));
    return reply.finally(() => options.signal?.removeEventListener("abort", cancel));
  }

  return {
    call: (method, request, options) => send(method, request, false, options),
    callEncoded: (method, request, options) => send(method, request, true, options),
    dispose: () => stop(coordinator, new Cancelled()),
  };
}
