// The engine on a single worker that shares no memory, as in a browser. A busy worker hears nothing, so calls wait their
// turn here, and the one under way is cancelled by ending the worker. The others lose nothing but what it had cached.

import { Cancelled, fromFailure } from "../../base/errors";
import type { Thread } from "../../platform/platform";
import type { CallOptions, Engine } from "../api";
import { type Call, type Deliver, engineOver } from "../calls";
import type { CallMessage, CallReply } from "./messages";

/** Every change in the panel cancels something. What ends this soon costs less than reading the table again. */
const GRACE_MS = 1000;

type Worker = Thread<CallMessage, CallReply>;

interface Turn extends CallOptions<never> {
  call: Call;
  resolve(value: never): void;
  reject(error: Error): void;
}

export function oneWorkerEngine(start: (onExit: (crash: Error) => void) => Worker): Engine {
  /** The first is under way. */
  const turns: Turn[] = [];
  let worker: Worker | undefined;
  let lastId = 0;

  function begin(): void {
    while (turns[0]?.signal?.aborted) turns.shift()?.reject(new Cancelled());
    if (turns.length === 0) return;
    worker ??= newWorker();
    worker.post({ ...turns[0].call, id: ++lastId, settings: { workerFile: "", threads: 1 } });
  }

  function newWorker(): Worker {
    const started: Worker = start((crash) => started === worker && end(crash));
    started.listen((reply) => started === worker && reply.id === lastId && receive(reply));
    return started;
  }

  function receive(reply: CallReply): void {
    if (reply.type === "result" || reply.type === "failure") {
      const turn = turns.shift();
      if (reply.type === "failure") turn?.reject(fromFailure(reply.failure));
      else turn?.resolve(reply.value as never);
      begin();
    } else if (!turns[0]?.signal?.aborted) {
      if (reply.type === "progress") turns[0]?.onProgress?.(reply.progress);
      else turns[0]?.onPartial?.(reply.value as never);
    }
  }

  async function end(reason: Error): Promise<void> {
    const ended = worker;
    worker = undefined;
    turns.shift()?.reject(reason);
    const ending = ended?.terminate();
    begin();
    await ending;
  }

  const deliver: Deliver = (call, options) => {
    let turn: Turn;
    const giveUp = (): void => {
      if (turn === turns[0]) setTimeout(() => turn === turns[0] && end(new Cancelled()), GRACE_MS);
    };
    options.signal?.addEventListener("abort", giveUp);
    return new Promise<never>((resolve, reject) => {
      turn = { ...options, call, resolve, reject };
      if (turns.push(turn) === 1) begin();
    }).finally(() => options.signal?.removeEventListener("abort", giveUp));
  };

  return engineOver(deliver, () => {
    for (const turn of turns.splice(0)) turn.reject(new Cancelled());
    return end(new Cancelled());
  });
}
