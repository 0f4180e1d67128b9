// Dates and times in their usual spellings, as milliseconds since 1970. A time with no zone is taken as UTC, so that
// the machine's own zone never shows in a result.
import { type Cell, Kind } from "./kinds";

const TIME =
  /(?:^|T|,? (?:at |- )?|(?<=\d{4}):|_)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)?(?: ?(?:Z|UTC|GMT))?(?: ?([-+])(\d\d?):?(\d\d)?)?(?: ?\(?([A-Z]{3,4})\)?| \([A-Z ]+\))?$/i;
/** Most large files have this, so it is tried first. */
const ISO = /^\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ?)?$/;
const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;
/** Oracle writes `10.15.00.000000 AM`. */
const DOTTED_TIME = / (\d\d)\.(\d\d)\.(\d\d)/;
/** Elapsed time: `25:30:10`, `1:23.456`, or `2 days 03:00:00` as pandas writes it. */
const DURATION = /^(?:(\d{1,5}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d))?(\.\d+)?$/;
const YEAR_FIRST = /^(\d{4})(?:([-/.]|\. )(\d\d?)\2(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])$/;
const YEAR_MONTH = /^(?:([12]\d{3})[-/](\d\d)|(\d\d)\/([12]\d{3}))$/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)(?:(?<=\d{4})\.)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?:de |of )?(\p{L}{3,10})\.?,?[- /]?(?:de )?(\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(\p{L}{3,10})\.?[- /](?:(\d\d?)(?:st|nd|rd|th)?(?:, ?|[- /]))?(\d{4}|\d\d)$/u;
const YEAR_THEN_NAME = /^(\d{4})[- /](\p{L}{3,10})(?:[- /](\d\d?))?$/u;
/** As the `date` command prints it, with the time before the year. */
const TIME_INSIDE = /^(.+) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$/;

/** Hours ahead of UTC. An abbreviation that is not here makes the cell text, as its time is unknown. */
const ZONES = new Map(
  Object.entries({
    UTC: 0,
    GMT: 0,
    BST: 1,
    CET: 1,
    CEST: 2,
    EET: 2,
    EEST: 3,
    JST: 9,
    KST: 9,
    AEST: 10,
    AEDT: 11,
  }).concat(Object.entries({ EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 })),
);
/** One test that spares most identifiers and prose all the others. */
const COULD_BE_DATE = /^(?:\d{1,4}(?![.,]\d+$)\D|\d{8}T|\p{L}{3,10}[-.,/ ]{1,3}(?:\d{1,4}(?!\d)|\p{L}{3}))/u;
const SERIAL_OF_1970 = 25_569;
const MINUTE = 60_000;
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const months = new Map<string, number>();
/** Loading a language takes milliseconds, so each waits until a name is not found in those before it. */
const languages = ["en", "de", "fr", "es", "it", "pt", "nl"];

function monthNamed(name: string): number {
  const key = name.toLowerCase();
  while (!months.has(key) && languages.length > 0) {
    const language = languages.shift();
    for (const month of ["long", "short"] as const) {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        months.set(format.format(Date.UTC(2000, index)).replace(".", "").toLowerCase(), index + 1);
      }
    }
  }
  return months.get(key) ?? NaN;
}

/** NaN for a day that does not exist. Years of two digits run from 1969 to 2068, as POSIX has it. */
function midnight(yearText: string, month: number, day: number): number {
  let year = Number(yearText);
  if (yearText.length <= 2) year += year < 69 ? 2000 : 1900;
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(day >= 1 && day <= (month === 2 && isLeap ? 29 : MONTH_DAYS[month - 1]))) return NaN;
  return year < 100 ? new Date(0).setUTCFullYear(year, month - 1, day) : Date.UTC(year, month - 1, day);
}

function sinceMidnight(match: RegExpExecArray): number {
  const [, hours, minutes, seconds = "0", fraction = "0", half, sign, zoneHours, zoneMinutes = "0", zone] = match;
  if (Number(hours) > (half ? 12 : 24) || Number(minutes) > 59 || Number(seconds) > 60) return NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  let ahead = 0;
  if (sign) ahead = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  else if (zone) ahead = (ZONES.get(zone) ?? NaN) * 60;
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, "0"));
  return (hour * 60 + Number(minutes) - ahead) * MINUTE + Number(seconds) * 1000 + milliseconds;
}

