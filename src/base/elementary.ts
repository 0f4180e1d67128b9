// Logarithms and powers that give the same bits everywhere. JavaScript leaves the last bit of `Math.log` and `Math.exp`
// to the engine, and Node and Chromium differ in up to a tenth of all values, which would show in a saved tree.
// These use only arithmetic, with the methods and coefficients of fdlibm, and are within one unit in the last place.

const float = new Float64Array(1);
/** The float's two halves. The second has its sign, its exponent and the first 20 bits of its fraction. */
const words = new Int32Array(float.buffer);

/** Each constant is split so that multiplying its first part loses no bits. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const PER_LN2_HIGH = 1.4426950407214463;
const PER_LN2_LOW = 1.6751713164886512e-10;
const LOG10_2_HIGH = 0.30102999566361177;
const LOG10_2_LOW = 3.694239077158931e-13;

const LEAST_NORMAL = 2.2250738585072014e-308;
const TWO_TO_54 = 18014398509481984;
/** Added to a fraction's first bits, this carries into the exponent from √2 on. */
const CARRY_AT_ROOT_2 = 0x95f64;

/** 2^k is at k + 600. Two of them multiply to any power that a float can hold. */
const powersOfTwo = new Float64Array(1201);
for (let at = 0, power = 2.409919865102884e-181; at < powersOfTwo.length; at++, power *= 2) powersOfTwo[at] = power;

function timesTwoTo(x: number, k: number): number {
  return x * powersOfTwo[(k >> 1) + 600] * powersOfTwo[k - (k >> 1) + 600];
}

/** The k for which a positive x is m × 2^k, with m just below 2 at most, or with `carry` just below √2. */
function exponentOf(x: number, carry: number): number {
  float[0] = x < LEAST_NORMAL ? x * TWO_TO_54 : x;
  return ((words[1] + carry) >> 20) - (x < LEAST_NORMAL ? 1023 + 54 : 1023);
}

/** With s = f / (2 + f), ln(1 + f) is 2s + s × this. */
function logSeries(s: number): number {
  const z = s * s;
  const w = z * z;
  const odd = 0.6666666666666735 + w * (0.2857142874366239 + w * (0.1818357216161805 + w * 0.14798198605116586));
  return z * odd + w * (0.3999999999940942 + w * (0.22222198432149784 + w * 0.15313837699209373));
}

export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const k = exponentOf(x, CARRY_AT_ROOT_2);
  const f = timesTwoTo(x, -k) - 1;
  const s = f / (2 + f);
  const series = logSeries(s);
  if (f > -0.29 && f < 0.38) return k * LN2_HIGH - (s * (f - series) - k * LN2_LOW - f);
  // Far from 1, taking out the square first keeps the last bit.
  const halfSquare = 0.5 * f * f;
  return k * LN2_HIGH - (halfSquare - (s * (halfSquare + series) + k * LN2_LOW) - f);
}

/** Exact for powers of two. */
export function log2(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log2(x);
  const k = exponentOf(x, CARRY_AT_ROOT_2);
  const f = timesTwoTo(x, -k) - 1;
  const s = f / (2 + f);
  const halfSquare = 0.5 * f * f;
  // The first 21 bits of the leading terms, which the next product then holds exactly.
  const spread = (f - halfSquare) * 4294967297;
  const high = spread - (spread - (f - halfSquare));
  const low = f - high - halfSquare + s * (halfSquare + logSeries(s));
  const leading = high * PER_LN2_HIGH;
  const total = k + leading;
  return (low + high) * PER_LN2_LOW + low * PER_LN2_HIGH + (k - total + leading) + total;
}

/** Exact for powers of ten. */
export function log10(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log10(x);
  const exponent = exponentOf(x, 0);
  // Both parts get one sign, so that neither cancels the other.
  const k = exponent < 0 ? exponent + 1 : exponent;
  return k * LOG10_2_LOW + Math.LOG10E * log(timesTwoTo(x, -k)) + k * LOG10_2_HIGH;
}

/** ln(1 + x), with what the addition rounds away put back. */
export function log1p(x: number): number {
  const sum = 1 + x;
  return sum > 0 && sum < Infinity ? log(sum) + (x - (sum - 1)) / sum : Math.log1p(x);
}

/** With x = k ln 2 + r, e^x is 2^k e^r. */
export function exp(x: number): number {
  if (!(x > -746 && x < 710)) return Math.exp(x);
  if (x === 1) return Math.E;
  const k = (x * Math.LOG2E + (x < 0 ? -0.5 : 0.5)) | 0;
  const high = x - k * LN2_HIGH;
  const low = k * LN2_LOW;
  const r = high - low;
  const z = r * r;
  const tail = 0.00006613756321437934 + z * (-0.0000016533902205465252 + z * 4.1381367970572385e-8);
  const c = r - z * (0.16666666666666602 + z * (-0.0027777777777015593 + z * tail));
  return timesTwoTo(1 - (low - (r * c) / (2 - c) - high), k);
}
