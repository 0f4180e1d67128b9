// Tells the user what was assumed about values and rows, and which of them could not be read as they stand.
import type { Notice } from "../base/problems";
import { countOf, formatCount, listSome } from "../base/text";
import { type Findings, MAX_FLAWS, type Occurrences } from "./fill";
import { Kind } from "./kinds";
import { quoted } from "./labels";
import { type RowFindings, type RowProblem, type RowShape, rowProblems } from "./rows";
import { countOfType, countPresent, type Decision, doubtfulNumbers, holdsCodes, type Plan, type Tally } from "./tally";
import type { Column, Flaw } from "./types";

export function firstLines({ first }: Occurrences): number[] {
  return first.slice(0, 5).map(({ line }) => line);
}

/** `line 4`, `lines 4, 9, 12, 13, 20 and 3 more`. */
export function onLines(list: Occurrences): string {
  const lines = firstLines(list);
  const more = list.count > lines.length ? ` and ${formatCount(list.count - lines.length)} more` : "";
  return `${list.count === 1 ? "line" : "lines"} ${lines.join(", ")}${more}`;
}

export function examplesOf({ first }: Occurrences): string {
  return [...new Set(first.map(({ text }) => quoted(text)))].slice(0, 3).join(", ");
}

function expected({ type, onlyUnit }: Plan): string {
  return type === "number" && onlyUnit ? `a number in ${onlyUnit}` : `a ${type}`;
}

function decimalNotice(
  column: string,
  tally: Tally,
  plan: Decision,
  delimiter: string,
): Omit<Notice, "column"> | undefined {
  const { kinds, doubtful } = tally;
  const mark = plan.decimal === "," ? "comma" : "point";
  if (kinds[Kind.Point] > 0 && kinds[Kind.Comma] > 0) {
    const message = `${quoted(column)} has numbers with a decimal point and others with a decimal comma. Each is read as it is written, and with a decimal ${mark} where it could be either.`;
    return { kind: "mixed-decimals", level: "warning", message };
  }
  if (!doubtful || doubtfulNumbers(tally) === 0 || plan.basis === "choice" || plan.basis === "column") return undefined;
  // 1.234 is no puzzle unless something in the file hints at decimal commas.
  const isPlain = plan.decimal === "." && kinds[Kind.CommaOrThousands] === 0;
  if (isPlain && (plan.basis === "file" || delimiter !== ";")) return undefined;
  const isFraction = doubtful.text.includes(plan.decimal);
  const message =
    `In ${quoted(column)}, ${quoted(doubtful.text)} on line ${doubtful.line} could have decimals or a thousands separator, ` +
    `and is read as having ${isFraction ? "decimals" : "a thousands separator"}. If that is wrong, set the decimal mark (--decimal).`;
  return {
    kind: "ambiguous-decimal",
    level: plan.basis === "file" && (isFraction || plan.decimal === ".") ? "info" : "warning",
    message,
    lines: [doubtful.line],
  };
}

function dateNotice(column: string, { kinds, doubtful }: Tally, plan: Decision): Omit<Notice, "column"> | undefined {
  const order = { dmy: "day first", mdy: "month first", ymd: "year first" }[plan.dateOrder];
  const shown = { dmy: kinds[Kind.DayFirst], mdy: kinds[Kind.MonthFirst], ymd: kinds[Kind.YearFirst] };
  if (Object.entries(shown).some(([way, count]) => way !== plan.dateOrder && count > 0)) {
    const message = `Dates in ${quoted(column)} are read ${order}, but some only make sense in another order and are read so. Write them all in one order.`;
    return { kind: "mixed-date-order", level: "warning", message };
  }
  if (kinds[Kind.Time] > 0) {
    return {
      kind: "time-of-day",
      level: "info",
      message: `Times with no date in ${quoted(column)} are placed on 1970-01-01.`,
    };
  }
  if (!doubtful || kinds[Kind.DayOrMonthFirst] === 0 || plan.basis === "choice" || plan.basis === "column")
    return undefined;
  const message =
    `Day and month are ambiguous in ${quoted(column)}: ${quoted(doubtful.text)} on line ${doubtful.line} is read ${order}` +
    `${plan.basis === "file" ? ", like the file's other dates" : ""}. If that is wrong, set the date order (--date-order).`;
  return { kind: "ambiguous-date", level: plan.basis === "file" ? "info" : "warning", message, lines: [doubtful.line] };
}

