// A saved model on a table that it was given: how the two are matched, and that the figures are the table's.
import { describe, expect, test } from "vitest";
import { claims } from "../../support/dependent-tables";
import { engine, sampleTable, textSource, train } from "../../support/engine";

const [iris, penguins] = [sampleTable("iris"), sampleTable("penguins")];
const fileOf = (model) => textSource(JSON.stringify(model), "model.tree.json");
const on = (model, csv, target = undefined) => ({
  modelFile: fileOf(model),
  given: { source: textSource(csv) },
  target,
});
const viewOn = (...args) => engine.call("train", { subject: on(...args) });
const kinds = ({ notices }) => notices.map(({ kind }) => kind);
const rowsOf = (subject, filter = { node: 0 }) => engine.call("listRows", { subject, filter, offset: 0, limit: 9999 });

/** As another library would write it: class 0 up to 5 in the first column, and class 1 above. */
function stump(names, changes = {}) {
  return {
    format: "decision-tree",
    version: 1,
    task: "classification",
    target: "target",
    classes: ["0", "1"],
    columns: names.map((name) => ({ name, type: "number" })),
    nodes: [
      {
        rows: 4,
        impurity: 0.5,
        counts: [2, 2],
        split: { column: names[0], threshold: 5, gain: 0.5 },
        children: [1, 2],
      },
      { rows: 2, impurity: 0, counts: [2, 0] },
      { rows: 2, impurity: 0, counts: [0, 2] },
    ],
    ...changes,
  };
}

/** Six rows, from a list of each column's cells. */
function table(columns) {
  const cells = Object.values(columns).map((text) => text.split(" "));
  return [Object.keys(columns), ...cells[0].map((_, row) => cells.map((column) => column[row]))].join("\n");
}
const [a, b, noYes] = ["1 2 3.5 7 8 9", "4 4.5 6 6 1 2", "no no yes yes yes yes"];

describe("the target", () => {
  test.each([
    ["the only column that fits", { a, b, paid: noYes, town: "p q r p q r" }, "paid", ["no", "yes"]],
    ["the one named as targets are", { a, b, sex: "f m f m f m", Churn: noYes }, "Churn", ["no", "yes"]],
    ["numbers, sorted by value", { a, b, grade: "9 9 10 10 10 10" }, "grade", ["9", "10"]],
    ["text, sorted by code point", { a, b, kind: "b b Z Z Z Z" }, "kind", ["Z", "b"]],
    ["one of the classes alone", { a, b, flag: "1 1 1 1 1 1" }, "flag", ["0", "1"]],
    ["none of two that fit", { a, b, sex: "f m f m f m", paid: noYes }, undefined, ["0", "1"]],
    ["none with too many labels", { a, b, town: "p q r p q r" }, undefined, ["0", "1"]],
  ])("is %s", async (_, columns, target, classes) => {
    const view = await viewOn(stump(["a", "b"]), table(columns));
    expect([view.given.target, view.model.classes]).toEqual([target, classes]);
    expect(kinds(view).includes("no-target")).toBe(target === undefined);
  });

  test("can be named, or done without, which leaves rows, paths and regions", async () => {
    const [model, csv] = [stump(["a", "b"]), table({ a, b, sex: "f m f m f m", paid: noYes })];
    const named = await viewOn(model, csv, "paid");
    expect(named.given.possibleTargets).toEqual(["sex", "paid"]);
    expect(named.given.tree.nodes[0].gain).toBeCloseTo(4 / 9 - (0.5 * 4) / 9, 12);
    expect(named.notices[0].message).toContain('0 is "no", 1 is "yes"');

    const subject = on(model, csv, null);
    expect((await engine.call("train", { subject })).given.tree.nodes).toEqual([{ rows: 6 }, { rows: 3 }, { rows: 3 }]);
    expect(await engine.call("scoreOnTable", { subject })).toBeNull();
    expect((await rowsOf(subject, { node: 2 })).rows).toMatchObject(
      [5, 6, 7].map((line) => ({ line, predicted: "1", wrong: false, heldOut: false })),
    );
    expect(await engine.call("explainRow", { subject, line: 4 })).toMatchObject({ path: [0, 1], actual: undefined });
    const { points, boxes } = await engine.call("regions", { subject, x: "a", y: "b" });
    expect([points.map(({ target }) => target), boxes.length]).toEqual([Array(6).fill(undefined), 2]);
    expect(await engine.call("describeCuts", { subject, column: "a" })).toMatchObject({ hasTarget: false, splits: 1 });
  });

  test("leaves a row without a label in the counts of rows, and out of the rest", async () => {
    const subject = on(stump(["a", "b"]), table({ a, b, paid: "no  yes yes yes yes" }));
    const [root, low] = (await engine.call("train", { subject })).given.tree.nodes;
    expect([root.rows, root.scored.counts, low.rows, low.scored.counts]).toEqual([6, [1, 4], 3, [1, 1]]);
    const { scores, baseline } = await engine.call("scoreOnTable", { subject });
    expect([scores.rows, scores.accuracy, baseline.accuracy]).toEqual([5, 0.8, 0.8]);
    expect((await rowsOf(subject, { node: 0, wrongOnly: true })).rows.map(({ line }) => line)).toEqual([4]);
    expect((await rowsOf(subject, { actual: 1, predicted: 1, scores: "table" })).total).toBe(3);
  });

  test("never changes a prediction unless it is named", async () => {
    const input = { source: textSource(table({ a, b, paid: noYes })) };
    const predict = (model, target) =>
      engine.call("predict", { subject: { modelFile: fileOf(model), target }, input, collect: true });
    for (const model of [stump(["a", "b"]), stump(["x0", "x1"]), stump(["x0", "x1"], { target: "paid" })]) {
      expect((await predict(model)).predictions).toEqual(["0", "0", "0", "1", "1", "1"]);
      expect((await predict(model, "paid")).predictions).toEqual(["no", "no", "no", "yes", "yes", "yes"]);
    }
  });

  test("is numbered by all the labels of a long file, however rare", async () => {
    const rows = Array.from({ length: 60_000 }, (_, row) => (row === 31_007 ? "1,1,a" : "9,1,b"));
    const input = { source: textSource(["a,b,kind", ...rows].join("\n")) };
    const { scores } = await engine.call("check", { subject: { modelFile: fileOf(stump(["a", "b"])) }, input });
    expect(scores).toMatchObject({ rows: 60_000, accuracy: 1 });
  });
});

