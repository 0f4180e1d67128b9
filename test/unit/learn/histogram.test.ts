// Histogram boosting, held to the formulas. The oracle reads only the saved model and the table's rows.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { parseModel } from "../../../src/model/format/parse";
import { engine, predict, sampleTable, subjectOf, train } from "../../support/engine";
import { makeTable, tables, toCsv } from "../../support/tables";

const HISTOGRAM = { ensemble: "hist-boosting", folds: 0 };
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const splitsOf = ({ ensemble }) => ensemble.trees.flatMap(({ nodes }) => nodes.flatMap(({ split }) => split ?? []));

function branchOf({ categories, threshold, missingGoesTo }, value) {
  const side = categories?.findIndex((levels) => levels.includes(value)) ?? +(value > (threshold ?? Infinity));
  return value === null || side < 0 ? missingGoesTo : side;
}

function sharesOf(scores, classCount) {
  const powers = (classCount === 2 ? [0, ...scores] : scores).map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / total(powers));
}

/** Boosts again along the saved trees. Calls `visit` with each node and its rows, with their gradients and hessians. */
function replay(saved, { header, rows }, visit) {
  const { classes = [], ensemble } = parseModel(JSON.stringify(saved), "model");
  const { initial, learningRate, trees } = ensemble;
  const cases = rows.map((row) => ({ row, scores: [...initial] }));
  for (const [index, { nodes }] of trees.entries()) {
    const output = index % initial.length;
    const label = classes.length === 2 ? 1 : output;
    for (const each of cases) {
      if (output === 0) each.shares = sharesOf(each.scores, classes.length);
      const [target, share] = [each.row.at(-1), each.shares[label]];
      each.gradient = classes.length > 0 ? +(target === classes[label]) - share : target - each.scores[0];
      each.hessian = classes.length > 0 ? share * (1 - share) : 1;
    }
    const reached = [cases];
    for (const [id, node] of nodes.entries()) {
      visit(node, reached[id], classes.length);
      if (!node.split) for (const each of reached[id]) each.scores[output] += learningRate * node.value;
      const column = header.indexOf(node.split?.column);
      for (const [side, child] of (node.children ?? []).entries()) {
        reached[child] = reached[id].filter(({ row }) => branchOf(node.split, row[column]) === side);
      }
    }
  }
}

const sums = (cases) => [total(cases.map(({ gradient }) => gradient)), total(cases.map(({ hessian }) => hessian))];

function explained(cases) {
  const [gradient, hessian] = sums(cases);
  return gradient ** 2 / hessian;
}

function expectNewtonStep(node, cases, classCount) {
  expect(cases.length).toBe(node.rows);
  const [gradient, hessian] = sums(cases);
  const step = (classCount > 2 ? (classCount - 1) / classCount : 1) * (gradient / hessian);
  if (!node.split) expect(node.value).toBeCloseTo(classCount > 0 ? Math.max(-10, Math.min(10, step)) : step, 4);
}

/** What the best threshold of a column gains, with its gaps on either side. */
function bestGain(cases, column, minLeaf) {
  const gains = [...new Set(cases.map(({ row }) => row[column]))].flatMap((threshold) =>
    [true, false].map((gapsGoFirst) => {
      const goesFirst = ({ row }) =>
        row[column] === null ? gapsGoFirst : threshold !== null && row[column] <= threshold;
      const sides = [cases.filter(goesFirst), cases.filter((each) => !goesFirst(each))];
      return sides.some(({ length }) => length < minLeaf) ? 0 : total(sides.map(explained)) - explained(cases);
    }),
  );
  return Math.max(...gains);
}

test("each node holds the rows that reach it, and each leaf takes their Newton step", () =>
  fc.assert(
    fc.asyncProperty(tables({ minRows: 30, maxRows: 200 }), fc.integer({ min: 1, max: 8 }), async (table, minLeaf) => {
      const model = await train(table.csv, { ...table.options, ...HISTOGRAM, trees: 3, maxLeaves: 7, minLeaf });
      replay(model, table, (node, cases, classCount) => {
        expectNewtonStep(node, cases, classCount);
        expect(node.rows).toBeGreaterThanOrEqual(minLeaf);
      });
    }),
    { numRuns: 25 },
  ));

