// Gauss-Legendre quadrature on [0, 1], which turns a Shapley value's sum over subsets into a sum over a few points.

export interface Quadrature {
  points: Float64Array;
  weights: Float64Array;
}

/**
 * How many points integrate a product of `factors` linear factors that stay within [0, 1]. Half as many as factors are
 * exact. The error also falls as exp(-2 points² / factors), so for long products far fewer leave only rounding.
 */
export function pointsFor(factors: number): number {
  return Math.max(1, Math.ceil(Math.min(factors / 2, Math.sqrt(24 * factors))));
}

/** The Legendre polynomial of a degree, and its derivative, by their recurrence. */
function legendre(degree: number, x: number): [value: number, slope: number] {
  let [before, value] = [1, x];
  for (let n = 2; n <= degree; n++) [before, value] = [value, ((2 * n - 1) * x * value - (n - 1) * before) / n];
  return [value, (degree * (x * value - before)) / (x * x - 1)];
}

/** Newton's method doubles the digits at each step, and starts with one. */
const NEWTON_STEPS = 6;

const known = new Map<number, Quadrature>();

export function gaussLegendre(count: number): Quadrature {
  const found = known.get(count);
  if (found) return found;
  const rule = { points: new Float64Array(count), weights: new Float64Array(count) };
  for (let at = 0; at < count; at++) {
    // Rounded, since JavaScript engines may differ in a cosine's last digit.
    let root = Math.fround(Math.cos((Math.PI * (at + 0.75)) / (count + 0.5)));
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const [value, slope] = legendre(count, root);
      root -= value / slope;
    }
    const [, slope] = legendre(count, root);
    rule.points[at] = (1 - root) / 2;
    rule.weights[at] = 1 / ((1 - root * root) * slope * slope);
  }
  known.set(count, rule);
  return rule;
}
