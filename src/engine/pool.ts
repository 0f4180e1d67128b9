// Threads that run tasks. They start when first needed and end when idle, which gives their memory back.
import { Worker } from "node:worker_threads";
import type { Crew, Progress, Task } from "../base/crew";
import { Cancelled, type Failure, fromFailure, InputError } from "../base/problems";

const IDLE_MS = 20_000;
/** Tasks make short-lived garbage, which a small nursery holds as well as V8's 48 MB. */
const TASK_HEAP = { maxYoungGenerationSizeMb: 24 };

/** Nonzero once a call is cancelled. Every thread working on the call reads the same one. */
export type CancelFlag = Int32Array;

export interface TaskMessage {
  name: string;
  input: unknown;
  cancelled: CancelFlag;
}
export type TaskReply = { output: unknown } | { failure: Failure };

interface Job {
  message: TaskMessage;
  resolve(output: unknown): void;
  reject(error: Error): void;
}

export function checkFlag(cancelled: CancelFlag): void {
  if (Atomics.load(cancelled, 0) !== 0) throw new Cancelled();
}

/** What to tell the user of a thread that ended in the middle of its work. */
export function crashError(cause?: Error & { code?: string }): Error {
  if (cause?.code !== "ERR_WORKER_OUT_OF_MEMORY") {
    return new Error(`A worker stopped unexpectedly${cause ? ` (${cause.message})` : ""}. Try again.`);
  }
  const message = "There is not enough memory for this. Use a sample of the rows (--sample ROWS), or a smaller model.";
  return new InputError(message, { remedy: "sample" });
}

export class Pool {
  private readonly queue: Job[] = [];
  /** Each thread, and the job it is on. */
  private readonly threads = new Map<Worker, Job | undefined>();
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly workerFile: string,
    private readonly size: number,
    private readonly onIdle: () => void = () => {},
  ) {}

  /** With one thread there is nobody to hand work to, so it is done in place. */
  crew(cancelled: CancelFlag, report: (progress: Progress) => void): Crew {
    const crew: Crew = {
      size: this.size,
      checkCancelled: () => checkFlag(cancelled),
      report,
      expect: (taskCount) => this.startUpTo(taskCount),
      run: async <Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> => {
        checkFlag(cancelled);
        if (this.size === 1) return task.run(input, crew);
        const output = await new Promise((resolve, reject) => {
          this.queue.push({ message: { name: task.name, input, cancelled }, resolve, reject });
          this.dispatch();
        });
        return output as Output;
      },
    };
    return crew;
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    await Promise.all([...this.threads.keys()].map((thread) => this.end(thread, new Cancelled())));
  }

  private startUpTo(count: number): void {
    while (this.size > 1 && this.threads.size < Math.min(count, this.size)) this.threads.set(this.start(), undefined);
    this.dispatch();
  }

  private dispatch(): void {
    clearTimeout(this.idleTimer);
    while (this.queue.length > 0) {
      const idle = [...this.threads].find(([, job]) => !job)?.[0];
      const thread = idle ?? (this.threads.size < this.size ? this.start() : undefined);
      if (!thread) return;
      const job = this.queue.shift() as Job;
      this.threads.set(thread, job);
      thread.postMessage(job.message);
    }
    if ([...this.threads.values()].some(Boolean)) return;
    this.idleTimer = setTimeout(() => this.close().then(this.onIdle), IDLE_MS).unref();
  }

  private start(): Worker {
    const thread = new Worker(this.workerFile, { resourceLimits: TASK_HEAP });
    thread.on("message", (reply: TaskReply) => {
      const job = this.threads.get(thread);
      if (!job) return;
      this.threads.set(thread, undefined);
      if ("failure" in reply) job.reject(fromFailure(reply.failure));
      else job.resolve(reply.output);
      this.dispatch();
    });
    const onCrash = (cause?: Error): void => {
      if (!this.threads.has(thread)) return;
      void this.end(thread, crashError(cause));
      this.dispatch();
    };
    return thread.on("error", onCrash).on("exit", () => onCrash());
  }

  private async end(thread: Worker, reason: Error): Promise<void> {
    this.threads.get(thread)?.reject(reason);
    this.threads.delete(thread);
    await thread.terminate();
  }
}
