// Whether two samples differ by more than chance, and by enough to matter.

import { sum } from "../../base/numbers";

/** The chance of any false alarm in one report, however many things it tests. */
const FALSE_ALARMS = 0.001;
/** The usual bar for a population stability index. It is a share of 50% becoming 65%, or a mean moving 0.3 deviations. */
export const LEAST_PSI = 0.1;

export interface Part {
  hits: number;
  rows: number;
}

/** Half the G statistic of two shares. By Chernoff's bound, chance reaches it with a probability of about `exp(-it)`. */
export function surprise(a: Part, b: Part): number {
  const pooled = (a.hits + b.hits) / (a.rows + b.rows);
  const term = (seen: number, expected: number): number =>
    seen > 0 && expected > 0 ? seen * Math.log(seen / expected) : 0;
  return sum([a, b].map(({ hits, rows }) => term(hits, rows * pooled) + term(rows - hits, rows * (1 - pooled))));
}

/** The surprise that one of so many tests must reach. */
export function surpriseNeeded(tests: number): number {
  return Math.log(Math.max(1, tests) / FALSE_ALARMS);
}

/** `Σ (now − before) ln(now / before)` over the bins' shares. Each bin is given half a row of the smaller sample. */
export function stabilityIndex(before: ArrayLike<number> & Iterable<number>, now: typeof before): number {
  const [thenRows, nowRows] = [sum(before), sum(now)];
  const floor = 0.5 / Math.min(thenRows, nowRows);
  const terms = Array.from(before, (count, bin) => {
    const [a, b] = [count / thenRows, now[bin] / nowRows];
    return (b - a) * Math.log(Math.max(floor, b) / Math.max(floor, a));
  });
  return sum(terms);
}
