import { expect, test } from "vitest";
import { scoringPlan } from "../../../src/analysis/evaluate";
import { Random } from "../../../src/base/random";
import { evaluationName } from "../../../src/model/words";
import { copiedFlips, days, foldsOf, trainerOf, visits } from "../../support/dependent-tables";
import { engine, subjectOf, train } from "../../support/engine";
import { toCsv } from "../../support/tables";

const withTuning = (folds) => folds.flatMap((fold) => [fold, ...fold.tuning]);
const WAYS = [{}, { folds: 3, seed: 5 }, { holdout: 0.3 }];

function onBothSides({ training, heldOut }, keyOf) {
  const learned = new Set(training.map(keyOf));
  return heldOut.map(keyOf).filter((key) => learned.has(key));
}

test.each(WAYS)("no group is on both sides of a fold, for the score or the size: %o", async (way) => {
  const { csv, rows } = visits();
  const folds = await foldsOf(csv, { group: "customer", ...way });
  expect(folds.every(({ tuning }) => tuning.length >= 3)).toBe(true);
  for (const fold of withTuning(folds)) expect(onBothSides(fold, (row) => rows[row][0])).toEqual([]);
  for (const { training, heldOut } of folds) {
    expect(training.length + heldOut.length).toBe(rows.length);
    expect(Math.abs(heldOut.length / rows.length - (way.holdout ?? 1 / folds.length))).toBeLessThan(0.02);
  }
});

test("groups that hold a rare class are spread over the folds, and a row with no group is its own", async () => {
  const rows = Array.from({ length: 600 }, (_, at) => [
    at < 500 ? at >> 2 : null,
    at / 7,
    at % 100 === 0 && at < 500 ? "p" : "q",
  ]);
  for (const { heldOut } of await foldsOf(toCsv(["id", "x", "y"], rows), { group: "id" })) {
    expect(heldOut.filter((row) => rows[row][2] === "p")).toHaveLength(1);
    expect(Math.abs(heldOut.length - 120)).toBeLessThan(4);
  }
});

test.each(WAYS)("every scored row is later than all that were learned from: %o", async (way) => {
  const { header, rows: all } = days();
  // Three rows a day, out of order.
  const rows = all.map((row, at) => row.with(0, all[(at * 7) % 120][0]));
  const folds = await foldsOf(toCsv(header, rows), { time: "day", ...way });
  expect(folds).toHaveLength(way.holdout ? 1 : (way.folds ?? 5));
  for (const { training, heldOut } of withTuning(folds)) {
    const [learned, scored] = [training, heldOut].map((some) => some.map((row) => rows[row][0]).sort());
    expect(learned.at(-1) < scored[0]).toBe(true);
  }
});

test("with a group and a time, the scored rows are both later and of unseen groups", async () => {
  const { header, rows: all } = visits();
  const rows = all.map((row, at) => [2000 + (at % 12), ...row]);
  const folds = await foldsOf(toCsv(["year", ...header], rows), { time: "year", group: "customer" });
  expect(folds).toHaveLength(5);
  for (const fold of folds) {
    expect(onBothSides(fold, (row) => rows[row][1])).toEqual([]);
    const [learned, scored] = [fold.training, fold.heldOut].map((some) => some.map((row) => rows[row][0]));
    expect(Math.max(...learned)).toBeLessThan(Math.min(...scored));
  }
});

test("a fold that learns from one period still chooses a size", async () => {
  const { header, rows } = days({ step: 0 });
  const quarters = rows.map((row, at) => row.with(0, `2022Q${1 + (at % 2)}`));
  const { evaluation } = await train(toCsv(header, quarters), { time: "day" });
  expect([evaluation.method, evaluation.rows]).toEqual(["validation-split", 180]);
  expect(evaluation.r2).toBeGreaterThan(0.8);
});

test.each([
  [visits(), { group: "customer" }, "5-fold cross-validation grouped by customer"],
  [visits(), { group: "customer", holdout: 0.2 }, "held-out rows grouped by customer"],
  [visits(), { group: "customer", ensemble: "forest", trees: 5 }, "5-fold cross-validation grouped by customer"],
  [days(), { time: "day", ensemble: "bagging", trees: 5 }, "5-fold forward validation by day"],
  [days(), { time: "day", holdout: 0.2 }, "latest rows by day"],
])(
  "the score names its method, and does not depend on the rows' order: %#",
  async ({ csv, header, rows }, options, name) => {
    const { evaluation, columns } = await train(csv, options);
    expect(evaluationName(evaluation)).toBe(name);
    expect(columns.map((column) => column.name)).not.toContain("customer");
    if (!options.ensemble)
      expect((await train(toCsv(header, rows.toReversed()), options)).evaluation).toEqual(evaluation);
  },
);

test("the size curve and the comparison go by the groups", async () => {
  const subject = subjectOf(visits({ customers: 20 }).csv, { group: "customer", folds: 2 });
  expect((await engine.call("sizeCurve", { subject })).method.group).toBe("customer");
  const { method, contenders } = await engine.call("compare", { subject });
  expect(method.group).toBe("customer");
  // Folds at random score over 0.9.
  expect(Math.max(...contenders.map(({ result }) => result?.score ?? 0))).toBeLessThan(0.5);
});

