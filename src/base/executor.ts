// How the core asks for parallel work without knowing about threads.

/** A pure function that may run on another thread. Input and output are structured-cloned. */
export interface Job<Input, Output> {
  name: string;
  run(input: Input, executor: Executor): MaybePromise<Output>;
}

export interface Progress {
  message: string;
  /** From 0 to 1, where it is known. */
  share?: number;
}

export interface Executor {
  /** How many jobs run at once. */
  readonly size: number;
  /** The process ends with this work, so threads that start for it will never be used warm. */
  readonly isOneOff?: boolean;
  /** Queues a job. The executor that the job itself is given has size 1. */
  run<Input, Output>(job: Job<Input, Output>, input: Input): Promise<Output>;
  /** Says that jobs are on their way, so that threads can start while the caller prepares them. */
  expect?(jobCount: number): void;
  /** Throws `Cancelled` once the work is no longer wanted. Cheap: call it every few milliseconds. */
  checkCancelled(): void;
  report(progress: Progress): void;
}

/** An executor that does everything on the calling thread, with the cancelling and progress of `parent`. */
export function inlineExecutor(parent?: Pick<Executor, "checkCancelled" | "report">): Executor {
  const executor: Executor = {
    size: 1,
    run: async (job, input) => job.run(input, executor),
    checkCancelled: () => parent?.checkCancelled(),
    report: (progress) => parent?.report(progress),
  };
  return executor;
}

/** A new thread must compile the code again, which for so many cells, over all threads, takes longer than it saves. */
const COLD_CELLS = 1_200_000;

/** Whether light work on a table, such as sorting it or growing small trees, ends sooner if no thread is started. */
export function isQuickerInPlace({ isOneOff = false, size }: Executor, cells: number): boolean {
  return isOneOff && cells * size <= COLD_CELLS;
}

/** `Promise.all` that fails only once every job has ended, so that none is still writing to memory they share. */
export async function joinAll<Result>(jobs: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

/** `items` in at most `count` consecutive batches of nearly equal length. */
export function batches<Item>(items: readonly Item[], count: number): Item[][] {
  const length = Math.ceil(items.length / count);
  return Array.from({ length: Math.ceil(items.length / length) || 0 }, (_, at) =>
    items.slice(at * length, (at + 1) * length),
  );
}

/** A result that is a promise only when it had to be waited for. Awaiting costs too much to do at every small node. */
export type MaybePromise<Result> = Result | Promise<Result>;

export function andThen<Value, Result>(
  value: MaybePromise<Value>,
  next: (value: Value) => MaybePromise<Result>,
): MaybePromise<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}
