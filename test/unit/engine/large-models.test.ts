// What is saved can be opened again, and a model need not be saved to be used.
import { expect, test } from "vitest";
import { Cancelled } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { handlersFor } from "../../../src/engine/methods";
import { ModelCache } from "../../../src/engine/model-cache";
import { checkSavable, encodeWithinLimit, estimateBytes } from "../../../src/engine/model-size";
import { loadModel } from "../../../src/model/format/load";
import { serializeModel } from "../../../src/model/format/serialize";
import { engine, sampleTable, subjectOf, textSource, train } from "../../support/engine";
import { makeTable, toCsv } from "../../support/tables";

const mixed = (classes, rows = 200) => makeTable({ seed: 3, rows, classes, spread: 50, gaps: true });

test.each(["forest", "adaboost", "boosting", "stack"])(
  "an unsaved %s predicts and is drawn as its file is",
  async (ensemble) => {
    for (const { csv, options } of [mixed(3), mixed(0)]) {
      const trained = subjectOf(csv, { ...options, ensemble, trees: 5, folds: 0 });
      const bytes = await engine.call("serialize", { subject: trained });
      const saved = { modelFile: textSource(Buffer.from(bytes).toString(), "model.tree.json") };
      const input = { source: textSource(csv) };
      const answers = async (subject) => [
        (await engine.call("predict", { subject, input, asText: true })).text,
        (await engine.call("export", { subject, format: "dot", member: 1 })).text,
      ];
      expect(await answers(trained)).toEqual(await answers(saved));
    }
  },
);

test("a forest with too many class counts to save is refused, and still predicts and is drawn", async () => {
  const rows = Array.from({ length: 1000 }, (_, row) => [row, `c${row}`]);
  const csv = toCsv(["x", "y"], rows);
  const subject = subjectOf(csv, { target: "y", features: ["x"], ensemble: "forest", trees: 42, folds: 0 });
  await expect(engine.call("serialize", { subject })).rejects.toThrow(
    /too large to save or export: .* class counts, and the limit is 50,000,000\. Use fewer trees/,
  );
  const input = { source: textSource("x\n7\n900\n") };
  expect((await engine.call("predict", { subject, input, collect: true })).predictions).toEqual(["c7", "c900"]);
  expect((await engine.call("export", { subject, format: "mermaid", member: 2 })).text).toContain("Tree 3 (one of 42");
}, 120_000);

test.each([0, 2, 6])(
  "the size of a forest with %i classes is known to within 3% before it is saved",
  async (classes) => {
    const { csv, options } = mixed(classes, 2000);
    const saved = await train(csv, { ...options, ensemble: "forest", trees: 20, folds: 0 });
    const bytes = Buffer.byteLength([...serializeModel(saved)].join(""));
    expect(Math.abs(estimateBytes(loadModel(saved)) / bytes - 1)).toBeLessThan(0.03);
  },
);

test("long names count toward the limit, however few the nodes", async () => {
  const model = loadModel(await train(sampleTable("iris"), { ensemble: "forest", trees: 1000, folds: 0 }));
  checkSavable(model);
  const features = model.features.map((feature) => ({ ...feature, name: feature.name.padEnd(100_000, "_") }));
  expect(() => checkSavable({ ...model, features })).toThrow(/would take about [\d,]+ MB, and the limit is 500 MB/);
});

test("text is stopped at the size that can be opened, counted in bytes", () => {
  const megabytes = (count) => Array(count).fill("é".repeat(2 ** 19));
  expect(encodeWithinLimit(megabytes(500), () => {}).length).toBe(500 * 2 ** 20);
  expect(() => encodeWithinLimit(megabytes(501), () => {})).toThrow("would pass the limit of 500 MB");
});

test("a save can be cancelled at any of its checks, and then made again", async () => {
  const subject = subjectOf(sampleTable("iris"), { ensemble: "forest", trees: 3, folds: 0 });
  const whole = await engine.call("serialize", { subject });
  // The table's hash, each tree, and the text.
  for (let allowed = 0; allowed < 5; allowed++) {
    const models = new ModelCache();
    const on = (executor) => handlersFor(models, executor, () => {});
    await on(inlineExecutor()).train({ subject });
    let checks = 0;
    const checkCancelled = () => {
      if (checks++ === allowed) throw new Cancelled();
    };
    await expect(on(inlineExecutor({ checkCancelled, report() {} })).serialize({ subject })).rejects.toThrow(Cancelled);
    expect(await on(inlineExecutor()).serialize({ subject })).toEqual(whole);
  }
});
