import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { claims } from "../../support/dependent-tables";
import { engine, predict, subjectOf, textSource, train } from "../../support/engine";
import { toCsv } from "../../support/tables";

const HEADER = ["tenure", "plan", "spend", "noise", "churn"];

/** New customers on the monthly plan leave. */
function customers(seed, count = 1500) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const [tenure, plan] = [random.below(72), ["monthly", "yearly", "free"][random.below(3)]];
    const risk = tenure < 12 ? (plan === "monthly" ? 85 : 40) : plan === "monthly" ? 30 : 5;
    const spend = random.below(10) ? 0 : random.below(900) / 4;
    return [
      tenure,
      plan,
      spend,
      random.below(20) ? random.below(1e4) / 8 : null,
      random.below(100) < risk ? "yes" : "no",
    ];
  });
}

const csvOf = (rows) => toCsv(HEADER, rows);
const changed = (column, change, rows = customers(2)) =>
  csvOf(rows.map((row, at) => row.with(HEADER.indexOf(column), change(row[HEADER.indexOf(column)], at))));
const fileOf = (model) => textSource(JSON.stringify(model), "model.tree.json");
const call = (method, model, csv) =>
  engine.call(method, { subject: { modelFile: fileOf(model) }, input: { source: textSource(csv) } });
const warned = async (model, csv) =>
  (await call("predict", model, csv)).notices.filter(({ kind }) => kind === "shifted-column");

const OPTIONS = { prune: "none", maxLeaves: 4 };
const model = await train(csvOf(customers(1)), OPTIONS);
const unprofiled = { ...model, profile: undefined };

test("each node's rows and rate are those of the new table, beside the training rows'", async () => {
  const rows = customers(2);
  const { nodes, leaves, scores, status } = await call("check", model, csvOf(rows));
  const figures = (all, some) => ({
    rows: some.length,
    share: some.length / all.length,
    rate: expect.closeTo(some.filter((row) => row[4] === "yes").length / some.length, 12),
  });
  const isNew = ([tenure]) => tenure <= model.nodes[0].split.threshold;
  expect(model.nodes[0].split.column).toBe("tenure");
  expect(nodes[1]).toEqual({
    label: "yes",
    before: figures(customers(1), customers(1).filter(isNew)),
    now: figures(rows, rows.filter(isNew)),
    shareMoved: false,
    rateMoved: false,
  });
  expect(leaves.map(({ leaf }) => leaf)).toEqual(model.nodes.flatMap(({ split }, id) => (split ? [] : id)));
  expect(leaves.reduce((total, { now }) => total + now.rows, 0)).toBe(1500);
  const right = (await predict(model, csvOf(rows))).filter((label, at) => label === rows[at][4]);
  expect([scores.accuracy, status]).toEqual([right.length / 1500, "holds"]);
});

test.each([
  ["a profile", model],
  ["only its nodes", unprofiled],
])("with %s, the same distribution raises no alarm in a table of any size", async (_, saved) => {
  for (let seed = 2; seed < 42; seed++) {
    const csv = csvOf(customers(seed, [1, 5, 30, 200, 2000][seed % 5]));
    const { shifted, status, nodes } = await call("check", saved, csv);
    expect([shifted, nodes.filter(({ shareMoved, rateMoved }) => shareMoved || rateMoved)]).toEqual([[], []]);
    expect(["holds", "unscored"]).toContain(status);
  }
});

test.each([
  ["a profile", model],
  ["only its nodes", unprofiled],
  [
    "an ensemble's nodes",
    {
      ...(await train(csvOf(customers(1)), { ensemble: "boosting", trees: 3, maxDepth: 2, folds: 0 })),
      profile: undefined,
    },
  ],
])("with %s, months that became days are noticed, and no other column is blamed", async (_, saved) => {
  const csv = changed("tenure", (months) => months * 30);
  expect((await call("check", saved, csv)).shifted.map(({ column }) => column)).toEqual(["tenure"]);
  expect(await warned(saved, csv)).toMatchObject([{ level: "warning", column: "tenure" }]);
});

test.each([
  ["plan", (plan) => (plan === "free" ? "trial" : plan), /"free"|none of its usual levels/],
  ["plan", (plan, at) => (at % 2 ? "monthly" : plan), /"monthly"/],
  ["tenure", (months, at) => (at % 3 ? months : null), /^missing$/],
  ["spend", (dollars) => dollars * 100, /^above/],
])("a shift of %s is found and put in words: %#", async (column, change, words) => {
  const { shifted } = await call("check", model, changed(column, change));
  expect(shifted).toMatchObject([{ column, what: expect.stringMatching(words) }]);
});

test("a column that no split asks about is listed, and warns of nothing", async () => {
  const csv = changed("noise", (value) => value && value * 9);
  expect(await call("check", model, csv)).toMatchObject({
    status: "holds",
    shifted: [{ column: "noise", isUsed: false }],
  });
  expect(await warned(model, csv)).toEqual([]);
});