describe("columns", () => {
  test.each([
    ["with the target last", ["Column_0", "Column_1"], { a, b, paid: noYes }, "a", "paid"],
    ["with the target first", ["f0", "f1"], { paid: noYes, a, b }, "a", "paid"],
    ["with no target", ["x0", "x1"], { a, b }, "a", undefined],
    ["after an identifier", ["f0", "f1"], { id: "1 2 3 4 5 6", a, b, paid: noYes }, "a", "paid"],
    ["by those very names", ["f0", "f1"], { f1: b, f0: a, paid: noYes }, "f0", "paid"],
    ["in LightGBM's spelling", ["a_b", "ab"], { Ab: b, "a b": a, paid: noYes }, "a b", "paid"],
  ])("are matched %s", async (_, names, columns, first, target) => {
    const { model, given } = await viewOn(stump(names), table(columns));
    expect([model.nodes[0].split.column, given.target]).toEqual([first, target]);
    expect(given.tree.nodes.map(({ rows }) => rows)).toEqual([6, 3, 3]);
  });

  test.each([
    [["f0", "f1"], { a, b, c: a, paid: noYes }, undefined, /2 columns have no names.*has 4 to match/],
    [["u", "v"], { a, b }, undefined, /has none of the model's columns \("u".*Its own are "a"/],
    [["a", "b"], { a, b, town: "p q r p q r" }, "town", /2 classes .*"town" has 3 labels/],
    [["a", "b"], { a, b }, "paid", /no column "paid"/],
  ])("that do not suit %j leave the tree drawn, and say why", async (names, columns, target, message) => {
    const subject = on(stump(names), table(columns), target);
    const { model, given, givenFault } = await engine.call("train", { subject });
    expect([model.nodes.length, given, givenFault.message]).toEqual([3, undefined, expect.stringMatching(message)]);
    await expect(rowsOf(subject)).rejects.toThrow(message);
  });

  test("that are absent, or hold text in place of numbers, are warned of", async () => {
    const absent = await viewOn(stump(["a", "b"]), table({ b, paid: noYes }));
    expect(absent.notices.at(-1)).toMatchObject({
      level: "warning",
      message: expect.stringContaining('no column "a"'),
    });
    const text = await viewOn(stump(["a", "b"]), table({ a: "p q r p q r", b, paid: noYes }));
    expect(text.notices.at(-1)).toMatchObject({ level: "warning", column: "a" });
  });

  test("of true and false are 1 and 0 to another library's model", async () => {
    const model = stump(["a", "b"]);
    model.nodes[0].split.threshold = 0.5;
    const { given } = await viewOn(model, table({ a: "False False True True True True", b, paid: noYes }));
    expect(given.tree.nodes.map(({ scored }) => scored.counts.join())).toEqual(["2,4", "2,0", "0,4"]);
  });
});

describe("our own models", () => {
  const cases = [
    ["surrogates", penguins, { target: "species", prune: "none" }],
    [
      "a filter and a derived column",
      penguins,
      { target: "sex", where: "island <> 'Dream'", derive: ["r=bill_length_mm / bill_depth_mm"] },
    ],
    ["row weights", penguins, { target: "flipper_length_mm", weights: "body_mass_g", maxDepth: 3 }],
    ["an exposure", claims().csv, { target: "claims", exposure: "years", maxDepth: 2 }],
    ["a cutoff", penguins, { target: "sex", cutoff: 0.2, positive: "male" }],
    ["a forest", penguins, { target: "species", ensemble: "forest", trees: 4 }],
    ["a stack", iris, { ensemble: "stack", trees: 3 }],
  ];

  test.each(cases)("with %s, a copy of their table gives their training scores", async (_, csv, options) => {
    const model = await train(csv, { folds: 0, ...options });
    const subject = on(model, csv);
    const { scores } = await engine.call("scoreOnTable", { subject });
    for (const name of ["rows", "accuracy", "auc", "r2", "deviance"].filter((each) => each in model.training))
      expect(scores[name], name).toBeCloseTo(model.training[name], 9);
    const { tree } = (await engine.call("train", { subject })).given;
    for (const [id, { impurity, split }] of model.nodes.entries()) {
      expect(tree.nodes[id].scored.impurity).toBeCloseTo(impurity, 9);
      if (split) expect(tree.nodes[id].gain).toBeCloseTo(split.gain, 9);
    }
    const { splits } = await engine.call("rankColumns", { subject, node: 0 });
    expect(splits[0].gain).toBeGreaterThan(0);
  });

  test.each([
    [
      "other spellings of its names",
      (csv) => csv.replace("bill_length_mm", "Bill Length MM").replace("island", "ISLAND"),
    ],
    ["semicolons and decimal commas", (csv) => csv.replaceAll(",", ";").replaceAll(".", ",")],
    ["a new level and stray words", (csv) => csv.replaceAll("Torgersen", "Anvers").replace(/,3\d\.\d,/g, ",broken,")],
    ["no island", (csv) => csv.replace(/^([^,]*),[^,]*/gm, "$1")],
  ])("a table with %s gets the answers that predicting it gives", async (_, change) => {
    const model = await train(penguins, { target: "species", prune: "none", folds: 0 });
    const subject = on(model, change(penguins));
    const request = { subject: { modelFile: subject.modelFile }, input: subject.given, collect: true };
    const { predictions } = await engine.call("predict", request);
    expect((await rowsOf(subject)).rows.map(({ predicted }) => predicted)).toEqual(predictions);
    const { table } = (await engine.call("train", { subject })).given;
    const detail = await engine.call("describeColumn", { subject, column: table.columns.at(-5).name });
    expect(detail).toMatchObject({ role: "feature", column: "bill_length_mm" });
  });

  test("their own table, unchanged, is still their own", async () => {
    const subject = on(await train(iris), iris);
    const view = await engine.call("train", { subject: { ...subject, source: subject.given.source } });
    expect([view.sourceState, view.given]).toEqual(["same", undefined]);
  });
});

test("a model is saved as its file has it, whatever table it was given", async () => {
  const subject = on(stump(["f0", "f1"]), table({ a, b, paid: noYes }));
  const saved = JSON.parse(Buffer.from(await engine.call("serialize", { subject })).toString());
  expect(saved).toEqual(stump(["f0", "f1"]));
});