test.each([
  [{ group: "y" }, /"y" cannot be both the target and the group/],
  [{ group: "same" }, /fewer than two different values, so no group/],
  [{ time: "same" }, /no row is later/],
  [{ time: "word" }, /"word" holds text/],
  [{ group: "wrd" }, /Did you mean "word"/],
])("%o is refused", (options, message) =>
  expect(train("same,word,x,y\n1,a,1.5,p\n1,b,2.5,q\n1,a,3.5,p\n", options)).rejects.toThrow(message),
);

test("rows with no time are left out, with a notice", async () => {
  const { notices, model } = await engine.call("train", {
    subject: subjectOf(`${days().csv},1.5,2.5\n`, { time: "day" }),
  });
  expect(notices.find(({ kind }) => kind === "no-time").lines).toEqual([362]);
  expect(model.nodes[0].rows).toBe(360);
});

test.each(WAYS)("copies stay on one side, whatever their weights: %o", async (way) => {
  const folds = await foldsOf(copiedFlips().csv, { weights: "w", prune: "none", ...way });
  for (const fold of withTuning(folds)) expect(onBothSides(fold, (row) => Math.floor(row / 3))).toEqual([]);
  expect(folds[0].heldOut.length / 600).toBeCloseTo(way.holdout ?? 1 / folds.length, 1);
});

test.each([
  [{}, {}],
  [{}, { prune: "cv" }],
  [{ values: 40 }, { prune: "none" }],
  [{}, { ensemble: "forest", trees: 10 }],
  [{}, { ensemble: "stack", trees: 5, folds: 2 }],
])("copied coin flips score as a coin does: %o %o", async (shape, options) => {
  const { evaluation } = await train(copiedFlips(shape).csv, { weights: "w", ...options });
  expect(evaluation.accuracy).toBeLessThan(0.6);
  expect(evaluation.copies).toBeGreaterThan(350);
});

test("equal rows can be taken for separate cases", async () => {
  const { evaluation } = await train(copiedFlips().csv, { ignore: ["w"], prune: "none", splitCopies: true });
  expect(evaluation.accuracy).toBeGreaterThan(0.9);
});

test("with a few copies a forest is still scored out of bag, by trees that drew none of them", async () => {
  const [single, copied] = [copiedFlips({ count: 900, times: 1 }), copiedFlips({ seed: 2, count: 40, times: 2 })];
  const csv = toCsv(single.header, [...single.rows, ...copied.rows]);
  const subject = subjectOf(csv, { ignore: ["w"], ensemble: "bagging", trees: 40 });
  expect((await engine.call("outline", { subject })).model.evaluation.method).toBe("out-of-bag");
  const filter = { scores: "evaluation", actual: 0, predicted: 1 };
  const { rows } = await engine.call("listRows", { subject, filter, offset: 0, limit: 500 });
  // About 20 are expected. A tree that drew the twin would nearly always be right.
  expect(rows.filter(({ row }) => row >= 900).length).toBeGreaterThan(10);
});

test.each([
  ["two small columns", (random) => [random.below(3), random.below(4)], (a, b) => (a + b) % 2, 0],
  ["two small columns and noise", (random) => [random.below(3), random.below(4)], (a, b) => (a + b) % 2, 0.2],
  ["one column of many levels", (random) => [`k${random.below(100)}`, 1], (a) => a.slice(1) % 2, 0.1],
  [
    "columns that repeat one another",
    (random) => Array(4).fill(`k${random.below(20)}`),
    (a) => +(a.slice(1) % 3 === 0),
    0,
  ],
])("where %s allow few rows, repeats are no copies", async (_, featuresOf, classOf, noise) => {
  const random = new Random(3);
  const rows = Array.from({ length: 1500 }, () => {
    const features = featuresOf(random);
    return [...features, classOf(...features) ^ (random.below(100) < 100 * noise) ? "p" : "q"];
  });
  const { evaluation } = await train(toCsv([..."abcd".slice(0, rows[0].length - 1), "y"], rows), { prune: "none" });
  expect(evaluation.accuracy).toBeGreaterThan(0.97 - noise);
  expect(evaluation.copies).toBeUndefined();
});

test("a very large table's held-out halves choose each other's size, with groups whole, but not under a time", async () => {
  const random = new Random(1);
  const rows = Array.from({ length: 100_000 }, (_, at) => [at >> 2, at, random.below(1000), random.below(2)]);
  const csv = toCsv(["customer", "day", "x", "y"], rows);
  const planOf = async (asked) => {
    const { trainer, options } = await trainerOf(csv, asked);
    return scoringPlan(trainer, options)[0];
  };
  const folds = await planOf({ group: "customer" });
  expect(folds.map(({ training }) => training.sizedOn)).toEqual([folds[1].heldOut, folds[0].heldOut]);
  const parts = [folds[0].training.rows, folds[0].heldOut, folds[1].heldOut];
  const customers = parts.flatMap((part) => [...new Set(part.map((row) => rows[row][0]))]);
  expect([customers.length, new Set(customers).size]).toEqual([25_000, 25_000]);
  expect((await planOf({ time: "day" })).map(({ training }) => training.sizedOn)).toEqual([undefined]);
});
