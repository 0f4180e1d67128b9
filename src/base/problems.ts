// What can go wrong, in a form that crosses threads and reaches the user whole.

/** A way out that the editor offers as a button. */
export type Remedy = "reopen-with-encoding" | "sample" | "choose-target";

/** Bad input. The message names the cause, the line where there is one, and what to do. */
export class InputError extends Error {
  constructor(
    message: string,
    readonly details: { line?: number; remedy?: Remedy } = {},
  ) {
    super(message);
  }
}

/** A wrong call: an option that is unknown, out of range, or at odds with another. */
export class UsageError extends Error {}

export class Cancelled extends Error {
  constructor() {
    super("Cancelled.");
  }
}

/** An error as plain data. */
export interface Failure {
  kind: "input" | "usage" | "cancelled" | "internal";
  message: string;
  line?: number;
  remedy?: Remedy;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof InputError) return { kind: "input", message: error.message, ...error.details };
  if (error instanceof UsageError) return { kind: "usage", message: error.message };
  if (error instanceof Cancelled) return { kind: "cancelled", message: error.message };
  return { kind: "internal", message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure({ kind, message, line, remedy }: Failure): Error {
  if (kind === "input") return new InputError(message, { line, remedy });
  if (kind === "usage") return new UsageError(message);
  return kind === "cancelled" ? new Cancelled() : new Error(message);
}

/** Something the user should know that does not stop the work. */
export interface Notice {
  /** A stable name for programs, such as `stray-text` or `identifier`. */
  kind: string;
  /** `info` states an assumption; `warning` may change the user's conclusion. */
  level: "info" | "warning";
  message: string;
  column?: string;
  /** The first few lines concerned, counted from 1. */
  lines?: number[];
}
