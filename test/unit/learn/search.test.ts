// The fast search, held to one that tries every split and works each out from the textbook formula.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { Random } from "../../../src/base/random";
import { sortColumns } from "../../../src/learn/presort/presort";
import { midpoint } from "../../../src/learn/split/midpoint";
import { engine, subjectOf, train } from "../../support/engine";
import { makeTable, tables, toCsv } from "../../support/tables";

const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** Weight times impurity, of rows that end with their target and weight. */
function cost(rows, criterion) {
  const weight = total(rows.map((row) => row[6]));
  const around = (centre, power) => total(rows.map((row) => row[6] * Math.abs(row[5] - centre) ** power));
  if (criterion === "mse") return around(total(rows.map((row) => row[6] * row[5])) / weight, 2);
  const targets = [...new Set(rows.map((row) => row[5]))];
  if (criterion === "mae") return Math.min(...targets.map((centre) => around(centre, 1)));
  const shares = targets.map((label) => total(rows.filter((row) => row[5] === label).map((row) => row[6])) / weight);
  if (criterion === "gini") return weight * (1 - total(shares.map((share) => share * share)));
  return (
    weight * (criterion === "error" ? 1 - Math.max(...shares) : -total(shares.map((share) => share * Math.log2(share))))
  );
}

function bruteForce(all, column, { criterion, minLeaf, missing }) {
  const rows = missing === "learned" ? all : all.filter((row) => row[column] !== null);
  const values = [...new Set(rows.map((row) => row[column]))];
  const numbers = values.filter((value) => value !== null).sort((a, b) => a - b);
  const firstSides =
    column < 3
      ? [
          ...numbers.map((_, at) => numbers.slice(0, at + 1)),
          ...numbers.map((_, at) => [null, ...numbers.slice(0, at + 1)]),
        ]
      : Array.from({ length: 2 ** values.length }, (_, mask) => values.filter((_value, at) => (mask >> at) & 1));
  let best: { gain: number; highest: number } | undefined;
  for (const first of firstSides) {
    const sides = [true, false].map((side) => rows.filter((row) => first.includes(row[column]) === side));
    if (sides.some(({ length }) => length < minLeaf)) continue;
    const gain =
      (cost(rows, criterion) - total(sides.map((side) => cost(side, criterion)))) / total(all.map((row) => row[6]));
    if (!best || gain > best.gain + 1e-9) best = { gain, highest: first.at(-1) };
  }
  return best && { ...best, next: numbers[numbers.indexOf(best.highest) + 1] };
}

test("every column's best split equals the brute-force one, the lowest threshold on a tie", () => {
  const settings = fc.record({
    criterion: fc.nat(5),
    minLeaf: fc.constantFrom(1, 1, 3),
    missing: fc.constantFrom("surrogate", "learned"),
    weights: fc.constantFrom([1], [1, 2, 5], [0.3, 1.7, 12.5]),
  });
  return fc.assert(
    fc.asyncProperty(tables({ maxRows: 40 }), settings, async (table, { weights, ...setting }) => {
      const criteria = table.options.task === "regression" ? ["mse", "mae"] : ["gini", "entropy", "error"];
      const options = { ...table.options, ...setting, criterion: criteria[setting.criterion % criteria.length] };
      const rows = table.rows.map((row, at) => [...row, weights[at % weights.length]]);
      const subject = subjectOf(toCsv([...table.header, "w"], rows), {
        ...options,
        weights: weights.length > 1 ? "w" : undefined,
      });
      const { splits } = await engine.call("rankColumns", { subject });
      // Ordering levels finds the best grouping only when any size of side is allowed, as in rpart.
      for (const column of options.minLeaf === 1 ? [0, 1, 2, 3, 4] : [0, 1, 2]) {
        const expected = bruteForce(rows, column, options);
        const found = splits.find((split) => split.column === table.header[column]);
        expect(found === undefined).toBe(expected === undefined);
        if (!expected) continue;
        expect(found.gain).toBeCloseTo(expected.gain, 8);
        if (column < 3)
          expect(found.threshold).toBe(expected.next === undefined ? null : midpoint(expected.highest, expected.next));
      }
    }),
    { numRuns: 300 },
  );
});

