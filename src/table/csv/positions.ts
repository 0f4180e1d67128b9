// Where rows and cells are in the text. Each answer reads only the block that holds its line.

import { lastAtMost } from "../../base/numbers";
import type { TextRange } from "../../base/reading";
import { rowAtLine } from "../rows";
import { type Bytes, withBytes } from "../source";
import type { CellLocation, Diagnostic, TableText } from "../types";
import { maskQuoted } from "./quotes";
import { parseRecords } from "./records";
import type { Block, Places } from "./types";

function blockAtLine({ blocks, header }: Places, line: number): Block | undefined {
  return blocks[lastAtMost(blocks.length, (index) => blocks[index].line, line)] ?? header;
}

/** A block's text, measured for turning lines and characters into fields and back. */
class BlockMap {
  private readonly masked: string;
  private readonly lineStarts = [0];
  private readonly delimiter: string;

  constructor(
    bytes: Bytes,
    places: Places,
    readonly block: Block,
  ) {
    const text = bytes.text(block.start, block.end);
    this.delimiter = places.dialect.delimiter;
    this.masked = maskQuoted(text, places.dialect) + (text.endsWith("\n") ? "" : "\n");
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
async function locateCell(places: Places, line: number, character: number): Promise<CellLocation | null> {
  const block = blockAtLine(places, line);
  if (!block) return null;
  const map = await withBytes(places.source, (bytes) => new BlockMap(bytes, places, block));
  const offset = map.offsetOf(line, character);
  if (offset === undefined) return null;
  const fields = map.fieldsAround(offset);
  const field = fields.findIndex(([, end]) => offset <= end);
  const { header } = places;
  const isHeader = block === header;
  const column = places.names[field + (isHeader ? header.shift : 0)];
  if (field < 0 || column === undefined) return null;
  const row = rowAtLine(places, line);
  return { column, ...(row !== undefined && { row }), isHeader, range: map.rangeOf(...fields[field]) };
}

function flawRanges(places: Places): Promise<Diagnostic[]> {
  return withBytes(places.source, (bytes) => {
    let map: BlockMap | undefined;
    return places.flaws.flatMap(({ line, column, message }) => {
      const block = blockAtLine(places, line) as Block;
      if (map?.block !== block) map = new BlockMap(bytes, places, block);
      const fields = map.fieldsAround(map.offsetOf(line, 0) ?? 0);
      if (fields.length === 0) return [];
      const [start, end] = fields[column ?? -1] ?? [fields[0][0], fields[fields.length - 1][1]];
      return [{ column: places.names[column ?? -1], range: map.rangeOf(start, end), message }];
    });
  });
}

function visitCells(bytes: Bytes, places: Places, rows: Iterable<number>, visit: (cells: string[]) => void): void {
  let loaded: Block | undefined;
  let byLine = new Map<number, string[]>();
  for (const row of rows) {
    const line = places.lines[row];
    const block = blockAtLine(places, line) as Block;
    if (block !== loaded) {
      const records = parseRecords(bytes.text(block.start, block.end), places.dialect, block.line);
      byLine = new Map(records.map((record) => [record.line, record.cells]));
      loaded = block;
    }
    const cells = byLine.get(line) ?? [];
    visit(places.names.map((_, field) => cells[field] ?? ""));
  }
}

export function csvText(places: Places): TableText {
  return {
    lines: places.lines,
    extraLines: places.extraLines,
    visitCells: (rows, visit) => withBytes(places.source, (bytes) => visitCells(bytes, places, rows, visit)),
    locate: (line, character) => locateCell(places, line, character),
    diagnostics: () => flawRanges(places),
  };
}
