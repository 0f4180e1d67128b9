// The fields that only other libraries' models have: how they are checked, saved, followed and worded.
import { expect, test } from "vitest";
import { gainShares } from "../../../src/analysis/importances";
import { rowCondition } from "../../../src/drawing/outline";
import { sceneOf } from "../../../src/drawing/scene";
import { exportModel } from "../../../src/export";
import { exportFormats } from "../../../src/export/formats";
import { loadModel } from "../../../src/model/format/load";
import { parseModel } from "../../../src/model/format/parse";
import { savePredictor, saveSignature } from "../../../src/model/format/save";
import { serializeModel } from "../../../src/model/format/serialize";
import { versionNeeded } from "../../../src/model/format/version";
import { gapsNote } from "../../../src/model/headline";
import { pathTo } from "../../../src/model/nodes";
import { allRows } from "../../../src/model/predict";
import { descend, descendAll } from "../../../src/model/route";
import { condition, conditionsTo, mergedConditions } from "../../../src/model/words";
import { forSpreadsheet } from "../../../src/predict/routes";
import { awkwardRows, caseOf, seededRandom } from "../../support/export-cases";
import { modelOf, randomModel } from "../../support/random-models";

const leaf = (value, cover) => ({ cover, value });

/** Contract is Monthly, and then age < 43 or, for any other contract, Contract is Yearly. */
function booster({ ensemble, ...fields } = {}) {
  const age = { column: "age", threshold: 42.999996185302734, stated: { threshold: 43, strict: true } };
  const contract = (level) => ({ column: "Contract", categories: [[level], []], otherGoesTo: 1 });
  const nodes = [
    { ...leaf(0, 10), split: { ...contract("Monthly"), missingGoesTo: 0, lossReduction: 30 }, children: [1, 4] },
    { ...leaf(1.5, 4), split: { ...age, missingGoesTo: 1, lossReduction: 15 }, children: [2, 3] },
    leaf(1, 1),
    leaf(2, 3),
    { ...leaf(-1.5, 6), split: { ...contract("Yearly"), missingGoesTo: 1, lossReduction: 5 }, children: [5, 6] },
    leaf(-1, 2),
    leaf(-2, 4),
  ];
  return modelOf({
    origin: { library: "XGBoost", version: "3.1.0", objective: "count:poisson" },
    precision: "float32",
    columns: [
      { name: "age", type: "number", zeroIsMissing: true },
      { name: "Contract", type: "category", levels: ["Monthly", "Yearly", "Biennial"] },
    ],
    ensemble: { method: "boosting", initial: [0.5], learningRate: 1, trees: [{ nodes }], ...ensemble },
    ...fields,
  });
}

const rowsOf = (...rows) => rows.map((row) => new Map(Object.entries(row)));
const outputsFor = (model, ...rows) => [...caseOf("", model, rowsOf(...rows)).outputs];

test("gaps, zeros and other levels each go their own way", () => {
  const monthly = [42.9, 42.9999999, 43, 0, -1e-36, 1e-34, null].map((age) => ({ Contract: "Monthly", age }));
  expect(outputsFor(booster(), ...monthly)).toEqual([1.5, 2.5, 2.5, 2.5, 2.5, 1.5, 2.5]);
  const contracts = ["Yearly", "Biennial", "Weekly", null].map((Contract) => ({ Contract, age: 1 }));
  expect(outputsFor(booster(), ...contracts)).toEqual([-0.5, -1.5, -1.5, 1.5]);
});

const logistic = (score) => 1 / (1 + Math.exp(-score));

test.each([
  [{ link: "log" }, undefined, [Math.exp(-0.5)]],
  [{ link: "square-root" }, undefined, [-0.25]],
  [{ link: "logit", linkScale: 3 }, undefined, [logistic(-1.5)]],
  [{ linkScale: 2 }, ["a", "b"], [1 - logistic(-1), logistic(-1)]],
])("a score of -0.5 under %j", (ensemble, classes, expected) => {
  expect(outputsFor(booster({ ensemble, classes }), { Contract: "Yearly" })).toEqual(expected);
});

test("two classes may have a score each", () => {
  const trees = [...booster().ensemble.trees, { nodes: [leaf(1, 10)] }];
  const [softmax, each] = [undefined, "one-vs-rest"].map((link) =>
    outputsFor(booster({ classes: ["a", "b"], ensemble: { trees, initial: [0.5, 0], link } }), { Contract: "Yearly" }),
  );
  expect(softmax).toEqual([expect.closeTo(logistic(-1.5), 15), expect.closeTo(logistic(1.5), 15)]);
  expect(each).toEqual([logistic(-0.5), logistic(1)]);
});