/** For a column of numbers or dates. */
export function valueNotices(column: string, { tally, strays }: Findings, plan: Decision, delimiter: string): Notice[] {
  const notices: Notice[] = [];
  if (strays.count > 0) {
    const isAre = strays.count === 1 ? "is" : "are";
    const message = `In ${quoted(column)}, ${countOf(strays.count, "cell")} ${isAre} not ${expected(plan)} and ${isAre} read as missing: ${examplesOf(strays)} on ${onLines(strays)}.`;
    notices.push({ kind: "stray-text", level: "warning", message, column, lines: firstLines(strays) });
  }
  const spelling =
    plan.type === "date" ? dateNotice(column, tally, plan) : decimalNotice(column, tally, plan, delimiter);
  if (spelling) notices.push({ ...spelling, column });
  if (tally.kinds[Kind.Serial] > 0) {
    const message = `The numbers in ${quoted(column)} are read as dates, as 45322 and 20240131 both stand for 2024-01-31. If that is wrong, set its type (--type).`;
    notices.push({ kind: "numeric-dates", level: "info", message, column });
  }
  if (tally.kinds[Kind.Rounded] > 0 && plan.type === "number") {
    const message = `${quoted(column)} has whole numbers of over 15 digits, which are rounded. If they are codes, set its type to category (--type).`;
    notices.push({ kind: "rounded-numbers", level: "info", message, column });
  }
  if (plan.type === "number" && tally.units) {
    const units = plan.onlyUnit ? [plan.onlyUnit] : [...tally.units.keys()];
    const hasBare = units[0] === "%" && (tally.units.get("%") as number) < countOfType(tally, "number");
    const detail = units[0] === "%" ? `: 12% is 12${hasBare ? ", though some cells have no such sign" : ""}` : "";
    const message = `The numbers in ${quoted(column)} are read without their unit, ${listSome(units.map(quoted))}${detail}.`;
    notices.push({ kind: "unit", level: hasBare || units.length > 1 ? "warning" : "info", message, column });
  }
  return notices;
}

/** Says why a column that looks much like numbers or dates was made a category. */
export function categoryNotices(
  column: string,
  tally: Tally,
  levels: number,
  word?: { text: string; line: number },
): Notice[] {
  const type = countOfType(tally, "date") > countOfType(tally, "number") ? "date" : "number";
  const present = countPresent(tally);
  if (countOfType(tally, type) * 2 <= present) return [];
  const remedy = `To read it as ${type}s, set its type (--type).`;
  if (holdsCodes(tally)) {
    const message = `${quoted(column)} has leading zeros, as codes do, so it is read as a category. ${remedy}`;
    return [{ kind: "leading-zeros", level: "info", message, column }];
  }
  // A few labels such as 1, 2 and "3 or more" are an ordinary category.
  const units = [...(tally.units?.keys() ?? [])];
  if (levels <= 10 && levels * 2 <= present && units.length < 2) return [];
  const cause =
    units.length > 1 || !word
      ? `mixes ${units.length > 1 ? `units (${listSome(units)})` : "numbers and dates"}`
      : `has too many cells that are not ${type}s, such as ${quoted(word.text)} on line ${word.line}`;
  const message = `${quoted(column)} ${cause}, so it is read as a category. ${remedy}`;
  return [{ kind: "mixed-types", level: "warning", message, column, lines: word && [word.line] }];
}

