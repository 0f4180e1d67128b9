// Recent answers about one thing. Whatever they are about owns them, so they go when it leaves its own cache.

import type { Executor, MaybePromise } from "../base/executor";
import { LruCache } from "../base/lru-cache";

export class Answers {
  private readonly cache: LruCache<unknown>;

  constructor(count: number = 256) {
    this.cache = new LruCache(count);
  }

  peek<Answer>(key: unknown[]): Answer | undefined {
    return this.cache.peek(JSON.stringify(key)) as Answer | undefined;
  }

  get<Answer>(key: unknown[], executor: Executor, compute: () => MaybePromise<Answer>): Promise<Answer> {
    return this.cache.get(JSON.stringify(key), executor, compute) as Promise<Answer>;
  }
}
