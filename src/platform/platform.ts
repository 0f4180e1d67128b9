// What the product needs of its runtime. Code imports it as `#platform`, which package.json maps to `node/` or `browser/`.
import type { Source } from "../base/reading";

/** Random access to a file. It is synchronous, since the extension host never reads through it. */
export interface OpenFile {
  size: number;
  /** Fills `target` from byte `start` on. Returns false if the file has changed since it was opened. */
  read(target: Uint8Array, start: number): boolean;
  close(): void;
}

/** One end of the line between two threads. `moved` buffers are handed over, and not copied. */
export interface Port<Sent, Received> {
  post(message: Sent, moved?: ArrayBuffer[]): void;
  listen(listener: (message: Received) => void): void;
}

export interface Thread<Sent, Received> extends Port<Sent, Received> {
  terminate(): Promise<unknown>;
}

export type WriteChunk = (chunk: string | Uint8Array) => Promise<void>;

export interface Platform {
  /** `name` is what messages call the file. */
  openFile(path: string, name: string): OpenFile;
  /** A text that changes whenever the file's content does. */
  fileVersion(path: string): Promise<string>;
  /** The file appears whole or not at all, and never takes the place of `input` or of a read-only file. */
  writeAtomically<Result>(
    path: string,
    produce: (write: WriteChunk) => Promise<Result>,
    input?: Source,
  ): Promise<Result>;
  /** From now on, Ctrl+C removes a file that is being written. Only for a program that owns its process. */
  cleanUpOnInterrupt(): void;

  /** In bytes: the machine's memory, and how much of it typed arrays could take now. */
  memory(): { total: number; available: number };
  /** In bytes: the JavaScript heap of this thread. */
  heap(): { used: number; limit: number };
  /** Where a user would find more of that, to follow "Open it". */
  largerHeap: string;

  cores(): number;
  /** How many threads there is room for, counting at least the caller's own. */
  mostThreads(): number;
  /** Runs a bundle on a new thread. `onExit` is called when the thread ends, for any reason. */
  startThread<Sent, Received>(file: string, onExit: (crash: Error) => void): Thread<Sent, Received>;
  /** The line to the thread that started this one. */
  parentPort<Sent, Received>(): Port<Sent, Received>;
}

/** Imported as `#encodings`, apart from the rest, since its tables are large and the extension host never decodes. */
export interface Encodings {
  knowsEncoding(encoding: string): boolean;
  encode(ascii: string, encoding: string): Uint8Array;
  decode(bytes: Uint8Array, encoding: string, stripsByteOrderMark: boolean): string;
  /** The encoding that a byte-order mark declares. */
  markedEncoding(start: Uint8Array): string | null;
  isUtf8(bytes: Uint8Array): boolean;
  /** The hexadecimal SHA-256 of the pieces, joined, with texts encoded as UTF-8. */
  sha256(pieces: Iterable<string | Uint8Array>): string | Promise<string>;
}
