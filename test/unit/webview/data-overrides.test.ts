import fc from "fast-check";
import { expect, test } from "vitest";
import {
  formatMarkers,
  isUsed,
  parseMarkers,
  withColumnChoices,
  withReading,
  withType,
  withUse,
} from "../../../webview/views/data/overrides";

const id = { name: "id", type: "number", missing: 0, distinct: 9, leftOut: "identifier" };
const size = { name: "size", type: "number", missing: 0, distinct: 5, task: "regression" };
const kind = { name: "kind", type: "category", missing: 0, distinct: 2, task: "classification" };
const price = { name: "price", type: "number", missing: 0, distinct: 9, task: "regression" };
const table = {
  name: "t.csv",
  rows: 9,
  columns: [id, size, kind, price],
  likelyTarget: "price",
  reading: {},
  notices: [],
};
const recipeOf = (options, reading = {}) => ({ options: { target: "price", ...options }, reading, edits: [] });

test.each([
  ["NA, -999 ,not known", ["NA", "-999", "not known"]],
  ['"-999,0", ?,, ?', ["-999,0", "?"]],
  ['""', [""]],
])("the typed markers %s", (text, markers) => {
  expect(parseMarkers(text)).toEqual(markers);
});

test("markers read back as they are shown", () => {
  const marker = fc.string({ unit: fc.constantFrom(..."a-9, ?") }).map((text) => text.trim());
  const readsBack = (markers) => void expect(parseMarkers(formatMarkers(markers))).toEqual(markers);
  fc.assert(fc.property(fc.uniqueArray(marker), readsBack), { seed: 1 });
});

test("ticking or unticking a column changes its use and no other's", () => {
  const features = [id, size, kind];
  const starts = fc.constantFrom(
    {},
    { features: ["size", "id"] },
    { ignore: ["id", "kind"] },
    { features: ["size", "kind"], ignore: ["kind"] },
  );
  const uses = ({ options }) => features.map((column) => isUsed(options, column));
  const holds = (start, clicks) => {
    let recipe = recipeOf(start);
    for (const at of clicks) {
      const wanted = uses(recipe).with(at, !uses(recipe)[at]);
      if (!wanted.includes(true)) continue;
      recipe = withUse(recipe, table, features[at], wanted[at]);
      expect(uses(recipe)).toEqual(wanted);
    }
  };
  fc.assert(fc.property(starts, fc.array(fc.nat(2)), holds), { seed: 1 });
});

test("taking an override back leaves no trace in the recipe", () => {
  const plain = recipeOf({});
  const overridden = withColumnChoices(withReading(plain, { delimiter: ";" }), "size", { decimal: "," });
  expect(overridden.reading).toEqual({ delimiter: ";", columns: [{ name: "size", decimal: "," }] });
  const restored = withColumnChoices(withReading(overridden, { delimiter: undefined }), "size", { decimal: undefined });
  expect(restored).toStrictEqual(plain);
});

test("a choice for the whole file overrules those that a saved model records for its columns", () => {
  const saved = recipeOf({}, { columns: [{ name: "size", type: "number", decimal: "." }] });
  expect(withReading(saved, { decimal: "," }).reading).toEqual({
    decimal: ",",
    columns: [{ name: "size", type: "number" }],
  });
});

test("a new type for the target drops the options of the old task, and one for a feature does not", () => {
  const recipe = recipeOf({ criterion: "mae", task: "regression", maxDepth: 2, categorical: ["size"] });
  expect(withType(recipe, table, price, "category").options).toEqual({
    target: "price",
    maxDepth: 2,
    categorical: ["size"],
  });
  expect(withType(recipe, table, size, "number").options).toEqual({
    target: "price",
    criterion: "mae",
    task: "regression",
    maxDepth: 2,
  });
});
