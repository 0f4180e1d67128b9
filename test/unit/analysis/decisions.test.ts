import { expect, test } from "vitest";
import { errorCurves } from "../../../src/analysis/curves";
import { cutoffFor } from "../../../src/model/decisions/costs";
import { decide } from "../../../src/model/decisions/decision";
import { figuresOf, predictionText } from "../../../src/model/decisions/segments";
import { parseModel } from "../../../src/model/format/parse";
import { engine, predict, sampleTable, subjectOf, textSource, train } from "../../support/engine";

/** Four plans of 100 customers each, of whom 5, 20, 40 and 70 leave. */
const plans = { a: 5, b: 20, c: 40, d: 70 };
const rows = Object.entries(plans).flatMap(([plan, leaving]) =>
  Array.from({ length: 100 }, (_, at) => `${plan},${at < leaving ? "yes" : "no"}`),
);
const csv = `plan,left\n${rows.join("\n")}\n`;
const full = { prune: "none", splitCopies: true };
const offer = { ...full, actionCost: 25, missCost: 100 };
const onePerPlan = "plan\na\nb\nc\nd\n";
const saved = (model) => ({ modelFile: textSource(JSON.stringify(model), "model.tree.json") });
const segmentsOf = (subject, more) => engine.call("describeSegments", { subject, ...more });

test("below its cutoff the class of interest gives way to the likeliest other, and at it wins", () => {
  const shares = Float64Array.of(0.6, 0.1, 0.3, 0.7, 0.15, 0.15, 0.1, 0.45, 0.45);
  expect([...decide(shares, 3, { positive: 0, cutoff: 0.7 })]).toEqual([2, 0, 1]);
});

test.each([
  [{}, undefined, "no no no yes"],
  [{ positive: "no" }, undefined, "no no no yes"],
  [{ actionCost: 25, missCost: 100 }, 0.25, "no no yes yes"],
  [{ falseAlarmCost: 1, missCost: 9 }, 0.1, "no yes yes yes"],
  [{ actionCost: 25, missCost: 100, cutoff: 0.2 }, 0.2, "no yes yes yes"],
  [{ actionCost: 200, missCost: 100 }, 2, "no no no no"],
  [{ positive: "no", cutoff: 0.9 }, 0.9, "no yes yes yes"],
])("%j gives the cutoff %s, and version 2 only with one", async (options, cutoff, predictions) => {
  const model = await train(csv, { ...full, ...options });
  expect([model.decision?.cutoff, model.version]).toEqual([cutoff, cutoff === undefined ? 1 : 2]);
  expect((await predict(model, onePerPlan)).join(" ")).toBe(predictions);
  expect(model.options).toMatchObject(options);
});

test("balanced class weights leave the costs' decisions and the rates as they are", async () => {
  for (const actionCost of [19, 21, 39, 41]) {
    const [plain, balanced] = [
      await train(csv, { ...offer, actionCost }),
      await train(csv, { ...offer, actionCost, classWeight: "balanced" }),
    ];
    expect(await predict(balanced, onePerPlan)).toEqual(await predict(plain, onePerPlan));
    const { segments } = await segmentsOf(saved(balanced));
    expect(segments.map(({ training }) => training.rate)).toEqual(
      [0.7, 0.4, 0.2, 0.05].map((rate) => expect.closeTo(rate, 9)),
    );
  }
});

test.each([{}, { ensemble: "forest", trees: 5 }, { ensemble: "adaboost", trees: 5 }])(
  "a new cutoff grows and scores nothing again, and leaves the trees as they were: %j",
  async (learner) => {
    const table = sampleTable("breast_cancer");
    const messagesOf = async (options) => {
      const messages = [];
      const subject = subjectOf(table, { ...learner, seed: 7, ...options });
      await engine.call("train", { subject }, { onProgress: ({ message }) => messages.push(message) });
      return messages;
    };
    expect(await messagesOf({})).toContain("Growing");
    expect(await messagesOf({ cutoff: 0.02 })).toEqual([]);
    expect(await messagesOf({ actionCost: 1, missCost: 3 })).toEqual([]);
    const [plain, decided] = [await train(table, learner), await train(table, { ...learner, cutoff: 0.02 })];
    expect([decided.nodes, decided.ensemble, decided.curves]).toEqual([plain.nodes, plain.ensemble, plain.curves]);
    expect(decided.evaluation.confusion).not.toEqual(plain.evaluation.confusion);
  },
);

