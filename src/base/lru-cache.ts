// Remembers recent results, within a budget, and lets callers share work that is under way.

import { Cancelled } from "./errors";
import type { Executor } from "./executor";

export class LruCache<Value> {
  private readonly underWay = new Map<string, Promise<Value>>();
  /** The least recently used first. */
  private readonly finished = new Map<string, { value: Value; size: number }>();
  private used = 0;

  /** The latest result is kept whatever its size. */
  constructor(
    private readonly budget: number,
    private readonly sizeOf: (value: Value) => number = () => 1,
  ) {}

  peek(key: string): Value | undefined {
    const known = this.finished.get(key);
    if (!known) return undefined;
    this.finished.delete(key);
    this.finished.set(key, known);
    return known.value;
  }

  async get(
    key: string,
    executor: Pick<Executor, "checkCancelled">,
    compute: () => Value | Promise<Value>,
  ): Promise<Value> {
    for (let shared = this.underWay.get(key); shared; shared = this.underWay.get(key)) {
      try {
        return await shared;
      } catch (error) {
        // Another caller gave up. This one may still want the result.
        if (!(error instanceof Cancelled)) throw error;
        executor.checkCancelled();
      }
    }
    if (this.finished.has(key)) return this.peek(key) as Value;
    const work = Promise.resolve()
      .then(compute)
      .then((value) => this.keep(key, value))
      .finally(() => this.underWay.delete(key));
    this.underWay.set(key, work);
    return work;
  }

  forget(isUnwanted: (key: string, value: Value) => boolean): void {
    for (const [key, { value, size }] of this.finished) {
      if (!isUnwanted(key, value)) continue;
      this.finished.delete(key);
      this.used -= size;
    }
  }

  private keep(key: string, value: Value): Value {
    const size = this.sizeOf(value);
    this.used += size;
    if (this.used > this.budget) this.forget(() => this.used > this.budget);
    this.finished.set(key, { value, size });
    return value;
  }
}