test("rows divided together end where each would alone", () => {
  const random = seededRandom();
  for (let turn = 0; turn < 30; turn++) {
    const { model, rows } = randomModel(random, "tree", 0, false, {});
    for (const { split } of model.nodes) delete split?.surrogates;
    const { inputs } = caseOf("", model, awkwardRows(model, rows, 400, random));
    const { tree } = loadModel(model).predictor;
    expect(descendAll(tree, inputs, allRows(400))).toEqual(allRows(400).map((row) => descend(tree, inputs, row)));
  }
});

test("every field survives loading, saving and reading, and none is invented", () => {
  const saved = booster({ ensemble: { link: "log", linkScale: 2 } });
  const model = loadModel(saved);
  const text = [...serializeModel({ ...saveSignature(model), ...savePredictor(model, () => {}) })].join("");
  const again = parseModel(text, "again.tree.json");
  expect(again).toMatchObject({ version: 2, origin: saved.origin, ensemble: saved.ensemble });
  expect(again.columns[0]).toEqual(saved.columns[0]);
  expect(text).not.toMatch(/"(rows|impurity|gain)"|null/);
  expect(model.features[1].levels).toEqual(["Biennial", "Monthly", "Yearly"]);
  expect(gainShares(model.predictor, 2)).toEqual([0.3, 0.7]);
});

test("version 2 is written only where a reader of version 1 would go wrong", () => {
  const versionWith = ({ split, column, ensemble, node }) => {
    const end = { rows: 1, impurity: 0, value: 0, ...node };
    const asked = { column: "c", categories: [["a"], []], gain: 0, missingGoesTo: 1, ...split };
    const trees = [{ nodes: [{ ...end, split: asked, children: [1, 2] }, end, end] }];
    const columns = [
      { name: "c", type: "category", levels: ["a", "b"] },
      { name: "n", type: "number", ...column },
    ];
    const boosting = { method: "boosting", initial: [0], learningRate: 1, trees, ...ensemble };
    return versionNeeded(modelOf({ origin: { library: "Other" }, columns, ensemble: boosting }));
  };
  const harmless = [{}, { split: { otherGoesTo: 1, lossReduction: 1 } }, { node: { cover: 1 } }];
  expect(harmless.map(versionWith)).toEqual([1, 1, 1]);
  const telling = [
    { split: { otherGoesTo: 0 } },
    { column: { zeroIsMissing: true } },
    { ensemble: { link: "log" } },
    { ensemble: { linkScale: 2 } },
    { node: { impurity: undefined } },
    { node: { rows: undefined, cover: 1 } },
  ];
  expect(telling.map(versionWith)).toEqual(telling.map(() => 2));
});

test.each([
  [(model) => Object.assign(model, { version: 1 }), "the field ensemble.trees[0].nodes[0].rows is missing"],
  [(_, nodes) => delete nodes[2].cover, "nodes[2].rows is missing"],
  [(_, nodes) => Object.assign(nodes[0], { impurity: 1 }), "nodes[0].split.gain is missing"],
  [(_, nodes) => Object.assign(nodes[0].split, { otherGoesTo: 2 }), "otherGoesTo is 2, but the last branch is 1"],
  [(_, nodes) => Object.assign(nodes[1].split, { otherGoesTo: 0 }), "belongs only to a split of categories"],
  [(_, nodes) => Object.assign(nodes[0].split, { stated: { threshold: 1 } }), "stated belongs only to a threshold"],
  [({ ensemble }) => Object.assign(ensemble, { link: "one-vs-rest" }), 'link cannot be "one-vs-rest" for 0 classes'],
  [({ columns }) => Object.assign(columns[1], { zeroIsMissing: true }), "zeroIsMissing belongs only to a number"],
])("damage %# is named", (damage, message) => {
  const model = booster();
  damage(model, model.ensemble.trees[0].nodes);
  expect(() => parseModel(JSON.stringify(model), "a.tree.json")).toThrow(message);
});

test("conditions read as the library states them", () => {
  const { columns, ensemble } = booster();
  const [{ nodes }] = ensemble.trees;
  expect([2, 3, 4, 5, 6].map((id) => mergedConditions(pathTo(nodes, id), columns))).toEqual([
    ["Contract is Monthly (or missing)", "age < 43"],
    ["Contract is Monthly (or missing)", "age ≥ 43 (or 0 or missing)"],
    ["Contract is not Monthly"],
    ["Contract is Yearly"],
    ["Contract not in {Monthly, Yearly}"],
  ]);
  const below = (threshold, branch) => ({ column: "age", threshold, stated: { threshold, strict: true }, branch });
  expect(mergedConditions([below(20, 1), below(60, 0), below(43, 0)], columns)).toEqual(["20 ≤ age < 43"]);
  const other = (...categories) => condition({ column: "c", categories, otherGoesTo: 1 }, 1);
  expect([other(["No"], []), other(["a"], ["b"]), other(["a"], ["b", "c"]), other([], [])]).toEqual([
    'c is not "No"',
    "c is b",
    "c is not a",
    "c is present",
  ]);
});

