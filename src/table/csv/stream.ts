// Reads a file in batches, as a model's own table was read, and keeps none of it.
// How its cells are written is guessed from its first rows. The last row may show otherwise, so a caller either has the
// whole file looked at first (`settle`), or asks afterwards whether to read it again (`revise`).

import { platform } from "#platform";
import type { Notice } from "../../base/errors";
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { Reading } from "../../base/reading";
import { listSome } from "../../base/text";
import { type Bytes, changedWhileRead } from "../source";
import type { ExpectedColumn } from "../types";
import { looseName, quoted } from "../values/labels";
import { otherUnitNotice, valueNotices } from "../values/notices";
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
} from "../values/tally";
import { type BatchFindings, type BatchInput, tallyBatchJob } from "./batch";
import { tallyRows } from "./fill";
import { type FileLayout, findLayout, noRows } from "./layout/layout";
import { rowNotices } from "./notices";
import { inOrder } from "./parts";
import { addRowFindings, noRowFindings, type RowShape } from "./rows";
import { type CountedBlock, layOutAndSurvey, type Survey } from "./survey";

/** A batch ends with the block that takes it past either. */
const BATCH_BYTES = 2 ** 19;
const BATCH_ROWS = 4096;

function groupBlocks(blocks: CountedBlock[]): CountedBlock[][] {
  const batches: CountedBlock[][] = [];
  let rows = 0;
  for (const block of blocks) {
    const last = batches.at(-1);
    if (last && rows < BATCH_ROWS && block.start - last[0].start < BATCH_BYTES) last.push(block);
    else {
      batches.push([block]);
      rows = 0;
    }
    rows += block.records;
  }
  return batches;
}

async function versionOf({ source }: Bytes): Promise<string> {
  return "path" in source ? platform.fileVersion(source.path) : source.version;
}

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

/** The file's own layout, unless that shows none of the names and the layout of the first table does. */
function layoutNaming(bytes: Bytes, reading: Reading, first: Reading, names: string[]): FileLayout {
  const known = new Set(names.map(looseName));
  const namesAny = (layout: FileLayout): boolean => layout.names.some((name) => known.has(looseName(name)));
  const own = findLayout(bytes, reading, known);
  if (namesAny(own)) return own;
  // Only a file with no header must be told so: a header is found by its names.
  const headerLine = reading.headerLine ?? (first.headerLine === 0 || first.headerRows === 0 ? 0 : undefined);
  const delimiter = reading.delimiter ?? (own.names.length > 1 ? own.dialect.delimiter : first.delimiter);
  const inherited = findLayout(bytes, { ...reading, headerLine, delimiter }, known);
  return namesAny(inherited) ? inherited : own;
}

export class CsvStream {
  /** All the file's columns: by their unique names, and as its header spells them. */
  readonly names: string[];
  readonly header: string[];
  /** For each expected column, whether the file has it. */
  readonly isFound: boolean[];
  private readonly version: Promise<string>;
  private readonly layout: FileLayout;
  private readonly survey: Survey;
  private readonly shape: RowShape;
  private readonly batches: CountedBlock[][];
  /** For each expected column: its field, or -1, what is asked of it, how it is read, and what that showed. */
  private readonly fields: number[];
  private readonly choices: Choices[];
  private plans: ChosenPlan[];
  private findings: Findings[] = [];
  private rowFindings = noRowFindings();
  private isSettled = false;

