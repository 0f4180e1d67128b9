// What the readers of binary files share: their libraries, checksums, and the refusal of a damaged file.
import { Cancelled, InputError, UsageError } from "../../base/errors";
import type { Source } from "../../base/reading";
import type { Bytes } from "../source";

export type Libraries = typeof import("./libraries.lazy");

export function loadLibraries(): Promise<Libraries> {
  return import("./libraries.lazy");
}

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Some bytes, one character each, to compare with a format's signature. */
export function signatureAt(bytes: Bytes, start: number, length: number): string {
  return String.fromCharCode(...bytes.read(Math.max(0, start), start + length));
}

export function damaged({ name }: Source, fault: string): InputError {
  return new InputError(`${name} is damaged: ${fault}. Copy it again, or save it anew from the program that made it.`);
}

/** The refusal of a file that does not start as its ending promises. `kind` is what it should be. */
export function notOfKind(bytes: Bytes, kind: string): InputError {
  const { name } = bytes.source;
  if (bytes.size === 0) return new InputError(`${name} is empty. Copy or save it again.`);
  if (/^version \S+git-lfs/.test(signatureAt(bytes, 0, 60)))
    return new InputError(`${name} is a Git LFS pointer. Fetch its content with git lfs pull.`);
  return new InputError(`${name} is not ${kind}. Give it the ending of its own format, such as .csv.`);
}

/** A decoder fails in any way on bytes that make no sense, so whatever it throws means that `part` is damaged. */
export function decoding<Result>(source: Source, part: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    if (error instanceof InputError || error instanceof UsageError || error instanceof Cancelled) throw error;
    throw damaged(source, `${part} cannot be decoded`);
  }
}

let crcTable: Int32Array | undefined;

/** The CRC-32 of zip and Parquet, signed. `before` is that of the bytes before these. */
export function crc32(bytes: Uint8Array, before: number = 0): number {
  crcTable ??= new Int32Array(256).map((_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  });
  const table = crcTable;
  let crc = ~before;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}
