// TreeSHAP against Shapley's own definition, and against the predictions that it must add up to.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { range, sum } from "../../../src/base/numbers";
import { Random } from "../../../src/base/random";
import { contributionRuns } from "../../../src/explain/contributions";
import { gaussLegendre, pointsFor } from "../../../src/explain/quadrature";
import { baseOf, sumOf } from "../../../src/explain/terms";
import { loadModel } from "../../../src/model/format/load";
import { allRows, predictOutputs } from "../../../src/model/predict";
import { branchAt, UNPLACED } from "../../../src/model/route";
import { ALL_BRANCHES, answerAt, childrenOf } from "../../../src/model/tree";
import { engine, subjectOf, textSource, train } from "../../support/engine";
import { chain, modelOf, randomModel } from "../../support/random-models";
import { makeTable } from "../../support/tables";

async function shapOf(model, inputs, executor = inlineExecutor()) {
  const additive = sumOf(model);
  const outputs = range(additive.initial.length);
  const values = [];
  const batch = { inputs, rows: allRows(inputs[0].length) };
  for await (const run of contributionRuns(additive, outputs, batch, executor)) values.push(...run);
  const at = (row, output) => values.slice((row * outputs.length + output) * inputs.length).slice(0, inputs.length);
  return { base: baseOf(additive, outputs), at, values };
}

/** Lundberg's algorithm 1: known columns route the row, and the others average the children by their weights. */
function treeGiven(tree, answer, isKnown, inputs, row, id = 0) {
  if (tree.column[id] < 0) return answer(id);
  const children = childrenOf(tree, id);
  const below = (child) => treeGiven(tree, answer, isKnown, inputs, row, child);
  const branch = isKnown(tree.column[id]) ? branchAt(tree, id, inputs, row) : ALL_BRANCHES;
  if (branch === UNPLACED) return answer(id);
  if (branch !== ALL_BRANCHES) return below(children[branch]);
  return sum(children.map((child) => tree.weight[child] * below(child))) / sum(children.map((c) => tree.weight[c]));
}

function modelGiven(predictor, output, hasClasses, ...asked) {
  if (predictor.parts) {
    return sum(
      predictor.parts.map(
        (part, at) => predictor.weights[at] && predictor.weights[at] * modelGiven(part, output, hasClasses, ...asked),
      ),
    );
  }
  const { trees = [predictor], initial, learningRate, aggregation } = predictor;
  const answers = trees.map(({ tree }) => {
    const answer = (id) => {
      const counts = answerAt(tree, id);
      if (aggregation === "vote") return +(counts.indexOf(Math.max(...counts)) === output);
      return hasClasses && !initial ? counts[output] / sum(counts) : counts[0];
    };
    return treeGiven(tree, answer, ...asked);
  });
  if (initial) return initial[output] + learningRate * sum(answers.filter((_, at) => at % initial.length === output));
  const votes = trees.map(({ vote = 1 }) => vote);
  return sum(answers.map((answer, at) => votes[at] * answer)) / sum(votes);
}

const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));

function shapley(count, worth) {
  const worths = range(2 ** count).map((set) => worth((column) => (set >> column) & 1));
  const values = range(count).map((column) =>
    sum(
      worths.map((without, set) => {
        const size = sum(range(count).map((other) => (set >> other) & 1));
        if ((set >> column) & 1) return 0;
        return (
          ((worths[set | (1 << column)] - without) * factorial(size) * factorial(count - size - 1)) / factorial(count)
        );
      }),
    ),
  );
  return { base: worths[0], values };
}

/** A model with gaps, unseen levels and rows on its thresholds. */
function randomCase(seed, method, classCount, isShared, rowCount) {
  const generator = new Random(seed);
  const { model: saved, rows } = randomModel(() => generator.below(2 ** 30) / 2 ** 30, method, classCount, isShared);
  if (method === "blend") saved.ensemble.weights = classCount ? [0.25, 0.35, 0.4, 0] : [0.25, 0.35, 0, 0.4];
  const model = loadModel(saved);
  const inputs = model.features.map(({ name, levels }) =>
    levels
      ? Int32Array.from({ length: rowCount }, () => generator.below(levels.length + 2) - 1)
      : Float64Array.from(rows.slice(0, rowCount), (row) => (generator.below(4) ? row.get(name) : NaN)),
  );
  return { model, inputs };
}

