// Reads a file a block at a time, as a model's own table was read, and keeps none of it.
import type { Crew } from "../base/crew";
import type { Notice } from "../base/problems";
import type { ColumnChoices, ColumnType, Reading } from "../base/reading";
import { listSome } from "../base/text";
import { type Findings, fillValues, noFindings, tallyRows } from "./fill";
import { looseName, quoted } from "./labels";
import { findLayout, type Layout, noRows } from "./layout";
import { rowNotices, valueNotices } from "./notices";
import { type CsvRecord, parseRecords } from "./records";
import { noRowFindings, type RowFindings, type RowShape, takeRows } from "./rows";
import type { Bytes } from "./source";
import { type Survey, surveyFile } from "./survey";
import { choicesFor, type Decision, decide, emptyTally } from "./tally";

/** A column that the file is expected to have, with the choices it was first read by. */
export interface Expected extends ColumnChoices {
  type: ColumnType;
  countsBooleans?: boolean;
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
function layoutNaming(bytes: Bytes, reading: Reading, first: Reading, names: string[]): Layout {
  const known = new Set(names.map(looseName));
  const namesAny = (layout: Layout): boolean => layout.names.some((name) => known.has(looseName(name)));
  const own = findLayout(bytes, reading, known);
  if (namesAny(own)) return own;
  // Only a file with no header must be told so: a header is found by its names.
  const headerLine = reading.headerLine ?? (first.headerLine === 0 ? 0 : undefined);
  const delimiter = reading.delimiter ?? (own.names.length > 1 ? own.delimiter : first.delimiter);
  const inherited = findLayout(bytes, { ...reading, headerLine, delimiter }, known);
  return namesAny(inherited) ? inherited : own;
}

export class RowStream {
  readonly layout: Layout;
  /** For each expected column, its field, or -1. */
  readonly fields: number[];
  /** For each expected column. */
  plans: Decision[] = [];
  private shape: RowShape;
  private survey: Survey = { blocks: [], records: 0, endLine: Infinity };
  private readonly rowFindings = noRowFindings();
  private readonly findings: Findings[];

  /** `first` is how the expected columns' own table was read; `reading` is what the user asks of this file. */
  constructor(
    private readonly bytes: Bytes,
    private readonly expected: Expected[],
    private readonly first: Reading,
    private readonly reading: Reading,
    private readonly crew: Crew,
  ) {
    const names = expected.map(({ name }) => name);
    this.layout = layoutNaming(bytes, reading, first, names);
    this.fields = matchNames(names, this.layout.names);
    this.shape = { ...this.layout.shape, keepsLongRows: true };
    this.findings = expected.map(noFindings);
  }

  /** The most rows there can be. */
  get capacity(): number {
    return this.survey.records;
  }

  /** Looks at the whole file once, since its last row may be what shows how to read the first. */
  prepare(keepsEmptyRows: boolean): void {
    const { bytes, layout, expected, fields, crew } = this;
    this.survey = surveyFile(bytes, layout, crew, { willHold: false });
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
    const isAlike = layout.delimiter === this.first.delimiter;
    const habits = expected.map(({ decimal, dateOrder }) => ({ decimal: isAlike ? decimal : undefined, dateOrder }));
    this.plans = decide(tallies, choices, layout.delimiter, habits).map((plan, at) => ({
      ...plan,
      countsBooleans: expected[at].countsBooleans,
    }));
  }

  batches(verb: string): Generator<CsvRecord[]> {
    return this.read(this.rowFindings, verb);
  }

  /** An expected column of numbers or dates, for a batch. */
  values(rows: CsvRecord[], at: number): Float64Array {
    const values = new Float64Array(rows.length);
    if (this.fields[at] < 0) return values.fill(NaN);
    fillValues(rows, this.fields[at], this.plans[at], values, 0, this.findings[at]);
    return values;
  }

  /** Once every batch has been read. */
  notices(): Notice[] {
    const { layout, expected, fields } = this;
    const notices = layout.notices.concat(rowNotices(this.rowFindings, this.shape));
    const renamed: string[] = [];
    for (const [at, { name, type }] of expected.entries()) {
      const found = layout.names[fields[at]];
      if (found === undefined) continue;
      if (found !== name) renamed.push(`${quoted(found)} as ${quoted(name)}`);
      if (type !== "category")
        notices.push(...valueNotices(found, this.findings[at], this.plans[at], layout.delimiter));
    }
    if (renamed.length > 0) {
      const message = `Names that differ only in case or spacing are matched: ${listSome(renamed)}.`;
      notices.push({ kind: "matched-names", level: "info", message });
    }
    return notices;
  }

  private *read(findings: RowFindings, verb: string): Generator<CsvRecord[]> {
    const { bytes, crew } = this;
    for (const [index, { start, end, line }] of this.survey.blocks.entries()) {
      crew.checkCancelled();
      if (index % 64 === 0) crew.report({ message: `${verb} ${bytes.source.name}`, share: start / bytes.size });
      yield takeRows(parseRecords(bytes.text(start, end), this.layout.delimiter, line), this.shape, findings);
    }
  }
}
