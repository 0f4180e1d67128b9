import { expect, test } from "vitest";
import scikitLearn from "../../fixtures/scikit-learn.json";
import { engine, predict, sampleTable, subjectOf, train } from "../../support/engine";
import { makeTable } from "../../support/tables";

const methods = ["bagging", "forest", "adaboost", "boosting", "hist-boosting", "blend", "weighted-blend", "stack"];
const total = (values) => values.reduce((sum, value) => sum + value, 0);

test.each(Object.entries(scikitLearn.adaBoost))(
  "AdaBoost on %s has scikit-learn's votes and errors",
  async (name, stored) => {
    const { trees, learningRate, votes, errors } = stored;
    const { ensemble } = await train(sampleTable(name), { ensemble: "adaboost", trees, learningRate, folds: 0 });
    expect(ensemble.trees).toHaveLength(trees);
    for (const [round, { vote, error }] of ensemble.trees.entries()) {
      expect(vote).toBeCloseTo(votes[round], 8);
      expect(error).toBeCloseTo(errors[round], 8);
    }
  },
);

test.each(methods)("%s takes levels and gaps, and predicts from its saved form as it scored", async (ensemble) => {
  for (const classes of [0, 2, 3]) {
    const { csv, rows, options } = makeTable({ seed: 3, rows: 120, classes, spread: 10, gaps: true });
    const model = await train(csv, { ...options, ensemble, trees: 8 });
    const predictions = await predict(model, csv);
    if (classes > 0)
      expect(predictions.filter((label, at) => label === rows[at][5]).length / 120).toBeCloseTo(
        model.training.accuracy,
        10,
      );
    else
      expect(total(predictions.map((value, at) => Math.abs(value - rows[at][5]))) / 120).toBeCloseTo(
        model.training.mae,
        10,
      );
    expect(total(Object.values(model.importances))).toBeCloseTo(1, 10);
  }
});

test.each(methods)("%s ends without NaN on one class, one number, one row and identical rows", async (ensemble) => {
  const cases = [
    ["x,y\n1.5,a\n2.5,a\n3.5,a\n", "a"],
    ["x,y\n1.5,2.5\n2.5,2.5\n3.5,2.5\n", 2.5],
    ["x,y\n1.5,a\n", "a"],
    ["x,y\n1.5,a\n1.5,b\n1.5,a\n1.5,a\n1.5,a\n1.5,a\n", "a"],
  ];
  for (const [csv, answer] of cases) {
    const model = await train(csv, { ensemble, trees: 5 });
    expect(JSON.stringify({ ...model, training: 0, evaluation: model.evaluation?.standardError })).not.toContain(
      "null",
    );
    expect(await predict(model, "x\n1.5\n")).toEqual([answer]);
  }
});

test.each([
  ["x,y\n1.5,a\n2.5,a\n3.5,b\n4.5,b\n", /perfect/],
  ["a,b,y\n0,0,p\n0,1,q\n1,0,q\n1,1,p\n", /no better than chance/],
])("AdaBoost explains why it ended on %j", async (csv, reason) => {
  const { notices, ensemble } = await engine.call("train", { subject: subjectOf(csv, { ensemble: "adaboost" }) });
  expect(ensemble.members).toHaveLength(1);
  expect(notices.find(({ kind }) => kind === "ended-early").message).toMatch(reason);
});

test("a forest is scored out of bag, and says how often each column is the root", async () => {
  const subject = subjectOf(sampleTable("iris"), { ensemble: "forest" });
  const { evaluation, training } = (await engine.call("train", { subject })).model;
  expect(evaluation).toMatchObject({ method: "out-of-bag", rows: 150 });
  expect(evaluation.accuracy).toBeLessThan(training.accuracy);
  const { roots, curve } = await engine.call("describeEnsemble", { subject });
  expect(roots[0].column).toMatch(/^petal/);
  expect(total(roots.map(({ share }) => share))).toBeCloseTo(1, 12);
  expect(curve.at(-1)).toEqual({ trees: 100, training: training.accuracy, heldOut: evaluation.accuracy });
});

test.each([
  ["bagging", "iris"],
  ["adaboost", "iris"],
  ["adaboost", "diabetes"],
  ["boosting", "iris"],
  ["boosting", "diabetes"],
  ["hist-boosting", "iris"],
  ["hist-boosting", "diabetes"],
])("a later tree of %s on %s is explained by the rows and weights that it was grown on", async (ensemble, name) => {
  const subject = subjectOf(sampleTable(name), { ensemble, trees: 6, folds: 0 });
  const [root] = (await engine.call("train", { subject, member: 4 })).model.nodes;
  const { node, splits } = await engine.call("rankColumns", { subject, member: 4, node: 0 });
  expect(node.impurity / root.impurity).toBeCloseTo(1, 10);
  expect(splits[0].gain / root.split.gain).toBeCloseTo(1, 10);
});

test("a blend's learned weights favour the part that does best on unseen rows", async () => {
  const rows = Array.from(
    { length: 200 },
    (_, at) => `${(at * 37) % 200}.5,${(at * 11) % 17},${((at * 37) % 200) + 3 * ((at * 11) % 17)}\n`,
  );
  const { ensemble } = await train(`a,b,y\n${rows.join("")}`, { ensemble: "weighted-blend", folds: 0 });
  expect(total(ensemble.weights)).toBeCloseTo(1, 12);
  expect(Math.min(...ensemble.weights)).toBeGreaterThanOrEqual(0);
  expect(ensemble.parts[ensemble.weights.indexOf(Math.max(...ensemble.weights))].method).toBe("boosting");
});
