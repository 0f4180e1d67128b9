// The tree that comes with no options.
import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { engine, predict, sampleTable, subjectOf, train } from "../../support/engine";
import { questions, toCsv } from "../../support/tables";

function table(header, count, rowOf, seed = 1) {
  const random = new Random(seed);
  const chance = (share) => random.below(1000) < 1000 * share;
  return toCsv(
    header,
    Array.from({ length: count }, (_, at) => rowOf({ below: (limit) => random.below(limit), chance, at })),
  );
}

const leavesOf = ({ nodes }) => nodes.filter(({ split }) => !split).length;
const columnsOf = ({ nodes }) => [...new Set(nodes.flatMap(({ split }) => split?.column ?? []))];
const noticesOf = async (csv, options) => (await engine.call("train", { subject: subjectOf(csv, options) })).notices;
const ofKind = (notices, kind) => notices.find((notice) => notice.kind === kind);

/** No segment has a majority of defaults, so no split changes what is predicted. */
const loans = table(["rate", "age", "default"], 2000, ({ below, chance }) => {
  const rate = below(200) / 10;
  return [rate, 20 + below(50), chance(rate > 15 ? 0.25 : 0.03) ? "yes" : "no"];
});

/** A ticket is shared by three people on average, and says nothing about them. */
const passengers = table(["sex", "ticket", "survived"], 900, ({ below, chance }) => {
  const isWoman = chance(0.4);
  return [isWoman ? "female" : "male", `T${below(280)}`, chance(isWoman ? 0.65 : 0.3) ? "yes" : "no"];
});

test("a rare class is found, and judged by AUC, where pruning by misclassification leaves one leaf", async () => {
  const model = await train(loans);
  expect([model.options.prune, model.metric, model.nodes[0].split.column]).toEqual(["auto", "auc", "rate"]);
  expect(model.nodes[0].split.threshold).toBeCloseTo(15, 0);
  expect(model.evaluation.auc).toBeGreaterThan(0.7);
  expect(leavesOf(await train(loans, { prune: "cv" }))).toBe(1);
  const { offer } = ofKind(await noticesOf(loans, { prune: "cv" }), "no-better-than-baseline");
  expect(offer.options).toEqual({ prune: "auto" });
});

test.each([1, 2, 3, 4, 5, 6])("a target of pure noise gives a warning that nothing was learned (%i)", async (seed) => {
  const target = ({ below, chance }) => (seed % 2 ? below(100) : chance(0.2) ? "yes" : "no");
  const rowOf = (dice) => [dice.below(1000), dice.below(50), `k${dice.below(30)}`, target(dice)];
  const notices = await noticesOf(table(["a", "b", "c", "y"], 400, rowOf, seed));
  expect(ofKind(notices, "no-better-than-baseline")).toMatchObject({ level: "warning", offer: undefined });
});

test.each([
  ["iris", 5],
  ["penguins", 8],
])("%s stays small", async (name, most) => {
  const model = await train(sampleTable(name), { target: "species" });
  expect(leavesOf(model)).toBeLessThanOrEqual(most);
  expect(model.evaluation.accuracy).toBeGreaterThan(0.93);
});

test("thin levels do not win by chance, and the ranking says what they would have gained", async () => {
  const rootOf = async (options) => (await train(passengers, { ...options, folds: 0 })).nodes[0].split.column;
  expect([await rootOf({}), await rootOf({ prune: "none" })]).toEqual(["sex", "ticket"]);
  const ticketOf = async (options) =>
    (await engine.call("rankColumns", { subject: subjectOf(passengers, options) })).splits.find(
      ({ column }) => column === "ticket",
    );
  const [pooled, apart] = [await ticketOf({}), await ticketOf({ prune: "none" })];
  expect(apart.thinLevels).toMatchObject({ arePooled: false, gainApart: expect.closeTo(apart.gain, 12) });
  expect(pooled?.gain ?? 0).toBeLessThan(apart.gain / 10);
  expect(ofKind(await noticesOf(passengers, { prune: "none" }), "thin-levels")).toMatchObject({ column: "ticket" });
});

