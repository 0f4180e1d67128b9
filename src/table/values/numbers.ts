// Numbers as people write them: either decimal mark, grouped thousands, exponents, currency, percent and units.
import { type Cell, Kind, type Notation } from "./kinds";

const CURRENCY = String.raw`(?:US|AU|CA|NZ|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|(?:kr|R[sp])\.?`;
/** A closed list, because `2A` and `3rd` are not the numbers 2 and 3. */
const MEASURE =
  "[%‰°℃℉円元]|°[CF]|zł|Kč|[kmµμ]?g|lbs?|oz|[kcmnµμ]?m[²³23]?|ft|in|mi|[md][lL]|ms|s|sec|min|h|hrs?|" +
  "km/h|m/s|mph|mpg|rpm|bpm|hp|[kM]?Wh|[kM]W|[kMG]?Hz|[kKMGT]B|[hkM]?Pa|bar|psi|mmHg|kcal|kJ|dB|ppm|px|pcs|" +
  "mg/d?[lL]|mmol/[lL]|(?:second|minute|hour|day|week|month|year|yr)s?|(?<= )[LlVWAKNt]";
const DRESSED = new RegExp(
  String.raw`^([-+]?) ?(?:(${CURRENCY}) ?)?([-+]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][-+]?\d+)?(?: ?(${CURRENCY}|${MEASURE}))?(-?)$`,
  "u",
);
const PLAIN = /^[-+]?(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+$/;
/** Groups of two are India's lakhs and crores. */
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}([,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(?:,\d+)?$/;

/** Up to this many digits make a whole number that a double holds exactly. */
const EXACT_DIGITS = 15;

function kindOf(digits: string, fitsPoint: boolean, fitsComma: boolean): Kind {
  if (fitsPoint !== fitsComma) return fitsPoint ? Kind.Point : Kind.Comma;
  if (digits.includes(".")) return Kind.PointOrThousands;
  if (digits.includes(",")) return Kind.CommaOrThousands;
  if (/^0\d/.test(digits)) return Kind.Code;
  return digits.length > EXACT_DIGITS && Number(digits) > Number.MAX_SAFE_INTEGER ? Kind.Rounded : Kind.Whole;
}

/** Adding 0 turns -0 into 0. */
function readAmount(text: string): Cell | undefined {
  if (PLAIN.test(text)) {
    const value = Number(text) + 0;
    return Number.isFinite(value) ? { kind: text.includes(".") ? Kind.Point : Kind.Whole, value } : undefined;
  }
  // Accountants put a negative amount in brackets, with the currency inside or before them.
  const signed = text.endsWith(")") ? text.replace(/^(\p{Sc}?) ?\((.+)\)$/u, "-$1$2") : text;
  const match = DRESSED.exec(/[−–’]/.test(signed) ? signed.replace(/[−–]/g, "-").replaceAll("’", "'") : signed);
  if (!match) return undefined;
  const [, outerSign, currency, innerSign, digits, exponent = "", suffix, lastSign] = match;
  const sign = outerSign + innerSign + lastSign;
  const fitsPoint = WITH_POINT.test(digits);
  const fitsComma = WITH_COMMA.test(digits) || (exponent !== "" && /^\d,\d+$/.test(digits));
  // `18-` is an age band, where `18.50-` is a debit.
  if (sign.length > 1 || !(fitsPoint || fitsComma) || (lastSign && !/[.,]/.test(digits))) return undefined;

  // `$5m` is five million.
  if (currency && /^[mtK]$|^mm$/.test(suffix)) return undefined;
  const kind = exponent && /^\d,\d+$/.test(digits) ? Kind.Comma : kindOf(digits, fitsPoint, fitsComma);
  const valueWith = (mark: "." | ","): number => {
    const plain = mark === "." ? digits.replace(/[,' ]/g, "") : digits.replace(/[.' ]/g, "").replace(",", ".");
    return Number(sign + plain + exponent) + 0;
  };
  const value = valueWith(kind === Kind.Comma ? "," : ".");
  const otherValue = kind === Kind.PointOrThousands || kind === Kind.CommaOrThousands ? valueWith(",") : undefined;
  if (!Number.isFinite(value) || !Number.isFinite(otherValue ?? 0)) return undefined;
  const measure = suffix?.replace(/^(lb|hr|yr|[a-z]{3,})s$/, "$1");
  const unit = currency && measure ? `${currency} ${measure}` : (currency ?? measure);
  return { kind: kind === Kind.Code && (unit || sign) ? Kind.Whole : kind, value, otherValue, unit };
}

const POWERS: [RegExp, number][] = [
  [/^(?:k|thousand|tsd)/i, 3],
  [/^(?:b|mrd)/i, 9],
  [/^m/i, 6],
  [/^t/i, 12],
];
/** Without a currency, `5m` is a length and `300 K` a temperature. */
const SCALED = /^(.*\d)([kKMB]| ?(?:thousand|million|billion|trillion|bn|(?:Tsd|Mio|Mrd)\.?))()$/;
const SCALED_MONEY =
  /^(.*\d) ?([kmbt]|mm|[mbt]n|(?:tsd|mio|mrd)\.?|thousand|million|billion|trillion)(\)| ?\p{Sc}| [A-Z]{3}|)$/iu;
const HAS_CURRENCY = new RegExp(CURRENCY, "u");
const BOUNDED = /^([<>]=?|[≤≥]) ?(.+)$/;
/** Eurostat's flags, and footnote marks. */
const FLAGGED = /^(.*[\d%])(?: [bcdefnprsuz]{1,3}| ?\([bcdeprsu]\)| ?[*†‡]{1,3}| ?\[\w{1,2}\])$/;

/** In decimal, so that 1.1 million is exact. */
function shifted(value: number, power: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Number(`${digits}e${Number(exponent) + power}`);
}

function changed(cell: Cell | undefined, notation: Notation, change: (value: number) => number): Cell | undefined {
  if (!cell || !Number.isFinite(change(Math.max(Math.abs(cell.value), Math.abs(cell.otherValue ?? 0)))))
    return undefined;
  const kind = cell.kind === Kind.Code ? Kind.Whole : cell.kind;
  return {
    ...cell,
    kind,
    notation,
    value: change(cell.value) + 0,
    otherValue: cell.otherValue && change(cell.otherValue),
  };
}

function readScaled(text: string): Cell | undefined {
  const [, amount, word, rest] = (HAS_CURRENCY.test(text) ? SCALED_MONEY : SCALED).exec(text) ?? [];
  const power = word && POWERS.find(([pattern]) => pattern.test(word.trim()))?.[1];
  return power ? changed(readAmount(amount + rest), "scale", (value) => shifted(value, power)) : undefined;
}

/** A value beyond a limit lies just past it, so that it stays in order with the limit itself: `<0.5` is 0.4999. */
function readBounded(text: string): Cell | undefined {
  const [, sign, limit] = BOUNDED.exec(text) ?? [];
  if (!sign) return undefined;
  const side = sign === "<" ? -1 : sign === ">" ? 1 : 0;
  return changed(readAmount(limit) ?? readScaled(limit), "bound", (value) => {
    const step = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 3);
    return Number((value + side * step).toPrecision(EXACT_DIGITS));
  });
}