const kinds = ["tree", "forest", "boosting", "adaboost", "blend"].flatMap((method) =>
  [0, 2, 3].flatMap((classCount) => (method === "adaboost" && classCount === 0 ? [] : [[method, classCount]])),
);

describe.each(kinds)("a random %s with %i classes", (method, classCount) => {
  test("has the Shapley values that every subset of columns gives", () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), fc.boolean(), async (seed, mayShare) => {
        const hasVotes = classCount > 0 && /adaboost|blend/.test(method);
        const { model, inputs } = randomCase(seed, method, classCount, mayShare && !hasVotes, 3);
        const { base, at } = await shapOf(model, inputs);
        for (const [row, output] of range(3).map((row) => [row, row % base.length])) {
          const worth = (isKnown) => modelGiven(model.predictor, output, classCount > 0, isKnown, inputs, row);
          const expected = shapley(inputs.length, worth);
          expect(base[output]).toBeCloseTo(expected.base, 11);
          expect(at(row, output)).toEqual(expected.values.map((value) => expect.closeTo(value, 11)));
        }
      }),
      { numRuns: method === "tree" ? 20 : 4 },
    ));

  test("adds up to its outputs, with rows shared out", () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const { model, inputs } = randomCase(seed, method, classCount, true, 40);
        const { base, at } = await shapOf(model, inputs);
        const raw = method === "boosting" ? { ...model.predictor, link: "identity" } : model.predictor;
        const outputs = predictOutputs(raw, { inputs, rows: allRows(40), classCount });
        const totals = range(40).flatMap((row) => base.map((start, output) => start + sum(at(row, output))));
        expect(totals).toEqual(Array.from(outputs, (output) => expect.closeTo(output, 11)));
      }),
      { numRuns: 10 },
    ));
});

