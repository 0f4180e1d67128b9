// What passes between the engine's client and the thread that coordinates its work.

import type { Failure } from "../../base/errors";
import type { Progress } from "../../base/executor";
import type { EngineSettings } from "../api";
import type { Call } from "../calls";

export interface CallMessage extends Call {
  id: number;
  /** The first call starts the engine with these. */
  settings: EngineSettings;
}

export type CallReply =
  | { id: number; type: "result" | "partial"; value: unknown }
  | { id: number; type: "progress"; progress: Progress }
  | { id: number; type: "failure"; failure: Failure };
