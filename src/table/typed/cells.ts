// Brings decoded cells to the form that the CSV reader gives them, so that both finish their columns alike.
import type { ColumnChoices } from "../../base/reading";
import { fillValues } from "../csv/fill";
import { Kind } from "../values/kinds";
import { addOccurrence } from "../values/occurrences";
import { Spellings } from "../values/spellings";
import { type Findings, noFindings, type Plan, tallyCell } from "../values/tally";
import type { Field, Texts } from "./types";

/** The years 1 to 9999. Databases write the ends of their own range for "always" and "never". */
const FIRST_DATE = -62_135_596_800_000;
const LAST_DATE = 253_402_300_799_999;

export function isDateInRange(milliseconds: number): boolean {
  return milliseconds >= FIRST_DATE && milliseconds <= LAST_DATE;
}

/** Whether the file's own values serve as they are. Otherwise its cells are spelled out and read as a CSV file's. */
export function takesValues(own: Field, { type = own.type, missingMarkers }: Omit<ColumnChoices, "name">): boolean {
  if (type !== own.type || (type !== "number" && type !== "date")) return false;
  return !missingMarkers?.some((marker) => /\d/.test(marker) && !marker.startsWith("#"));
}

/** Counts the values that are missing and those outside a range, and makes -0 into 0. */
function scanValues(values: Float64Array, least: number, most: number): { empty: number; outside: number } {
  const counts = { empty: 0, outside: 0 };
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === 0) values[row] = 0;
    else if (Number.isNaN(value)) counts.empty++;
    else if (value < least || value > most) counts.outside++;
  }
  return counts;
}

/** Counts a field's own values, and makes missing those that nothing can be split on. */
export function checkValues(values: Float64Array, lines: Int32Array, { type, isInteger }: Field): Findings {
  const findings = noFindings();
  const [least, most] = type === "date" ? [FIRST_DATE, LAST_DATE] : [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
  const { empty, outside } = scanValues(values, least, most);
  let large = 0;
  for (let row = 0; outside > 0 && row < values.length; row++) {
    const value = values[row];
    if (!(value < least || value > most)) continue;
    if (type !== "date" && Number.isFinite(value)) large++;
    else {
      addOccurrence(findings.strays, lines[row], value < 0 ? "-inf" : "inf");
      values[row] = NaN;
    }
  }
  const { kinds } = findings.tally;
  kinds[Kind.Empty] = empty;
  kinds[Kind.Infinite] = findings.strays.count;
  kinds[Kind.Rounded] = isInteger ? large : 0;
  kinds[type === "date" ? Kind.Date : Kind.Whole] = values.length - empty - findings.strays.count - kinds[Kind.Rounded];
  return findings;
}

/** Counts the different texts, and turns `codes` into their numbers among those. */
export function countSpellings({ codes, texts }: Texts, lines: Int32Array): Spellings {
  const spellings = new Spellings();
  const known = new Int32Array(texts.length).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    const place = codes[row];
    if (known[place] < 0) known[place] = spellings.add(texts[place], lines[row], 0);
    codes[row] = known[place];
    spellings.counts[known[place]]++;
  }
  return spellings;
}

/** Reads text as numbers or dates, each spelling once. */
export function readSpellings(
  codes: Int32Array,
  { texts, counts, firstLines }: Spellings,
  lines: Int32Array,
  plan: Plan,
  values: Float64Array,
): Findings {
  const findings = noFindings();
  const byCode = new Float64Array(texts.length);
  const isStray = new Uint8Array(texts.length);
  const ignored = noFindings();
  for (const [code, text] of texts.entries()) {
    const line = firstLines[code];
    const { kind } = tallyCell(findings.tally, text, plan, line, counts[code]);
    fillValues([{ cells: [text], line, lastLine: line }], 0, plan, byCode, code, ignored);
    isStray[code] = +(kind > Kind.Marker && Number.isNaN(byCode[code]));
  }
  for (let row = 0; row < codes.length; row++) {
    values[row] = byCode[codes[row]];
    if (isStray[codes[row]]) addOccurrence(findings.strays, lines[row], texts[codes[row]]);
  }
  return findings;
}
