// What the local engine and the client of a threaded one share: the form of a call, and cancelling it.

import { Cancelled } from "../base/errors";
import { sharedArray } from "../platform/shared-memory";
import type { CallOptions, Engine, Method } from "./api";
import type { CancelFlag } from "./threads/pool";

export interface Call {
  method: Method;
  request: unknown;
  /** Answer with UTF-8 JSON. */
  isEncoded: boolean;
  cancelled: CancelFlag;
}

export type Deliver = (call: Call, options: CallOptions<never>) => Promise<never>;

/** The engine's interface over a way of delivering calls. */
export function engineOver(deliver: Deliver, dispose: () => Promise<void>): Engine {
  const call =
    (isEncoded: boolean) =>
    (method: Method, request: unknown, options: CallOptions<never> = {}) =>
      new Promise<never>((resolve, reject) => {
        const { signal } = options;
        if (signal?.aborted) throw new Cancelled();
        const cancelled = sharedArray(Int32Array, 1);
        const cancel = (): void => {
          Atomics.store(cancelled, 0, 1);
          reject(new Cancelled());
        };
        signal?.addEventListener("abort", cancel);
        deliver({ method, request, isEncoded, cancelled }, options)
          .then(resolve, reject)
          .finally(() => signal?.removeEventListener("abort", cancel));
      });
  return { call: call(false), callEncoded: call(true), dispose };
}
