// A file that cannot be used gets a message that names the cause.
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../src/base/errors";
import { exportFormats } from "../../../src/export/formats";
import { exportModel } from "../../../src/export/index";
import { parseModel } from "../../../src/model/format/parse";
import { serializeModel } from "../../../src/model/format/serialize";
import { caseOf, seededRandom } from "../../support/export-cases";
import { chain, randomModel } from "../../support/random-models";

const textOf = (model) => [...serializeModel(model)].join("");
const sound = textOf(chain(2, () => 0));

function messageOf(text) {
  try {
    parseModel(text, "a.tree.json");
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message;
  }
  return "accepted";
}

test.each([
  ["", "a.tree.json is empty. Restore it"],
  ["a,b\n1,2\n", "not valid JSON, so it is not a saved tree: line 1 has an unexpected character"],
  [sound.slice(0, sound.indexOf('"nodes"') + 30), "it is cut short at line 12"],
  [sound.replace('"task":', '"task"'), "line 4 has an unexpected character"],
  [sound.replace('"version": 1', '"version": one'), "line 3 has an unexpected character"],
  [sound.replace('  "task"', '<<<<<<< HEAD\n  "task"'), "line 4 starts a merge conflict"],
  ["null", 'is not a saved tree: it has no "format"'],
  ['{"name": "a package"}', 'is not a saved tree: it has no "format"'],
  ['{"format": "decision-tree", "version": 3}', "newer format (version 3) than this release reads (version 2). Update"],
  [sound.replace('"threshold":0.5', '"threshold":1e999'), "nodes[0].split.threshold is Infinity"],
])("damaged text %#", (text, message) => {
  expect(messageOf(text)).toContain(message);
});

const ensembleOf = (model, fields) =>
  Object.assign(model, { nodes: [], ensemble: { trees: [{ nodes: model.nodes }], ...fields } });

test.each([
  ["nodes[2] has the child 0, which leads back to it, so the nodes form a cycle", (m) => m.nodes[2].children.fill(0)],
  ["nodes[2] has the child 2, which leads back to it", (m) => m.nodes[2].children.fill(2)],
  ["nodes[2] has the child 1, which is already a child of node 0", (m) => m.nodes[2].children.fill(1, 1)],
  ["nodes[2] has the child 4, but the last node is 3", (m) => m.nodes.pop()],
  ["nodes[5] cannot be reached from the root", (m) => m.nodes.push(m.nodes[1])],
  ["nodes is empty", (m) => m.nodes.splice(0)],
  ["the field target is missing", (m) => delete m.target],
  ['version must be 1 or 2, not "1"', (m) => Object.assign(m, { version: "1" })],
  ['nodes[1].rows must be a number, not "1"', (m) => Object.assign(m.nodes[1], { rows: "1" })],
  ["nodes[1].counts has 1 entry, and must have 2, one for each class", (m) => m.nodes[1].counts.pop()],
  ["nodes[1].counts cannot be -1", (m) => m.nodes[1].counts.fill(-1)],
  ["nodes[1].counts are all 0, so it predicts nothing", (m) => m.nodes[1].counts.fill(0)],
  ["nodes[0] has children but no split", (m) => delete m.nodes[0].split],
  ["nodes[0].split has neither a threshold nor categories", (m) => delete m.nodes[0].split.threshold],
  ["missingGoesTo is 2, but the last branch is 1", (m) => Object.assign(m.nodes[0].split, { missingGoesTo: 2 })],
  ['uses the column "a", which is not among', (m) => m.columns.shift()],
  ['has a threshold, but the column "a" is a category', (m) => Object.assign(m.columns[0], { type: "category" })],
  ['classes lists "no" twice', (m) => m.classes.fill("no")],
  ["ensemble.trees[0].vote is missing", (m) => ensembleOf(m, { method: "adaboost" })],
  ["ensemble.initial is missing", (m) => ensembleOf(m, { method: "boosting" })],
  ["ensemble.initial belongs only to boosting", (m) => ensembleOf(m, { method: "forest", initial: [1] })],
  ["ensemble.trees is empty", (m) => ensembleOf(m, { method: "forest", trees: [] })],
])("%s", (message, damage) => {
  const model = JSON.parse(sound);
  damage(model);
  const found = messageOf(JSON.stringify(model));
  expect(found).toMatch(/^a\.tree\.json is damaged: .*Restore it from version control/);
  expect(found).toContain(message);
});

test("a file as other programs write it reads the same", () => {
  const model = JSON.parse(sound);
  const expected = parseModel(sound, "a");
  expect(parseModel(`\uFEFF${sound.replaceAll("\n", "\r\n")}`, "a")).toEqual(expected);
  expect(parseModel(JSON.stringify({ $schema: "tree.schema.json", ...model, laterField: 1 }), "a")).toEqual(expected);

  const [root, first, second, third, fourth] = model.nodes;
  const nodes = [
    { ...root, children: [4, 3] },
    { ...fourth, children: [] },
    third,
    { ...second, children: [2, 1] },
    first,
  ];
  expect(parseModel(JSON.stringify({ ...model, nodes }), "a")).toEqual(expected);
});

test("with any one field changed, a file is refused clearly, or it predicts and exports", () => {
  const random = seededRandom();
  const models = ["tree", "tree", "stack", "blend"].map((method, at) =>
    randomModel(random, method, at % 2 ? 3 : 0, true),
  );
  models.push(
    randomModel(random, "boosting", 2, false, { link: "one-vs-rest" }),
    randomModel(random, "tree", 0, true, {}),
  );
  const values = fc.constantFrom(undefined, null, -1, 0, 1, 2.5, 1e300, "", "all", "stack", true, [], [0], {});
  const ways = fc.array(fc.nat(), { minLength: 1, maxLength: 12, size: "max" });
  const outcomes = new Set();
  const property = fc.property(fc.constantFrom(...models), ways, values, ({ model, rows }, way, value) => {
    const damaged = structuredClone(model);
    let [holder, key] = [damaged, way[0] % 8 ? (model.ensemble ? "ensemble" : "nodes") : "columns"];
    for (const turn of way.slice(1)) {
      const keys = typeof holder[key] === "object" ? Object.keys(holder[key] ?? {}) : [];
      if (keys.length > 0) [holder, key] = [holder[key], keys[turn % keys.length]];
    }
    holder[key] = value;
    const text = JSON.stringify(damaged);
    const message = messageOf(text);
    outcomes.add(message === "accepted");
    expect(message).not.toMatch(/undefined|\[object/);
    if (message !== "accepted") return;
    const accepted = parseModel(text, "a");
    expect([...caseOf("", accepted, rows).outputs]).not.toContain(NaN);
    for (const format of exportFormats) expect(exportModel(accepted, { format }).text).not.toContain("undefined");
  });
  fc.assert(property, { numRuns: 120 });
  expect(outcomes.size).toBe(2);
});
