// Threads that run jobs. They start when first needed and end when idle, which gives their memory back.

import { platform } from "#platform";
import { Cancelled, type Failure, fromFailure } from "../../base/errors";
import type { Executor, Job, Progress } from "../../base/executor";
import type { Thread } from "../../platform/platform";

const IDLE_MS = 20_000;
/** A new thread is slow until it has compiled its code, so those that hold little memory wait for the next change. */
const LONG_IDLE_MS = 300_000;

/** Nonzero once a call is cancelled. Every thread working on the call reads the same one. */
export type CancelFlag = Int32Array;

export interface JobMessage {
  name: string;
  input: unknown;
  cancelled: CancelFlag;
}
export type JobReply = { output: unknown } | { failure: Failure };

type JobThread = Thread<JobMessage, JobReply>;

interface QueuedJob {
  message: JobMessage;
  resolve(output: unknown): void;
  reject(error: Error): void;
}

export function checkFlag(cancelled: CancelFlag): void {
  if (Atomics.load(cancelled, 0) !== 0) throw new Cancelled();
}

export class ThreadPool {
  private readonly queue: QueuedJob[] = [];
  /** Each thread, and the job it is on. */
  private readonly threads = new Map<JobThread, QueuedJob | undefined>();
  private isClosed = false;
  private idleTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly workerFile: string,
    private readonly size: number,
    private readonly onIdle: () => void,
    private readonly holdsLittle: () => boolean = () => false,
  ) {}

  /** With one thread there is nobody to hand work to, so it is done in place. */
  executor(cancelled: CancelFlag, report: (progress: Progress) => void): Executor {
    const executor: Executor = {
      size: this.size,
      checkCancelled: () => checkFlag(cancelled),
      report,
      expect: (jobCount) => this.startUpTo(jobCount),
      run: async <Input, Output>(job: Job<Input, Output>, input: Input): Promise<Output> => {
        checkFlag(cancelled);
        if (this.size === 1) return job.run(input, executor);
        const output = await new Promise((resolve, reject) => {
          this.queue.push({ message: { name: job.name, input, cancelled }, resolve, reject });
          this.dispatch();
        });
        return output as Output;
      },
    };
    return executor;
  }

  close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.idleTimer);
    return this.endThreads();
  }

  private async endThreads(): Promise<void> {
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
      const job = this.queue.shift() as QueuedJob;
      this.threads.set(thread, job);
      thread.post(job.message);
    }
    if (this.isClosed || [...this.threads.values()].some(Boolean)) return;
    this.idleTimer = setTimeout(() => this.endThreads().then(this.onIdle), this.holdsLittle() ? LONG_IDLE_MS : IDLE_MS);
  }

  private start(): JobThread {
    const thread: JobThread = platform.startThread(this.workerFile, (crash) => {
      if (!this.threads.has(thread)) return;
      void this.end(thread, crash);
      this.dispatch();
    });
    thread.listen((reply) => {
      const job = this.threads.get(thread);
      if (!job) return;
      this.threads.set(thread, undefined);
      if ("failure" in reply) job.reject(fromFailure(reply.failure));
      else job.resolve(reply.output);
      this.dispatch();
    });
    return thread;
  }

  private async end(thread: JobThread, reason: Error): Promise<void> {
    this.threads.get(thread)?.reject(reason);
    this.threads.delete(thread);
    await thread.terminate();
  }
}
