// The engine on the calling thread: dtree's, the tests', and the one inside the editor's coordinator thread.

import { platform } from "#platform";
import type { Executor } from "../base/executor";
import { encodeUtf8 } from "../base/text";
import { releaseScratch } from "../learn";
import type { CallOptions, Engine, EngineSettings } from "./api";
import { type Call, engineOver } from "./calls";
import { handlersFor } from "./methods";
import { ModelCache } from "./model-cache";
import { checkFlag, ThreadPool } from "./threads/pool";

const SMALL_TABLE_CELLS = 1_000_000;

type LocalSettings = EngineSettings & Pick<Executor, "isOneOff">;

/** Answers calls, each cancelled through a flag that every thread can read. */
export class Dispatcher {
  private readonly models = new ModelCache();
  readonly pool: ThreadPool;
  private readonly isOneOff?: boolean;

  constructor({ workerFile, threads, isOneOff }: LocalSettings) {
    this.isOneOff = isOneOff;
    const { tables } = this.models;
    const onIdle = (): void => {
      tables.largestOpened = 0;
      releaseScratch();
    };
    const holdsLittle = (): boolean => tables.largestOpened <= SMALL_TABLE_CELLS;
    this.pool = new ThreadPool(workerFile, Math.min(threads, platform.mostThreads()), onIdle, holdsLittle);
  }

  async answer(
    { method, request, isEncoded, cancelled }: Call,
    { onProgress = () => {}, onPartial }: CallOptions<never> = {},
  ): Promise<never> {
    checkFlag(cancelled);
    const encode = (value: unknown): never => (isEncoded ? encodeUtf8(JSON.stringify(value)) : value) as never;
    const executor = { ...this.pool.executor(cancelled, onProgress), isOneOff: this.isOneOff };
    const handlers = handlersFor(this.models, executor, (partial) => onPartial?.(encode(partial)));
    return encode(await handlers[method](request as never));
  }
}

export function localEngine(settings: LocalSettings): Engine {
  const dispatcher = new Dispatcher(settings);
  return engineOver(dispatcher.answer.bind(dispatcher), () => dispatcher.pool.close());
}
