// Small pieces of wording that every layer's messages share.
import type { ColumnType } from "./reading";

/** A count with thousands separators; fractional rows keep one decimal. */
export function formatCount(count: number): string {
  const [whole, decimal] = String(Math.round(count * 10) / 10).split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (decimal ? `.${decimal}` : "");
}

/** `1 row`, `2,500 rows`. */
export function countOf(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `a, b, c and 4 more`. */
export function listSome(items: readonly (string | number)[], limit: number = 5): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${formatCount(items.length - limit)} more` : shown;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The order of classes and levels. `<` would compare UTF-16 units, which misplaces characters beyond U+FFFF. */
export function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function encodeUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** A value or threshold in full: what is shown is what is used. Dates are ISO, in UTC, without a trailing zero time. */
export function formatValue(value: number, type: ColumnType = "number"): string {
  if (type !== "date") return String(value);
  return new Date(Math.floor(value))
    .toISOString()
    .replace("T", " ")
    .replace(/(( 00:00)?:00)?\.000Z$|Z$/, "");
}
