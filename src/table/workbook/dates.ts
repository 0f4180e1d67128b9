// A workbook holds a date as a count of days, and only the cell's number format says that it is one.
import { formatValue } from "../../base/text";
import { isDateInRange } from "../typed/cells";

/** A time is one of day, unless it has whole days too. A duration counts its hours past 24. */
export type NumberStyle = "number" | "date" | "time" | "duration";

const DAY = 86_400_000;
const DAY_0 = Date.UTC(1899, 11, 30);
const DAY_0_OF_1904 = Date.UTC(1904, 0, 1);

/** The formats that a workbook uses without listing them, East Asian and Thai ones included. */
const BUILT_IN: [first: number, last: number, NumberStyle][] = [
  [14, 17, "date"],
  [18, 21, "time"],
  [22, 22, "date"],
  [27, 31, "date"],
  [32, 35, "time"],
  [36, 36, "date"],
  [45, 45, "time"],
  [46, 46, "duration"],
  [47, 47, "time"],
  [50, 58, "date"],
  [71, 74, "date"],
];

export function styleOf(id: number, code: string | undefined): NumberStyle {
  if (code === undefined) return BUILT_IN.find(([first, last]) => first <= id && id <= last)?.[2] ?? "number";
  // Quoted and escaped text, padding, colours and locales may hold any letter.
  const [letters] = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, "").split(";");
  if (/\[[hms]/i.test(letters)) return "duration";
  if (/[0#?]/.test(letters.replace(/s\.0+/i, "s"))) return "number";
  if (/[dy]/i.test(letters)) return "date";
  if (/[hs]/i.test(letters)) return "time";
  return /m/i.test(letters) ? "date" : "number";
}

/** As the CSV reader knows it. A number that no date can be stays a number. */
export function spellSerial(days: number, style: NumberStyle, countsFrom1904: boolean): string {
  const elapsed = Math.round(days * DAY);
  if (style === "number" || !isDateInRange(DAY_0_OF_1904 + elapsed)) return String(days);
  if (style === "duration" || (style === "time" && days >= 0 && days < 1)) {
    if (days < 0) return String(days);
    const minutes = new Date(elapsed).toISOString().slice(13, elapsed % 1000 ? 23 : 19);
    return String(Math.floor(elapsed / 3_600_000)).padStart(2, "0") + minutes;
  }
  // Excel counts a 29 February 1900, so the days before it are one nearer to the epoch.
  const dayZero = countsFrom1904 ? DAY_0_OF_1904 : days >= 0 && days < 60 ? DAY_0 + DAY : DAY_0;
  return formatValue(dayZero + elapsed, "date");
}
