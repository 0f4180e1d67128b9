import { expect, test } from "vitest";
import { fitForScoring, fitModel } from "../../../src/learn";
import { batchOf } from "../../../src/model/bound-table";
import { predictOutputs } from "../../../src/model/predict";
import { copiedFlips, trainerOf, visits } from "../../support/dependent-tables";
import { engine, sampleTable, subjectOf, train } from "../../support/engine";
import { toCsv } from "../../support/tables";

const iris = sampleTable("iris");
const finishedIn = ({ contenders }) => contenders.filter(({ result }) => result).map(({ id }) => id);
const contenderOf = ({ contenders }, id) => contenders.find((each) => each.id === id);

test("the trees and the quickest ensemble come first, with a verdict so far, on the folds of the user's tree", async () => {
  const subject = subjectOf(iris, { maxDepth: 2 });
  const steps = [];
  const onPartial = (partial) => steps.push({ finished: finishedIn(partial), verdict: partial.verdict });
  const comparison = await engine.call("compare", { subject }, { onPartial });
  expect(steps.map(({ finished }) => finished.length)).toEqual([...Array(13).keys()]);
  expect(steps[6].finished).toEqual(["baseline", "id3", "c45", "cart", "current", "hist-boosting"]);
  expect(steps[2].verdict).toBeUndefined();
  expect(steps[6].verdict).toMatch(/^So far, the 3-leaf tree/);
  expect(comparison.verdict).toMatch(
    /^The 3-leaf tree \(\d.*%\) (is within one standard error|gives up|scores as well)/,
  );
  expect(contenderOf(comparison, "baseline").result.score).toBe(1 / 3);
  for (const id of ["current", "forest", "stack"]) {
    const { options, result } = contenderOf(comparison, id);
    expect((await train(iris, options)).evaluation.accuracy, id).toBe(result.score);
  }
});

test("no model learns a coin flip from its copies, and the default tree is scored once", async () => {
  const subject = subjectOf(copiedFlips({ count: 100 }).csv, { weights: "w", folds: 2 });
  const comparison = await engine.call("compare", { subject });
  for (const { id, result } of comparison.contenders) expect(result.score, id).toBeLessThan(0.68);
  expect(contenderOf(comparison, "current").result).toEqual(contenderOf(comparison, "cart").result);
});

/** Enough rows for a blend to learn from only two of the other folds. */
const manyRows = toCsv(
  ["a", "y"],
  Array.from({ length: 2600 }, (_, at) => [at % 7, 3 * (at % 7) + ((at * 37) % 2609) / 256]),
);

test.each([
  ["on every other fold", iris, { ensemble: "weighted-blend", trees: 5 }],
  ["out of bag and on neighbouring folds", manyRows, { ensemble: "weighted-blend", trees: 30 }],
  ["on groups", visits({ customers: 20 }).csv, { ensemble: "stack", trees: 5, group: "customer" }],
])("a blend that learns %s is scored as it is fitted, and sees no held-out target", async (_, csv, asked) => {
  const { trainer, options } = await trainerOf(csv, asked);
  const { foldSplitter, data } = trainer;
  const [first, second, { training, heldOut }] = foldSplitter.scoringFolds(
    foldSplitter.main(options).training,
    options,
  );
  // What other folds leave in the cache was learned from this one's held-out rows.
  for (const other of [first, second]) await fitForScoring(trainer, other.training, options);
  const scored = (await fitForScoring(trainer, training, options)).outputsFor(heldOut);
  for (const row of heldOut) data.targets[row] = 0;
  const { predictor } = await fitModel(trainer.withEmptyCache(), training, options);
  expect(predictOutputs(predictor, batchOf(trainer, heldOut))).toEqual(scored);
});
