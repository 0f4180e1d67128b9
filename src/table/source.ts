// The bytes of a file or of an editor's text, and their decoding.

import { encodings } from "#encodings";
import { platform } from "#platform";
import { InputError, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { isEditorText, type Source } from "../base/reading";
import { isBinaryTable } from "../base/table-formats";
import type { OpenFile } from "../platform/platform";

/** Names that iconv-lite lacks, or for which it would guess the byte order anew in every block. */
const ENCODING_ALIASES = new Map([
  ["utf8bom", "utf8"],
  ["utf8sig", "utf8"],
  ["utf16", "utf16le"],
  ["utf32", "utf32le"],
]);

function plainName(encoding: string): string {
  const name = encoding.toLowerCase().replace(/[^a-z0-9]/g, "");
  return ENCODING_ALIASES.get(name) ?? name;
}

export function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Random access to a source. Reads are synchronous, as they only ever run on a worker. */
export class Bytes {
  readonly size: number;
  private readonly encoding: string;
  private readonly file?: OpenFile;
  private scratch = new Uint8Array(0);
  /** The size of a code unit, and the units that end a line, which no supported encoding uses inside a character. */
  private readonly unitBytes: number;
  private readonly lineFeed: number;
  private readonly carriageReturn: number;

  constructor(readonly source: Source) {
    const named = plainName(source.encoding ?? "utf8");
    if (!encodings.knowsEncoding(named) || ["hex", "base64"].includes(named)) {
      throw new UsageError(`"${source.encoding}" is not a known encoding. Try utf8, utf16le, windows1252 or shiftjis.`);
    }
    this.file = "path" in source ? platform.openFile(source.path, source.name) : undefined;
    this.size = "bytes" in source ? source.bytes.length : (this.file as OpenFile).size;
    // The mark of UTF-32 begins as that of UTF-16 does.
    this.encoding = named.startsWith("utf32") ? named : plainName(encodings.markedEncoding(this.read(0, 3)) ?? named);
    const lineEnds = encodings.encode("\r\n", this.encoding);
    this.unitBytes = lineEnds.length / 2;
    [this.carriageReturn, this.lineFeed] = this.units(lineEnds);
  }

  close(): void {
    this.file?.close();
  }

  /** Any other file is likely to be opened in Excel, which knows UTF-8 only by a byte-order mark. */
  isPlainUtf8(): boolean {
    return this.encoding === "utf8" && !encodings.markedEncoding(this.read(0, 3));
  }

  /** The bytes returned are valid until the next read. */
  read(start: number, end: number): Uint8Array {
    const length = Math.max(0, Math.min(end, this.size) - start);
    if (this.scratch.length < length) this.scratch = new Uint8Array(length);
    if ("bytes" in this.source) this.scratch.set(this.source.bytes.subarray(start, start + length));
    else if (!this.file?.read(this.scratch.subarray(0, length), start)) throw changedWhileRead(this.source);
    return this.scratch.subarray(0, length);
  }

  /** The text of bytes that were read at `start`, without the file's byte-order mark. */
  decode(bytes: Uint8Array, start: number): string {
    return encodings.decode(bytes, this.encoding, start === 0);
  }

  /** Every line end becomes a line feed, which moves no character to another line or column. */
  text(start: number, end: number): string {
    return withLineFeeds(this.decode(this.read(start, end), start));
  }

  /** The whole lines among `length` bytes from `start`: none, if the first is longer than that. */
  readLines(start: number, length: number): Uint8Array {
    const bytes = this.read(start, start + length);
    if (start + length >= this.size) return bytes;
    const units = this.units(bytes);
    // A carriage return in the last place may be half of a line end.
    let end = units.at(-1) === this.carriageReturn ? units.length - 1 : units.length;
    while (end > 0 && units[end - 1] !== this.lineFeed && units[end - 1] !== this.carriageReturn) end--;
    return bytes.subarray(0, end * this.unitBytes);
  }

  /** How many bytes the first `count` lines take. */
  lengthOfLines(bytes: Uint8Array, count: number): number {
    const units = this.units(bytes);
    let at = 0;
    for (let left = count; left > 0; at++) {
      if (at >= units.length) return bytes.length;
      if (units[at] === this.lineFeed || (units[at] === this.carriageReturn && units[at + 1] !== this.lineFeed)) left--;
    }
    return at * this.unitBytes;
  }

  /**
   * Refuses text that did not decode. A file may hold U+FFFD in its own right, but in an editor's text it is all
   * that is left of a failure.
   */
  checkDecoded(bytes: Uint8Array, text: string, firstLine: number): void {
    const at = text.indexOf("\ufffd");
    if (at < 0 || (!isEditorText(this.source) && this.encoding === "utf8" && encodings.isUtf8(bytes))) return;
    throw undecodable(this.source, firstLine + text.slice(0, at).split("\n").length - 1);
  }

  private units(bytes: Uint8Array): Uint8Array | Uint16Array | Uint32Array {
    if (this.unitBytes === 1) return bytes;
    const Units = this.unitBytes === 2 ? Uint16Array : Uint32Array;
    return new Units(bytes.buffer as ArrayBuffer, bytes.byteOffset, Math.floor(bytes.length / this.unitBytes));
  }
}

function undecodable(source: Source, line: number): InputError {
  const tried = isEditorText(source) ? "" : ` as ${source.encoding ?? "UTF-8"}`;
  return new InputError(
    `The text on line ${line} of ${source.name} did not decode${tried}. Use "Reopen with Encoding" ` +
      "to name the encoding it was saved in, such as windows1252 or utf16le.",
    { line, remedy: "reopen-with-encoding", settings: ["encoding"] },
  );
}

/** A text that changes whenever a source's content does. */
export async function versionOf(source: Source): Promise<string> {
  return `${"bytes" in source ? source.version : await platform.fileVersion(source.path)} ${source.encoding}`;
}

export function changedWhileRead(source: Source): InputError {
  return new InputError(`${source.name} changed while it was being read. Try again once it is saved.`);
}

export async function withBytes<Result>(
  source: Source,
  use: (bytes: Bytes) => Result | Promise<Result>,
): Promise<Result> {
  const bytes = new Bytes(source);
  try {
    return await use(bytes);
  } finally {
    bytes.close();
  }
}

/** A little under V8's longest string. */
export const LONGEST_TEXT = 500 * 2 ** 20;

export function readText(source: Source): Promise<string> {
  return withBytes(source, (bytes) => {
    if (bytes.size > LONGEST_TEXT) throw new InputError(`${source.name} is larger than the limit of 500 MB.`);
    return bytes.decode(bytes.read(0, bytes.size), 0);
  });
}

/**
 * SHA-256 of the text as UTF-8, with line feeds and no byte-order mark, so that a file and its editor agree. A binary
 * table is hashed as it is.
 */
export function hashSource(source: Source, executor: Pick<Executor, "checkCancelled">): Promise<string> {
  function* texts(bytes: Bytes): Iterable<string> {
    for (let start = 0, length = 2 ** 16; start < bytes.size; ) {
      executor.checkCancelled();
      const lines = bytes.readLines(start, length);
      if (lines.length === 0) length *= 2;
      yield withLineFeeds(bytes.decode(lines, start));
      start += lines.length;
    }
  }
  function* pieces(bytes: Bytes): Iterable<Uint8Array> {
    for (let start = 0; start < bytes.size; start += 2 ** 20) {
      executor.checkCancelled();
      yield bytes.read(start, start + 2 ** 20);
    }
  }
  return withBytes(source, (bytes) => encodings.sha256(isBinaryTable(source.name) ? pieces(bytes) : texts(bytes)));
}
