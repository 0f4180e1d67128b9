// Tells the user what was assumed about a column's values, and which of them could not be read as they stand.
import type { Notice } from "../../base/errors";
import { countOf, listSome } from "../../base/text";
import { Kind } from "./kinds";
import { quoted } from "./labels";
import { examplesOf, firstLines, onLines } from "./occurrences";
import {
  type ChosenPlan,
  countOfType,
  countPresent,
  doubtfulNumbers,
  type Findings,
  holdsCodes,
  type Plan,
  type Tally,
} from "./tally";

export function expectedValue({ type, onlyUnit }: Plan): string {
  return type === "number" && onlyUnit ? `a number in ${onlyUnit}` : `a ${type}`;
}

function decimalNotice(
  column: string,
  tally: Tally,
  plan: ChosenPlan,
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
    `and is read as having ${isFraction ? "decimals" : "a thousands separator"}. If that is wrong, set the decimal mark.`;
  return {
    kind: "ambiguous-decimal",
    settings: ["decimal"],
    level: plan.basis === "file" && (isFraction || plan.decimal === ".") ? "info" : "warning",
    message,
    lines: [doubtful.line],
  };
}

function dateNotice(column: string, { kinds, doubtful }: Tally, plan: ChosenPlan): Omit<Notice, "column"> | undefined {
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
    `${plan.basis === "file" ? ", like the file's other dates" : ""}. If that is wrong, set the date order.`;
  return {
    kind: "ambiguous-date",
    settings: ["dateOrder"],
    level: plan.basis === "file" ? "info" : "warning",
    message,
    lines: [doubtful.line],
  };
}

/** What was assumed about a column of numbers or dates. */
export function valueNotices(
  column: string,
  { tally, strays }: Findings,
  plan: ChosenPlan,
  delimiter: string,
): Notice[] {
  const notices: Notice[] = [];
  if (strays.count > 0) {
    const isAre = strays.count === 1 ? "is" : "are";
    const message = `In ${quoted(column)}, ${countOf(strays.count, "cell")} ${isAre} not ${expectedValue(plan)} and ${isAre} read as missing: ${examplesOf(strays)} on ${onLines(strays)}.`;
    notices.push({ kind: "stray-text", level: "warning", message, column, lines: firstLines(strays) });
  }
  const spelling =
    plan.type === "date" ? dateNotice(column, tally, plan) : decimalNotice(column, tally, plan, delimiter);
  if (spelling) notices.push({ ...spelling, column });
  if (tally.kinds[Kind.Serial] > 0) {
    const message = `The numbers in ${quoted(column)} are read as dates, as 45322 and 20240131 both stand for 2024-01-31. If that is wrong, set its type.`;
    notices.push({ kind: "numeric-dates", settings: ["type"], level: "info", message, column });
  }
  if (tally.kinds[Kind.Rounded] > 0 && plan.type === "number") {
    const message = `${quoted(column)} has whole numbers of over 15 digits, which are rounded. If they are codes, set its type to category.`;
    notices.push({ kind: "rounded-numbers", settings: ["type"], level: "info", message, column });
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
  const remedy = `To read it as ${type}s, set its type.`;
  if (holdsCodes(tally)) {
    const message = `${quoted(column)} has leading zeros, as codes do, so it is read as a category. ${remedy}`;
    return [{ kind: "leading-zeros", settings: ["type"], level: "info", message, column }];
  }
  // A few labels such as 1, 2 and "3 or more" are an ordinary category.
  const units = [...(tally.units?.keys() ?? [])];
  if (levels <= 10 && levels * 2 <= present && units.length < 2) return [];
  const cause =
    units.length > 1 || !word
      ? `mixes ${units.length > 1 ? `units (${listSome(units)})` : "numbers and dates"}`
      : `has too many cells that are not ${type}s, such as ${quoted(word.text)} on line ${word.line}`;
  const message = `${quoted(column)} ${cause}, so it is read as a category. ${remedy}`;
  return [{ kind: "mixed-types", settings: ["type"], level: "warning", message, column, lines: word && [word.line] }];
}

export function markersNotice(found: { name: string; markers: string[] }[]): Notice[] {
  const columns = found.filter(({ markers }) => markers.length > 0);
  if (columns.length === 0) return [];
  const markers = [...new Set(columns.flatMap((column) => column.markers))].sort().map(quoted);
  const where = listSome(columns.map(({ name }) => quoted(name)));
  const message = `${listSome(markers)} ${markers.length === 1 ? "is" : "are"} read as missing in ${where}.`;
  return [{ kind: "missing-markers", level: "info", message }];
}
