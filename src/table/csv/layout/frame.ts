// Where the table lies among a file's records. Each plausible line is tried as its header and as its first row, and
// is charged for whatever would be irregular about the table that follows. The cheapest wins.
// A cost of 1 is what it takes to believe that a file has no header.
import { sum } from "../../../base/numbers";
import type { Reading } from "../../../base/reading";
import { isValue } from "../../values/cells";
import { looseName } from "../../values/labels";
import { type CsvRecord, filledWidth, isApart, isBlank, isFilled, isProse, isRemark } from "../records";
import { type Body, rowsFrom } from "./end";
import { FIELDS_JUDGED, type Profile, profilesOf } from "./profile";
import { continuesHeader, isCommentedUnits, isDeclarations, isSentence, isUnit } from "./roles";

const MOST_STARTS = 40;
const MOST_HEADER_ROWS = 4;
/** The rows by which a frame's size and regularity are judged, and those that it keeps for guessing types. */
const ROWS_SCORED = 16;
const ROWS_KEPT = 200;

export interface Frame extends Body {
  /** The line of the header, or of the first row. */
  line: number;
  /** The line from which records are rows, and the first of them. */
  dataLine: number;
  rows: CsvRecord[];
  /** The rows of the header as a spreadsheet shows them, blank ones included. */
  headerRows: number;
  cost: number;
}

interface Candidate extends Body {
  start: number;
  rows: CsvRecord[];
  /** What is irregular about the table itself, whatever lies around it. */
  flaws: number;
}

/** 0 for a full line of different words, and 1 or more for a title, units, details or data. */
function costAsNames({ header, profile }: Body): number {
  const [names] = header;
  const { cells } = names;
  const { values, likeness, fullness, isNumbering } = profile.fit(names);
  const filled = cells.slice(0, FIELDS_JUDGED).filter(isFilled);
  const unnamed = profile.mean(({ at }) => at > 0 && header.every(({ cells }) => !isFilled(cells[at] ?? "")));
  const isTitle = filled.length === 1 && profile.width > 1 && (profile.width > 2 || isFilled(cells[0]));
  // NumPy writes its header as a comment, and a form ends its names with colons.
  const fitsRows = values === 0 && [0, 1].includes(cells.length - profile.width);
  const prose = profile.mean((field) => [cells[field.at] ?? "", ...field.cells.slice(0, 3)].every(isSentence));
  return sum([
    Math.max(0, likeness) * 2.2,
    isNumbering ? 0.4 : (Math.max(values, filled.filter(isValue).length) / Math.max(1, filled.length)) * 1.2,
    Math.min(unnamed, 1 - fullness) * 2 + (1 - fullness) * 0.9,
    (1 - new Set(filled).size / Math.max(1, filled.length)) * 0.6,
    isFilled(cells[0]) ? 0 : 0.2,
    isTitle ? 1 : 0,
    prose * 2.2,
    filledWidth(cells) > profile.width + (isNumbering ? 0 : 1) ? 0.8 : 0,
    cells.length > 1 && profile.rows.some((row) => isProse(names, row)) ? 0.8 : 0,
    isRemark(names) ? (fitsRows && !isCommentedUnits(names) ? 0.4 : 2) : 0,
  ]);
}

/** What is lost by skipping the line: nothing for a title, more for what could be names or a row. */
function costAsSkipped(record: CsvRecord, profile: Profile): number {
  const { likeness, fullness } = profile.fit(record);
  if (fullness <= 0.5 && likeness <= 0) return 0;
  const asRow = record.cells.length >= profile.width ? Math.max(0, likeness) * fullness : 0;
  return 0.1 + asRow * 0.5 + Math.max(0, 1 - costAsNames({ header: [record], profile })) * 0.8;
}

/** For first rows that do not fit the later ones, for mostly long rows, and for columns that mix types. */
function costAsRows(rows: CsvRecord[], profile: Profile): number {
  const misfits = rows.slice(0, 4).map((row) => {
    const { words, recurring, likeness } = profile.fit(row);
    if (words > 0 && recurring === 0) return 0.4 + Math.max(0, -likeness) * 0.8;
    const isShort = row.cells.length * 2 <= profile.width || (filledWidth(row.cells) === 1 && profile.width > 2);
    return isShort ? 0.4 : Math.max(0, -likeness) * 0.3;
  });
  const long = rows.filter(({ cells }) => filledWidth(cells) > profile.width).length / Math.max(1, rows.length);
  return sum(misfits) + (long > 0.5 ? 2 : 0) + profile.mean(({ misfits }) => misfits) * 4;
}

