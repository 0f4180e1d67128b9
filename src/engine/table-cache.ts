// Tables and their training sets, kept between requests so that a changed option never reads a file again.

import { platform } from "#platform";
import { summarizeTable } from "../analysis/distributions";
import { InputError, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { inlineExecutor } from "../base/executor";
import { LruCache } from "../base/lru-cache";
import type { Source } from "../base/reading";
import { deriveColumn } from "../expression/derive";
import { filterTable } from "../expression/filter";
import { sharingSources } from "../expression/formulas";
import { labelledColumns, prepareWithDerived, Trainer, trainingSetOptions } from "../learn";
import { mayBeAuto, type Options, ROWS_FOR_AUTO } from "../model/options";
import type { TableSummary } from "../model/views";
import { withLabels } from "../table/as-labels";
import { readTable } from "../table/read";
import { hashSource, versionOf } from "../table/source";
import type { Table } from "../table/types";
import { Answers } from "./answers";
import type { TableRequest } from "./api";

/** A value and its place in a sort order. */
const BYTES_PER_CELL = 12;
/** Small tables count as this much, for all that is remembered about each. */
const LEAST_BYTES = 2 ** 27;
const TRAINING_SETS_PER_TABLE = 3;
const MODELS_PER_TRAINING_SET = 4;
/** Filtered copies, counted in whole tables. Each counts as at least a quarter, for what is learned from it. */
const VARIANTS_PER_TABLE = 1.5;
const LABELLINGS_PER_TABLE = 2;
const SPARE_DERIVED_COLUMNS = 8;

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
  /** By their definitions so far, so that a new column leaves the earlier ones, and their orders, as they are. */
  private readonly derived = new LruCache<Table>(SPARE_DERIVED_COLUMNS);
  private readonly labelled = new LruCache<CachedTable>(LABELLINGS_PER_TABLE);
  private readonly variants = new LruCache<CachedTable>(VARIANTS_PER_TABLE, ({ table }) =>
    Math.max(0.25, table.filter ? table.rowCount / table.filter.totalRows : 0),
  );

  constructor(
    readonly source: Source,
    readonly version: string,
    readonly table: Table,
    /** The table as it was read, if this one is made from it. */
    private readonly original?: CachedTable,
  ) {}

  /** The table that a model learns from: with labels where the options want them, derived columns, and the filter. */
  async with(options: Options, executor: Executor): Promise<CachedTable> {
    const target = options.target ?? this.table.columns.at(-1)?.name;
    return (await this.withLabels({ ...options, target }, executor)).withQuery(options, executor);
  }

  private async withLabels(options: Options, executor: Executor): Promise<CachedTable> {
    const columns = labelledColumns(this.table, options);
    if (columns.length === 0) return this;
    return this.labelled.get(JSON.stringify(columns.map(({ name }) => name)), executor, async () => {
      let { table } = this;
      for (const column of columns) table = await withLabels(table, column, executor);
      return new CachedTable(this.source, this.version, table, this);
    });
  }

  private async withQuery({ where = "", derive = [] }: Options, executor: Executor): Promise<CachedTable> {
    const condition = where.trim();
    if (!condition && derive.length === 0) return this;
    return this.variants.get(JSON.stringify([condition, derive]), executor, async () => {
      const whole = await this.withColumns(derive, executor);
      return new CachedTable(
        this.source,
        this.version,
        condition ? filterTable(whole, condition, executor) : whole,
        this,
      );
    });
  }

  /** `with`, but passing over whatever has a fault, so that the table can be looked at while that is mended. */
  async withWhatApplies(options: Options, executor: Executor): Promise<CachedTable> {
    const { where, derive = [] } = options;
    const labelled = await this.withLabels(options, executor);
    const passOver = (error: unknown): undefined => {
      if (error instanceof InputError || error instanceof UsageError) return undefined;
      throw error;
    };
    const whole = await labelled.withQuery({ where, derive }, executor).catch(passOver);
    if (whole) return whole;
    const sound: string[] = [];
    for (const definition of derive) {
      if (await labelled.withColumns([...sound, definition], executor).catch(passOver)) sound.push(definition);
    }
    const filtered = await labelled.withQuery({ where, derive: sound }, executor).catch(passOver);
    return filtered ?? labelled.withQuery({ derive: sound }, executor);
  }

  private async withColumns(definitions: string[], executor: Executor): Promise<Table> {
    if (definitions.length === 0) return this.table;
    return this.derived.get(JSON.stringify(definitions), executor, async () => {
      const before = await this.withColumns(definitions.slice(0, -1), executor);
      return deriveColumn(before, definitions[definitions.length - 1], executor);
    });
  }

  trainingSet(options: Options, executor: Executor): Promise<CachedTrainingSet> {
    const deciding = trainingSetOptions(options);
    return this.trainingSets.get(JSON.stringify(deciding), executor, async () => ({
      trainer: new Trainer(await prepareWithDerived(this.table, deciding, executor), inlineExecutor()),
      models: new Answers(MODELS_PER_TRAINING_SET),
      answers: new Answers(),
    }));
  }

  async summary(
    executor: Executor,
    options: Options = {},
    isAuto: boolean = mayBeAuto(options) && this.table.rowCount >= ROWS_FOR_AUTO,
  ): Promise<TableSummary> {
    const { table, source } = this;
    const summary = await this.answers.get(["summary", isAuto], executor, () =>
      summarizeTable(table, source.name, isAuto, executor),
    );
    const kin = sharingSources(table.derived, options.target ?? "");
    if (kin.length === 0) return summary;
    const columns = summary.columns.map((column) =>
      kin.includes(column.name) ? { ...column, sharesSource: true } : column,
    );
    return { ...summary, columns };
  }

  hash(executor: Executor): Promise<string> {
    return (this.original ?? this).answers.get(["hash"], executor, () => hashSource(this.source, executor));
  }
}

export class TableCache {
  /** In cells, since it was last reset. */
  largestOpened = 0;
  private readonly tables = new LruCache<CachedTable>(Math.min(platform.memory().total / 4, 2 ** 31), ({ table }) =>
    Math.max(LEAST_BYTES, table.rowCount * table.columns.length * BYTES_PER_CELL),
  );

  async open({ source, reading = {} }: TableRequest, executor: Executor): Promise<CachedTable> {
    const version = await versionOf(source);
    const given = Object.entries(reading).filter(([, value]) => value !== undefined);
    const key = JSON.stringify([source.id, version, given.sort(([a], [b]) => (a < b ? -1 : 1))]);
    const opened = await this.tables.get(key, executor, async () => {
      this.tables.forget((_, cachedTable) => cachedTable.source.id === source.id && cachedTable.version !== version);
      executor.report({ message: `Reading ${source.name}` });
      return new CachedTable(source, version, await readTable(source, reading, executor));
    });
    this.largestOpened = Math.max(this.largestOpened, opened.table.rowCount * opened.table.columns.length);
    return opened;
  }
}
