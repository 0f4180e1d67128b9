// Opens a Parquet file by its footer, which says what it holds and how large that is, so that one too large is refused at once.
import type { FileMetaData } from "hyparquet/src/types.js";
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { sum } from "../../base/numbers";
import type { Source } from "../../base/reading";
import { formatCount } from "../../base/text";
import { checkColumnCount, checkFileSize, checkTableSize, limits, memoryAtHand } from "../limits";
import { type Bytes, withBytes } from "../source";
import { damaged, decoding, type Libraries, loadLibraries, notOfKind, signatureAt, viewOf } from "../typed/binary";
import { nestedNotice } from "../typed/own-types";
import type { TypedFile } from "../typed/types";
import { pageHeaders } from "./pages";
import { fieldOf, listColumns } from "./schema";
import type { ParquetPart, RowGroup } from "./types";

/** Small groups are joined into parts of about this many cells, and a stream takes as many at once. */
const BATCH_CELLS = 2 ** 19;
/** A page is decoded whole by every batch that takes rows from it, so only this many may share one. */
const BATCHES_PER_PAGE = 4;
/** A file of this size is worth threads, which can start while its footer is read. */
const THREAD_BYTES = 2 ** 22;

function encrypted({ name }: Source): InputError {
  return new InputError(`${name} is encrypted. Save a copy of it without encryption.`);
}

function readFooter(bytes: Bytes, libraries: Libraries): FileMetaData {
  const { source, size } = bytes;
  const [first, last] = [signatureAt(bytes, 0, 4), signatureAt(bytes, size - 4, 4)];
  if (last === "PARE") throw encrypted(source);
  if (first !== "PAR1") throw notOfKind(bytes, "a Parquet file");
  if (last !== "PAR1" || size < 12) throw damaged(source, "it is cut short, or is still being written");
  const length = viewOf(bytes.read(size - 8, size)).getUint32(0, true) + 8;
  if (length > size || length > limits.footerBytes) throw damaged(source, "its footer has an impossible size");
  return libraries.parquetMetadata(bytes.read(size - length, size), { geoparquet: false });
}

function listGroups({ source, size }: Bytes, metadata: FileMetaData): RowGroup[] {
  const groups = metadata.row_groups.map((group) => ({
    rowCount: Number(group.num_rows),
    chunks: group.columns.map(({ meta_data: stored, crypto_metadata, file_path }) => {
      if (crypto_metadata) throw encrypted(source);
      if (file_path) throw new InputError(`${source.name} only lists other Parquet files. Choose one of those.`);
      if (!stored) throw damaged(source, "its footer lacks a column");
      const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
      const end = start + Number(stored.total_compressed_size);
      const unpackedBytes = Number(stored.total_uncompressed_size);
      if (!(start >= 0 && end >= start && end <= size && unpackedBytes >= 0))
        throw damaged(source, "its footer places a column outside the file");
      return { start, end, codec: stored.codec, unpackedBytes };
    }),
  }));
  const counts = groups.map(({ rowCount }) => rowCount);
  if (!counts.every((count) => count >= 0) || sum(counts) !== Number(metadata.num_rows))
    throw damaged(source, "its counts of rows disagree");
  return groups.filter(({ rowCount }) => rowCount > 0);
}

function describe(bytes: Bytes, libraries: Libraries, mostHeld: number): TypedFile {
  const { source } = bytes;
  const metadata = readFooter(bytes, libraries);
  const { columns, leftOut } = listColumns(metadata, libraries.parquetSchema(metadata));
  const stored = columns.filter((column) => "chunk" in column);
  const groups = listGroups(bytes, metadata);
  const rowCount = Number(metadata.num_rows);
  checkColumnCount(source.name, columns.length);
  if (rowCount > limits.lines)
    throw new InputError(`${source.name} has more rows than the limit of ${formatCount(limits.lines)}. Split it.`);
  checkTableSize(source.name, Math.min(rowCount, mostHeld), columns.length, memoryAtHand());
  const unpacked = sum(groups.map(({ chunks }) => sum(stored.map(({ chunk }) => chunks[chunk].unpackedBytes))));
  if (mostHeld >= rowCount) checkFileSize(`${source.name}, unpacked,`, unpacked);

  const fewestRows = Math.ceil(BATCH_CELLS / Math.max(1, columns.length));
  const firstPageRows = ({ chunks, rowCount }: RowGroup, chunk: number): number => {
    for (const { rows } of pageHeaders(bytes, chunks[chunk], rowCount, libraries)) if (rows > 0) return rows;
    return 0;
  };
  const parts: ParquetPart[] = [];
  let firstRow = 0;
  for (const group of groups) {
    if ((parts.at(-1)?.rowCount ?? Infinity) + group.rowCount > fewestRows)
      parts.push({ format: "parquet", source, rowCount: 0, batchRows: fewestRows, firstRow, columns, groups: [] });
    const part = parts[parts.length - 1];
    part.groups.push(group);
    part.rowCount += group.rowCount;
    firstRow += group.rowCount;
    for (const { chunk } of group.rowCount > fewestRows * BATCHES_PER_PAGE ? stored : [])
      part.batchRows = Math.max(part.batchRows, Math.ceil(firstPageRows(group, chunk) / BATCHES_PER_PAGE));
  }
  return { fields: columns.map(fieldOf), parts, notices: nestedNotice(leftOut) };
}

export function openParquet(source: Source, mostHeld: number, executor: Executor): Promise<TypedFile> {
  return withBytes(source, async (bytes) => {
    if (bytes.size > THREAD_BYTES) executor.expect?.(Math.ceil(bytes.size / THREAD_BYTES));
    const libraries = await loadLibraries();
    return decoding(source, "its footer", () => describe(bytes, libraries, mostHeld));
  });
}
