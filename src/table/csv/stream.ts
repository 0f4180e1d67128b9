// Reads a file a block at a time, as a model's own table was read, and keeps none of it.

import type { Notice } from "../../base/errors";
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { range, sum } from "../../base/numbers";
import type { Reading } from "../../base/reading";
import { listSome } from "../../base/text";
import type { Bytes } from "../source";
import type { Column, ExpectedColumn, RowBatch, TableStream } from "../types";
import { looseName, plainSpelling, quoted } from "../values/labels";
import { otherUnitNotice, valueNotices } from "../values/notices";
import { Spellings } from "../values/spellings";
import { type ChosenPlan, choicesFor, choosePlans, emptyTally, type Findings, noFindings } from "../values/tally";
import { fillCodes, fillValues, tallyRows } from "./fill";
import { type FileLayout, findLayout, noRows } from "./layout/layout";
import { rowNotices } from "./notices";
import { type CsvRecord, parseRecords } from "./records";
import { noRowFindings, type RowFindings, type RowShape, takeRows } from "./rows";
import { layOutAndSurvey, type Survey } from "./survey";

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

export class CsvStream implements TableStream {
  readonly names: string[];
  readonly header: string[];
  readonly isFound: boolean[];
  private readonly layout: FileLayout;
  /** For each expected column: its field, or -1, and how it is read. */
  private readonly fields: number[];
  private plans: ChosenPlan[] = [];
  private shape: RowShape;
  private readonly survey: Survey;
  private readonly rowFindings = noRowFindings();
  private readonly findings: Findings[];

  /**
   * `expected` are a model's features and then its target. `first` is how their own table was read, and `reading` is
   * what the user asks of this file.
   */
  constructor(
    private readonly bytes: Bytes,
    private readonly expected: ExpectedColumn[],
    private readonly first: Reading,
    private readonly reading: Reading,
    private readonly executor: Executor,
  ) {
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
    this.shape = { ...this.layout.shape, keepsLongRows: true };
    this.findings = expected.map(noFindings);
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
    this.prepare(features === this.names.length);
  }

  get dialect(): TableStream["dialect"] {
    const hasDecimalComma = this.plans.some(({ decimal }) => decimal === ",");
    return { delimiter: this.layout.dialect.delimiter, hasDecimalComma, needsByteOrderMark: !this.bytes.isPlainUtf8() };
  }

  get capacity(): number {
    return this.survey.records;
  }

  /** Looks at the whole file once, since its last row may be what shows how to read the first. */
  private prepare(keepsEmptyRows: boolean): void {
    const { bytes, layout, expected, fields } = this;
    this.shape = { ...this.shape, endLine: this.survey.endLine, keepsEmptyRows };
    const names = expected.map(({ name }, at) => layout.names[fields[at]] ?? name);
    const choices = choicesFor(names, this.reading).map((given, at) => ({
      ...given,
      type: expected[at].type,
      // Nothing in `24/01/31` could show this order again.
      dateOrder: given.dateOrder ?? (expected[at].dateOrder === "ymd" ? "ymd" : undefined),
      missingMarkers: [...(expected[at].missingMarkers ?? []), ...(given.missingMarkers ?? [])],
    }));
    const tallies = expected.map(emptyTally);
    let rowCount = 0;
    for (const rows of this.read(noRowFindings(), "Reading")) {
      rowCount += rows.length;
      for (const [at, field] of fields.entries()) {
        if (field >= 0 && choices[at].type !== "category") tallyRows(rows, field, choices[at], tallies[at]);
      }
    }
    if (rowCount === 0) throw noRows(bytes.source.name);
    // A decimal mark goes with its separator, where an order of day and month goes with its writer.
    const isAlike = layout.dialect.delimiter === this.first.delimiter;
    const habits = expected.map(({ decimal, dateOrder }) => ({ decimal: isAlike ? decimal : undefined, dateOrder }));
    this.plans = choosePlans(tallies, choices, layout.dialect.delimiter, habits).map((plan, at) => ({
      ...plan,
      countsBooleans: expected[at].countsBooleans,
    }));
  }

  *batches(verb: string): Iterable<RowBatch> {
    const { dialect, shape } = this.layout;
    for (const rows of this.read(this.rowFindings, verb)) {
      const cells = (row: number): string[] => {
        const written = rows[row].cells;
        const fitted = range(shape.width).map((field) => written[field] ?? "");
        // A long row's spare cells stay in its last one, so that none is lost and added ones stand under their names.
        if (written.slice(shape.width).some(Boolean))
          fitted[shape.width - 1] = written.slice(shape.width - 1).join(dialect.delimiter);
        return fitted;
      };
      const columns = this.fields.flatMap((field, at) => (field < 0 ? [] : this.column(rows, at)));
      yield { rowCount: rows.length, columns, text: { lines: Int32Array.from(rows, ({ line }) => line) }, cells };
    }
  }

  private column(rows: CsvRecord[], at: number): Column {
    const { name, type } = this.expected[at];
    if (type !== "category") {
      const values = new Float64Array(rows.length);
      fillValues(rows, this.fields[at], this.plans[at], values, 0, this.findings[at]);
      return { name, type, values, missing: values.filter(Number.isNaN).length };
    }
    const [spellings, codes] = [new Spellings(), new Int32Array(rows.length)];
    fillCodes(rows, this.fields[at], codes, 0, spellings);
    const markers = ["", ...(this.plans[at].missingMarkers ?? [])];
    const isMissing = spellings.texts.map((text) => markers.includes(plainSpelling(text)));
    const missing = sum(spellings.counts.filter((_, code) => isMissing[code]));
    return { name, type, codes: codes.map((code) => (isMissing[code] ? -1 : code)), levels: spellings.texts, missing };
  }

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

  private *read(findings: RowFindings, verb: string): Generator<CsvRecord[]> {
    const { bytes, executor } = this;
    for (const [index, { start, end, line }] of this.survey.blocks.entries()) {
      executor.checkCancelled();
      if (index % 64 === 0) executor.report({ message: `${verb} ${bytes.source.name}`, share: start / bytes.size });
      yield takeRows(parseRecords(bytes.text(start, end), this.layout.dialect, line), this.shape, findings);
    }
  }
}