test("a rule for a spreadsheet has plain signs, and a name keeps its own", () => {
  const conditions = ["age ≥ 43", "20 ≤ age < 43", "-2 ≤ age ≤ 4", "a ≥ b ≥ 1", "size is ≥ large"];
  expect(conditions.map(forSpreadsheet)).toEqual([
    "age >= 43",
    "20 <= age < 43",
    "(-2 <= age <= 4)",
    "a ≥ b >= 1",
    "size is ≥ large",
  ]);
});

test.each(["svg", "dot", "mermaid", "html"])("%s shows what the file has, and nothing that it lacks", (format) => {
  const { text } = exportModel(booster({ ensemble: { link: "log" } }), { format });
  const shown = [
    "XGBoost gain 30.00",
    "cover 10.00",
    "log score",
    "not Monthly",
    "Monthly, or missing",
    "≥ 43, 0 or missing",
  ];
  for (const words of shown) expect(text).toContain(words);
  expect(text).not.toMatch(/42\.99|mse|residual|\b0 rows/);
});

test("an outline says which branch takes the gaps, however narrow it is", () => {
  const model = booster();
  const scene = sceneOf({ ...model, nodes: model.ensemble.trees[0].nodes });
  const labels = [400, 60].map((room) => rowCondition(scene, 3, room).label);
  expect(labels).toEqual(["≥ 43, 0 or missing", "≥ 43, 0 or gap"]);
});

test("a narrow outline calls the branch of all other levels and the gaps the rest", () => {
  const model = booster();
  const split = { column: "plan", categories: [["Monthly"], []], otherGoesTo: 1, missingGoesTo: 1, lossReduction: 1 };
  const scene = sceneOf({ ...model, nodes: [{ ...leaf(0, 2), split, children: [1, 2] }, leaf(1, 1), leaf(-1, 1)] });
  const conditions = [400, 110].map((room) => Object.values(rowCondition(scene, 2, room)).join(""));
  expect(conditions).toEqual(["plan: not Monthly, or missing", "plan: the rest"]);
});

test("a rule names a column's gaps only if every split on the column lets them through", () => {
  const { columns, ensemble } = booster();
  const [{ nodes }] = ensemble.trees;
  const gapsRight = { ...nodes[0].split, missingGoesTo: 1 };
  const ruleOf = (id, changed) =>
    conditionsTo(nodes.with(changed, { ...nodes[changed], split: gapsRight }), id, columns);
  expect([ruleOf(5, 0), ruleOf(6, 0), ruleOf(2, 1), ruleOf(3, 1)]).toEqual([
    ["Contract is Yearly"],
    ["Contract not in {Monthly, Yearly} (or missing)"],
    ["Contract is Monthly"],
    ["Contract is missing"],
  ]);
});

test("a branch of nothing but gaps says so once", () => {
  const split = { column: "cabin", categories: [[], ["A", "B"]], missingGoesTo: 0, lossReduction: 1 };
  const facts = { zeroColumns: new Set() };
  expect([gapsNote(facts, split, 0), gapsNote(facts, { ...split, missingGoesTo: 1 }, 1)]).toEqual(["", ", or missing"]);
  expect(gapsNote(facts, { ...split, categories: [["missing"], []] }, 0)).toBe(", or missing");
});

test("rules say who fitted the model, what its score means, and where gaps, zeros and other levels go", () => {
  const { text } = exportModel(booster({ ensemble: { link: "log" } }), { format: "rules" });
  expect(text).toContain(
    "XGBoost gradient boosting, 1 tree.\nFitted by XGBoost 3.1.0, with the objective count:poisson.",
  );
  expect(text).toContain('A zero counts as a missing value in "age".');
  expect(text).toContain("The score starts from 0.5. Each tree adds its step.\nThe prediction is exp(score).");
  expect(text).toMatch(/use rules 1–2\s+but for a level not named, use rules 3–4/);
});

test("no export says NaN or undefined, or lets a library's words out of their comment", () => {
  const random = seededRandom();
  const origin = { library: "a\nESCAPED", version: "*/\nESCAPED", kind: "\u2028ESCAPED", objective: "\rESCAPED" };
  for (const [method, classCount] of [
    ["tree", 0],
    ["tree", 2],
    ["boosting", 3],
  ]) {
    const model = { ...randomModel(random, method, classCount, false, {}).model, origin, precision: "float32" };
    for (const choices of [...exportFormats.map((format) => ({ format })), { format: "svg", slide: true }]) {
      const { text } = exportModel(model, choices);
      const isCode = /python|script/.test(choices.format);
      expect(isCode ? text.match(/(#|\/\/) .*/g).join() : text).not.toMatch(/NaN|undefined/);
      if (choices.format !== "html") expect(text).not.toMatch(/^ESCAPED/m);
    }
  }
});
