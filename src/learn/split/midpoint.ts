// The threshold between two neighbouring values. The threshold shown is the threshold used, so it must read well.

import { log10 } from "../../base/elementary";
import type { ColumnType } from "../../base/reading";

/** Most midpoints are short decimals but for rounding error, and those need no trip through text. */
function toFifteenDigits(value: number): number {
  const short = Math.round(value * 1e8) / 1e8;
  const isShort = Math.abs(value) < 1e7 && Math.abs(short - value) < 3e-16 * Math.abs(value);
  return isShort ? short : Number(value.toPrecision(15));
}

/** The midpoint to 15 digits, if that still separates the neighbours. */
export function midpoint(below: number, above: number): number {
  const middle = toFifteenDigits(below / 2 + above / 2);
  return below <= middle && middle < above ? middle : below;
}

/** Whole powers of ten up to here are exact, so a whole number times or over one is rounded only once. */
const MAX_POWER = 22;

function roundToPower(value: number, power: number): number {
  return power >= 0 ? Math.round(value / 10 ** power) * 10 ** power : Math.round(value * 10 ** -power) / 10 ** -power;
}

/** A midpoint of over six digits gives way to the shortest number in the middle half of the gap. */
function shortMidpoint(below: number, above: number): number {
  const middle = midpoint(below, above);
  const first = Math.floor(log10(Math.abs(middle)));
  if (Math.abs(first) > MAX_POWER - 12 || roundToPower(middle, first - 5) === middle) return middle;
  for (let power = first + 1; power > first - 12; power--) {
    const short = roundToPower(middle, power) + 0;
    if (Math.abs(short - middle) <= (above - below) / 4 && below <= short && short < above) return short;
  }
  return middle;
}

/** A day, an hour, a minute and a second, in milliseconds. */
const TIME_UNITS = [86_400_000, 3_600_000, 60_000, 1000];

/** The roundest moment that separates two, so that whole days are parted at a day and not at its noon. */
function roundMoment(below: number, above: number): number {
  const middle = midpoint(below, above);
  for (const unit of TIME_UNITS) {
    const earlier = Math.floor(middle / unit) * unit;
    if (below <= earlier) return earlier;
    if (earlier + unit < above) return earlier + unit;
  }
  return middle;
}

/** `shortens` is the column's type, where a long midpoint may give way to a shorter number or date. */
export function thresholdBetween(below: number, above: number, shortens?: ColumnType): number {
  const between = shortens === "date" ? roundMoment : shortens === "number" ? shortMidpoint : midpoint;
  return between(below, above);
}