/** Two columns of which the first never repeats, under no real names, are a list of export details. */
function isDetails({ header: [names], profile: { fields } }: Body): boolean {
  const [first = "", second = ""] = names?.cells.map((cell) => cell.trim()) ?? [];
  const isEntry = first.endsWith(":") && !second.endsWith(":");
  const hasNames = second !== "" && !isEntry && !names.cells.some(isValue);
  return fields.length <= 2 && !hasNames && !fields[0]?.type && fields[0]?.novelty === 1;
}

/** The credit for having many rows and columns. */
function sizeOf({ profile, rows }: Candidate): number {
  return Math.log2(Math.max(1, profile.fields.length)) + Math.log2(Math.max(0.5, rows.length)) / 2;
}

/** The first table of a file is the one that is meant, unless it is a short summary above a much wider one. */
function costOfPassing(earlier: Candidate, later: Candidate): number {
  const { header, rows, profile, flaws } = earlier;
  const isTable = flaws < (header.length > 0 ? 0.7 : 1.4) && rows.length > 2 && profile.fields.length > 1;
  if (!isTable || earlier.start + header.length + rows.length > later.start || isDetails(earlier)) return 0;
  const [width, laterWidth] = [profile.fields.length, later.profile.fields.length];
  const isSummary = rows.length < later.rows.length && laterWidth >= (width > 2 ? width * 2 : 3);
  return isSummary ? 0.3 : 1 + Math.max(0, sizeOf(later) - sizeOf(earlier)) + flaws;
}

function isWords({ cells }: CsvRecord): boolean {
  return !cells.slice(0, FIELDS_JUDGED).some(isValue);
}

/** Whether the line right above a table's `first` has names that the table lacks: all, or that of its first column. */
function holdsNames(above: CsvRecord, first: CsvRecord, { header, profile }: Body): boolean {
  if (filledWidth(above.cells) < 2 || !(isWords(above) || profile.fit(above).isNumbering)) return false;
  if (first.cells.filter(isFilled).every(isUnit)) return true;
  return !isProse(above, first) && (header.length === 0 || (isFilled(above.cells[0]) && !isFilled(first.cells[0])));
}

function isCopy(a: CsvRecord, b: CsvRecord): boolean {
  return a.cells.length === b.cells.length && a.cells.every((cell, at) => cell === b.cells[at]);
}

/** The head of a file without its blank records, in which a frame is a start and a number of header rows. */
class Head {
  readonly records: CsvRecord[];
  private readonly profileAt: (at: number) => Profile;

  constructor(private readonly all: CsvRecord[]) {
    this.records = all.filter((record) => !isBlank(record));
    this.profileAt = profilesOf(this.records);
  }

  /**
   * A table starts near the top, or where the lines change their look, and not at a copy of a line above. Only the
   * last two of some remarks can be names.
   */
  starts(): number[] {
    const { records } = this;
    const look = ({ cells }: CsvRecord): string => `${filledWidth(cells)} ${/\d/.test(cells[cells.length - 1])}`;
    const changes = (at: number): boolean =>
      look(records[at]) !== look(records[at - 1]) || isApart(records[at - 1], records[at]);
    return [...records.keys()]
      .filter((at) => at + 2 >= records.length || !records.slice(at, at + 3).every(isRemark))
      .filter((at, rank) => rank < 6 || (rank < 300 && changes(at)))
      .slice(0, MOST_STARTS)
      .filter((at) => !records.slice(Math.max(0, at - 50), at).some((earlier) => isCopy(earlier, records[at])));
  }

  /** The header that starts at a record: its first `given` rows, or else down to the last that is surely no row. */
  private headerAt(start: number, given?: number): CsvRecord[] {
    const { records, profileAt } = this;
    if (given !== undefined)
      return this.shownFrom(records[start].line)
        .slice(0, given)
        .filter((record) => !isBlank(record));
    let end = start + 1;
    for (let at = end; at < Math.min(start + MOST_HEADER_ROWS, records.length - 1); at++) {
      const [record, profile] = [records[at], profileAt(at + 1)];
      const { values, recurring, fullness } = profile.fit(record);
      if (profileAt(at) !== profileAt(start) && fullness === 1 && !record.cells.every(isUnit)) break;
      // Declarations also vouch for a row of mere words above them.
      if (
        at === end
          ? continuesHeader(record, records.slice(start, at), profile)
          : values === 0 && isDeclarations(record, profile)
      )
        end = at + 1;
      else if (values > 0 || recurring > 0) break;
    }
    return records.slice(start, end);
  }

