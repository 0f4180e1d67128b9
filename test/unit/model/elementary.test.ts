import fc from "fast-check";
import { expect, test } from "vitest";
import { exp, log, log1p, log2, log10 } from "../../../src/base/elementary";

const positive = fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true });
/** Doubles are mostly huge or tiny, and most real values are neither. */
const between = (min: number, max: number) => fc.integer({ min: min * 1e6, max: max * 1e6 }).map((n) => n / 1e6);
const special = fc.constantFrom(0, -1, -2, 1, NaN, Infinity, -Infinity);

test.each([
  ["log", log, [positive, between(0, 4)]],
  ["log2", log2, [positive, between(0, 4)]],
  ["log10", log10, [positive, between(0, 4)]],
  ["log1p", log1p, [positive, between(-1, 4)]],
  ["exp", exp, [between(-750, 712), between(-2, 2)]],
] as const)("%s is Math's, but for the last bits", (name, ours, values) => {
  const isClose = (a: number, b: number) =>
    Object.is(a, b) || Math.abs(a - b) <= Math.max(2 * Number.EPSILON * Math.abs(b), Number.MIN_VALUE);
  fc.assert(
    fc.property(fc.oneof(special, ...values), (x) => isClose(ours(x), Math[name](x))),
    { numRuns: 5000 },
  );
});

test("logarithms of whole powers are whole", () => {
  for (let power = -1074, x = Number.MIN_VALUE; power < 1024; power++, x *= 2) expect(log2(x)).toBe(power);
  for (let power = -22; power <= 22; power++) expect(log10(Number(`1e${power}`))).toBe(power);
});
