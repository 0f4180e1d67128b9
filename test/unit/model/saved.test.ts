// The files in test/fixtures/version-1 are never to be written again: every later release must read them as they are.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exportModel } from "../../../src/export/index";
import { parseModel } from "../../../src/model/format/parse";
import { serializeModel } from "../../../src/model/format/serialize";
import { predict, sampleTable, train } from "../../support/engine";
import { seededRandom } from "../../support/export-cases";
import { bush, randomModel } from "../../support/random-models";

const fixture = (name) => readFileSync(new URL(`../../fixtures/version-1/${name}`, import.meta.url), "utf8");
const textOf = (model) => [...serializeModel(model)].join("");

test.each(Object.entries(JSON.parse(fixture("predictions.json"))))(
  "%s reads and predicts as ever",
  async (name, then) => {
    const saved = JSON.parse(fixture(name));
    expect(parseModel(fixture(name), name)).toMatchObject(saved);
    expect(await predict(saved, fixture("parcels.csv"))).toEqual(then);
  },
);

test("a model reads back equal, whatever its names and its size", () => {
  const random = seededRandom();
  const models = ["tree", "adaboost", "boosting", "blend", "stack"].map(
    (method) => randomModel(random, method, 3, true).model,
  );
  for (const model of [...models, bush(10)]) {
    const importances = Object.fromEntries([["__proto__", 1], ...model.columns.map(({ name }) => [name, 0])]);
    const read = parseModel(textOf({ ...model, importances }), "a");
    expect(Object.entries(read.importances)).toEqual(Object.entries(importances));
    expect({ ...read, importances: undefined }).toEqual(model);
  }
});

test("the text does not depend on the order of keys, and a changed node is one changed line", async () => {
  const model = await train(sampleTable("penguins"), { target: "species" });
  const backwards = JSON.parse(JSON.stringify(model), (key, value) =>
    value?.constructor === Object && !/importances/i.test(key)
      ? Object.fromEntries(Object.entries(value).reverse())
      : value,
  );
  const before = textOf(model).split("\n");
  expect(textOf(backwards).split("\n")).toEqual(before);
  backwards.nodes[1].split.threshold += 1;
  expect(
    textOf(backwards)
      .split("\n")
      .filter((line, at) => line !== before[at]),
  ).toHaveLength(1);
});

test.each([
  ["cart", "python", "py"],
  ["cart", "rules", "txt"],
  ["c45", "typescript", "ts"],
  ["regression", "sql", "sql"],
  ["forest", "javascript", "js"],
])("%s as %s reads as it did when last looked over", async (name, format, extension) => {
  const { text } = exportModel(parseModel(fixture(`${name}.tree.json`), name), { format });
  await expect(text).toMatchFileSnapshot(`../../fixtures/exports/${name}.${extension}`);
});