test("a change in what the columns mean for the target shows in the score and the rates, not in the columns", async () => {
  const rows = customers(2).map((row) => (row[0] < 12 ? row.with(4, "no") : row));
  const { status, shifted, nodes, verdict } = await call("check", model, csvOf(rows));
  expect([status, shifted, nodes[1].rateMoved, nodes[1].shareMoved, nodes.at(-1).rateMoved]).toEqual([
    "worse",
    [],
    true,
    false,
    false,
  ]);
  expect(verdict).toMatch(/does worse here.*The share of "yes" has moved/);
});

test("a table without the target has shares and shifts, and no scores or rates", async () => {
  const csv = toCsv(
    HEADER.slice(0, 4),
    customers(2).map((row) => row.slice(0, 4)),
  );
  const { status, scores, nodes } = await call("check", model, csv);
  expect([status, scores, nodes[0].now]).toEqual(["unscored", null, { rows: 1500, share: 1, rate: null }]);
});

test("a tree that is not saved yet is checked as its file would be", async () => {
  const csv = changed("tenure", (months) => months * 30);
  const input = { source: textSource(csv) };
  expect(await engine.call("check", { subject: subjectOf(csvOf(customers(1)), OPTIONS), input })).toEqual(
    await call("check", model, csv),
  );
});

test.each([
  [
    "row weights",
    { weights: "spend" },
    customers(1).map((row, at) => row.with(2, row[4] === "yes" ? 5 : 1 + (at % 2))),
  ],
  ["balanced classes", { classWeight: "balanced" }, customers(1)],
  ["a filter", { where: "spend = 0 and tenure < 40" }, customers(1)],
  ["a derived column", { derive: ["years=tenure / 12"], ignore: ["tenure"] }, customers(1)],
  ["a number", { target: "tenure" }, customers(1)],
])("with %s, a tree's own table gives its training figures", async (_, options, rows) => {
  const own = await train(csvOf(rows), { ...OPTIONS, target: "churn", ...options });
  const { nodes, scores, shifted } = await call("check", own, csvOf(rows));
  expect([shifted, nodes.length]).toEqual([[], 7]);
  for (const { before, now } of nodes) expect(now).toEqual({ ...before, rate: expect.closeTo(before.rate, 9) });
  expect(scores.accuracy ?? scores.r2).toBeCloseTo(own.training.accuracy ?? own.training.r2, 10);
});

test("counts are checked as rates, and a doubled rate is noticed", async () => {
  const own = await train(claims({ count: 4000 }).csv, { exposure: "years" });
  const { header, rows, csv } = claims({ seed: 2, count: 4000 });
  const total = (at) => rows.reduce((sum, row) => sum + row[at], 0);
  const same = await call("check", own, csv);
  expect([same.status, same.metric, same.nodes[0].now.rate]).toEqual([
    "holds",
    "deviance",
    expect.closeTo(total(4) / total(3), 10),
  ]);
  expect(
    (
      await call(
        "check",
        own,
        toCsv(
          header,
          rows.map((row) => row.with(3, row[3] / 2)),
        ),
      )
    ).nodes[0].rateMoved,
  ).toBe(true);
});

test("a profile that does not fit its column is refused", async () => {
  const profile = model.profile.with(0, { ...model.profile[0], counts: [1] });
  await expect(call("check", { ...model, profile }, csvOf(customers(2)))).rejects.toThrow(
    /profile\[0\].counts has 1 entry/,
  );
});

test("a level that training met and no split lists is not called unseen", async () => {
  const table = (last) =>
    toCsv(
      ["size", "kind", "y"],
      [...Array(5).keys()].flatMap(() => [
        [1, "a", "p"],
        [1, "b", "q"],
        [9, "a", "r"],
        [9, "b", "r"],
        [9, last, "r"],
      ]),
    );
  const own = await train(table("c"), { prune: "none", folds: 0, surrogates: 0 });
  const unseen = async (saved, csv) =>
    (await call("predict", saved, csv)).notices.some(({ kind }) => kind === "unseen-levels");
  expect(await unseen({ ...own, profile: undefined }, table("c"))).toBe(true);
  expect([await unseen(own, table("c")), await unseen(own, table("d"))]).toEqual([false, true]);
});

test("a filtered model warns of no shift among rows that it was not meant for, and says when it cannot filter", async () => {
  const own = await train(csvOf(customers(1)), { ...OPTIONS, where: "spend = 0 and tenure < 24", ignore: ["spend"] });
  expect(await warned(own, csvOf(customers(2)))).toEqual([]);
  const { notices } = await call(
    "check",
    own,
    toCsv(
      HEADER.toSpliced(2, 1),
      customers(2).map((row) => row.toSpliced(2, 1)),
    ),
  );
  expect(notices).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/no "spend", so the model's filter is not applied/) }),
  );
});

test("a prediction of rates is scored against counts over their exposure", async () => {
  const own = await train(claims().csv, { exposure: "years", prune: "none", maxDepth: 2, folds: 0 });
  expect((await call("predict", own, claims().csv)).scores.deviance).toBeCloseTo(own.training.deviance, 10);
});
