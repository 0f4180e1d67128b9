// Each of the builder's shortcuts, forced on and off, gives the same result.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { range } from "../../../src/base/numbers";
import { prepareTrainingSet } from "../../../src/learn/data/training-set";
import { resolveOptions, treeParams } from "../../../src/learn/defaults";
import { absoluteBounds } from "../../../src/learn/split/absolute-bounds";
import { improvementBound } from "../../../src/learn/split/bounds";
import { summarizeSpan, toleranceAt } from "../../../src/learn/split/cuts";
import { bestCuts, scanColumn, searchColumn, searchJob } from "../../../src/learn/split/splitter";
import { growBranch, growJob, growTree } from "../../../src/learn/tree/builder";
import { withCompacted } from "../../../src/learn/workspace/compact";
import { withWorkspace } from "../../../src/learn/workspace/workspace";
import { read } from "../../support/reading";
import { makeTable, tables, tablesWithLearners } from "../../support/tables";

const executor = inlineExecutor();

async function atRoot(classes, use, criterion) {
  const { csv, options } = makeTable({ seed: classes, rows: 5000, classes, spread: 200, gaps: true });
  const trainingSet = await prepareTrainingSet(await read(csv), options, executor);
  const params = treeParams(resolveOptions({ ...options, maxDepth: 6, criterion }, trainingSet)[0], 5000);
  return withWorkspace(trainingSet.data, { rows: trainingSet.rows }, executor, (span) =>
    use(summarizeSpan(span, params), params),
  );
}

test.each([
  [0, "mse"],
  [2, "gini"],
  [6, "gini"],
  [2, "entropy"],
  [6, "entropy"],
])("with %i classes and %s, no cut passes its bound, and a bounded search finds the same best", (classes, criterion) =>
  atRoot(
    classes,
    (span, params) => {
      const search = (forBest) => searchJob.run({ span, columns: range(5), params, forBest }, executor);
      for (const { column, improvement } of search(false))
        expect(improvementBound(span, column, params)).toBeGreaterThanOrEqual(improvement);
      expect(search(true).length).toBeLessThan(search(false).length);
      expect(bestCuts(search(true), span, params)).toEqual(bestCuts(search(false), span, params));
    },
    criterion,
  ),
);

test.each([0, 3])("with %i classes, a branch grows the same in a compacted workspace", async (classes) => {
  const grow = (levelsLeft) =>
    atRoot(classes, (span, params) =>
      withCompacted(span, levelsLeft, executor, async (own) => ({
        isCopy: own !== span,
        tree: await growBranch(own, params, executor, 0),
      })),
    );
  const [copied, inPlace] = [await grow(Infinity), await grow(0)];
  expect([copied.isCopy, inPlace.isCopy]).toEqual([true, false]);
  expect(copied.tree).toEqual(inPlace.tree);
});

test("the tallies of a column's runs give the cut that a scan of its rows gives", () =>
  fc.assert(
    fc.asyncProperty(
      tables({ maxRows: 400 }),
      fc.record({ minLeaf: fc.constantFrom(1, 3, 40), minLevel: fc.constantFrom(0, 4, 30) }),
      fc.constantFrom("none", "whole", "by class"),
      fc.nat(),
      async ({ csv, options }, limits, weighting, choice) => {
        const trainingSet = await prepareTrainingSet(await read(csv), { ...options, categorical: ["a"] }, executor);
        const { rows, data: own } = trainingSet;
        const criteria = own.classCount > 0 ? ["gini", "entropy", "error"] : ["mse", "poisson"];
        const criterion = criteria[choice % criteria.length];
        // Counts with events that are common or rare, so that some sides and levels have none.
        const counts = () => own.targets.map((target, row) => (row % (1 + (choice % 23)) ? 0 : Math.abs(target)));
        const data = criterion === "poisson" ? { ...own, targets: counts() } : own;
        const params = { ...treeParams(resolveOptions(options, trainingSet)[0], rows.length), ...limits, criterion };
        const weightOf = (row) => (weighting === "whole" ? 1 + (row % 3) : 0.37 * (1 + (data.targets[row] | 0)) ** 1.5);
        const weights = weighting === "none" ? undefined : Float64Array.from(rows, weightOf);
        await withWorkspace(data, { rows, weights }, executor, (whole) => {
          const span = summarizeSpan(whole, params);
          for (const column of span.summary.isPure && criterion === "poisson" ? [] : range(5)) {
            const scanned = scanColumn(span, column, params);
            const expected = scanned && { ...scanned, improvement: expect.closeTo(scanned.improvement, 8) };
            expect(searchColumn(span, column, params)).toEqual(expected);
          }
        });
      },
    ),
    { numRuns: 400 },
  ));

