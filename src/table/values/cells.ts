// What one cell holds, judged with no knowledge of its column.
import type { ColumnChoices } from "../../base/reading";
import { readDate, readSerial } from "./dates";
import { type Cell, Kind } from "./kinds";
import { plainSpelling } from "./labels";
import { readAccountingZero, readNumber } from "./numbers";

/** These mean "no value" even among labels. A spreadsheet's errors have one look in all languages: `#WERT!`, `#N/B`. */
const ALWAYS_MISSING =
  /^(?:\?|NA|N\/A|n\/a|NaN|nan|NaT|NULL|null|<NA>|\\N|#(?:NA|NV|\p{Lu}\/\p{Lu}|[¡¿]?\p{Lu}[\p{Lu}/0 ._]+[!?]))$/u;
/** These could be labels, but cannot be numbers or dates. Statistical offices write `:`, `[x]` and `(D)`. */
const MISSING_AMONG_VALUES =
  /^(?:[-–—?.*…]{1,3}|n\.? ?[ad]\.?|n\/[ad]|-?nan|none|nil|\(?null\)?|missing|unknown|not (?:available|applicable)|k\.a\.|#{3,}|undefined|\(blank\)|0000-00-00(?: 00:00:00)?|: ?[a-z]{0,3}|\[[cuwxz]\]|\((?:NA|[DSX])\)|Err:\d{3})$/i;
/** Some languages' errors have no closing mark, as `#BRAK` has none. */
const BARE_ERROR = /^#(?![A-F]+$)[\p{Lu}_]{3,}$/u;

export function isUsualMarker(text: string): boolean {
  return ALWAYS_MISSING.test(text);
}

const INFINITE = /^[-+−]?(?:inf(?:inity)?|∞|1\.#INF\d*)$/i;

const EMPTY: Cell = { kind: Kind.Empty, value: NaN };
const MARKER: Cell = { kind: Kind.Marker, value: NaN };
const TEXT: Cell = { kind: Kind.Text, value: NaN };
/** No number or date is longer, and the patterns need not be tried on prose. */
const LONGEST_VALUE = 400;

type CellChoices = Pick<ColumnChoices, "type" | "missingMarkers" | "dateOrder">;

function readValue(text: string, { type, dateOrder }: CellChoices): Cell | undefined {
  const date = readDate(text, dateOrder === "ymd");
  if (date) return date;
  const number = readNumber(text);
  return type === "date" && number && !number.unit ? (readSerial(number.value) ?? number) : number;
}

export function readCell(raw: string, choices: CellChoices = {}): Cell {
  const text = plainSpelling(raw);
  if (text === "") return EMPTY;
  const markers = choices.missingMarkers;
  if (markers?.includes(text)) return MARKER;
  if (text.length > LONGEST_VALUE) return TEXT;
  const cell = /\d/.test(text) ? readValue(text, choices) : readAccountingZero(text);
  // A marker of -999 also means -999.0.
  if (cell) return markers?.some((marker) => Number(marker) === cell.value) ? MARKER : cell;
  if (isUsualMarker(text) || MISSING_AMONG_VALUES.test(text) || BARE_ERROR.test(text)) return MARKER;
  return INFINITE.test(text) ? { kind: Kind.Infinite, value: NaN } : TEXT;
}

/** A number or a date. */
export function isValue(raw: string): boolean {
  return readCell(raw).kind > Kind.Text;
}