test.each([
  [0, "mse"],
  [2, "gini"],
  [3, "entropy"],
  [6, "gini"],
  [3, "error"],
])(
  "with %i classes and %s, the builder's shortcuts choose what the full ranking puts first",
  async (classes, criterion) => {
    const { csv, options } = makeTable({ seed: classes, rows: 6000, classes, spread: 200, gaps: true });
    const subject = subjectOf(csv, { ...options, criterion, maxDepth: 5 });
    const { nodes } = (await engine.call("train", { subject })).model;
    expect(nodes.length).toBeGreaterThan(15);
    for (const [node, { split, rows }] of nodes.entries()) {
      if (!split) continue;
      const ranking = await engine.call("rankColumns", { subject, node });
      const [best, ...tied] = ranking.splits.filter(({ rank }) => rank === 1);
      expect([ranking.node.rows, best.column, best.threshold, best.categories]).toEqual([
        rows,
        split.column,
        split.threshold,
        split.categories,
      ]);
      expect(tied.map(({ column }) => column)).toEqual(split.tiedWith ?? []);
    }
  },
);

test("columns sort by value with the missing last, and each new value is flagged", () => {
  const kinds = [
    fc.double(),
    fc.integer({ min: -50, max: 50 }).map((whole) => whole / 100),
    fc.integer({ min: -300, max: 300 }).map((whole) => 1.7e12 + whole),
    fc.integer({ min: 0, max: 300 }).map((step) => -1 - step * Number.EPSILON),
  ];
  const columns = fc.oneof(
    ...kinds.map((kind) =>
      fc.array(fc.option(kind, { nil: Number.NaN }), { minLength: 1, maxLength: 400, size: "max" }),
    ),
  );
  return fc.assert(
    fc.asyncProperty(columns, async (given) => {
      const values = Float64Array.from(given, (value) =>
        Math.abs(value) === Number.POSITIVE_INFINITY ? 1 : value + 0,
      );
      const [order] = await sortColumns([{ type: "number", values }], inlineExecutor());
      const sorted = values.toSorted();
      expect(Float64Array.from(order, (entry) => values[entry >> 2])).toEqual(sorted);
      const flags = Array.from(sorted, (value, at) => 2 * +Number.isNaN(value) + +!Object.is(value, sorted[at - 1]));
      expect(Array.from(order, (entry) => entry & 3)).toEqual(flags);
    }),
    { numRuns: 200 },
  );
});

test.each([
  [5.5, 5.6, 5.55],
  [0.1, 0.2, 0.15],
  [1.0000000000000002, 1.0000000000000004, 1.0000000000000002],
  [1.2e308, 1.6e308, 1.4e308],
  [-1, 1, 0],
])("the threshold between %d and %d is %d", (below, above, threshold) => {
  expect(midpoint(below, above)).toBe(threshold);
});

test("many levels that pair up four classes are grouped by the pairs", async () => {
  const rows = Array.from({ length: 400 }, (_, at) => [
    `shop${at % 40}`,
    `class${(at % 2) * 2 + (Math.floor(at / 40) % 2)}`,
  ]);
  const { nodes } = await train(toCsv(["shop", "y"], rows), { criterion: "entropy", prune: "none", folds: 0 });
  expect(nodes[0].split.gain).toBeCloseTo(1, 12);
});

test("classification error does not peel a large flat node one row at a time", async () => {
  const random = new Random(1);
  const rows = Array.from({ length: 4000 }, (_, at) => [at + 0.5, at % 10 === 5 ? "rare" : "usual", random.below(2)]);
  const { nodes } = await train(toCsv(["x", "y", "z"], rows), {
    target: "y",
    criterion: "error",
    maxDepth: 1,
    prune: "none",
    folds: 0,
  });
  expect(nodes.map(({ rows: count }) => count)).toEqual([4000, 2000, 2000]);
});

test("a threshold is its neighbours' midpoint to 15 digits, whatever their size and length", () => {
  const decimals = fc
    .tuple(fc.integer(), fc.integer({ min: -14, max: 4 }))
    .map(([digits, power]) => Number(`${digits}e${power}`));
  const values = fc.oneof(decimals, fc.double({ noNaN: true, noDefaultInfinity: true }));
  fc.assert(
    fc.property(values, values, (a, b) => {
      const [below, above] = [Math.min(a, b), Math.max(a, b)];
      const middle = Number((below / 2 + above / 2).toPrecision(15));
      expect(midpoint(below, above)).toBe(below <= middle && middle < above ? middle : below);
    }),
    { numRuns: 5000 },
  );
});
