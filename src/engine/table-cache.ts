// Tables and their training sets, kept between requests so that a changed option never reads a file again.

import { platform } from "#platform";
import { summarizeTable } from "../analysis/distributions";
import type { Executor } from "../base/executor";
import { inlineExecutor } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import type { Source } from "../base/reading";
import { prepareTrainingSet, Trainer, trainingSetOptions } from "../learn";
import type { Options } from "../model/options";
import type { TableSummary } from "../model/views";
import { readTable } from "../table/csv/read";
import { hashSource } from "../table/source";
import type { Table } from "../table/types";
import { Answers } from "./answers";
import type { TableRequest } from "./api";

/** A value and its place in a sort order. */
const BYTES_PER_CELL = 12;
/** Small tables count as this much, for all that is remembered about each. */
const LEAST_BYTES = 2 ** 27;
const TRAINING_SETS_PER_TABLE = 3;
const MODELS_PER_TRAINING_SET = 4;

/** A text that changes whenever a source's content does. */
export async function versionOf(source: Source): Promise<string> {
  return "bytes" in source ? source.version : `${await platform.fileVersion(source.path)} ${source.encoding}`;
}

/** A training set with all that has been learned from it. */
export interface CachedTrainingSet {
  trainer: Trainer;
  models: Answers;
  answers: Answers;
}

/** A table as read once, with what has been worked out from it. */
export class CachedTable {
  private readonly trainingSets = new LruCache<CachedTrainingSet>(TRAINING_SETS_PER_TABLE);
  readonly answers = new Answers();

  constructor(
    readonly source: Source,
    readonly version: string,
    readonly table: Table,
  ) {}

  trainingSet(options: Options, executor: Executor): Promise<CachedTrainingSet> {
    const deciding = trainingSetOptions(options);
    return this.trainingSets.get(JSON.stringify(deciding), executor, async () => ({
      trainer: new Trainer(await prepareTrainingSet(this.table, deciding, executor), inlineExecutor()),
      models: new Answers(MODELS_PER_TRAINING_SET),
      answers: new Answers(),
    }));
  }

  summary(executor: Executor): Promise<TableSummary> {
    return this.answers.get(["summary"], executor, () => summarizeTable(this.table, this.source.name, executor));
  }

  hash(executor: Executor): Promise<string> {
    return this.answers.get(["hash"], executor, () => hashSource(this.source, executor));
  }
}

export class TableCache {
  private readonly tables = new LruCache<CachedTable>(Math.min(platform.memory().total / 4, 2 ** 31), ({ table }) =>
    Math.max(LEAST_BYTES, table.rowCount * table.columns.length * BYTES_PER_CELL),
  );

  async open({ source, reading = {} }: TableRequest, executor: Executor): Promise<CachedTable> {
    const version = await versionOf(source);
    const given = Object.entries(reading).filter(([, value]) => value !== undefined);
    const key = JSON.stringify([source.id, version, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
    return this.tables.get(key, executor, async () => {
      this.tables.forget((_, cachedTable) => cachedTable.source.id === source.id && cachedTable.version !== version);
      executor.report({ message: `Reading ${source.name}` });
      return new CachedTable(source, version, await readTable(source, reading, executor));
    });
  }
}