test("the scores, the rows behind them and the regions follow the cutoff, also in a file opened again", async () => {
  const table = sampleTable("breast_cancer");
  const options = { maxDepth: 2, prune: "none", cutoff: 0.015 };
  const model = await train(table, options);
  const label = model.classes.indexOf(model.decision.positive);
  const acted = (await predict(model, table)).filter((answer) => answer === model.decision.positive).length;
  expect(model.training.confusion[0][label] + model.training.confusion[1][label]).toBe(acted);
  for (const subject of [subjectOf(table, options), { ...saved(model), source: textSource(table) }]) {
    for (const scores of ["training", "evaluation"]) {
      const filter = { actual: 1 - label, predicted: label, scores };
      const { total } = await engine.call("listRows", { subject, filter, offset: 0, limit: 1 });
      expect(total).toBe(model[scores].confusion[1 - label][label]);
    }
    const [x, y] = model.columns.map(({ name }) => name);
    const { boxes } = await engine.call("regions", { subject, x, y });
    for (const { node, prediction } of boxes) {
      expect(prediction === label).toBe(model.nodes[node].counts[label] / model.nodes[node].rows >= 0.015);
    }
  }
});

test("a segment's figures", async () => {
  const { segments, overall, positive } = await segmentsOf(subjectOf(csv, offer));
  expect([positive, overall.training.rate]).toEqual(["yes", 135 / 400]);
  expect(segments.map(({ rule, prediction, training }) => [rule, prediction, training.value])).toEqual([
    ["plan is d", "yes", 4500],
    ["plan is c", "yes", 1500],
    ["plan is b", "no", -500],
    ["plan is a", "no", -2000],
  ]);
  expect(segments[0].training).toMatchObject({
    rows: 100,
    share: 0.25,
    lift: 0.7 / (135 / 400),
    shareOfTotal: 70 / 135,
  });
  expect(
    await engine.call("describeNode", { subject: subjectOf(csv, offer), node: segments[0].leaf, form: "sentence" }),
  ).toBe("Of the 100 training rows where plan is d, 70% have left = yes: 2.07 times the overall rate.");
});

test("held-out figures are those of the rows kept back, and the file keeps them without its table", async () => {
  const options = { ...offer, holdout: 0.3 };
  const [live, model] = [await segmentsOf(subjectOf(csv, options)), await train(csv, options)];
  expect([live.overall.training.rows, live.overall.heldOut.rows]).toEqual([280, 120]);
  expect(live.segments.map(({ training, heldOut }) => training.total + heldOut.total)).toEqual([70, 40, 20, 5]);
  expect(await segmentsOf(saved(model))).toEqual(live);
  expect((await segmentsOf(subjectOf(csv, offer))).overall.heldOut).toBeUndefined();
});

test("another table's rows are counted with or without a target, and a level with no branch is a segment", async () => {
  const subject = saved(await train(csv, { algorithm: "id3" }));
  const count = async (text) => (await segmentsOf(subject, { input: { source: textSource(text) } })).segments;
  const figures = (segments) => segments.map(({ rule, table }) => [rule, table.rows, table.rate]);
  expect(figures(await count("plan,left\na,yes\na,\nd,no\nz,no\n")).slice(0, 3)).toEqual([
    ["plan is a", 2, 1],
    ["plan is d", 1, 0],
    ["plan is a level with no branch", 1, 0],
  ]);
  expect(figures(await count(onePerPlan))[0]).toEqual(["plan is d", 1, null]);
});

test("another table is counted by the model's filter, weights and exposure", async () => {
  const table = "x,region,years,claims\n1,n,1,0\n2,n,3,2\n8,n,1,4\n9,n,1,6\n9,s,1,50\n";
  const subject = saved(await train(table, { where: "region = 'n'", exposure: "years", maxDepth: 1, ...full }));
  const { segments } = await segmentsOf(subject, { input: { source: textSource(`${table}1,n,0,0\n`) } });
  expect(segments.map(({ table }) => [table.rows, table.rate, table.total])).toEqual([
    [2, 5, 10],
    [3, 0.5, 2],
  ]);
  expect(await engine.call("describeNode", { subject, node: 0, form: "sentence" })).toMatch(
    /^Among the rows where region = 'n': in the 4 training rows, the mean claims per years is 2/,
  );
});

