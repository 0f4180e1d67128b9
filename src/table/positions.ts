// Where rows and cells are in the text. Each answer reads only the block that holds its line.
import { firstWhere } from "../base/numbers";
import type { Source, TextRange } from "../base/reading";
import { maskQuoted } from "./quotes";
import { parseRecords } from "./records";
import { type Bytes, withBytes } from "./source";
import type { Block, Table } from "./types";

export interface LocatedCell {
  column: string;
  row?: number;
  isHeader: boolean;
  range: TextRange;
}

/** The last of `count` ascending keys that is at most `limit`, or -1. */
function lastAtMost(count: number, keyAt: (index: number) => number, limit: number): number {
  return firstWhere(0, count, (index) => keyAt(index) > limit) - 1;
}

export function lastLineOfRow(table: Table, row: number): number {
  return table.lines[row] + table.places.extraLines[row];
}

/** The row that has any of its text on the line. */
export function rowAtLine(table: Table, line: number): number | undefined {
  const row = lastAtMost(table.rowCount, (index) => table.lines[index], line);
  return row >= 0 && line <= lastLineOfRow(table, row) ? row : undefined;
}

function blockAtLine({ places: { blocks, header } }: Table, line: number): Block | undefined {
  return blocks[lastAtMost(blocks.length, (index) => blocks[index].line, line)] ?? header;
}

/** A block's text, measured for turning lines and characters into fields and back. */
class BlockMap {
  private readonly masked: string;
  private readonly lineStarts = [0];
  private readonly delimiter: string;

  constructor(
    bytes: Bytes,
    table: Table,
    readonly block: Block,
  ) {
    const text = bytes.text(block.start, block.end);
    this.delimiter = table.reading.delimiter;
    this.masked = maskQuoted(text, this.delimiter) + (text.endsWith("\n") ? "" : "\n");
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
    if (!text.endsWith("\n")) this.lineStarts.push(text.length + 1);
  }

  /** A character beyond the end of its line is at that end. */
  offsetOf(line: number, character: number): number | undefined {
    const index = line - this.block.line;
    if (index < 0 || index + 1 >= this.lineStarts.length) return undefined;
    return Math.min(this.lineStarts[index] + Math.max(0, character), this.lineStarts[index + 1] - 1);
  }

  /** The start and end of each field of the record at `offset`, quotes and padding included. */
  fieldsAround(offset: number): [number, number][] {
    let start = offset === 0 ? 0 : this.masked.lastIndexOf("\n", offset - 1) + 1;
    const record = this.masked.slice(start, this.masked.indexOf("\n", offset));
    if (record.trim() === "") return [];
    const fields = record.split(this.delimiter).map(({ length }): [number, number] => {
      start += length + 1;
      return [start - length - 1, start - 1];
    });
    return this.delimiter === " " ? fields.filter(([from, to]) => to > from) : fields;
  }

  rangeOf(start: number, end: number): TextRange {
    const { lineStarts, block } = this;
    const [first, last] = [start, end].map((offset) =>
      lastAtMost(lineStarts.length, (index) => lineStarts[index], offset),
    );
    return {
      line: block.line + first,
      character: start - lineStarts[first],
      endLine: block.line + last,
      endCharacter: end - lineStarts[last],
    };
  }
}

/** A separator belongs to the cell before it. Null on titles, empty lines and cells beyond the last column. */
export async function locateCell(
  source: Source,
  table: Table,
  line: number,
  character: number,
): Promise<LocatedCell | null> {
  const block = blockAtLine(table, line);
  if (!block) return null;
  const map = await withBytes(source, (bytes) => new BlockMap(bytes, table, block));
  const offset = map.offsetOf(line, character);
  if (offset === undefined) return null;
  const fields = map.fieldsAround(offset);
  const field = fields.findIndex(([, end]) => offset <= end);
  const { header } = table.places;
  const isHeader = block === header;
  const column = table.columns[field + (isHeader ? header.shift : 0)];
  if (field < 0 || !column) return null;
  const row = rowAtLine(table, line);
  return { column: column.name, ...(row !== undefined && { row }), isHeader, range: map.rangeOf(...fields[field]) };
}

export function flawRanges(source: Source, table: Table): Promise<{ range: TextRange; message: string }[]> {
  return withBytes(source, (bytes) => {
    let map: BlockMap | undefined;
    return table.flaws.flatMap(({ line, column, message }) => {
      const block = blockAtLine(table, line) as Block;
      if (map?.block !== block) map = new BlockMap(bytes, table, block);
      const fields = map.fieldsAround(map.offsetOf(line, 0) ?? 0);
      if (fields.length === 0) return [];
      const [start, end] = fields[column ?? -1] ?? [fields[0][0], fields[fields.length - 1][1]];
      return [{ range: map.rangeOf(start, end), message }];
    });
  });
}

/** Visits the cells of rows as the file has them, one for each column. Rows in ascending order cost least. */
export function visitCells(bytes: Bytes, table: Table, rows: Iterable<number>, visit: (cells: string[]) => void): void {
  let loaded: Block | undefined;
  let byLine = new Map<number, string[]>();
  for (const row of rows) {
    const line = table.lines[row];
    const block = blockAtLine(table, line) as Block;
    if (block !== loaded) {
      const records = parseRecords(bytes.text(block.start, block.end), table.reading.delimiter, block.line);
      byLine = new Map(records.map((record) => [record.line, record.cells]));
      loaded = block;
    }
    const cells = byLine.get(line) ?? [];
    visit(table.columns.map((_, field) => cells[field] ?? ""));
  }
}

export function readCells(source: Source, table: Table, rows: number[]): Promise<string[][]> {
  return withBytes(source, (bytes) => {
    const page: string[][] = [];
    visitCells(bytes, table, rows, (cells) => page.push(cells));
    return page;
  });
}
