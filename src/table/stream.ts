// Reads a file in batches, as a model's own table was read, and keeps none of it.
// How its cells are written is guessed from its first rows. The last row may show otherwise, so a caller either has the
// whole file looked at first (`settle`), or asks afterwards whether to read it again (`revise`).

import type { Notice } from "../base/errors";
import { InputError } from "../base/errors";
import type { Executor } from "../base/executor";
import type { Reading, Source } from "../base/reading";
import { formatOf } from "../base/table-formats";
import { listSome } from "../base/text";
import { tallyRows } from "./csv/fill";
import { noRows } from "./csv/layout/layout";
import { inOrder } from "./csv/parts";
import { addRowFindings, noRowFindings } from "./csv/rows";
import { streamCsv } from "./csv/stream";
import { type BatchInput, tallyBatchJob } from "./jobs";
import { changedWhileRead, versionOf } from "./source";
import type { BatchFindings, StreamedFile } from "./streamed";
import { streamTyped } from "./typed/batch";
import type { ExpectedColumn } from "./types";
import { looseName, quoted } from "./values/labels";
import { otherUnitNotice, valueNotices } from "./values/notices";
import {
  addFindings,
  type Choices,
  type ChosenPlan,
  choicesFor,
  choosePlans,
  emptyTally,
  type Findings,
  noFindings,
  readsOtherwise,
  type Tally,
} from "./values/tally";
import { streamWorkbook } from "./workbook/read";

/** The field of each name, or -1. A name that is nowhere spelled exactly may differ in case, spaces and underscores. */
function matchNames(wanted: string[], names: string[]): number[] {
  const exact = new Map(names.map((name, field) => [name, field]));
  const taken = new Set(wanted);
  const loose = new Map<string, number>();
  for (const [field, name] of names.entries()) {
    if (!taken.has(name)) loose.set(looseName(name), loose.has(looseName(name)) ? -1 : field);
  }
  return wanted.map((name) => {
    const field = exact.get(name) ?? loose.get(looseName(name)) ?? -1;
    if (!exact.has(name)) loose.delete(looseName(name));
    return field;
  });
}

export class TableStream {
  /** For each expected column, whether the file has it. */
  readonly isFound: boolean[];
  private readonly keepsEmptyRows: boolean;
  /** For each expected column: its field, or -1, what is asked of it, how it is read, and what that showed. */
  private readonly fields: number[];
  private readonly choices: Choices[];
  private plans: ChosenPlan[];
  private findings: Findings[] = [];
  private rowFindings = noRowFindings();
  private isSettled = false;

  constructor(
    private readonly source: Source,
    private readonly version: string,
    readonly file: StreamedFile<BatchInput>,
    private readonly expected: ExpectedColumn[],
    private readonly first: Reading,
    private readonly executor: Executor,
  ) {
    const names = expected.map(({ name }) => name);
    this.fields = matchNames(names, file.names);
    this.isFound = this.fields.map((field) => field >= 0);
    const features = this.isFound.slice(0, -1).filter(Boolean).length;
    if (features === 0 && expected.length > 1) {
      throw new InputError(
        `${source.name} has none of the model's columns (${listSome(names.slice(0, -1).map(quoted))}). ` +
          `Its own are ${listSome(file.names.map(quoted))}. Name its columns as in the table that the model was trained on.`,
      );
    }
    // With no identifier or target beside the features, nothing else could mark a row whose values are all missing.
    this.keepsEmptyRows = features === file.names.length;
    const ownNames = names.map((name, at) => file.names[this.fields[at]] ?? name);
    this.choices = choicesFor(ownNames, file.reading).map((given, at) => ({
      ...given,
      type: expected[at].type,
      // Nothing in `24/01/31` could show this order again.
      dateOrder: given.dateOrder ?? (expected[at].dateOrder === "ymd" ? "ymd" : undefined),
      missingMarkers: [...(expected[at].missingMarkers ?? []), ...(given.missingMarkers ?? [])],
    }));
    const tallyOf = (field: number, at: number): Tally =>
      field < 0 || expected[at].type === "category" ? emptyTally() : tallyRows(file.firstRows, field, this.choices[at]);
    this.plans = this.plansFor(this.fields.map(tallyOf));
  }

  /** How a CSV that is made from this file is best written. */
  get dialect(): { delimiter: string; hasDecimalComma: boolean; needsByteOrderMark: boolean } {
    const hasDecimalComma = this.plans.some(({ decimal }) => decimal === ",");
    return { delimiter: this.file.delimiter, hasDecimalComma, needsByteOrderMark: this.file.needsByteOrderMark };
  }