test("where each value has a bin, a split gains as much as any threshold could", () =>
  fc.assert(
    fc.asyncProperty(tables({ minRows: 30, classes: [0, 2, 3] }), async (table) => {
      const options = { ...table.options, ...HISTOGRAM, features: ["a", "b", "c"], trees: 2, maxLeaves: 5, minLeaf: 3 };
      replay(await train(table.csv, options), table, ({ split, stop }, cases) => {
        if (!split && stop !== "no-gain") return;
        const best = Math.max(...[0, 1, 2].map((column) => bestGain(cases, column, 3)));
        expect((split?.gain ?? 0) * sums(cases)[1]).toBeCloseTo(best, 5);
      });
    }),
    { numRuns: 15 },
  ));

test("where each value has a bin, it predicts a number as exact boosting does", async () => {
  const csv = sampleTable("diabetes");
  const options = { features: ["age", "bmi", "bp"], trees: 10, maxLeaves: 8, minLeaf: 20, prune: "none", folds: 0 };
  const answers = [];
  for (const ensemble of ["boosting", "hist-boosting"])
    answers.push(await predict(await train(csv, { ...options, ensemble }), csv));
  expect(answers[1]).toEqual(answers[0].map((value) => expect.closeTo(value, 8)));
});

test.each([
  ["rows in many blocks", { rows: 17_000, classes: 3, spread: 2000 }, { maxLeaves: 6 }, 6],
  ["more leaves than keep a histogram", { rows: 3000, classes: 0, spread: 200 }, { maxLeaves: 700, minLeaf: 1 }, 700],
  ["a limit of depth", { rows: 500, classes: 2, spread: 200 }, { maxDepth: 2 }, 4],
])("the steps are right with %s", async (_, shape, limits, leaves) => {
  const table = makeTable({ seed: 5, gaps: true, ...shape });
  const model = await train(table.csv, { ...table.options, ...HISTOGRAM, trees: 2, ...limits });
  expect(model.ensemble.trees[0].nodes).toHaveLength(2 * leaves - 1);
  replay(model, table, expectNewtonStep);
});

describe("bins", () => {
  function tableOf(count, row) {
    const [header, rows] = [["x", "y"], Array.from({ length: count }, (_, at) => row(at))];
    return { header, rows, csv: toCsv(header, rows) };
  }
  const options = { ...HISTOGRAM, features: ["x"], task: "regression", trees: 1, learningRate: 1 };

  test("a number has 255 of nearly equal size, and a common value one of its own", async () => {
    const table = tableOf(4000, (at) => (at % 4 === 0 ? [1000.25, -50] : [at + 0.5, at]));
    const model = await train(table.csv, { ...options, maxLeaves: 1000, minLeaf: 1 });
    const sizes = model.ensemble.trees[0].nodes.flatMap(({ split, rows }) => (split ? [] : rows)).sort((a, b) => a - b);
    expect([sizes.length, sizes.at(-1)]).toEqual([255, 1000]);
    expect(sizes.at(-2)).toBeLessThanOrEqual(13);
  });

  test.each([300, 4200])("a category of %i levels is split by what they say", async (levels) => {
    const level = (at) => (at < 300 * 12 ? at % 300 : 300 + at - 300 * 12);
    const table = tableOf(300 * 11 + levels, (at) => [`level${level(at)}`, level(at) < 300 ? level(at) % 2 : 0]);
    const model = await train(table.csv, options);
    replay(model, table, expectNewtonStep);
    expect(model.training.r2).toBeCloseTo(1, 10);
  });

  test("levels of a few rows each are not parted by chance", async () => {
    const random = new Random(1);
    const { csv } = tableOf(600, (at) => [`level${at % 200}`, random.below(100)]);
    expect(splitsOf(await train(csv, options))).toEqual([]);
  });

  test.each([
    ["number", (at) => at + 0.5],
    ["category", (at) => `level${at % 2}`],
  ])("the gaps of a %s can be a side of their own", async (_, value) => {
    const table = tableOf(90, (at) => (at % 3 === 1 ? [null, 10] : [value(at), 0]));
    const model = await train(table.csv, options);
    expect(splitsOf(model)).toHaveLength(1);
    const answers = await predict(model, `x,n\n${value(0)},1\n,2\n`);
    expect(answers).toEqual([expect.closeTo(0, 10), expect.closeTo(10, 10)]);
  });
});

