import fc from "fast-check";
import { expect, test } from "vitest";
import { addScores, scoreRows } from "../../../src/analysis/evaluate";
import { Scorer } from "../../../src/analysis/scores";
import { inlineExecutor } from "../../../src/base/executor";
import { Random } from "../../../src/base/random";
import { fitModel, resolveOptions, Trainer } from "../../../src/learn";
import { prepareTrainingSet } from "../../../src/learn/data/training-set";
import { predictOutputs } from "../../../src/model/predict";
import { engine, sampleTable, subjectOf, train } from "../../support/engine";
import { read } from "../../support/reading";
import { tablesWithLearners, toCsv } from "../../support/tables";

const iris = sampleTable("iris");

test("class scores", () => {
  const outputs = Float64Array.from([0.1, 0.4, 0.35, 0.8, 0.4].flatMap((share) => [1 - share, share]));
  expect(new Scorer(2).add(outputs, [0, 0, 1, 1, 1]).scores()).toEqual({
    rows: 5,
    accuracy: 3 / 5,
    balancedAccuracy: (1 + 1 / 3) / 2,
    auc: 4.5 / 6,
    precision: [0.5, 1],
    recall: [1, 1 / 3],
    confusion: [
      [2, 0],
      [2, 1],
    ],
  });
});

test("number scores", () => {
  const { r2, rmse, mae } = new Scorer(0).add(Float64Array.of(2.5, 0, 2, 8), [3, -0.5, 2, 7]).scores();
  expect([rmse, mae]).toEqual([Math.sqrt(0.375), 0.5]);
  expect(r2).toBeCloseTo(0.9486081370449679, 14);
});

test("cross-validation scores every row once, beside the baseline, and the seed decides the folds", async () => {
  const { evaluation, nodes } = await train(iris);
  expect(nodes[0].rows).toBe(150);
  expect(evaluation).toMatchObject({ method: "cross-validation", folds: 5, rows: 150, baseline: { accuracy: 1 / 3 } });
  expect(evaluation.permutationImportances.petal_length).toBeGreaterThan(0.2);
  const diabetes = sampleTable("diabetes");
  expect((await train(diabetes, { seed: 1 })).evaluation.r2).not.toBe((await train(diabetes)).evaluation.r2);
  expect((await train(iris, { folds: 0 })).evaluation).toBeUndefined();
});

test("a holdout is stratified, and the tree is the one that its training rows alone would give", async () => {
  const subject = subjectOf(iris, { holdout: 0.3, prune: "none" });
  const { model, heldOut } = await engine.call("train", { subject });
  expect([model.nodes[0].counts, heldOut[0].counts, model.evaluation.rows]).toEqual([[35, 35, 35], [15, 15, 15], 45]);
  const { header, rows } = await engine.call("listRows", { subject, filter: { node: 0 }, offset: 0, limit: 150 });
  const trainingRows = rows.filter((row) => !row.heldOut).map(({ cells }) => cells);
  expect((await train(toCsv(header, trainingRows), { prune: "none" })).nodes).toEqual(model.nodes);
});

function randomTable(count, row) {
  const random = new Random(7);
  const rows = Array.from({ length: count }, (_, at) => row(random, at));
  return toCsv(["a", "b", "y"], rows);
}

const noise = (random) => [random.below(1e6) / 7, random.below(1e6) / 7, random.below(2) ? "p" : "q"];
const honest = (random) => {
  const [a, b] = noise(random);
  return [a, b, a + random.below(5e4) > 1e5 ? "p" : "q"];
};