test.each(["boosting", "forest"])("%s scores as well with a column of thin levels as without", async (ensemble) => {
  const scoreOf = async (features) =>
    (await train(passengers, { ensemble, trees: 20, folds: 3, features })).evaluation.accuracy;
  expect(await scoreOf(["sex", "ticket"])).toBeGreaterThan((await scoreOf(["sex"])) - 0.02);
});

test("an id with a few repeats is left out, and a postcode read as a number is pointed out", async () => {
  const houses = table(["id", "zipcode", "area", "price"], 300, ({ below, at }) => {
    const area = 50 + below(100);
    return [7_000_000 + 7919 * ((at * 37) % 290), 98001 + below(8), area, 1000 * area + below(9000)];
  });
  expect((await train(houses)).columns.map(({ name }) => name)).not.toContain("id");
  const { offer } = ofKind(await noticesOf(houses), "postcode");
  expect(offer.options).toEqual({ categorical: ["zipcode"] });
  expect(ofKind(await noticesOf(houses, offer.options), "postcode")).toBeUndefined();
});

test("a threshold has the fewest digits that divide the rows as the midpoint does", async () => {
  const balances = table(["balance", "late"], 200, ({ at }) => [(at + 1) * 12.7031459, at < 100 ? "no" : "yes"]);
  const thresholdOf = async (options) => (await train(balances, options)).nodes[0].split.threshold;
  expect(await thresholdOf({ prune: "cv" })).toBeCloseTo(100.5 * 12.7031459, 9);
  const short = await thresholdOf({});
  expect([Number.isInteger(short), short > 100 * 12.7031459, short < 101 * 12.7031459]).toEqual([true, true, true]);
});

test.each([
  ["days", 86_400_000, "2024-04-09T00:00:00.000Z"],
  ["moments", 4_100_000, "2024-01-05T17:00:00.000Z"],
])("a threshold between %s is a round one", async (_, step, threshold) => {
  const rowOf = ({ at }) => [new Date(Date.UTC(2024, 0, 1) + at * step).toISOString(), at < 100 ? "no" : "yes"];
  const { nodes } = await train(table(["when", "late"], 200, rowOf), { features: ["when"] });
  expect([nodes[0].split.threshold, nodes[1].rows]).toEqual([Date.parse(threshold), 100]);
});

test("a saved tree's options train it again, and each size on offer gives a tree of that size", async () => {
  const diabetes = sampleTable("diabetes");
  const model = await train(diabetes);
  expect(questions(await train(diabetes, model.options))).toEqual(questions(model));
  const { steps, recommended, simplest } = await engine.call("sizeCurve", { subject: subjectOf(diabetes) });
  expect(steps[recommended].leaves).toBe(leavesOf(model));
  expect(simplest).toBeLessThanOrEqual(recommended);
  for (const { options, leaves } of steps.slice(0, 8))
    expect(leavesOf(await train(diabetes, { ...options, folds: 0 }))).toBe(leaves);
});

test("where a much larger tree is clearly better it is offered, and the offer scores better", async () => {
  const cells = table(["x", "y", "height"], 4000, ({ below }) => {
    const [x, y] = [below(20), below(20)];
    return [x, y, (20 * Math.sin(x) + 20 * Math.cos(y) + below(10) / 10).toFixed(2)];
  });
  const options = { folds: 3, target: "height" };
  const { offer } = ofKind(await noticesOf(cells, options), "larger-tree");
  const [usual, larger] = [await train(cells, options), await train(cells, { ...options, ...offer.options })];
  expect([leavesOf(usual) <= 64, columnsOf(usual).sort()]).toEqual([true, ["x", "y"]]);
  expect(larger.evaluation.r2).toBeGreaterThan(usual.evaluation.r2 + 0.02);
});

test("the metric is what Size goes by, and one for the other task is refused", async () => {
  const subject = subjectOf(loans, { metric: "log-loss", folds: 3 });
  const { metric, steps, recommended } = await engine.call("sizeCurve", { subject });
  expect(metric).toBe("log-loss");
  expect(steps[recommended].heldOut).toBeLessThan(steps[0].heldOut);
  await expect(train(loans, { metric: "rmse" })).rejects.toThrow(/not for classification. Use accuracy/);
});