test("the cuts of trees under other limits give the tree that searching every node gives", () =>
  fc.assert(
    fc.asyncProperty(
      tablesWithLearners({ maxRows: 300 }),
      fc.array(fc.record({ maxDepth: fc.integer({ min: 1, max: 8 }), maxLeaves: fc.integer({ min: 2, max: 40 }) }), {
        minLength: 2,
        maxLength: 4,
      }),
      async ({ csv, options }, limits) => {
        const trainingSet = await prepareTrainingSet(await read(csv), options, executor);
        const { data, rows } = trainingSet;
        const known = new Map();
        for (const limit of limits) {
          const params = { ...treeParams(resolveOptions(options, trainingSet)[0], rows.length), ...limit };
          const { tree } = await growJob.run({ data, sample: { rows }, params, known }, executor);
          expect(tree).toEqual(await growTree(data, { rows }, params, executor));
          expect(known.size > 0 || tree.size === 1).toBe(true);
        }
      },
    ),
    { numRuns: 100 },
  ));

test("by absolute error, unweighted rows give the cuts of rows that weigh 1, and leaving out columns keeps the best", () =>
  fc.assert(
    fc.asyncProperty(
      tables({ maxRows: 300, classes: [0] }),
      fc.record({ minLeaf: fc.constantFrom(1, 3, 40), missing: fc.constantFrom("surrogate", "learned") }),
      async ({ csv, options }, limits) => {
        const trainingSet = await prepareTrainingSet(await read(csv), options, executor);
        const { data, rows } = trainingSet;
        const [resolved] = resolveOptions({ ...options, ...limits, criterion: "mae" }, trainingSet);
        const params = treeParams(resolved, rows.length);
        const search = (weights, forBest) =>
          withWorkspace(data, { rows, weights }, executor, (whole) => {
            const span = summarizeSpan(whole, params);
            const cuts = searchJob.run({ span, columns: range(5), params, forBest }, executor);
            return { cuts, best: bestCuts(cuts, span, params) };
          });
        const [plain, weighted] = [await search(), await search(new Float64Array(rows.length).fill(1))];
        const nearly = (cut) => ({ ...cut, improvement: expect.closeTo(cut.improvement, 8) });
        expect(plain.cuts).toEqual(weighted.cuts.map(nearly));
        expect((await search(undefined, true)).best).toEqual(plain.best);
      },
    ),
    { numRuns: 200 },
  ));

test("by absolute error, no cut passes its bound, and a bounded search finds the same best", () =>
  fc.assert(
    fc.asyncProperty(
      tables({ maxRows: 400, classes: [0] }),
      fc.record({ minLeaf: fc.constantFrom(1, 3, 40), minLevel: fc.constantFrom(0, 4, 30) }),
      fc.constantFrom(
        undefined,
        (row) => 1 + (row % 3),
        (row) => 0.1 + (row % 7) ** 2 / 3,
      ),
      fc.constantFrom(0, 0.01, 1e6),
      async ({ csv, options }, limits, weightOf, noise) => {
        const trainingSet = await prepareTrainingSet(await read(csv), { ...options, categorical: ["a"] }, executor);
        const { rows, data: own } = trainingSet;
        const data = { ...own, targets: own.targets.map((target, row) => target + noise * Math.tan(row)) };
        const [resolved] = resolveOptions({ ...options, criterion: "mae" }, trainingSet);
        const params = { ...treeParams(resolved, rows.length), ...limits };
        const weights = weightOf && Float64Array.from(rows, weightOf);
        await withWorkspace(data, { rows, weights }, executor, (whole) => {
          const span = summarizeSpan(whole, params);
          const margin = toleranceAt(span, params);
          const bounds = range(5).map(absoluteBounds(span, params));
          const cuts = searchJob.run({ span, columns: range(5), params }, executor);
          for (const { column, improvement } of cuts)
            expect(bounds[column] + margin).toBeGreaterThanOrEqual(improvement);
          const bounded = searchJob.run({ span, columns: range(5), params, forBest: true }, executor);
          expect(bestCuts(bounded, span, params)).toEqual(bestCuts(cuts, span, params));
        });
      },
    ),
    { numRuns: 300 },
  ));

test("by absolute error, only the best column is searched", () =>
  atRoot(
    0,
    (span, params) => {
      const search = (forBest) => searchJob.run({ span, columns: range(5), params, forBest }, executor);
      expect(search(true)).toEqual(bestCuts(search(false), span, params));
    },
    "mae",
  ));
