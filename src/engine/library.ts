// Tables and the problems made from them, kept between requests so that a changed option never reads a file again.
import { stat } from "node:fs/promises";
import { totalmem } from "node:os";
import { summarizeTable } from "../analysis/distributions";
import type { Crew } from "../base/crew";
import { Memo } from "../base/memo";
import type { Source } from "../base/reading";
import { type Problem, prepareProblem, problemOptions } from "../learn/problem";
import type { Options } from "../model/options";
import type { TableSummary } from "../model/views";
import { readTable } from "../table/read";
import { hashSource } from "../table/source";
import type { Table } from "../table/types";
import type { TableRequest } from "./api";

/** A value and its place in a sort order. */
const BYTES_PER_CELL = 12;
/** Small tables count as this much, for all that is remembered about each. */
const LEAST_BYTES = 2 ** 27;
const PROBLEMS_PER_TABLE = 3;

/** Changes whenever a source's text does. The reader explains a file that cannot be opened. */
export async function versionOf(source: Source): Promise<string> {
  if ("bytes" in source) return source.version;
  const file = await stat(source.path).catch(() => undefined);
  return `${file?.mtimeMs} ${file?.ctimeMs} ${file?.size} ${source.encoding}`;
}

/** A table as read once, with what has been worked out from it. */
export class Shelf {
  private readonly problems = new Memo<Problem>(PROBLEMS_PER_TABLE);
  private readonly summaries = new Memo<TableSummary>(1);
  private readonly hashes = new Memo<string>(1);

  constructor(
    readonly source: Source,
    readonly version: string,
    readonly table: Table,
  ) {}

  problem(options: Options, crew: Crew): Promise<Problem> {
    const deciding = problemOptions(options);
    return this.problems.get(JSON.stringify(deciding), crew, () => prepareProblem(this.table, deciding, crew));
  }

  summary(crew: Crew): Promise<TableSummary> {
    return this.summaries.get("", crew, () => summarizeTable(this.table, this.source.name, crew));
  }

  hash(crew: Crew): Promise<string> {
    return this.hashes.get("", crew, () => hashSource(this.source, crew));
  }
}

export class Library {
  private readonly shelves = new Memo<Shelf>(Math.min(totalmem() / 4, 2 ** 31), ({ table }) =>
    Math.max(LEAST_BYTES, table.rowCount * table.columns.length * BYTES_PER_CELL),
  );

  async open({ source, reading = {} }: TableRequest, crew: Crew): Promise<Shelf> {
    const version = await versionOf(source);
    const given = Object.entries(reading).filter(([, value]) => value !== undefined);
    const key = JSON.stringify([source.id, version, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
    return this.shelves.get(key, crew, async () => {
      this.shelves.forget((_, shelf) => shelf.source.id === source.id && shelf.version !== version);
      crew.report({ message: `Reading ${source.name}` });
      return new Shelf(source, version, await readTable(source, reading, crew));
    });
  }
}