  /**
   * `expected` are a model's features and then its target. `first` is how their own table was read, and `reading` is
   * what the user asks of this file.
   */
  constructor(
    private readonly bytes: Bytes,
    private readonly expected: ExpectedColumn[],
    private readonly first: Reading,
    reading: Reading,
    private readonly executor: Executor,
  ) {
    this.version = versionOf(bytes);
    if (bytes.size > 2 * BATCH_BYTES) executor.expect?.(Math.ceil(bytes.size / BATCH_BYTES));
    const names = expected.map(({ name }) => name);
    const layOut = (choices: Reading): FileLayout => layoutNaming(bytes, choices, first, names);
    [this.layout, this.survey] = layOutAndSurvey(
      bytes,
      { ...reading, sample: undefined },
      executor,
      { willHold: false },
      layOut,
    );
    this.fields = matchNames(names, this.layout.names);
    this.batches = groupBlocks(this.survey.blocks);
    this.names = this.layout.names;
    this.header = this.layout.header ? this.layout.headerCells : this.names;
    this.isFound = this.fields.map((field) => field >= 0);
    const features = this.isFound.slice(0, -1).filter(Boolean).length;
    if (features === 0 && expected.length > 1) {
      throw new InputError(
        `${bytes.source.name} has none of the model's columns (${listSome(names.slice(0, -1).map(quoted))}). ` +
          `Its own are ${listSome(this.names.map(quoted))}. Name its columns as in the table that the model was trained on.`,
      );
    }
    // With no identifier or target beside the features, nothing else could mark a row whose values are all missing.
    const keepsEmptyRows = features === this.names.length;
    this.shape = { ...this.layout.shape, endLine: this.survey.endLine, keepsLongRows: true, keepsEmptyRows };
    const ownNames = names.map((name, at) => this.names[this.fields[at]] ?? name);
    this.choices = choicesFor(ownNames, reading).map((given, at) => ({
      ...given,
      type: expected[at].type,
      // Nothing in `24/01/31` could show this order again.
      dateOrder: given.dateOrder ?? (expected[at].dateOrder === "ymd" ? "ymd" : undefined),
      missingMarkers: [...(expected[at].missingMarkers ?? []), ...(given.missingMarkers ?? [])],
    }));
    const firstRows = this.layout.firstRows.filter(({ line }) => line < this.shape.endLine);
    const tallyOf = (field: number, at: number): Tally =>
      field < 0 || expected[at].type === "category" ? emptyTally() : tallyRows(firstRows, field, this.choices[at]);
    this.plans = this.plansFor(this.fields.map(tallyOf));
  }

  /** How a CSV that is made from this file is best written. */
  get dialect(): { delimiter: string; hasDecimalComma: boolean; needsByteOrderMark: boolean } {
    const hasDecimalComma = this.plans.some(({ decimal }) => decimal === ",");
    return { delimiter: this.layout.dialect.delimiter, hasDecimalComma, needsByteOrderMark: !this.bytes.isPlainUtf8() };
  }

  /** The most rows that there can be. */
  get capacity(): number {
    return this.survey.records;
  }

  /** Two batches are done sooner than other threads could start. */
  get isReadInPlace(): boolean {
    return this.executor.size === 1 || this.batches.length <= 2;
  }

  /** What `run` makes of each batch, in the order of the file. */
  async *read<Output extends { found: BatchFindings }>(
    verb: string,
    run: (input: BatchInput) => Promise<Output>,
  ): AsyncGenerator<Output> {
    const { bytes, expected, fields, shape, batches } = this;
    const { source } = bytes;
    const present = [...fields.keys()].filter((at) => this.isFound[at]);
    const columns = present.map((at) => ({ name: expected[at].name, field: fields[at], plan: this.plans[at] }));
    const start = (index: number): Promise<Output> =>
      run({ source, dialect: this.layout.dialect, shape, columns, blocks: batches[index] });
    this.findings = expected.map(noFindings);
    this.rowFindings = noRowFindings();
    let rowCount = 0;
    for await (const output of inOrder(batches.length, start, this.executor, `${verb} ${source.name}`)) {
      // Each batch opens the file anew, so none of them can tell that it is no longer the one surveyed.
      if ((await versionOf(bytes)) !== (await this.version)) throw changedWhileRead(source);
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
    const { delimiter } = this.layout.dialect;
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
    const { layout, expected, fields } = this;
    const notices = layout.notices.concat(rowNotices(this.rowFindings, this.shape));
    const renamed: string[] = [];
    for (const [at, { name, type, unit }] of expected.entries()) {
      const found = layout.names[fields[at]];
      if (found === undefined) continue;
      if (found !== name) renamed.push(`${quoted(found)} as ${quoted(name)}`);
      if (type !== "category")
        notices.push(...valueNotices(found, this.findings[at], this.plans[at], layout.dialect.delimiter));
      if (type === "number") notices.push(...otherUnitNotice(found, this.findings[at].tally, this.plans[at], unit));
    }
    if (renamed.length > 0) {
      const message = `Names that differ only in case or spacing are matched: ${listSome(renamed)}.`;
      notices.push({ kind: "matched-names", level: "info", message });
    }
    return notices;
  }
}
