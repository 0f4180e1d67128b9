// Neighbours and short spellings of floating-point numbers, for putting a threshold exactly where a library has it.

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** The largest float32 below a finite one. */
export function float32Below(value: number): number {
  if (value === 0) return -(2 ** -149);
  single[0] = value;
  singleBits[0] += value > 0 ? -1 : 1;
  return single[0];
}

/** The powers of ten that a double holds exactly, so that dividing by one rounds as reading a decimal does. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The shortest decimal that rounds to the same float32: 0.1 for 0.10000000149011612. */
export function shortFloat32(value: number): number {
  const exact = Math.fround(value);
  if (exact === 0 || !Number.isFinite(exact)) return exact + 0;
  const wholeDigits = Math.floor(Math.log10(Math.abs(exact))) + 1;
  // Any decimal of up to six digits survives float32, and nine digits tell all of them apart.
  for (let digits = 6; digits <= 9; digits++) {
    const scale: number | undefined = POWERS[digits - wholeDigits];
    const short = scale ? Math.round(exact * scale) / scale : Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
  return exact;
}
