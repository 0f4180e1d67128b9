// What can go wrong, in a form that crosses threads and reaches the user whole.

/** A way out that the editor offers as a button. */
export type Remedy = "reopen-with-encoding" | "sample" | "choose-target";

/** Where a fault is, and how to mend it. Messages name no flag or control: each shell adds its own. */
export interface Advice {
  line?: number;
  remedy?: Remedy;
  /** The training options and reading choices that the message suggests changing, such as `maxDepth` or `decimal`. */
  settings?: string[];
  /** The part of an expression that is at fault, by offsets in `text`; the end is exclusive. */
  place?: { text: string; start: number; end: number };
}

class AdvisedError extends Error {
  constructor(
    message: string,
    readonly details: Advice = {},
  ) {
    super(message);
  }
}

/** Bad input. The message names the cause, the line where there is one, and what to do. */
export class InputError extends AdvisedError {}

/** A wrong call: an option that is unknown, out of range, or at odds with another. */
export class UsageError extends AdvisedError {}

export class Cancelled extends Error {
  constructor() {
    super("Cancelled.");
  }
}

export function outOfMemory(): InputError {
  const message = "There is not enough memory for this. Use a sample of the rows, or a smaller model.";
  return new InputError(message, { remedy: "sample", settings: ["sample"] });
}

/** V8's words for an array that it has no room for. */
const NO_ROOM = /allocation failed|could not allocate|Invalid (?:typed array|array buffer) length(?!: -)/i;

/** An error as plain data. */
export interface Failure extends Advice {
  kind: "input" | "usage" | "cancelled" | "internal";
  message: string;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof RangeError && NO_ROOM.test(error.message)) return toFailure(outOfMemory());
  if (error instanceof InputError) return { kind: "input", message: error.message, ...error.details };
  if (error instanceof UsageError) return { kind: "usage", message: error.message, ...error.details };
  if (error instanceof Cancelled) return { kind: "cancelled", message: error.message };
  return { kind: "internal", message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure({ kind, message, ...advice }: Failure): Error {
  if (kind === "input") return new InputError(message, advice);
  if (kind === "usage") return new UsageError(message, advice);
  return kind === "cancelled" ? new Cancelled() : new Error(message);
}

/** Something the user should know that does not stop the work. */
export interface Notice extends Pick<Advice, "settings"> {
  /** A stable name for programs, such as `stray-text` or `identifier`. */
  kind: string;
  /** `info` states an assumption; `warning` may change the user's conclusion. */
  level: "info" | "warning";
  message: string;
  column?: string;
  /** A change of training options that answers it: a button in the panel, and flags in dtree. Null unsets one. */
  offer?: { label: string; options: Record<string, string | number | string[] | null> };
  /** The first few lines concerned, counted from 1. */
  lines?: number[];
}