test("a whole weight counts as so many copies of its row", async () => {
  const { header, rows, options, csv } = makeTable({ seed: 2, rows: 200, classes: 2, spread: 10, gaps: true });
  const shared = { ...options, ...HISTOGRAM, features: ["a", "b", "p"], trees: 5, maxLeaves: 4, minLeaf: 1 };
  const weighted = toCsv(
    [...header, "w"],
    rows.map((row, at) => [...row, 1 + (at % 3)]),
  );
  const copied = toCsv(
    header,
    rows.flatMap((row, at) => Array(1 + (at % 3)).fill(row)),
  );
  const values = ({ ensemble }) => ensemble.trees.flatMap(({ nodes }) => nodes.map(({ value }) => value));
  const [ofWeights, ofCopies] = [await train(weighted, { ...shared, weights: "w" }), await train(copied, shared)];
  expect(values(ofWeights)).toEqual(values(ofCopies).map((value) => expect.closeTo(value, 6)));
  expect(values(ofWeights)).not.toEqual(values(await train(csv, shared)));
});

test.each([1e-60, 1e60])("the target's scale, at %d, does not change the splits", async (scale) => {
  const { header, rows, options, csv } = makeTable({ seed: 4, rows: 300, classes: 0, spread: 200, gaps: true });
  const scaled = toCsv(
    header,
    rows.map((row) => row.with(-1, row.at(-1) * scale)),
  );
  const asked = async (text) =>
    splitsOf(await train(text, { ...options, ...HISTOGRAM, trees: 3 })).map(({ gain, ...question }) => question);
  expect(await asked(scaled)).toEqual(await asked(csv));
});

test("the first root's mean residual is 0, and not its rounding error", async () => {
  const { ensemble } = await train(sampleTable("breast_cancer"), { ...HISTOGRAM, trees: 1 });
  expect(ensemble.trees[0].nodes[0].value).toBe(0);
});

test("classes that are told apart for certain keep finite scores", async () => {
  const model = await train(sampleTable("iris"), { ...HISTOGRAM, trees: 150, learningRate: 1, minLeaf: 1 });
  expect(JSON.stringify(model.ensemble)).not.toContain("null");
  expect(model.training.accuracy).toBe(1);
});

describe("early stopping", () => {
  const outline = (csv, options) => engine.call("train", { subject: subjectOf(csv, { ...HISTOGRAM, ...options }) });
  const noticeOf = ({ notices }, wanted) => notices.find(({ kind }) => kind === wanted);

  test("chooses the rounds, boosts all the rows for that many, and scores better than overfitting", async () => {
    const csv = sampleTable("diabetes");
    const stopped = await outline(csv, { earlyStopping: true });
    const rounds = stopped.ensemble.members.length;
    expect(rounds).toBeLessThan(100);
    expect(noticeOf(stopped, "early-stopping").message).toContain(`chose ${rounds} rounds`);
    const [{ ensemble }, plain] = [
      await train(csv, { ...HISTOGRAM, earlyStopping: true }),
      await train(csv, { ...HISTOGRAM, trees: rounds }),
    ];
    expect(ensemble).toEqual(plain.ensemble);
    const score = async (options) => (await outline(csv, { folds: 3, ...options })).model.evaluation.r2;
    expect(await score({ earlyStopping: true })).toBeGreaterThan(await score({ trees: 200 }));
  });

  test("says when the rounds ran out first", async () => {
    const view = await outline(sampleTable("iris"), { earlyStopping: true, trees: 3 });
    expect(noticeOf(view, "early-stopping")).toMatchObject({
      message: expect.stringContaining("still falling"),
      settings: ["trees"],
    });
  });

  test.each(["x,y\n1.5,a\n", "x,y\n1.5,a\n2.5,b\n3.5,a\n"])("takes a table as small as %j", async (csv) => {
    const view = await outline(csv, { earlyStopping: true });
    expect(view.ensemble.members).toHaveLength(1);
    expect(noticeOf(view, "ended-early").message).toContain("Lower the minimum leaf");
  });

  test("is reported as unused by another ensemble", async () => {
    const view = await outline(sampleTable("iris"), { ensemble: "boosting", trees: 2, earlyStopping: true });
    expect(noticeOf(view, "unused-option").message).toContain("Early stopping");
  });
});

test("trees that would not fit in memory are refused", async () => {
  const { csv, options } = makeTable({ seed: 1, rows: 3000, classes: 0, spread: 10, gaps: false });
  const huge = { ...options, ...HISTOGRAM, trees: 10_000, maxLeaves: 3000, minLeaf: 1 };
  await expect(train(csv, huge)).rejects.toThrow("would not fit in memory");
});