  candidate(start: number, headerRows?: number): Candidate {
    const { records, profileAt } = this;
    const header = this.headerAt(start, headerRows);
    const next = start + header.length;
    const body = { header, profile: profileAt(next) };
    const rows = rowsFrom(records, next, ROWS_SCORED, body);
    const flaws = sum([
      header.length > 0 ? costAsNames(body) : isRemark(records[start]) ? 2 : 1,
      profileAt(start) !== body.profile && rows.length > 1 ? 0.4 : 0,
      rows.length === 1 && next + 1 < records.length ? 0.7 : 0,
      rows.length === 0 && start > 0 ? 3 : costAsRows(rows, body.profile),
    ]);
    return { ...body, start, rows, flaws };
  }

  /** For the lines above the table. Beyond an empty line they cost little, if real names start the table afresh. */
  costAbove({ start, header, profile }: Candidate): number {
    const first = this.records[start];
    const above = this.records.slice(Math.max(0, start - 50), start).filter((record) => !isRemark(record));
    const gap = above.findLastIndex((record, at) => isApart(record, above[at + 1] ?? first)) + 1;
    const isRow = (record: CsvRecord): boolean => profile.fit(record).recurring > 1 && !profile.rejects(record);
    const isAfresh = header.length > 0 && isWords(first) && !above.slice(0, gap).some(isRow);
    const skipped = above.slice(isAfresh ? gap : 0);
    const last = above[Math.max(gap, above.length - 1)];
    const dropsNames = last !== undefined && holdsNames(last, first, { header, profile });
    return sum(skipped.map((record) => costAsSkipped(record, profile))) + (gap > 0 ? 0.2 : 0) + (dropsNames ? 1 : 0);
  }

  frame({ start, header }: Candidate, cost: number): Frame {
    // Judged without what is above the rows, so that naming the header gives the same table as finding it.
    const below = this.records.slice(start + header.length);
    const profile = below.length > 0 ? profilesOf(below)(0) : this.profileAt(start);
    const { line } = this.records[start];
    const dataLine = header.length > 0 ? header[header.length - 1].lastLine + 1 : line;
    const rows = rowsFrom(below, 0, ROWS_KEPT, { header, profile });
    const headerRows = this.shownFrom(line).filter((record) => record.line < dataLine).length;
    return { header, profile, line, dataLine, rows, headerRows, cost };
  }

  private shownFrom(line: number): CsvRecord[] {
    return this.all.filter((record) => record.line >= line && record.cells.length > 0);
  }
}

/** The best few frames that the user's choices allow, cheapest first. `knownNames` are columns that are expected. */
export function rankFrames(
  records: CsvRecord[],
  { headerLine, headerRows }: Reading,
  knownNames: ReadonlySet<string>,
): Frame[] {
  const head = new Head(records);
  // With a header line, the lines above it have been emptied.
  const starts = headerLine ? [0] : head.starts();
  const counts = headerLine === 0 ? [0] : headerLine || headerRows !== undefined ? [headerRows] : [undefined, 0];
  const candidates = starts.flatMap((start) => counts.map((count) => head.candidate(start, count)));
  const knownIn = ({ header }: Candidate): number =>
    knownNames.size && new Set(header[0]?.cells.map(looseName).filter((name) => knownNames.has(name))).size;
  const costOf = (candidate: Candidate): number =>
    sum([
      candidate.flaws + (isDetails(candidate) ? 1 : 0) - sizeOf(candidate),
      head.costAbove(candidate),
      Math.max(...candidates.map((earlier) => costOfPassing(earlier, candidate))),
      -5 * Math.log2(1 + knownIn(candidate)),
    ]);
  return candidates
    .map((candidate) => ({ candidate, cost: costOf(candidate) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3)
    .map(({ candidate, cost }) => head.frame(candidate, cost));
}
