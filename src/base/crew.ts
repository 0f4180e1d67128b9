// How the core asks for parallel work without knowing about threads.

/** A pure function that may run on another thread. Input and output are structured-cloned. */
export interface Task<Input, Output> {
  name: string;
  run(input: Input, crew: Crew): Soon<Output>;
}

export interface Progress {
  message: string;
  /** From 0 to 1, where it is known. */
  share?: number;
}

export interface Crew {
  /** How many tasks run at once. */
  readonly size: number;
  /** Queues a task. The crew that the task itself is given has size 1. */
  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  /** Says that tasks are on their way, so that threads can start while the caller prepares them. */
  expect?(taskCount: number): void;
  /** Throws `Cancelled` once the work is no longer wanted. Cheap: call it every few milliseconds. */
  checkCancelled(): void;
  report(progress: Progress): void;
}

/** A crew that does everything on the calling thread, with the cancelling and progress of `parent`. */
export function soloCrew(parent?: Pick<Crew, "checkCancelled" | "report">): Crew {
  const crew: Crew = {
    size: 1,
    run: async (task, input) => task.run(input, crew),
    checkCancelled: () => parent?.checkCancelled(),
    report: (progress) => parent?.report(progress),
  };
  return crew;
}

interface ArrayKind<Values> {
  new (length: number): Values;
  new (buffer: ArrayBufferLike): Values;
  readonly BYTES_PER_ELEMENT: number;
}

/** A typed array that tasks read and write in place, with no copy. */
export function sharedArray<Values>(Kind: ArrayKind<Values>, length: number): Values {
  return new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT));
}

/** Shared only if it must be, since shared memory is slow to be freed. */
export function newArray<Values>(Kind: ArrayKind<Values>, length: number, isShared: boolean): Values {
  return isShared ? sharedArray(Kind, length) : new Kind(length);
}

/** `Promise.all` that fails only once every job has ended, so that none is still writing to memory they share. */
export async function allEnded<Result>(jobs: Promise<Result>[]): Promise<Result[]> {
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
export type Soon<Result> = Result | Promise<Result>;

export function andThen<Value, Result>(value: Soon<Value>, next: (value: Value) => Soon<Result>): Soon<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}