test("the rows to act on come likeliest first, and take in those whose outcome is not known", async () => {
  const subject = subjectOf(`${csv}c,\nb,\nd,\n`, offer);
  const lines = (await engine.call("rowsAsCsv", { subject, filter: { predictedAs: 1 } })).trim().split(/\r?\n/);
  expect(
    lines
      .slice(1)
      .map((line) => line[0])
      .join(""),
  ).toBe("d".repeat(101) + "c".repeat(101));
  expect(await engine.call("describeActed", { subject, form: "sql" })).toBe(`"plan" IN ('c', 'd')`);
});

test("a shrunk estimate decides a segment, which then says what it expects", async () => {
  const model = await train(csv, offer);
  const leaf = model.nodes.find(({ counts }) => counts[1] === 20);
  leaf.probabilities = [0.73, 0.27];
  const { segments } = await segmentsOf(saved(model));
  expect(segments.map(predictionText)).toEqual(["yes", "yes", "yes (27% expected)", "no"]);
  const condition = await engine.call("describeActed", { subject: saved(model), form: "sql" });
  expect(condition).toContain("'b'");
});

test("derived columns that double at each step are refused as a condition", async () => {
  const derive = Array.from({ length: 30 }, (_, at) => `x${at + 1} = x${at} + x${at}`);
  const subject = subjectOf("x0,y\n1,a\n2,b\n", { derive, target: "y", features: ["x30"] });
  await expect(engine.call("describeNode", { subject, node: 1, form: "pandas" })).rejects.toThrow(/too long/);
});

test("a number's segments have the mean and total of their rows, whatever the leaves predict", async () => {
  const table = "x,y\n1,1\n2,2\n3,9\n11,100\n12,101\n13,120\n";
  const { segments } = await segmentsOf(subjectOf(table, { task: "regression", criterion: "mae", maxDepth: 1 }));
  expect(segments.map(({ prediction, training }) => [prediction, training.rate, training.total])).toEqual([
    [101, 107, 321],
    [2, 4, 12],
  ]);
});

// SciPy's t.ppf(0.975, rows - 1).
test.each([
  [2, 12.7062],
  [3, 4.30265],
  [4, 3.18245],
  [10, 2.26216],
  [100, 1.98422],
])("the mean of %i rows has Student's interval", (rows, quantile) => {
  const { interval } = figuresOf([{ node: 0, rows, weight: rows, mean: 0, variance: rows - 1 }], 0).of(0);
  expect(Math.abs(interval[1] / quantile - 1)).toBeLessThan(0.002);
});

test("errors are grouped by prediction, with equal predictions together", () => {
  const predicted = Float64Array.from({ length: 40 }, (_, at) => (at < 30 ? 1 : 5));
  const { bins, residuals } = errorCurves({ predicted, actual: predicted.map((value, at) => value + (at % 10) - 4) });
  expect(bins).toEqual([
    { rows: 30, predicted: 1, actual: 1.5, low: -2, high: 5 },
    { rows: 10, predicted: 5, actual: 5.5, low: 2, high: 9 },
  ]);
  expect(residuals.counts).toEqual(new Array(10).fill(4));
});

test("a dragged cutoff is short, and acts on just the points up to the one chosen", () => {
  const cutoffs = [0.9, 0.50004, 0.50001, 0.2, 0];
  const chosen = [-1, 0, 1, 2, 3, 4].map((point) => cutoffFor(cutoffs, point));
  expect(chosen.map((cutoff) => cutoffs.filter((least) => least >= cutoff).length)).toEqual([0, 1, 2, 3, 4, 5]);
  expect([chosen[1], chosen[3]]).toEqual([0.7, 0.35]);
});

test("what cannot be decided is refused or pointed out", async () => {
  await expect(train(csv, { positive: "Yes" })).rejects.toThrow(
    '"left" has no class "Yes". Its classes are "no", "yes".',
  );
  await expect(train(sampleTable("diabetes"), { cutoff: 0.5 })).rejects.toThrow(/Cutoff is for choosing among classes/);
  await expect(segmentsOf(subjectOf(csv, { ensemble: "bagging", trees: 2 }))).rejects.toThrow(/Train a single tree/);
  const { notices, model } = await engine.call("train", { subject: subjectOf(csv, { ...full, actionCost: 25 }) });
  expect([model.decision, notices.at(-1).message]).toEqual([
    undefined,
    "The costs decide nothing until a miss has a cost too.",
  ]);
  const damaged = { ...(await train(csv, offer)), decision: { positive: "maybe", cutoff: 0.2 } };
  expect(() => parseModel(JSON.stringify(damaged), "m")).toThrow(/decision.positive must be one of/);
});