describe("the models that we train", () => {
  const tableOf = (classes) => makeTable({ seed: 3, rows: 300, classes, spread: 10, gaps: true });

  test.each([
    [3, { prune: "auto" }],
    [0, { prune: "auto" }],
    [2, { missing: "fractional" }],
    [3, { algorithm: "c45" }],
    [3, { algorithm: "id3" }],
    [2, { classWeight: "balanced", missing: "learned" }],
    [3, { ensemble: "bagging", trees: 4 }],
    [0, { ensemble: "forest", trees: 4 }],
    [3, { ensemble: "adaboost", trees: 6, maxDepth: 3, missing: "fractional" }],
    [0, { ensemble: "boosting", trees: 6 }],
    [2, { ensemble: "boosting", trees: 6 }],
    [3, { ensemble: "hist-boosting", trees: 6 }],
  ])("add up to what a saved one predicts, with %i classes and %j", async (classes, options) => {
    const table = tableOf(classes);
    const modelFile = textSource(
      JSON.stringify(await train(table.csv, { ...table.options, ...options })),
      "m.tree.json",
    );
    const input = { source: textSource(table.csv.replaceAll("level4", "unseen")) };
    const predicted = await engine.call("predict", { subject: { modelFile }, input, collect: true });
    const { base, columns, contributions } = await engine.call("contributions", {
      subject: { modelFile, given: input },
    });
    const isBoosted = classes > 0 && /boosting/.test(options.ensemble ?? "");
    expect(base).toHaveLength(classes === 0 || (isBoosted && classes === 2) ? 1 : classes);
    for (const row of range(300)) {
      const scores = base.map((start, output) => {
        const from = (row * base.length + output) * columns.length;
        return start + sum(contributions.subarray(from, from + columns.length));
      });
      const odds = (classes === 2 ? [0, ...scores] : scores).map(Math.exp);
      const expected = predicted.probabilities?.[row] ?? [predicted.predictions[row]];
      expect(isBoosted ? odds.map((each) => each / sum(odds)) : scores).toEqual(
        expected.map((value) => expect.closeTo(value, 10)),
      );
    }
  });

  test.each([
    [0, "adaboost", /^AdaBoost predicts a number by the median/],
    [0, "blend", /^This blend takes in AdaBoost's median/],
    [2, "blend", /^This blend takes in Gradient boosting's answer after its link/],
    [2, "stack", /^A stack passes/],
  ])("are refused by name where they are no sum: %i classes, %s", async (classes, ensemble, message) => {
    const table = tableOf(classes);
    const subject = subjectOf(table.csv, { ...table.options, ensemble, trees: 3 });
    await expect(engine.call("waterfall", { subject })).rejects.toThrow(message);
    expect((await engine.call("partialDependence", { subject, column: "a" })).points).toHaveLength(11);
  });
});

describe("deep trees", () => {
  test("a chain of 5,000 splits adds up", async () => {
    const model = loadModel(chain(5000, (level) => level % 3 === 0, "all"));
    const inputs = [Float64Array.of(0, 2500.2, 6000, NaN), Float64Array.of(0, 0, -4000, 0)];
    const { base, at } = await shapOf(model, inputs);
    const outputs = predictOutputs(model.predictor, { inputs, rows: allRows(4), classCount: 2 });
    for (const row of range(4)) expect(base[1] + sum(at(row, 1))).toBeCloseTo(outputs[2 * row + 1], 11);
  });

  test("600 columns that must all be high share the credit equally", async () => {
    const count = 600;
    const columns = range(count).map((at) => ({ name: `x${at}`, type: "number" }));
    const nodes = columns.flatMap(({ name }, at) => [
      {
        rows: 0.99 ** at,
        impurity: 0,
        value: 0,
        split: { column: name, threshold: 0, gain: 0 },
        children: [2 * at + 1, 2 * at + 2],
      },
      { rows: 0.01 * 0.99 ** at, impurity: 0, value: 0 },
    ]);
    const model = loadModel(modelOf({ columns, nodes: [...nodes, { rows: 0.99 ** count, impurity: 0, value: 1 }] }));
    const { at } = await shapOf(
      model,
      columns.map(() => Float64Array.of(1)),
    );
    expect(at(0, 0)).toEqual(columns.map(() => expect.closeTo((1 - 0.99 ** count) / count, 14)));
  });

  test.each([1, 2, 7, 96, 97, 500, 2000])("the points for %i factors integrate the hardest of them", (factors) => {
    const { points, weights } = gaussLegendre(pointsFor(factors));
    const degree = factors - 1;
    for (const low of [0, degree >> 3, degree >> 1]) {
      // The beta function, as a product that stays in range.
      const exact = range(low).reduce((value, at) => (value * (at + 1)) / (degree - at), 1 / (degree + 1));
      const integral = sum(points.map((t, at) => weights[at] * t ** low * (1 - t) ** (degree - low)));
      expect(Math.abs(integral - exact)).toBeLessThan(1e-15);
    }
  });
});

test("a branch that no training row took counts only for a row that takes it", async () => {
  const leaf = (rows, value) => ({ rows, impurity: 0, value });
  const nodes = [
    { ...leaf(4, 1), split: { column: "x", threshold: 0, gain: 0 }, children: [1, 2] },
    leaf(4, 1),
    leaf(0, 9),
  ];
  const saved = modelOf({ columns: [{ name: "x", type: "number" }], nodes: nodes.with(2, leaf(1, 9)) });
  const { base, values } = await shapOf(loadModel({ ...saved, nodes }), [Float64Array.of(-1, 1)]);
  expect([base, values]).toEqual([[1], [0, expect.closeTo(8, 12)]]);
});

test("no digit depends on how many threads share the rows", async () => {
  const { model, inputs } = randomCase(1, "forest", 3, true, 40);
  const { values } = await shapOf(model, inputs);
  for (const size of [2, 7, 64])
    expect((await shapOf(model, inputs, { ...inlineExecutor(), size })).values).toEqual(values);
});
