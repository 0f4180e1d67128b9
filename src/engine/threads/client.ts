// The engine from a thread that must never block. It starts on the first call, and again after a crash.

import { platform } from "#platform";
import { Cancelled, fromFailure } from "../../base/errors";
import type { Thread } from "../../platform/platform";
import type { CallOptions, Engine, EngineSettings } from "../api";
import { type Deliver, engineOver } from "../calls";
import type { CallMessage, CallReply } from "./messages";

interface PendingCall extends CallOptions<never> {
  resolve(value: never): void;
  reject(error: Error): void;
}

type Coordinator = Thread<CallMessage, CallReply>;

export function threadedEngine(settings: EngineSettings): Engine {
  const pending = new Map<number, PendingCall>();
  let coordinator: Coordinator | undefined;
  let lastId = 0;

  function receive(reply: CallReply): void {
    const call = pending.get(reply.id);
    if (reply.type === "result" || reply.type === "failure") pending.delete(reply.id);
    if (!call || call.signal?.aborted) return;
    if (reply.type === "progress") call.onProgress?.(reply.progress);
    else if (reply.type === "failure") call.reject(fromFailure(reply.failure));
    else (reply.type === "partial" ? call.onPartial : call.resolve)?.(reply.value as never);
  }

  async function stop(thread: Coordinator | undefined, reason: Error): Promise<void> {
    if (thread !== coordinator) return;
    coordinator = undefined;
    for (const call of pending.values()) call.reject(reason);
    pending.clear();
    await thread?.terminate();
  }

  function start(): Coordinator {
    const file = settings.workerFile.replace(/worker\.js$/, "coordinator.js");
    const thread: Coordinator = platform.startThread(file, (crash) => stop(thread, crash));
    thread.listen(receive);
    return thread;
  }

  const deliver: Deliver = (call, options) =>
    new Promise((resolve, reject) => {
      coordinator ??= start();
      coordinator.post({ ...call, id: ++lastId, settings });
      pending.set(lastId, { ...options, resolve, reject });
    });
  return engineOver(deliver, () => stop(coordinator, new Cancelled()));
}
