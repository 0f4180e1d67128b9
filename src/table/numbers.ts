// Numbers as people write them: either decimal mark, grouped thousands, exponents, currency, percent and units.
import { type Cell, Kind } from "./kinds";

const CURRENCY = String.raw`(?:US|AU|CA|NZ|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL`;
/** A closed list, because `2A`, `3rd` and `5k` are not the numbers 2, 3 and 5. */
const MEASURE =
  String.raw`[%‰°℃℉円元]|°[CF]|kr\.?|zł|Kč|[kmµμ]?g|lbs?|oz|[kcmnµμ]?m[²³23]?|ft|in|mi|[md][lL]|ms|s|sec|min|h|hrs?|` +
  "km/h|m/s|mph|mpg|rpm|bpm|hp|[kM]?Wh|[kM]W|[kMG]?Hz|[kKMGT]B|[hkM]?Pa|bar|psi|mmHg|kcal|kJ|dB|ppm|px|pcs|" +
  "mg/d?[lL]|mmol/[lL]|(?:second|minute|hour|day|week|month|year|yr)s?|(?<= )[LlVWAKNt]";
const DRESSED = new RegExp(
  String.raw`^([-+]?)(?:(${CURRENCY}) ?)?([-+]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][-+]?\d+)?(?: ?(${CURRENCY}|${MEASURE}))?(-?)$`,
  "u",
);
const PLAIN = /^[-+]?(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+$/;
/** Groups of two are India's lakhs and crores. */
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}([,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(?:,\d+)?$/;

function kindOf(digits: string, fitsPoint: boolean, fitsComma: boolean): Kind {
  if (fitsPoint !== fitsComma) return fitsPoint ? Kind.Point : Kind.Comma;
  if (digits.includes(".")) return Kind.PointOrThousands;
  if (digits.includes(",")) return Kind.CommaOrThousands;
  return /^0\d/.test(digits) ? Kind.Code : Kind.Whole;
}

/** `text` has its plain spelling. Adding 0 turns -0 into 0. */
export function readNumber(text: string): Cell | undefined {
  if (PLAIN.test(text)) {
    const value = Number(text) + 0;
    return Number.isFinite(value) ? { kind: text.includes(".") ? Kind.Point : Kind.Whole, value } : undefined;
  }
  // Accountants put a negative amount in brackets, with the currency inside or before them.
  const signed = text.endsWith(")") ? text.replace(/^(\p{Sc}?) ?\((.+)\)$/u, "-$1$2") : text;
  const match = DRESSED.exec(signed.replace(/[−–]/g, "-").replaceAll("’", "'"));
  if (!match) return undefined;
  const [, outerSign, currency, innerSign, digits, exponent = "", suffix, lastSign] = match;
  const sign = outerSign + innerSign + lastSign;
  const fitsPoint = WITH_POINT.test(digits);
  const fitsComma = WITH_COMMA.test(digits) || (exponent !== "" && /^\d,\d+$/.test(digits));
  // `18-` is an age band, where `18.50-` is a debit.
  if (sign.length > 1 || !(fitsPoint || fitsComma) || (lastSign && !/[.,]/.test(digits))) return undefined;

  const kind = exponent && /^\d,\d+$/.test(digits) ? Kind.Comma : kindOf(digits, fitsPoint, fitsComma);
  const withPoint = Number(sign + digits.replace(/[,' ]/g, "") + exponent) + 0;
  const withComma = Number(sign + digits.replace(/[.' ]/g, "").replace(",", ".") + exponent) + 0;
  const value = kind === Kind.Comma ? withComma : withPoint;
  const otherValue = kind === Kind.PointOrThousands || kind === Kind.CommaOrThousands ? withComma : undefined;
  if (!Number.isFinite(value) || !Number.isFinite(otherValue ?? 0)) return undefined;
  const unit = [currency, suffix?.replace(/^(lb|hr|yr|[a-z]{3,})s$/, "$1")].filter(Boolean).join(" ") || undefined;
  return { kind: kind === Kind.Code && (unit || sign) ? Kind.Whole : kind, value, otherValue, unit };
}

/** Up to this many digits make a whole number that a double holds exactly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/**
 * The common case of `readNumber`, without a pattern or an allocation: an optional minus, digits and at most one mark.
 * Stores the value and returns its kind, or returns `Kind.Text` for any other cell. The digits and the power of ten
 * are both exact, so their quotient is rounded once, just as `Number` rounds.
 */
export function readPlainNumber(cell: string, decimalComma: boolean, values: Float64Array, row: number): Kind {
  const length = cell.length;
  if (length === 0) return Kind.Text;
  const first = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let mark = -1;
  let isComma = false;
  for (let at = first; at < length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (mark < 0 && (digit === -2 || digit === -4)) {
      mark = at;
      isComma = digit === -4;
    } else return Kind.Text;
  }
  if (mark < 0) {
    if (length === first || length - first > EXACT_DIGITS) return Kind.Text;
    values[row] = first ? 0 - digits : digits;
    return length > 1 && cell.charCodeAt(0) === 48 ? Kind.Code : Kind.Whole;
  }
  const decimals = length - mark - 1;
  if (decimals === 0) return Kind.Text;
  if (length - first - 1 > EXACT_DIGITS) {
    if (isComma || length > 100) return Kind.Text;
    values[row] = Number(cell) + 0;
    return Kind.Point;
  }
  const couldGroup = decimals === 3 && mark > first && mark - first <= 3 && cell.charCodeAt(first) !== 48;
  const size = couldGroup && isComma !== decimalComma ? digits : digits / POWERS_OF_TEN[decimals];
  // Multiplying, where a branch on the sign would be mispredicted half the time.
  values[row] = size * (1 - 2 * first) + 0;
  if (couldGroup) return isComma ? Kind.CommaOrThousands : Kind.PointOrThousands;
  return isComma ? Kind.Comma : Kind.Point;
}
