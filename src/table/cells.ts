// What one cell holds, judged with no knowledge of its column.
import type { ColumnChoices } from "../base/reading";
import { readDate } from "./dates";
import { type Cell, Kind } from "./kinds";
import { plainSpelling } from "./labels";
import { readNumber } from "./numbers";

/** These mean "no value" even among labels. */
const ALWAYS_MISSING =
  /^(?:\?|NA|N\/A|n\/a|NaN|nan|NaT|NULL|null|<NA>|\\N|#(?:N\/A|NA|NV|NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!))$/;
/** These could be labels, but cannot be numbers or dates. */
const MISSING_AMONG_VALUES =
  /^(?:[-–—?.*]{1,3}|n\.? ?[ad]\.?|n\/[ad]|-?nan|none|nil|\(?null\)?|missing|unknown|undefined|\(blank\)|0000-00-00(?: 00:00:00)?)$/i;

export function isUsualMarker(text: string): boolean {
  return ALWAYS_MISSING.test(text);
}

const EMPTY: Cell = { kind: Kind.Empty, value: NaN };
const MARKER: Cell = { kind: Kind.Marker, value: NaN };
const TEXT: Cell = { kind: Kind.Text, value: NaN };
/** No number or date is longer, and the patterns need not be tried on prose. */
const LONGEST_VALUE = 400;

export function readCell(raw: string, choices: Pick<ColumnChoices, "missingMarkers" | "dateOrder"> = {}): Cell {
  const text = plainSpelling(raw);
  if (text === "") return EMPTY;
  if (choices.missingMarkers?.includes(text)) return MARKER;
  if (text.length > LONGEST_VALUE) return TEXT;
  const cell = /\d/.test(text) ? (readNumber(text) ?? readDate(text, choices.dateOrder === "ymd")) : undefined;
  // A marker of -999 also means -999.0.
  if (cell) return choices.missingMarkers?.includes(String(cell.value)) ? MARKER : cell;
  return isUsualMarker(text) || MISSING_AMONG_VALUES.test(text) ? MARKER : TEXT;
}
