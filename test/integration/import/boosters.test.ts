// Models fitted by two releases each of LightGBM and XGBoost, against those libraries' predictions and SHAP values.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ensureOldBoosters, ensurePython } from "../../../scripts/programs.mjs";
import { importModel } from "../../../src/import";
import { wholeModelIn } from "../../support/boosters";
import { engine, textSource } from "../../support/engine";
import { caseOf } from "../../support/export-cases";
import { expectAgreement, output, runners } from "../export/runners";

const refusals = {
  "linear leaves": /is a LightGBM model with linear leaves.*linear_tree=False/,
  cross_entropy_lambda: /with the objective "cross_entropy_lambda"/,
  dump: /is a dump of a LightGBM model.*save_model/,
  "joblib 0": /is a pickle or joblib file, which is never loaded.*booster_\.save_model/,
  "joblib 3": /is compressed.*joblib.*save_model/,
  gblinear: /is an XGBoost model with the booster "gblinear"/,
  "vector leaves": /with vector leaves.*one_output_per_tree/,
  "two targets": /of 2 targets/,
  "binary:hinge": /with the objective "binary:hinge"/,
  "no trees": /with no trees/,
  "text dump": /is a dump of XGBoost's trees.*save_model/,
  "json dump": /is a dump of XGBoost's trees.*save_model/,
  settings: /holds XGBoost's settings, and no trees/,
  pickle: /is a pickle or joblib file/,
  "old binary": /old binary format.*save_model/,
};

describe.each([
  ["LightGBM", "lightgbm", ensurePython, 1e-9],
  ["LightGBM 4.5", "lightgbm", ensureOldBoosters, 1e-9],
  ["XGBoost 3", "xgboost", ensurePython, 1e-5],
  ["XGBoost 2", "xgboost", ensureOldBoosters, 1e-5],
])("%s", (_, library, python, tolerance) => {
  let folder: string;
  let [cases, refused] = [[], []];
  const file = (name) => ({ id: join(folder, name), name, path: join(folder, name) });
  const predict = (modelFile, table) =>
    engine.call("predict", { subject: { modelFile }, input: { source: file(table) }, collect: true });

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "dtree-"));
    output(python(), [fileURLToPath(new URL("fit-boosters.py", import.meta.url)), library, folder]);
    const all = JSON.parse(readFileSync(join(folder, "cases.json"), "utf8"));
    [cases, refused] = [all.filter(({ isRefused }) => !isRefused), all.filter(({ isRefused }) => isRefused)];
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test("predictions agree on thresholds, with gaps, zeros and unseen levels", async () => {
    expect(cases.length).toBeGreaterThan(30);
    for (const { name, model, table, outputs } of cases) {
      const { predictions, probabilities } = await predict(file(model), table);
      // For two classes a booster gives only the second's probability.
      const ours = probabilities?.map((row) => row.slice(-outputs[0].length)) ?? predictions.map((value) => [value]);
      expect(ours).toHaveLength(outputs.length);
      const errors = outputs.flatMap((row, at) =>
        row.map((value, output) => Math.abs(ours[at][output] - value) / Math.max(1, Math.abs(value))),
      );
      expect.soft(Math.max(...errors), name).toBeLessThan(tolerance);
    }
  });

  test("SHAP values agree with the library's own", async () => {
    for (const { name, model, table, shap } of cases) {
      const subject = { modelFile: file(model), given: { source: file(table) } };
      const { base, columns, contributions } = await engine.call("contributions", { subject });
      const runs = shap.flat();
      expect(contributions, name).toHaveLength(runs.length * columns.length);
      const errors = runs.map((theirs, at) => {
        const ours = [
          ...contributions.subarray(at * columns.length, (at + 1) * columns.length),
          base[at % base.length],
        ];
        const size = Math.max(1, ...theirs.map(Math.abs));
        return Math.max(...theirs.map((value, column) => Math.abs(ours[column] - value) / size));
      });
      expect.soft(Math.max(...errors), name).toBeLessThan(tolerance);
    }
  });

  test("a model saved in our format predicts the same, and UBJSON reads as JSON does", async () => {
    for (const { name, model, twin = model, table } of cases) {
      const saved = await engine.call("serialize", { subject: { modelFile: file(model) } });
      const copy = textSource(Buffer.from(saved).toString(), "copy.tree.json");
      const [before, after] = [await predict(file(model), table), await predict(copy, table)];
      expect([after.predictions, after.probabilities], name).toEqual([before.predictions, before.probabilities]);
      expect(JSON.stringify(await wholeModelIn(file(twin))), name).toBe(
        JSON.stringify(await wholeModelIn(file(model))),
      );
    }
  });

  test("a root's cover is that of its branches", async () => {
    for (const { name, model } of cases) {
      const [{ nodes }] = (await wholeModelIn(file(model))).ensemble.trees;
      const below = nodes[0].children?.reduce((cover, child) => cover + nodes[child].cover, 0);
      if (below) expect(nodes[0].cover / below, name).toBeCloseTo(1, 4);
    }
  });

  test("a preview has the whole model's first tree, and as many trees", async () => {
    const outlineOf = ({ task, classes, origin, ensemble: { trees, ...ensemble } }) => [
      task,
      classes,
      origin,
      ensemble,
      trees[0],
      trees.length,
    ];
    for (const { name, model } of cases) {
      const [imported, whole] = [await importModel(file(model), () => {}), await wholeModelIn(file(model))];
      expect(outlineOf(imported.preview()), name).toEqual(outlineOf(whole));
    }
  });

  test("what cannot be predicted exactly is refused by name", async () => {
    expect(refused.length).toBeGreaterThan(4);
    for (const { name, model } of refused)
      await expect.soft(wholeModelIn(file(model)), name).rejects.toThrow(refusals[name]);
  });

  test.each(Object.keys(runners))("exported %s agrees with predict", async (language) => {
    const exported = [];
    for (const { name, model: modelName, table } of cases) {
      const model = await wholeModelIn(file(modelName));
      const [, ...records] = Papa.parse(readFileSync(join(folder, table), "utf8"), { skipEmptyLines: true }).data;
      const read = (cell, { type, from }) => (cell === "" ? null : (from ?? type) === "number" ? Number(cell) : cell);
      const rowOf = (record) => new Map(model.columns.map((column, at) => [column.name, read(record[at + 1], column)]));
      exported.push(caseOf(name, model, records.slice(0, 100).map(rowOf)));
    }
    await expectAgreement(language, exported);
  });
});
