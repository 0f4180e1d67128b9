// The files in test/fixtures/version-2 are never to be written again: every later release must read them as they are.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseModel } from "../../../src/model/format/parse";
import { serializeModel } from "../../../src/model/format/serialize";

const fixture = (name) => readFileSync(new URL(`../../fixtures/version-2/${name}`, import.meta.url), "utf8");
const textOf = (model) => [...serializeModel(model)].join("");
const versionOf = (model) => JSON.parse(textOf(model)).version;

test("a file of version 2 is read, and written back the same", () => {
  const text = fixture("derived.tree.json");
  expect(textOf(parseModel(text, "a"))).toBe(text);
});

test("a derived column needs version 2 only if a split or a surrogate of some tree asks about it", () => {
  const model = parseModel(fixture("derived.tree.json"), "a");
  const forest = { ...model, nodes: [], ensemble: { method: "forest", trees: [{ nodes: model.nodes }] } };
  expect(versionOf(forest)).toBe(2);
  model.nodes[0].split.column = "age";
  expect([versionOf(model), versionOf(forest)]).toEqual([1, 1]);
  model.nodes[0].split.surrogates = [{ column: "ratio", threshold: 1, agreement: 1, adjusted: 1 }];
  expect(versionOf(model)).toBe(2);
});