/** The answer of each leaf by the definition of hierarchical shrinkage, from what the nodes record. */
function shrunkLeaves({ nodes, pruning }) {
  const own = ({ counts, rows, value, observed = value }) => counts?.map((count) => count / rows) ?? [observed];
  const answers = [own(nodes[0])];
  for (const [id, node] of nodes.entries()) {
    for (const child of node.children ?? []) {
      const step = (at) => (own(nodes[child])[at] - own(node)[at]) / (1 + pruning.shrinkage / node.rows);
      answers[child] = answers[id].map((answer, at) => answer + step(at));
    }
  }
  return answers.filter((_, id) => !nodes[id].split);
}

const patients = () => sampleTable("diabetes");
const outcomes = () => ({ derive: ["high=progression > 140"], target: "high" });

test.each([
  ["numbers", () => ({}), []],
  ["classes", outcomes, []],
  ["a tree split by hand", outcomes, [{ action: "split", path: [], rule: { column: "age" } }]],
])("leaves' answers are shrunk, beside what their rows showed: %s", async (_, optionsOf, edits) => {
  const model = await train(patients(), { ...optionsOf(), folds: 0 }, edits);
  expect([model.pruning.shrinkage > 0, model.edits?.length ?? 0]).toEqual([true, edits.length]);
  const leaves = model.nodes.filter(({ split }) => !split);
  expect(leaves.map(({ probabilities, value }) => probabilities ?? [value])).toEqual(
    shrunkLeaves(model).map((answer) => answer.map((output) => expect.closeTo(output, 5))),
  );
  const total = ({ counts, rows, value, observed = value }) => counts?.[0] ?? rows * observed;
  expect(leaves.reduce((sum, leaf) => sum + total(leaf), 0)).toBeCloseTo(total(model.nodes[0]), 6);
});

test("a saved tree predicts by its shrunk answers, and a changed class needs the second format version", async () => {
  const numbers = await train(patients(), { folds: 0 });
  const values = numbers.nodes.flatMap(({ split, value }) => (split ? [] : value));
  expect([numbers.version, new Set(await predict(numbers, patients()))]).toEqual([1, new Set(values)]);

  const options = { ...outcomes(), folds: 0 };
  const isOverruled = ({ counts, probabilities: [no, yes] = counts }) => yes > no !== counts[1] > counts[0];
  const [small, large] = [
    await train(patients(), { ...options, leaves: 2 }),
    await train(patients(), { ...options, leaves: 30 }),
  ];
  expect([small, large].map(({ nodes, version }) => [nodes.some(isOverruled), version])).toEqual([
    [false, 1],
    [true, 2],
  ]);
  const high = large.nodes.filter(({ probabilities }) => probabilities?.[1] > 0.5);
  const predicted = (await predict(large, patients())).filter((label) => label === large.classes[1]);
  expect(predicted).toHaveLength(high.reduce((sum, { rows }) => sum + rows, 0));
});

test("a table without noise is not shrunk, and may have smaller leaves", async () => {
  const exact = table(["a", "b", "y"], 2500, ({ below }) => {
    const [a, b] = [below(1000), below(2)];
    return [a, b, a < 5 ? "rare" : b ? "yes" : "no"];
  });
  const { pruning, nodes, training } = await train(exact, { folds: 0 });
  expect([pruning.shrinkage, pruning.minLeaf, nodes.some(({ probabilities }) => probabilities)]).toEqual([0, 6, false]);
  expect(training.accuracy).toBeGreaterThan((await train(exact, { folds: 0, minLeaf: 20 })).training.accuracy);
});

test("many small classes each get a leaf", async () => {
  const model = await train(table(["code", "kind"], 400, ({ at }) => [at % 50, `kind ${at % 50}`]));
  expect([leavesOf(model), model.evaluation.accuracy]).toEqual([50, 1]);
});
