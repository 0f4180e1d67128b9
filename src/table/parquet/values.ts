// Stored values as numbers and as text, by what they mean.
import type { DecodedArray } from "hyparquet/src/types.js";
import { formatValue } from "../../base/text";
import type { Libraries } from "../typed/binary";
import { isDateInRange } from "../typed/cells";
import { spellBoolean } from "../typed/types";
import type { Meaning } from "./types";

const DAY = 86_400_000;
/** The Julian day of 1970-01-01. */
const JULIAN_1970 = 2_440_588;
/** The powers of ten that a double holds exactly, so that dividing by one rounds as reading the decimal would. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const utf8 = new TextDecoder();

/** The shortest decimal that is this float32, which is what it was before it was stored and what a CSV file shows. */
export function shortestDecimal(single: number): number {
  if (single === 0 || !Number.isFinite(single)) return single;
  const wholeDigits = Math.floor(Math.log10(Math.abs(single))) + 1;
  for (let digits = 6; digits <= 9; digits++) {
    const scale = POWERS[digits - wholeDigits];
    const scaled = single * scale;
    // A tie goes to the even digit.
    const rounded = Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
    const decimal = scale ? rounded / scale : Number(single.toPrecision(digits));
    if (Math.fround(decimal) === single) return decimal;
  }
  return single;
}

/** Joins the halves of each integer, which makes no BigInt. */
function fromInt64({ buffer, byteOffset, length }: BigInt64Array, isUnsigned: boolean): Float64Array {
  const halves = new Int32Array(buffer, byteOffset, length * 2);
  const numbers = new Float64Array(length);
  for (let at = 0; at < length; at++) {
    const high = halves[2 * at + 1];
    numbers[at] = (isUnsigned ? high >>> 0 : high) * 4294967296 + (halves[2 * at] >>> 0);
  }
  return numbers;
}

/** An integer as it is stored: whole, or as bytes in two's complement with the highest first. */
function exactly(stored: number | bigint | Uint8Array): bigint {
  if (typeof stored !== "object") return BigInt(stored);
  if (stored.length > 64) throw new Error("A decimal is too long.");
  return BigInt.asIntN(
    stored.length * 8,
    stored.reduce((value, byte) => (value << 8n) | BigInt(byte), 0n),
  );
}

function decimalValue(stored: number | bigint | Uint8Array, scale: number): number {
  const unscaled =
    typeof stored === "object" ? stored.reduce((value, byte) => value * 256 + byte, -(stored[0] >> 7)) : Number(stored);
  if (Number.isSafeInteger(unscaled) && POWERS[scale]) return unscaled / POWERS[scale];
  return Number(`${exactly(stored)}e${-scale}`);
}

function spellDecimal(unscaled: bigint, scale: number): string {
  if (!(scale > 0 && scale < 100)) return scale === 0 ? String(unscaled) : `${unscaled}e${-scale}`;
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function mapped<Stored>(stored: ArrayLike<Stored>, convert: (value: Stored) => number): Float64Array {
  const numbers = new Float64Array(stored.length);
  for (let at = 0; at < numbers.length; at++) numbers[at] = convert(stored[at]);
  return numbers;
}

/** Whole milliseconds, rounded down. */
function milliseconds(ticks: number | bigint, perMillisecond: number): number {
  const [all, per] = [BigInt(ticks), BigInt(perMillisecond)];
  return Number(all / per) - Number(all % per < 0);
}

/** Numbers, or dates in milliseconds. */
export function toNumbers(stored: DecodedArray, meaning: Meaning, libraries: Libraries): Float64Array {
  if (stored instanceof Float64Array) return stored;
  if (stored instanceof Float32Array) return new Float64Array(stored).map(shortestDecimal);
  switch (meaning.kind) {
    case "decimal":
      return mapped(stored, (value) => decimalValue(value, meaning.scale));
    case "float16":
      return mapped(stored, (value) => libraries.parseFloat16(value) ?? NaN);
    case "days":
      return mapped(stored, (days) => days * DAY);
    case "julian":
      return mapped<bigint>(
        stored as bigint[],
        (value) => (Number(value >> 64n) - JULIAN_1970) * DAY + milliseconds(BigInt.asUintN(64, value), 1e6),
      );
    case "time":
    case "timestamp": {
      const { perMillisecond } = meaning;
      const ticks = stored instanceof BigInt64Array ? fromInt64(stored, false) : Float64Array.from(stored as number[]);
      return ticks.map((value, at) =>
        Number.isSafeInteger(value) ? Math.floor(value / perMillisecond) : milliseconds(stored[at], perMillisecond),
      );
    }
    default: {
      const isUnsigned = meaning.kind === "integer" && meaning.isUnsigned;
      if (stored instanceof BigInt64Array) return fromInt64(stored, isUnsigned);
      return isUnsigned ? mapped(stored, (value) => value >>> 0) : new Float64Array(stored as Int32Array);
    }
  }
}

function spellNumber(value: number): string {
  if (Number.isFinite(value)) return String(value);
  return Number.isNaN(value) ? "" : value < 0 ? "-inf" : "inf";
}

/** A function that spells the value at a place. Integers and decimals keep every digit. */
export function speller(stored: DecodedArray, meaning: Meaning, libraries: Libraries): (place: number) => string {
  switch (meaning.kind) {
    case "text":
      return (place) => utf8.decode(stored[place]);
    case "boolean":
      return (place) => spellBoolean(stored[place]);
    case "uuid":
      return (place) =>
        Array.from(stored[place] as Uint8Array, (byte) => byte.toString(16).padStart(2, "0"))
          .join("")
          .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    case "decimal":
      return (place) => spellDecimal(exactly(stored[place]), meaning.scale);
    case "integer": {
      const bits = stored instanceof BigInt64Array ? 64 : 32;
      return (place) => String(meaning.isUnsigned ? BigInt.asUintN(bits, BigInt(stored[place])) : stored[place]);
    }
    default: {
      const numbers = toNumbers(stored, meaning, libraries);
      if (meaning.kind === "float" || meaning.kind === "float16") return (place) => spellNumber(numbers[place]);
      return (place) => {
        if (!isDateInRange(numbers[place])) return spellNumber(numbers[place] * Infinity);
        const date = formatValue(numbers[place], "date");
        return meaning.kind === "time" ? date.slice(11) || "00:00" : date;
      };
    }
  }
}
