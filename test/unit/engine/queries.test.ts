import { expect, test } from "vitest";
import { engine, sampleTable, subjectOf, textSource, train } from "../../support/engine";
import { weather } from "../../support/tables";

const iris = sampleTable("iris");
const subject = subjectOf(iris, { prune: "cv" });

test.each([
  ["species,island,mass\nAdelie,Dream,3700\nGentoo,Biscoe,5000\n", "species"],
  ["id,Survived,fare\n1,0,7.25\n2,1,71.3\n3,1,7.9\n", "Survived"],
  ["size,kind,order_id\n1.5,a,x1\n2.5,b,x2\n3.5,a,x3\n", "kind"],
  ["age,ill,cause\n50,no,\n60,no,\n70,yes,heart\n", "ill"],
  ["age,label,town\n50,,a\n60,,b\n70,yes,a\n", "label"],
])("the likeliest target of %j is %s", async (csv, target) => {
  expect((await engine.call("describeTable", { source: textSource(csv) })).likelyTarget).toBe(target);
});

test("a column's detail has its best split, its rank, and a curve that peaks there", async () => {
  const { best, ranked, curve, relation } = await engine.call("describeColumn", { subject, column: "sepal_length" });
  expect(best).toMatchObject({ threshold: 5.45, rank: 3, branches: [{ counts: [45, 6, 1] }, { counts: [5, 44, 49] }] });
  expect(best.gain).toBeCloseTo(0.22776, 5);
  expect([ranked, curve.thresholds.length, Math.max(...curve.gains)]).toEqual([4, 34, best.gain]);
  expect(relation.counts.flat().reduce((sum, count) => sum + count)).toBe(150);
  const tried = await engine.call("trySplit", {
    subject,
    rule: { column: "sepal_length", threshold: curve.thresholds[5] },
  });
  expect(tried.gain).toBeCloseTo(curve.gains[5], 12);
  expect(await engine.call("trySplit", { subject, rule: { column: "sepal_length", threshold: 99 } })).toBeNull();
});

test("the target's own detail is its distribution", async () => {
  const detail = await engine.call("describeColumn", {
    subject: subjectOf(weather, { algorithm: "id3" }),
    column: "play",
  });
  expect(detail).toMatchObject({ role: "target", distribution: { levels: ["yes", "no"], counts: [9, 5] } });
  expect(detail.node.impurity).toBeCloseTo(0.94029, 5);
});

test("equally good columns share a rank, and C4.5 ranks as it chooses", async () => {
  const ranks = async (options) =>
    (await engine.call("rankColumns", { subject: subjectOf(iris, options) })).splits.map(
      ({ column, rank }) => `${rank} ${column}`,
    );
  expect(await ranks({})).toEqual(["1 petal_length", "1 petal_width", "3 sepal_length", "4 sepal_width"]);
  expect((await ranks({ algorithm: "c45" })).slice(0, 2)).toEqual(["1 petal_width", "2 petal_length"]);
});

test("a node lists its rows and its wrong ones, and a cell of the confusion matrix its own", async () => {
  const list = (filter) => engine.call("listRows", { subject, filter, offset: 0, limit: 200 });
  expect(await engine.call("rowLines", { subject, filter: { node: 1 } })).toEqual([[2, 51]]);
  expect(await engine.call("rowLines", { subject, filter: { node: 1 }, within: [40, 90] })).toEqual([[40, 51]]);
  const { rows } = await list({ node: 4, wrongOnly: true });
  expect(rows).toMatchObject([
    { line: 72, cells: ["5.9", "3.2", "4.8", "1.8", "versicolor"], predicted: "virginica", wrong: true },
  ]);
  const model = await train(iris, subject.options);
  for (const scores of ["training", "evaluation"]) {
    expect((await list({ actual: 2, predicted: 1, scores })).total).toBe(model[scores].confusion[2][1]);
  }
});

test("a row's path is given in words, with the surrogate that routed it", async () => {
  const gapped = subjectOf(`${iris}5.0,3.4,,0.2,\n`, subject.options);
  expect(await engine.call("explainRow", { subject, line: 52 })).toMatchObject({
    path: [0, 2, 3],
    prediction: "versicolor",
    reasons: ["petal_length 4.7 > 2.45", "petal_width 1.4 ≤ 1.75"],
  });
  expect((await engine.call("explainRow", { subject: gapped, line: 152 })).reasons).toEqual([
    "petal_length is missing; its surrogate says petal_width 0.2 ≤ 0.8",
  ]);
  expect(await engine.call("explainRow", { subject, line: 1 })).toBeNull();
});

test("regions tile the plane, and are a slice only when the tree uses another column", async () => {
  const { boxes, slice, x, y } = await engine.call("regions", { subject, x: "petal_length", y: "petal_width" });
  expect([slice, boxes.map(({ node }) => node).sort()]).toEqual([[], [1, 3, 4]]);
  const area = boxes.reduce((sum, { x0, x1, y0, y1 }) => sum + (x1 - x0) * (y1 - y0), 0);
  expect(area).toBeCloseTo((x.max - x.min) * (y.max - y.min), 10);
  const other = await engine.call("regions", { subject, x: "petal_length", y: "sepal_width" });
  expect(other.slice).toEqual([{ column: "petal_width", value: "1.3" }]);
});

test("a saved tree is questioned with its table, and only drawn without it or after it changed", async () => {
  const modelFile = textSource(JSON.stringify(await train(iris)), "iris.tree.json");
  const state = async (source) => (await engine.call("train", { subject: { modelFile, source } })).sourceState;
  expect([await state(subject.source), await state(textSource(`${iris}1,1,1,1,setosa\n`)), await state()]).toEqual([
    "same",
    "changed",
    "absent",
  ]);
  const { splits } = await engine.call("rankColumns", { subject: { modelFile, source: subject.source }, node: 2 });
  expect(splits[0]).toMatchObject({ column: "petal_width", threshold: 1.75 });
  await expect(engine.call("rankColumns", { subject: { modelFile }, node: 2 })).rejects.toThrow(/needs the table/);
});

test.each([
  ["x\n1\n2\n", {}, /only one column/],
  [iris, { target: "specis" }, /Did you mean "species"/],
  [iris, { task: "regression" }, /holds text/],
  [iris, { folds: 1 }, /at least 2 folds/],
  [iris, { maxDepth: -1 }, /whole number/],
  [sampleTable("diabetes"), { algorithm: "c45" }, /C4.5 is for classes/],
  ["x,w,y\n1.5,1,a\n2.5,-1,b\n", { weights: "w" }, /line 3 is negative/],
  ["x,y\n1.5,1.5\n2.5,1e200\n", {}, /line 3/],
  ["id,y\nr1,a\nr2,b\nr3,a\n", {}, /No column is left.*identifier/],
  [`x,y\n${Array.from({ length: 1001 }, (_, at) => `1.5,c${at}\n`).join("")}`, {}, /1,000 classes/],
])("bad input is refused with its cause (%#)", async (csv, options, message) => {
  await expect(train(csv, options)).rejects.toThrow(message);
});
