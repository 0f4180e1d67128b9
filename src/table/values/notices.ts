// Tells the user what was assumed about a column's values, and which of them could not be read as they stand.
import type { Notice } from "../../base/errors";
import { countOf, listSome } from "../../base/text";
import { readCell } from "./cells";
import { Kind, type Notation } from "./kinds";
import { quoted } from "./labels";
import { examplesOf, firstLines, onLines } from "./occurrences";
import {
  type ChosenPlan,
  countOfType,
  countPresent,
  doubtfulNumbers,
  type Example,
  type Findings,
  holdsBands,
  holdsCodes,
  type Plan,
  soleUnit,
  type Tally,
} from "./tally";

const NOTATIONS: Record<Notation, string> = {
  bound: "given by a limit, and placed at or just past it",
  scale: "abbreviated, and read in full",
  flag: "flagged, and read without the flag",
};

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
  for (const [notation, { text, line, count }] of plan.type === "number" ? (tally.notations ?? []) : []) {
    const { value, otherValue = value } = readCell(text);
    const example = `${quoted(text)} on line ${line} is ${plan.decimal === "," ? otherValue : value}`;
    const message = `In ${quoted(column)}, ${countOf(count, "number is", "numbers are")} ${NOTATIONS[notation]}: ${example}. If they are labels, set its type.`;
    notices.push({ kind: `number-${notation}`, settings: ["type"], level: "info", message, column, lines: [line] });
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

/** Warns where a new file's numbers may be on another scale than those that a model learned from, in `learned`. */
export function otherUnitNotice(column: string, tally: Tally, plan: Plan, learned?: string): Notice[] {
  const unit = soleUnit(tally, plan);
  // A bare number is likely in the same unit as before, but a percentage is often written as a share.
  const mayDiffer = (unit && learned) || unit === "%" || learned === "%";
  if (unit === learned || !mayDiffer || countOfType(tally, "number") === 0) return [];
  const [now, before] = [unit, learned].map((sign) => (sign ? `the unit ${quoted(sign)}` : "no unit"));
  const example = unit === "%" || learned === "%" ? ": 37% is read as 37, not 0.37" : "";
  const message = `The numbers in ${quoted(column)} have ${now}, and the model records ${before} for them. Nothing is converted${example}. Write them as the model's own table did.`;
  return [{ kind: "other-unit", level: "warning", message, column }];
}

/** The type that most cells of a category have, if that is not text. */
export function commonType(tally: Tally): "number" | "date" | undefined {
  const type = countOfType(tally, "date") > countOfType(tally, "number") ? "date" : "number";
  return countOfType(tally, type) * 2 > countPresent(tally) && !holdsBands(tally) ? type : undefined;
}

/** Says why a column of mostly numbers or dates was made a category. `strays` are its first cells of another kind. */
export function categoryNotices(column: string, tally: Tally, levels: number, strays: Example[]): Notice[] {
  const type = commonType(tally);
  if (!type) return [];
  const units = [...(tally.units?.keys() ?? [])];
  const notice = (kind: string, level: Notice["level"], cause: string, lines?: number[]): Notice[] => {
    const message = `${quoted(column)} ${cause}, so it is read as a category. To read it as ${type}s, set its type.`;
    return [{ kind, settings: ["type"], level, message, column, lines }];
  };
  if (holdsCodes(tally)) return notice("leading-zeros", "info", "has leading zeros, as codes do");
  if (units.length > 1) return notice("mixed-types", "warning", `mixes units (${listSome(units)})`);
  const [stray] = strays;
  const codes = new Set(strays.map(({ text }) => text).filter((text) => /^\p{Lu}.*\d/u.test(text)));
  if (codes.size >= Math.max(20, strays.length / 2) && tally.kinds[Kind.Whole] === countOfType(tally, type))
    return notice("codes", "info", `has codes such as ${quoted(stray.text)} among its numbers`);
  if (!stray) return notice("versions", "info", "is named as version numbers are");
  // A few labels such as 1, 2 and "3 or more" are an ordinary category.
  const level = levels <= 10 && levels * 2 <= countPresent(tally) ? "info" : "warning";
  const cause = `has too many cells that are not ${type}s, such as ${quoted(stray.text)} on line ${stray.line}`;
  return notice("mixed-types", level, cause, [stray.line]);
}

export function markersNotice(found: { name: string; markers: string[] }[]): Notice[] {
  const columns = found.filter(({ markers }) => markers.length > 0);
  if (columns.length === 0) return [];
  const markers = [...new Set(columns.flatMap((column) => column.markers))].sort().map(quoted);
  const where = listSome(columns.map(({ name }) => quoted(name)));
  const message = `${listSome(markers)} ${markers.length === 1 ? "is" : "are"} read as missing in ${where}.`;
  return [{ kind: "missing-markers", level: "info", message }];
}
