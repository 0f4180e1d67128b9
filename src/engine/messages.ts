// What passes between the engine's client and the thread that coordinates its work.
import type { Progress } from "../base/crew";
import type { Failure } from "../base/problems";
import type { Method } from "./api";
import type { CancelFlag } from "./pool";

/** What the coordinator makes its pool from. */
export interface Crewing {
  workerFile: string;
  threads: number;
}

export interface CallMessage {
  id: number;
  method: Method;
  request: unknown;
  /** Answer with UTF-8 JSON. */
  isEncoded: boolean;
  cancelled: CancelFlag;
}

export type CallReply =
  | { id: number; type: "result" | "partial"; value: unknown }
  | { id: number; type: "progress"; progress: Progress }
  | { id: number; type: "failure"; failure: Failure };
