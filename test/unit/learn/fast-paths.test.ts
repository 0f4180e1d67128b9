// Each of the builder's shortcuts, forced on and off, gives the same result.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { range } from "../../../src/base/numbers";
import { prepareTrainingSet } from "../../../src/learn/data/training-set";
import { resolveOptions, treeParams } from "../../../src/learn/defaults";
import { improvementBound } from "../../../src/learn/split/bounds";
import { summarizeSpan } from "../../../src/learn/split/cuts";
import { bestCuts, scanColumn, searchColumn, searchJob } from "../../../src/learn/split/splitter";
import { growBranch } from "../../../src/learn/tree/builder";
import { withCompacted } from "../../../src/learn/workspace/compact";
import { withWorkspace } from "../../../src/learn/workspace/workspace";
import { read } from "../../support/reading";
import { makeTable, tables } from "../../support/tables";

const executor = inlineExecutor();

async function atRoot(classes, use) {
  const { csv, options } = makeTable({ seed: classes, rows: 5000, classes, spread: 200, gaps: true });
  const trainingSet = await prepareTrainingSet(await read(csv), options, executor);
  const params = treeParams(resolveOptions({ ...options, maxDepth: 6 }, trainingSet)[0], 5000);
  return withWorkspace(trainingSet.data, { rows: trainingSet.rows }, executor, (span) =>
    use(summarizeSpan(span, params), params),
  );
}

test.each([0, 2, 6])("with %i classes, no cut passes its bound, and a bounded search finds the same best", (classes) =>
  atRoot(classes, (span, params) => {
    const search = (forBest) => searchJob.run({ span, columns: range(5), params, forBest }, executor);
    for (const { column, improvement } of search(false))
      expect(improvementBound(span, column, params)).toBeGreaterThanOrEqual(improvement);
    expect(search(true).length).toBeLessThan(search(false).length);
    expect(bestCuts(search(true), span, params)).toEqual(bestCuts(search(false), span, params));
  }),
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
      fc.boolean(),
      async ({ csv, options }, limits, isWeighted) => {
        const trainingSet = await prepareTrainingSet(await read(csv), { ...options, categorical: ["a"] }, executor);
        const { data, rows } = trainingSet;
        const params = { ...treeParams(resolveOptions(options, trainingSet)[0], rows.length), ...limits };
        const weights = isWeighted ? Float64Array.from(rows, (row) => 1 + (row % 3)) : undefined;
        await withWorkspace(data, { rows, weights }, executor, (whole) => {
          const span = summarizeSpan(whole, params);
          for (const column of range(5)) {
            const scanned = scanColumn(span, column, params);
            const expected = scanned && { ...scanned, improvement: expect.closeTo(scanned.improvement, 8) };
            expect(searchColumn(span, column, params)).toEqual(expected);
          }
        });
      },
    ),
    { numRuns: 150 },
  ));
