// The zip archive that a workbook is. A part is unpacked piece by piece, and held to its declared size and checksum.
import { InputError } from "../../base/errors";
import { formatCount } from "../../base/text";
import { limits } from "../limits";
import type { Bytes } from "../source";
import { crc32, damaged, type Libraries, notOfKind, signatureAt, viewOf } from "../typed/binary";

/** Deflate packs at most a thousand to one, so this bounds what is unpacked before it is counted. */
const PIECE_BYTES = 2 ** 14;
/** Sheets pack about ten to one. Nothing that a spreadsheet writes comes near this, once it is large. */
const MOST_PACKING = 200;
const ANY_PACKING_BYTES = 32 * 2 ** 20;
/** The record that ends an archive, with the longest comment. */
const END_BYTES = 22 + 0xffff;
const END = 0x06054b50;
const END_64_LOCATOR = 0x07064b50;
const ENTRY = 0x02014b50;
/** In place of a size or an offset that is in the entry's zip64 field. */
const ELSEWHERE = 0xffffffff;

interface Entry {
  isEncrypted: boolean;
  isDeflated: boolean;
  crc: number;
  size: number;
  packedSize: number;
  /** Of its local header. */
  offset: number;
}

export function tooLargeWorkbook(cause: string): InputError {
  return new InputError(`${cause} Save the sheet as CSV or Parquet, which can be sampled.`);
}

function encrypted(name: string): InputError {
  return new InputError(
    `${name} is encrypted. Remove its password or its sensitivity label in Excel, and save a copy.`,
  );
}

/** Excel keeps both its old format and an encrypted workbook in a compound file. */
function compoundFile(bytes: Bytes): InputError {
  const { name } = bytes.source;
  const view = viewOf(bytes.read(0, 512));
  const sector = 2 ** view.getUint16(30, true);
  const directory = (view.getUint32(48, true) + 1) * sector;
  const streams = new TextDecoder("utf-16le").decode(bytes.read(directory, directory + 4096));
  if (/Encrypt|DataSpaces/.test(streams)) return encrypted(name);
  return new InputError(`${name} is in Excel's old .xls format. Save it as .xlsx or CSV.`);
}

function readDirectory(bytes: Bytes): Uint8Array {
  const tail = viewOf(bytes.read(Math.max(0, bytes.size - END_BYTES), bytes.size).slice());
  let at = tail.byteLength - 22;
  while (at >= 0 && tail.getUint32(at, true) !== END) at--;
  if (at < 0) throw damaged(bytes.source, "it is cut short, or is still being written");
  let [size, start] = [tail.getUint32(at + 12, true), tail.getUint32(at + 16, true)];
  if (at >= 20 && tail.getUint32(at - 20, true) === END_64_LOCATOR) {
    const place = Number(tail.getBigUint64(at - 12, true));
    const end = viewOf(bytes.read(place, place + 56));
    [size, start] = [40, 48].map((field) => Number(end.getBigUint64(field, true)));
  }
  if (size > limits.footerBytes) throw new Error("The directory is too large.");
  return bytes.read(start, start + size);
}

/** By their paths in lower case, since a workbook's links ignore case. */
function listEntries(directory: Uint8Array): Map<string, Entry> {
  const view = viewOf(directory);
  const entries = new Map<string, Entry>();
  for (let at = 0; at < directory.length && view.getUint32(at, true) === ENTRY; ) {
    const [flags, method, nameBytes, extraBytes, commentBytes] = [8, 10, 28, 30, 32].map((field) =>
      view.getUint16(at + field, true),
    );
    const extras = at + 46 + nameBytes;
    let extra = extras;
    while (extra + 4 < extras + extraBytes && view.getUint16(extra, true) !== 1)
      extra += 4 + view.getUint16(extra + 2, true);
    let wide = 0;
    const [size, packedSize, offset] = [24, 20, 42].map((field) => {
      const value = view.getUint32(at + field, true);
      return value === ELSEWHERE ? Number(view.getBigUint64(extra + 4 + 8 * wide++, true)) : value;
    });
    const path = new TextDecoder().decode(directory.subarray(at + 46, extras));
    const crc = view.getInt32(at + 16, true);
    const entry = { isEncrypted: (flags & 1) > 0, isDeflated: method !== 0, crc, size, packedSize, offset };
    entries.set(path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase(), entry);
    at = extras + extraBytes + commentBytes;
  }
  return entries;
}

export class Archive {
  private readonly entries: Map<string, Entry>;

  constructor(
    readonly bytes: Bytes,
    readonly libraries: Libraries,
  ) {
    const signature = signatureAt(bytes, 0, 4);
    if (signature === "\xd0\xcf\x11\xe0") throw compoundFile(bytes);
    if (bytes.source.name.startsWith("~$"))
      throw new InputError(`${bytes.source.name} is Excel's lock on a workbook. Choose the file without the ~$.`);
    if (!signature.startsWith("PK")) throw notOfKind(bytes, "an Excel workbook");
    this.entries = listEntries(readDirectory(bytes));
  }

  has(path: string): boolean {
    return this.entries.has(path.toLowerCase());
  }

  /** A part's bytes in pieces, each with the share of the part that has been read. */
  *unpack(path: string): Iterable<[Uint8Array, number]> {
    const { bytes } = this;
    const { source } = bytes;
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw damaged(source, "a part of it is missing");
    const { size, packedSize, offset } = entry;
    if (entry.isEncrypted) throw encrypted(source.name);
    const unpacks = `A part of ${source.name} unpacks to ${formatCount(Math.round(size / 2 ** 20))} MB`;
    if (size > limits.sheetBytes) throw tooLargeWorkbook(`${unpacks}, and the limit is 2 GB.`);
    if (size > Math.max(ANY_PACKING_BYTES, packedSize * MOST_PACKING))
      throw tooLargeWorkbook(`${unpacks}, and the limit is ${MOST_PACKING} times its packed size.`);
    const header = viewOf(bytes.read(offset, offset + 30));
    const start = offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
    const end = start + packedSize;
    if (end > bytes.size) throw damaged(source, "it is cut short");
    const pieces: Uint8Array[] = [];
    const inflater = new this.libraries.Inflate((piece) => pieces.push(piece));
    let [unpacked, crc] = [0, 0];
    for (let at = start; at < end; at += PIECE_BYTES) {
      const packed = bytes.read(at, Math.min(end, at + PIECE_BYTES)).slice();
      if (entry.isDeflated) inflater.push(packed, at + PIECE_BYTES >= end);
      else pieces.push(packed);
      for (const piece of pieces.splice(0)) {
        unpacked += piece.length;
        if (unpacked > size) throw damaged(source, "it unpacks to more than it declares");
        crc = crc32(piece, crc);
        yield [piece, unpacked / size];
      }
    }
    if (unpacked < size || crc !== entry.crc) throw damaged(source, "a part of it fails its checksum");
  }
}