/** `text` has its plain spelling. */
export function readNumber(text: string): Cell | undefined {
  const amount = readAmount(text);
  // Most text is spared the other patterns.
  if (amount || !/^(?:\P{L}|[A-Z]{1,3} ?[\p{Sc}\d])/u.test(text)) return amount;
  const flagged = FLAGGED.exec(text);
  return flagged ? changed(readAmount(flagged[1]), "flag", (value) => value) : (readBounded(text) ?? readScaled(text));
}

/** Excel's accounting format writes zero as `$ -`. */
export function readAccountingZero(text: string): Cell | undefined {
  const match = /^(?:(\p{Sc}) ?-|- ?(\p{Sc}))$/u.exec(text);
  return match ? { kind: Kind.Whole, value: 0, otherValue: undefined, unit: match[1] ?? match[2] } : undefined;
}

const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
enum Char {
  Comma = 44,
  Minus = 45,
  Point = 46,
  Zero = 48,
}
/** Programs write these: seventeen digits, or an exponent. */
const LONG_FORM = /^-?\d+(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]?\d+)$/;

function readLongForm(cell: string, values: Float64Array, row: number): Kind {
  if (cell.length > 100 || !LONG_FORM.test(cell)) return Kind.Text;
  values[row] = Number(cell) + 0;
  if (!Number.isFinite(values[row])) return Kind.Text;
  return cell.includes(".") ? Kind.Point : Kind.Whole;
}

/**
 * The common case of `readNumber`, without a pattern or an allocation: an optional minus, digits and at most one mark.
 * Stores the value and returns its kind, or returns `Kind.Text` for any other cell. The digits and the power of ten
 * are both exact, so their quotient is rounded once, just as `Number` rounds. The sign enters by arithmetic, as a
 * branch on it would be mispredicted half the time.
 */
export function readPlainNumber(cell: string, decimalComma: boolean, values: Float64Array, row: number): Kind {
  const length = cell.length;
  if (length === 0) {
    values[row] = NaN;
    return Kind.Empty;
  }
  const first = +(cell.charCodeAt(0) === Char.Minus);
  if (length - first > EXACT_DIGITS) return readLongForm(cell, values, row);
  let digits = 0;
  let next = 0;
  let at = first;
  for (; at < length; at++) {
    next = cell.charCodeAt(at) - Char.Zero;
    if (next >>> 0 > 9) break;
    digits = digits * 10 + next;
  }
  const wholeDigits = at - first;
  if (at === length) {
    if (wholeDigits === 0) return Kind.Text;
    values[row] = digits * (1 - 2 * first) + 0;
    return length > 1 && cell.charCodeAt(0) === Char.Zero ? Kind.Code : Kind.Whole;
  }
  const decimals = length - ++at;
  if (decimals === 0 || (next !== Char.Point - Char.Zero && next !== Char.Comma - Char.Zero))
    return readLongForm(cell, values, row);
  const isComma = next === Char.Comma - Char.Zero;
  for (; at < length; at++) {
    next = cell.charCodeAt(at) - Char.Zero;
    if (next >>> 0 > 9) return readLongForm(cell, values, row);
    digits = digits * 10 + next;
  }
  const couldGroup = decimals === 3 && wholeDigits >= 1 && wholeDigits <= 3 && cell.charCodeAt(first) !== Char.Zero;
  const size = couldGroup && isComma !== decimalComma ? digits : digits / POWERS_OF_TEN[decimals];
  values[row] = size * (1 - 2 * first) + 0;
  if (couldGroup) return isComma ? Kind.CommaOrThousands : Kind.PointOrThousands;
  return isComma ? Kind.Comma : Kind.Point;
}
