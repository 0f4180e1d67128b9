// Walks a chunk's pages and unpacks them one at a time, so that memory follows the page and not the file.
import type { DecodedArray, Encoding, PageHeader } from "hyparquet/src/types.js";
import { InputError } from "../../base/errors";
import { limits } from "../limits";
import type { Bytes } from "../source";
import { crc32, damaged, type Libraries, viewOf } from "../typed/binary";
import { isRunOfOnes, readRuns } from "./runs";
import type { Chunk, StoredColumn } from "./types";

/** Most headers are far shorter. One with statistics of long texts is read again. */
const HEADER_BYTES = 1024;

export interface PagePlace {
  header: PageHeader;
  /** Where its content starts. */
  start: number;
  /** None in a dictionary. */
  rows: number;
}

/** The cells of a page's rows, among those of `values` or, without any, of the chunk's dictionary. */
export interface Page {
  values?: DecodedArray;
  /** Each row's place there, or -1 for no value. Absent where each row has the value at its own place. */
  places?: Int32Array;
}

function readHeader(bytes: Bytes, start: number, end: number, libraries: Libraries): [PageHeader, number] {
  for (let length = HEADER_BYTES; ; length *= 16) {
    const reader = { view: viewOf(bytes.read(start, Math.min(end, start + length))), offset: 0 };
    try {
      return [libraries.parquetHeader(reader), start + reader.offset];
    } catch (error) {
      if (start + length >= end || length > limits.rowBytes) throw error;
    }
  }
}

/** The pages that hold a chunk's rows. Each is held to the footer's word before anything is unpacked. */
export function* pageHeaders(bytes: Bytes, chunk: Chunk, rowCount: number, libraries: Libraries): Iterable<PagePlace> {
  const { source } = bytes;
  let unpacked = 0;
  for (let at = chunk.start, left = rowCount; left > 0; ) {
    const [header, start] = readHeader(bytes, at, chunk.end, libraries);
    const { compressed_page_size: packedSize, uncompressed_page_size: size } = header;
    const rows = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
    at = start + packedSize;
    left -= rows;
    unpacked += size;
    if (!(packedSize >= 0 && size >= 0 && rows >= 0 && left >= 0 && at <= chunk.end))
      throw new Error("A page does not fit its chunk.");
    // Writers differ in what they count, so the footer is given some slack.
    if (unpacked > 2 * chunk.unpackedBytes + 2 ** 20) throw damaged(source, "it unpacks to more than it declares");
    if (size > limits.pageBytes || rows > limits.rows) {
      throw new InputError(
        `A page of ${source.name} unpacks past the limit of 1 GB or 50,000,000 values. Save it with smaller row groups.`,
      );
    }
    yield { header, start, rows };
  }
}

export class PageReader {
  private readonly compressors: Libraries["compressors"];

  constructor(
    private readonly bytes: Bytes,
    private readonly column: StoredColumn,
    private readonly chunk: Chunk,
    private readonly libraries: Libraries,
  ) {
    // Without a buffer to fill, fzstd would unpack to whatever size the frame asks for. It compares that buffer with a
    // number, which without `valueOf` spells out every byte and takes longer than the unpacking.
    const ZSTD = (packed: Uint8Array, size: number): Uint8Array =>
      libraries.decompressZstd(packed, Object.assign(new Uint8Array(size), { valueOf: () => 0 }));
    this.compressors = { ...libraries.compressors, ZSTD };
    if (chunk.codec === "LZO")
      throw new InputError(`${bytes.source.name} is compressed with LZO. Save it with Snappy or zstd instead.`);
  }

  dictionary(place: PagePlace): DecodedArray {
    const { dictionary_page_header: own, uncompressed_page_size: size } = place.header;
    return this.decode(this.unpack(this.content(place), size), "PLAIN", own?.num_values ?? 0);
  }

  page(place: PagePlace): Page {
    const { header, rows } = place;
    const { encoding } = header.data_page_header ?? header.data_page_header_v2 ?? { encoding: "PLAIN" as const };
    const [levels, content] = this.split(place);
    const isPresent = this.column.isOptional && !isRunOfOnes(levels, rows) ? readRuns(levels, 1, rows) : undefined;
    const count = isPresent ? countOnes(isPresent) : rows;
    let page: Page;
    if (count === 0) page = { values: [] };
    else if (encoding.endsWith("_DICTIONARY")) page = { places: readRuns(content.subarray(1), content[0], count) };
    // Booleans, after the length of their runs.
    else if (encoding === "RLE") page = { values: [false, true], places: readRuns(content.subarray(4), 1, count) };
    else page = { values: this.decode(content, encoding, count) };
    return isPresent && count < rows ? { ...page, places: spread(isPresent, page.places) } : page;
  }

  private content({ header, start }: PagePlace): Uint8Array {
    const { bytes, column } = this;
    const content = bytes.read(start, start + header.compressed_page_size);
    if (header.crc !== undefined && crc32(content) !== header.crc)
      throw damaged(bytes.source, `a page of the column "${column.name}" fails its checksum`);
    return content;
  }

  /** The result outlasts the next read of the file. */
  private unpack(packed: Uint8Array, size: number, codec: Chunk["codec"] = this.chunk.codec): Uint8Array {
    if (size === 0) return new Uint8Array(0);
    const content = codec === "UNCOMPRESSED" ? packed.slice() : packed;
    return this.libraries.decompressPage(content, size, codec, this.compressors);
  }

  /** The runs that say which rows have a value, and those values. A page of version 2 packs only the values. */
  private split(place: PagePlace): [Uint8Array, Uint8Array] {
    const { data_page_header_v2: second, uncompressed_page_size: size } = place.header;
    const content = this.content(place);
    if (second) {
      const start = second.repetition_levels_byte_length;
      const end = start + second.definition_levels_byte_length;
      const codec = second.is_compressed ? this.chunk.codec : "UNCOMPRESSED";
      return [content.subarray(start, end), this.unpack(content.subarray(end), size - end, codec)];
    }
    const whole = this.unpack(content, size);
    const end = this.column.isOptional ? 4 + viewOf(whole).getUint32(0, true) : 0;
    return [whole.subarray(4, end), whole.subarray(end)];
  }

  private decode(content: Uint8Array, encoding: Encoding, count: number): DecodedArray {
    const { name, type, bytes } = this.column;
    if (!(count >= 0) || (encoding === "PLAIN" && count > content.length * 8))
      throw new Error("A page is too short for its values.");
    const element = { name, type, type_length: bytes, repetition_type: "REQUIRED" as const };
    // As a required column, since the gaps have been read.
    const schemaPath = [{ element, children: [], count: 1, path: [] }];
    const header = { num_values: count, encoding } as NonNullable<PageHeader["data_page_header"]>;
    const decoder = { type, element, schemaPath } as unknown as Parameters<Libraries["readDataPage"]>[2];
    return this.libraries.readDataPage(content, header, decoder).dataPage;
  }
}

function countOnes(flags: Int32Array): number {
  let count = 0;
  for (let row = 0; row < flags.length; row++) count += flags[row];
  return count;
}

/** Turns the flags into each row's place. `places` are those of the rows with a value, if not simply in order. */
function spread(isPresent: Int32Array, places?: Int32Array): Int32Array {
  for (let row = 0, next = 0; row < isPresent.length; row++) {
    if (isPresent[row] === 0) isPresent[row] = -1;
    else isPresent[row] = places ? places[next++] : next++;
  }
  return isPresent;
}
