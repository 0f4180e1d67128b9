// Many rows at once go where each would go alone.
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { ModelCache } from "../../../src/engine/model-cache";
import { fitModel } from "../../../src/learn";
import { treesOf } from "../../../src/model/model";
import { predictOutputs } from "../../../src/model/predict";
import { descend, descendAll, ROWS_AT_ONCE } from "../../../src/model/route";
import { subjectOf } from "../../support/engine";
import { makeTable } from "../../support/tables";

test.each([
  [3, { missing: "learned" }],
  [0, { missing: "surrogate" }],
  [0, { missing: "surrogate", surrogates: 0 }],
  [3, { missing: "fractional" }],
  [3, { algorithm: "id3" }],
  [0, { ensemble: "adaboost", trees: 3 }],
  [2, { ensemble: "forest", trees: 3 }],
  [3, { ensemble: "hist-boosting", trees: 2 }],
])("with %i classes and %j", async (classes, given) => {
  const table = makeTable({ seed: 1, rows: 500, classes, spread: 10, gaps: true });
  const subject = subjectOf(table.csv, { ...table.options, ...given });
  const { trainer, options } = await new ModelCache().trainingSource(subject, inlineExecutor());
  const { predictor } = await fitModel(trainer, trainer.foldSplitter.main(options).training, options);
  const { levelCounts, classCount } = trainer.data;
  // Some levels become ones that no tree has seen.
  const inputs = trainer.data.inputs.map((values, column) =>
    values.map((value, row) => (levelCounts[column] > 0 && row % 9 === 0 ? levelCounts[column] + (row % 2) : value)),
  );
  const rows = Int32Array.from({ length: 2 * ROWS_AT_ONCE + 5 }, (_, at) => (at * 37) % 500);
  for (const tree of treesOf(predictor)) {
    expect(descendAll(tree, inputs, rows).join()).toBe(rows.map((row) => descend(tree, inputs, row)).join());
  }
  const alone = Array.from({ length: 500 }, (_, row) =>
    predictOutputs(predictor, { inputs, classCount, rows: Int32Array.of(row) }).join(),
  );
  expect(predictOutputs(predictor, { inputs, classCount, rows }).join()).toBe(
    Array.from(rows, (row) => alone[row]).join(),
  );
});