  /** Two batches are done sooner than other threads could start. */
  get isReadInPlace(): boolean {
    return this.executor.size === 1 || this.file.batchCount <= 2;
  }

  /** What `run` makes of each batch, in the order of the file. */
  async *read<Output extends { found: BatchFindings }>(
    verb: string,
    run: (input: BatchInput) => Promise<Output>,
  ): AsyncGenerator<Output> {
    const { source, file, expected, fields } = this;
    const present = [...fields.keys()].filter((at) => this.isFound[at]);
    const columns = present.map((at) => ({ name: expected[at].name, field: fields[at], plan: this.plans[at] }));
    const start = (index: number): Promise<Output> => run(file.batch(index, columns, this.keepsEmptyRows));
    this.findings = expected.map(noFindings);
    this.rowFindings = noRowFindings();
    let rowCount = 0;
    for await (const output of inOrder(file.batchCount, start, this.executor, `${verb} ${source.name}`)) {
      // Each batch opens the file anew, so none of them can tell that it is no longer the one surveyed.
      if ((await versionOf(source)) !== this.version) throw changedWhileRead(source);
      const { found } = output;
      for (const [index, at] of present.entries()) addFindings(this.findings[at], found.columns[index]);
      addRowFindings(this.rowFindings, found.rows);
      rowCount += found.rowCount;
      yield output;
    }
    if (rowCount === 0) throw noRows(source.name);
  }

  /** After the first whole reading: takes the ways that it showed, and says whether any cell was misread. */
  revise(): boolean {
    if (this.isSettled) return false;
    this.isSettled = true;
    const [guesses, { hasDecimalComma }] = [this.plans, this.dialect];
    const tallies = this.findings.map(({ tally }) => tally);
    this.plans = this.plansFor(tallies);
    const isMisread = this.plans.some((plan, at) => readsOtherwise(guesses[at], plan, tallies[at]));
    return isMisread || hasDecimalComma !== this.dialect.hasDecimalComma;
  }

  async settle(): Promise<void> {
    const { executor, isReadInPlace } = this;
    const tally = async (input: BatchInput): Promise<{ found: BatchFindings }> =>
      isReadInPlace ? tallyBatchJob.run(input, executor) : executor.run(tallyBatchJob, input);
    for await (const _ of this.read("Reading", tally));
    this.revise();
  }

  private plansFor(tallies: Tally[]): ChosenPlan[] {
    const { expected } = this;
    const { delimiter } = this.file;
    // A decimal mark goes with its separator, where an order of day and month goes with its writer.
    const isAlike = delimiter === this.first.delimiter;
    const habits = expected.map(({ decimal, dateOrder }) => ({ decimal: isAlike ? decimal : undefined, dateOrder }));
    return choosePlans(tallies, this.choices, delimiter, habits).map((plan, at) => ({
      ...plan,
      countsBooleans: expected[at].countsBooleans,
    }));
  }

  /** What was assumed about the file. It is complete once every batch has been read. */
  notices(): Notice[] {
    const { file, expected, fields } = this;
    const notices = [...file.notices(this.rowFindings)];
    const renamed: string[] = [];
    for (const [at, { name, type, unit }] of expected.entries()) {
      const found = file.names[fields[at]];
      if (found === undefined) continue;
      if (found !== name) renamed.push(`${quoted(found)} as ${quoted(name)}`);
      if (type !== "category") notices.push(...valueNotices(found, this.findings[at], this.plans[at], file.delimiter));
      if (type === "number") notices.push(...otherUnitNotice(found, this.findings[at].tally, this.plans[at], unit));
    }
    if (renamed.length > 0) {
      const message = `Names that differ only in case or spacing are matched: ${listSome(renamed)}.`;
      notices.push({ kind: "matched-names", level: "info", message });
    }
    return notices;
  }
}

/**
 * `expected` are a model's features and then its target. `first` is how their own table was read, and `reading` is
 * what the user asks of this file.
 */
export async function openStream(
  source: Source,
  expected: ExpectedColumn[],
  first: Reading,
  reading: Reading,
  executor: Executor,
): Promise<TableStream> {
  const version = await versionOf(source);
  const format = formatOf(source.name);
  const names = expected.map(({ name }) => name);
  const file =
    format === "csv" || format === "workbook"
      ? await (format === "csv" ? streamCsv : streamWorkbook)(source, names, first, reading, executor)
      : await streamTyped(source, reading, executor);
  return new TableStream(source, version, file, expected, first, executor);
}