test.each([
  ["no-better-than-baseline", randomTable(1000, noise), {}],
  ["overfit", randomTable(300, (random) => (random.below(2) ? honest : noise)(random)), { prune: "none" }],
  [
    "leak",
    randomTable(2000, (random, at) => [random.below(100) + 1000 * (at % 2), random.below(9), at % 2 ? "p" : "q"]),
    {},
  ],
  ["rare-class", `${randomTable(300, honest)}1,1,unusual\n`, {}],
  ["duplicate-rows", iris + iris.slice(iris.indexOf("\n") + 1), {}],
  ["row-index", ",x,y\n0,1.5,a\n1,2.5,b\n2,3.5,b\n", {}],
  ["identifier", randomTable(50, (random, at) => honest(random).with(1, `row-${at}`)), {}],
  ["identifier", randomTable(50, (random, at) => honest(random).with(1, at + 1)), {}],
  ["free-text", randomTable(50, (random, at) => honest(random).with(1, `it was said ${at} times`)), {}],
  ["heavy-rows", randomTable(30, (random, at) => honest(random).with(1, at < 3 ? 500 : 1)), { weights: "b" }],
  ["missing-target", `${randomTable(50, honest)}1,1,\n`, {}],
  ["constant-target", "x,y\n1.5,yes\n2.5,yes\n", {}],
  ["unused-option", iris, { ensemble: "forest", trees: 3, prune: "cv" }],
])("the warning %s", async (kind, csv, options) => {
  const { notices } = await engine.call("train", { subject: subjectOf(csv, options) });
  expect(notices.map((notice) => notice.kind)).toContain(kind);
});

test.each(["surrogate", "learned"])(
  "a column filled in for only one class is a leak, told once (%s)",
  async (missing) => {
    const leaksOf = async (isFilled) => {
      const csv = randomTable(1000, (random, at) => {
        const [a, b, y] = honest(random);
        return [a, isFilled(y, at) ? b : "", y];
      });
      const { notices } = await engine.call("train", { subject: subjectOf(csv, { missing }) });
      return notices.filter(({ kind }) => kind === "leak").map(({ message }) => message);
    };
    expect(await leaksOf((y) => y === "p")).toEqual([expect.stringMatching(/^Whether "b" is missing .*accuracy 100%/)]);
    expect(await leaksOf((y, at) => y === "p" || at % 4 === 0)).toEqual([]);
  },
);

test.each([
  ["iris", iris],
  ["wine", sampleTable("wine")],
  ["breast cancer", sampleTable("breast_cancer")],
  ["diabetes", sampleTable("diabetes")],
  ["a large honest table", randomTable(2000, honest)],
  [
    "few possible rows",
    randomTable(500, (random, at) => [at % 3, random.below(2), at % 3 || random.below(4) === 0 ? "p" : "q"]),
  ],
])("%s gets no warning", async (_, csv) => {
  const { notices } = await engine.call("train", { subject: subjectOf(csv) });
  expect(notices.filter(({ level }) => level === "warning")).toEqual([]);
});

test("a column that was left out can be put back", async () => {
  const csv = randomTable(50, (random, at) => honest(random).with(1, `row-${at}`));
  expect((await train(csv)).columns.map(({ name }) => name)).toEqual(["a"]);
  expect((await train(csv, { include: ["b"] })).columns.map(({ name }) => name)).toEqual(["a", "b"]);
});

test("a tree's rows, scored by one of each kind, score as they do one by one", () =>
  fc.assert(
    fc.asyncProperty(
      tablesWithLearners({ minRows: 100, maxRows: 300, classes: [2, 3] }),
      fc.boolean(),
      async ({ csv, options: asked }, isWeighted) => {
        const executor = inlineExecutor();
        const trainingSet = await prepareTrainingSet(await read(csv), asked, executor);
        const [options] = resolveOptions({ ...asked, maxDepth: 2 }, trainingSet);
        const trainer = new Trainer(trainingSet, executor);
        const { predictor } = await fitModel(trainer, trainer.foldSplitter.main(options).training, options);
        const { data, rows } = trainingSet;
        const rowWeights = isWeighted ? data.targets.map((_, row) => 1 + (row % 4) / 4) : undefined;
        const bound = { data, rowWeights, executor, model: { predictor } };
        const outputs = predictOutputs(predictor, { ...data, rows });
        const oneByOne = addScores(new Scorer(data.classCount), bound, rows, outputs).scores();
        expect(await scoreRows(bound, rows)).toEqual(oneByOne);
      },
    ),
    { numRuns: 60 },
  ));
