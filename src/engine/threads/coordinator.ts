// The entry point of the thread that answers the editor's calls, and hands their jobs to the pool.

import { platform } from "#platform";
import { toFailure } from "../../base/errors";
import type { Progress } from "../../base/executor";
import type { Port } from "../../platform/platform";
import { Dispatcher } from "../local";
import type { CallMessage, CallReply } from "./messages";

const PROGRESS_EVERY_MS = 100;

function coordinate(port: Port<CallReply, CallMessage>): void {
  let dispatcher: Dispatcher | undefined;
  port.listen(async ({ id, settings, ...call }) => {
    // Bytes are handed over, since copying a saved forest would block the thread that receives it.
    const send = (type: "result" | "partial", value: unknown): void =>
      port.post({ id, type, value }, value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []);
    let reportedAt = -Infinity;
    const onProgress = (progress: Progress): void => {
      if (progress.share !== undefined && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = performance.now();
      port.post({ id, type: "progress", progress });
    };
    try {
      dispatcher ??= new Dispatcher(settings);
      send("result", await dispatcher.answer(call, { onProgress, onPartial: (value) => send("partial", value) }));
    } catch (error) {
      port.post({ id, type: "failure", failure: toFailure(error) });
    }
  });
}

coordinate(platform.parentPort());