export function markersNotice(found: { name: string; markers: string[] }[]): Notice[] {
  const columns = found.filter(({ markers }) => markers.length > 0);
  if (columns.length === 0) return [];
  const markers = [...new Set(columns.flatMap((column) => column.markers))].sort().map(quoted);
  const where = listSome(columns.map(({ name }) => quoted(name)));
  const message = `${listSome(markers)} ${markers.length === 1 ? "is" : "are"} read as missing in ${where}.`;
  return [{ kind: "missing-markers", level: "info", message }];
}

/** Totals with no word to mark them show only in their values. Such a row could be data, so it stays. */
export function sumsNotice(columns: Column[], lastLine: number): Notice[] {
  const numbers = columns.flatMap((column) =>
    column.type === "number" && !column.isRowIndex && column.values.at(-1) ? [column.values] : [],
  );
  const isSum = (values: Float64Array): boolean => {
    const last = values[values.length - 1];
    let sum = 0;
    let terms = 0;
    for (let row = 0; row < values.length - 1; row++) {
      if (!values[row]) continue;
      sum += values[row];
      terms++;
    }
    return terms >= 3 && Math.abs(sum - last) <= Math.abs(last) * 1e-6;
  };
  const lacksLabel = columns.some((column) => column.type === "category" && column.codes.at(-1) === -1);
  if (numbers.length < (lacksLabel ? 1 : 2) || !numbers.every(isSum)) return [];
  const message = `The numbers on line ${lastLine} are the sums of those above. If it is a row of totals, delete it or write "Total" in its first cell.`;
  return [{ kind: "totals-row", level: "warning", message, lines: [lastLine] }];
}

function describeRows(
  problem: RowProblem,
  shape: RowShape,
): { kind: string; level: Notice["level"]; what: string; fate: string } {
  const leftOut = "Left out";
  switch (problem) {
    case "short":
      return {
        kind: "short-rows",
        level: "warning",
        what: `with fewer cells than the ${shape.named} columns`,
        fate: "Filled up with missing values",
      };
    case "long":
      return {
        kind: "long-rows",
        level: "warning",
        what: `with more cells than the ${countOf(shape.width, "column")}, perhaps from a separator that needs quotes`,
        fate: shape.keepsLongRows ? "Read only in part" : leftOut,
      };
    case "empty":
      return { kind: "empty-rows", level: "info", what: "with every cell empty", fate: "Read as missing values" };
    case "totals":
      return { kind: "totals-row", level: "warning", what: "of totals", fate: leftOut };
    case "header":
      return { kind: "repeated-header", level: "info", what: "repeating the header", fate: leftOut };
    case "comment":
      return { kind: "comment-rows", level: "info", what: "holding a comment", fate: leftOut };
    case "note":
      return { kind: "footer", level: "info", what: "of notes below the table", fate: leftOut };
  }
}

export function rowNotices(findings: RowFindings, shape: RowShape): Notice[] {
  return rowProblems
    .filter((problem) => findings[problem].count > 0)
    .map((problem) => {
      const { kind, level, what, fate } = describeRows(problem, shape);
      const list = findings[problem];
      return {
        kind,
        level,
        message: `${fate}: ${countOf(list.count, "row")} ${what} (${onLines(list)}).`,
        lines: firstLines(list),
      };
    });
}

export function listFlaws(rows: RowFindings, shape: RowShape, columns: (Findings & { plan: Plan })[]): Flaw[] {
  const ofRows = (["short", "long", "totals"] as const).flatMap((problem) => {
    const { what, fate } = describeRows(problem, shape);
    return rows[problem].first.map(({ line }): Flaw => ({ line, message: `${fate}: a row ${what}.` }));
  });
  const ofCells = columns.flatMap(({ strays, plan }, column) =>
    strays.first.map(({ line, text }) => ({
      line,
      column,
      message: `${quoted(text)} is not ${expected(plan)}, and is read as missing.`,
    })),
  );
  return ofRows
    .concat(ofCells)
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_FLAWS);
}