/** A day whose spelling leaves no doubt, or NaN. */
function plainDay(text: string): number {
  let match = YEAR_FIRST.exec(text);
  if (match) return midnight(match[1], Number(match[3] ?? match[5]), Number(match[4] ?? match[6]));
  match = YEAR_MONTH.exec(text);
  if (match) return midnight(match[1] ?? match[4], Number(match[2] ?? match[3]), 1);
  match = DAY_THEN_NAME.exec(text);
  if (match) return midnight(match[3], monthNamed(match[2]), Number(match[1]));
  match = NAME_THEN_DAY.exec(text);
  if (match) {
    // `Jan 24` could name a day or a year, but `Jan-24` is how Excel writes a month.
    const hasYear = match[2] || match[3].length === 4 || text.includes("-");
    return hasYear ? midnight(match[3], monthNamed(match[1]), Number(match[2] ?? 1)) : NaN;
  }
  match = YEAR_THEN_NAME.exec(text);
  return match ? midnight(match[1], monthNamed(match[2]), Number(match[3] ?? 1)) : NaN;
}

function dateCell(kind: Kind, value: number, otherValue?: number): Cell | undefined {
  return Number.isNaN(value) ? undefined : { kind, value, otherValue };
}

function readIso(text: string): number {
  const twoDigits = (at: number): number => text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - 48 * 11;
  const seconds = text.length > 10 ? (twoDigits(11) * 60 + twoDigits(14)) * 60 + twoDigits(17) : 0;
  return midnight(text.slice(0, 4), twoDigits(5), twoDigits(8)) + seconds * 1000;
}

function readDuration([, days = "0", first, second, third, fraction = "0"]: RegExpExecArray): number {
  // With a fraction and no third part, the parts are minutes and seconds.
  const [hours, minutes, seconds] = third || fraction === "0" ? [first, second, third ?? 0] : [0, first, second];
  const whole = ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds);
  return whole * 1000 + Math.round(Number(fraction) * 1000);
}

/** A number that stands for a date: a spreadsheet's count of days, `20240131`, or Unix seconds or milliseconds. */
export function readSerial(number: number): Cell | undefined {
  if (number >= 10_000 && number < 73_051) {
    return dateCell(Kind.Serial, Math.round((number - SERIAL_OF_1970) * 86_400) * 1000);
  }
  if (number >= 1e9 && number < 4e9) return dateCell(Kind.Serial, Math.round(number * 1000));
  if (number >= 1e12 && number < 4e12) return dateCell(Kind.Serial, Math.round(number));
  const match = /^((?:1[89]|20)\d\d)(\d\d)(\d\d)$/.exec(String(number));
  return match ? dateCell(Kind.Serial, midnight(match[1], Number(match[2]), Number(match[3]))) : undefined;
}

function withUsualTime(text: string): string {
  if (text.charCodeAt(0) > 57) return text.replace(WEEKDAY, "").replace(TIME_INSIDE, "$1 $3 $2");
  return text.includes(":") ? text : text.replace(ISO_BASIC, "$1-$2-$3T$4:$5:$6").replace(DOTTED_TIME, " $1:$2:$3");
}

/** `text` has its plain spelling. With `yearFirst`, `24/01/31` is in 2024. */
export function readDate(text: string, yearFirst: boolean): Cell | undefined {
  if (ISO.test(text)) return dateCell(Kind.Date, readIso(text));
  if (!COULD_BE_DATE.test(text)) return undefined;
  const duration = DURATION.exec(text);
  if (duration) return dateCell(Kind.Time, readDuration(duration));
  const whole = text.length <= 10 ? text : withUsualTime(text);
  const clock = whole.includes(":") ? TIME.exec(whole) : null;
  const time = clock ? sinceMidnight(clock) : 0;
  const day = clock ? whole.slice(0, clock.index) : whole;
  if (clock && day === "") return dateCell(Kind.Time, time);
  const match = YEAR_LAST.exec(day);
  if (!match) return dateCell(Kind.Date, plainDay(day) + time);

  const [, first, separator, second, year] = match;
  // `1.13.10` and `45.2.10` are versions: a date that is dotted and so short has its day first.
  const isShort = separator.startsWith(".") && year.length === 2 && first.length + second.length < 4;
  if (isShort && !yearFirst && (Number(first) > 31 || Number(second) > 12)) return undefined;
  if (year.length === 2 && (yearFirst || Number(first) > 31)) {
    return dateCell(Kind.YearFirst, midnight(first, Number(second), Number(year)) + time);
  }
  const monthFirst = midnight(year, Number(first), Number(second)) + time;
  const dayFirst = midnight(year, Number(second), Number(first)) + time;
  if (Number.isNaN(dayFirst)) return dateCell(Kind.MonthFirst, monthFirst);
  if (Number.isNaN(monthFirst)) return dateCell(Kind.DayFirst, dayFirst);
  return monthFirst === dayFirst ? dateCell(Kind.Date, dayFirst) : dateCell(Kind.DayOrMonthFirst, monthFirst, dayFirst);
}
