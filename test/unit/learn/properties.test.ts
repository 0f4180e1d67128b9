import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { pathTo } from "../../../src/model/nodes";
import { engine, predict, subjectOf, train } from "../../support/engine";
import { makeTable, questions, tables, tablesWithLearners, toCsv } from "../../support/tables";

const total = (values) => values.reduce((sum, value) => sum + value, 0);

function shuffled(rows, seed) {
  return new Random(seed).shuffle([...rows.keys()]).map((at) => rows[at]);
}

test("rows in another order give the same tree", () =>
  fc.assert(
    fc.asyncProperty(tablesWithLearners(), fc.nat(), async ({ csv, header, rows, options }, seed) => {
      expect(questions(await train(toCsv(header, shuffled(rows, seed)), options))).toEqual(
        questions(await train(csv, options)),
      );
    }),
    { numRuns: 150 },
  ));

test("rows in another order give the same pruning and the same scores", () =>
  fc.assert(
    fc.asyncProperty(tables({ minRows: 100, maxRows: 200 }), async ({ csv, header, rows, options: given }) => {
      const options = { ...given, prune: "cv", folds: 5 };
      const [one, other] = [await train(csv, options), await train(toCsv(header, shuffled(rows, 1)), options)];
      expect([other.nodes, other.pruning, other.evaluation]).toEqual([one.nodes, one.pruning, one.evaluation]);
    }),
    { numRuns: 15 },
  ));

test("a weight of 2 equals a repeated row", () =>
  fc.assert(
    fc.asyncProperty(tablesWithLearners(), async ({ header, rows, options: given }) => {
      // Only limits that count rows can tell the two apart: a surrogate's two rows a side, and one whole row a leaf.
      fc.pre(given.missing !== "fractional" || given.algorithm === "c45");
      const options = { ...given, surrogates: 0 };
      const weighted = await train(
        toCsv(
          [...header, "w"],
          rows.map((row, at) => [...row, 1 + (at % 2)]),
        ),
        { ...options, weights: "w" },
      );
      const repeated = await train(
        toCsv(
          header,
          rows.flatMap((row, at) => (at % 2 ? [row, row] : [row])),
        ),
        options,
      );
      fc.pre(given.algorithm !== "c45" || rows.length > 20);
      expect(questions(weighted)).toEqual(questions(repeated));
      for (const [id, node] of weighted.nodes.entries()) {
        expect(node.weight ?? node.rows).toBeCloseTo(repeated.nodes[id].rows, 8);
        expect(node.impurity).toBeCloseTo(repeated.nodes[id].impurity, 8);
      }
    }),
    { numRuns: 150 },
  ));

test("children's rows and class counts sum to the parent's, and the gain is the fall in impurity", () =>
  fc.assert(
    fc.asyncProperty(tablesWithLearners({ maxRows: 150 }), async ({ csv, rows, options }) => {
      const { nodes } = await train(csv, options);
      expect(nodes[0].rows).toBe(rows.length);
      for (const node of nodes) {
        expect(node.stop === undefined).toBe(node.split !== undefined);
        if (!node.split) continue;
        const children = node.children.map((child) => nodes[child]);
        expect(total(children.map((child) => child.rows))).toBeCloseTo(node.rows, 8);
        for (const [label, count] of node.counts?.entries() ?? []) {
          expect(total(children.map(({ counts }) => counts[label]))).toBeCloseTo(count, 8);
        }
        expect(node.split.gain).toBeCloseTo(
          node.impurity - total(children.map((child) => child.rows * child.impurity)) / node.rows,
          8,
        );
      }
    }),
    { numRuns: 150 },
  ));

test("a saved tree predicts its training rows as well as it says", () =>
  fc.assert(
    fc.asyncProperty(tablesWithLearners({ classes: [2, 3] }), async ({ csv, rows, options }) => {
      const model = await train(csv, options);
      const right = (await predict(model, csv)).filter((label, at) => label === rows[at][5]);
      expect(right.length / rows.length).toBeCloseTo(model.training.accuracy, 10);
    }),
    { numRuns: 60 },
  ));

test("the trees along the pruning path are nested, and have the leaves and training score that the curve says", () =>
  fc.assert(
    fc.asyncProperty(tables({ minRows: 30, maxRows: 90 }), async ({ csv, options }) => {
      const { steps } = await engine.call("sizeCurve", { subject: subjectOf(csv, options) });
      let smaller = [];
      for (const { options: change, leaves, training: score } of steps) {
        const { nodes, training } = await train(csv, { ...options, ...change });
        const paths = nodes.map((_, id) => JSON.stringify(pathTo(nodes, id)));
        expect(paths).toEqual(expect.arrayContaining(smaller));
        expect(paths.length).toBeGreaterThan(smaller.length);
        expect(nodes.filter(({ split }) => !split)).toHaveLength(leaves);
        expect(training.accuracy ?? training.r2).toBeCloseTo(score, 9);
        smaller = paths;
      }
    }),
    { numRuns: 20 },
  ));

test("a tree cut to a depth is the tree grown to that depth", () =>
  fc.assert(
    fc.asyncProperty(tablesWithLearners(), fc.nat(4), async ({ csv, options }, maxDepth) => {
      await train(csv, options);
      // Another text is another table, about which nothing is remembered.
      const fresh = await train(`${csv}\n`, { ...options, maxDepth });
      expect((await train(csv, { ...options, maxDepth })).nodes).toEqual(fresh.nodes);
    }),
    { numRuns: 50 },
  ));

test.each([
  {},
  { prune: "none" },
  { algorithm: "c45" },
  { holdout: 0.5 },
  { ensemble: "forest", trees: 20 },
  { ensemble: "stack", trees: 5, folds: 3 },
])("on a shuffled target the score stays near the baseline: %o", async (options) => {
  const leads = [];
  for (let seed = 0; seed < 5; seed++) {
    const { header, rows } = makeTable({ seed, rows: 300, classes: 2, spread: 200, gaps: true });
    const labels = shuffled(rows, seed).map((row) => row[5]);
    const { evaluation } = await train(
      toCsv(
        header,
        rows.map((row, at) => row.with(5, labels[at])),
      ),
      options,
    );
    leads.push(evaluation.accuracy - evaluation.baseline.accuracy);
  }
  expect(total(leads) / leads.length).toBeLessThan(0.03);
  expect(total(leads) / leads.length).toBeGreaterThan(-0.1);
});
