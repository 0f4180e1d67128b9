import { linkSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Cancelled } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { predictFile } from "../../../src/predict/file";
import { fileSource, kindsOf, read, textSource } from "../../support/reading";

const leaf = (...counts) => ({ rows: counts[0] + counts[1], impurity: 0, counts });
const fork = (split, children, ...counts) => ({ ...leaf(...counts), split: { gain: 0.1, ...split }, children });
const stump = (split) => [fork(split, [1, 2], 3, 2), leaf(3, 0), leaf(0, 2)];
const modelOf = (columns, nodes, more = {}) => ({
  format: "decision-tree",
  version: 1,
  task: "classification",
  target: "y",
  classes: ["no", "yes"],
  columns: Object.entries(columns).map(([name, type]) => ({ name, type })),
  nodes,
  ...more,
});

/** Numbered breadth first, as a tree from elsewhere may be. */
const tree = modelOf(
  { kg: "number", cm: "number", sky: "category" },
  [
    fork(
      { column: "kg", threshold: 2.5, surrogates: [{ column: "cm", threshold: 10, agreement: 1, adjusted: 1 }] },
      [1, 2],
      4,
      5,
    ),
    fork({ column: "sky", categories: [["rain"], ["bright sun"]] }, [3, 4], 4, 2),
    leaf(0, 3),
    leaf(3, 1),
    leaf(1, 1),
  ],
  { reading: { delimiter: "," } },
);

function predict(model, csv, request = {}) {
  return predictFile(
    model,
    { input: { source: textSource(csv) }, asText: true, collect: true, ...request },
    inlineExecutor(),
  );
}

/** What a one-split model says of a new file, when it was trained on `training`. */
async function predictLike(training, split, csv, column = {}) {
  const { reading, columns } = await read(training);
  const model = { ...modelOf({}, stump({ column: "x", ...split })), reading };
  model.columns = [{ name: "x", type: columns[0].type, ...column }];
  const { predictions, ...report } = await predict(model, csv);
  return [predictions.join(), kindsOf(report)];
}

test("writes the original cells, the prediction, its probabilities, the leaf and its rule", async () => {
  const report = await predict(tree, 'id,sky,cm,kg\n007," bright  sun",5,1.50\n=1+1,rain,-5,\n3,fog,5,2\n4,rain,5,9\n');
  expect(report.text.split("\n")).toEqual([
    "id,sky,cm,kg,prediction,probability_no,probability_yes,leaf,rule,routing",
    '007," bright  sun",5,1.50,no,0.5,0.5,4,kg <= 2.5 and sky is bright sun,',
    "'=1+1,rain,-5,,no,0.75,0.25,3,kg <= 2.5 and sky is rain,kg: surrogate cm",
    "3,fog,5,2,no,0.75,0.25,3,kg <= 2.5 and sky is rain,sky: default branch",
    "4,rain,5,9,yes,0,1,2,kg > 2.5,",
    "",
  ]);
  expect(report.notices).toMatchObject([
    { kind: "unseen-levels", column: "sky", lines: [4], message: expect.stringContaining('"fog"') },
    { kind: "surrogate-rows", lines: [3] },
  ]);
  expect(report.scores).toBeUndefined();
});

test("scores the rows whose target it knows", async () => {
  const report = await predict(
    tree,
    "kg,cm,sky,y\n9,1,rain,yes\n9,1,rain,no\n1,1,rain,no\n1,1,rain,\n1,1,rain,maybe\n",
  );
  expect(report).toMatchObject({
    rows: 5,
    scores: { rows: 3, accuracy: 2 / 3 },
    notices: [{ kind: "unseen-classes" }],
  });
});

test("finds its columns in another layout, and answers in that file's dialect", async () => {
  const report = await predict(tree, "Export;\n\nSky;KG;prediction\nrain;1,5;old\nTotal;1,5;\n");
  expect(report.text).toBe(
    "Sky;KG;prediction;prediction_2;probability_no;probability_yes;leaf;rule;routing\n" +
      'rain;"1,5";old;no;"0,75";"0,25";3;kg <= 2.5 and sky is rain;\n',
  );
  expect(kindsOf(report)).toBe("preamble totals-row matched-names absent-columns");
  await expect(predict(tree, "a,b\n1,2\n")).rejects.toThrow(/none of the model's columns \("kg", "cm", "sky"\)/);
});

test("keeps every row: ragged ones, and those with no value at all", async () => {
  const { text, predictions } = await predict(tree, "kg,cm,sky\n9\n,,\n9,1,rain,spare\n\n1,1,rain\n");
  expect(predictions).toEqual(["yes", "no", "yes", "no"]);
  expect(text).toContain('9,1,"rain,spare",yes');
});

test("reads each column as the model's own table was read", async () => {
  const cut = { threshold: Date.UTC(2024, 0, 20) };
  expect(await predictLike("x,y\n13/01/2024,no\n", cut, "x\n01/02/2024\n2024-01-02\n")).toEqual(["yes,no", ""]);
  const late = `x\n01/02/2024\n${"2024-01-01\n".repeat(9000)}01/30/2024\n`;
  expect((await predictLike("x,y\n13/01/2024,no\n", cut, late))[0]).toMatch(/^no,.*,yes$/);
  expect(await predictLike('x,y\n"1,5",no\n', { threshold: 5 }, "x,n\n1.234,1\n")).toEqual(["yes", ""]);
  expect(await predictLike("x;y\n1,5;no\n", { threshold: 5 }, "x,n\n1.234,1\n")).toEqual(["no", ""]);
  const levels = (...labels) => ({ categories: labels.map((label) => [label]) });
  expect(await predictLike("x,y\nEU,no\nNA,yes\n", levels("EU", "NA"), "x\nNA\n")).toEqual(["yes", ""]);
  expect(await predictLike("x,y\nA,no\n007,yes\n", levels("A", "007"), "x\n007\n")).toEqual(["yes", ""]);
  expect(await predictLike("x,y\nFALSE,no\nTRUE,yes\n", levels("FALSE", "TRUE"), "x\ntrue\n")).toEqual(["yes", ""]);
  const fromNumber = { type: "category", from: "number" };
  expect(await predictLike("x,y\n1,no\n2,yes\n", levels("1", "2"), "x\n2.0\n", fromNumber)).toEqual(["yes", ""]);
});

test("takes one flag or code however a program spells it, but not 1.10 for 1.1", async () => {
  const levels = (...labels) => ({ categories: labels.map((label) => [label]) });
  expect(await predictLike("x,y\n0,no\n1,yes\n", { threshold: 0.5 }, "x\nTrue\nFALSE\n")).toEqual(["yes,no", ""]);
  expect((await predictLike("x,y\n0,no\n7,yes\n", { threshold: 0.5 }, "x\n7\nTrue\n"))[1]).toBe("stray-text");
  expect(await predictLike("x,y\nFalse,no\nTrue,yes\n", levels("False", "True"), "x\n1\n0\n")).toEqual(["yes,no", ""]);
  expect(await predictLike("x,y\nZ,no\n2,yes\n", levels("Z", "2"), "x\n2.0\n")).toEqual(["yes", ""]);
  expect(await predictLike("x,y\nZ,no\n1.1,yes\n", levels("Z", "1.1"), "x\n1.10\n")).toEqual(["no", "unseen-levels"]);
});

test.each([
  ["37%", "0.37", "other-unit"],
  ["0.37", "37%", "unit other-unit"],
  ["5 kg", "11 lb", "unit other-unit"],
  ["37%", "12%", "unit"],
  ["$5", "7", ""],
])("a model of %s says of %s: %s", async (learned, met, kinds) => {
  expect((await predictLike(`x,y\n${learned},no\n`, { threshold: 1 }, `x\n${met}\n`))[1]).toBe(kinds);
});

test("says which rows of only separators it left out", async () => {
  const { notices, rows } = await predict(tree, "id,kg,cm,sky\n1,9,1,rain\n,,,\n3,1,1,rain\n");
  expect([rows, notices]).toMatchObject([2, [{ kind: "blank-rows", lines: [3] }]]);
});

test("a model of a file with no header reads another like it", async () => {
  const model = modelOf({ column_1: "category" }, stump({ column: "column_1", categories: [["a"], ["b"]] }));
  const { predictions } = await predict({ ...model, reading: { headerLine: 0 } }, "b\na\n");
  expect(predictions).toEqual(["yes", "no"]);
});

test("a tree from scikit-learn rounds to float32, and takes booleans as numbers", async () => {
  const more = { precision: "float32", classes: ["0.0", "1.0"] };
  const model = modelOf({ x: "number" }, stump({ column: "x", threshold: 0.5 }), more);
  const report = await predict(model, "x,y\n0.50000001,0\nTrue,1\nFalse,0\n");
  expect(report).toMatchObject({ predictions: ["0.0", "1.0", "0.0"], scores: { accuracy: 1, rows: 3 }, notices: [] });
});

test("an ensemble of numbers has no leaf, and its negative answers stay numbers", async () => {
  const member = (low) => ({
    nodes: stump({ column: "x", threshold: 0 }).map(({ counts, ...node }, id) => ({
      ...node,
      value: id === 1 ? low : 4,
    })),
  });
  const ensemble = { method: "forest", trees: [member(-1), member(-2)] };
  const model = modelOf({ x: "number" }, [], { task: "regression", classes: undefined, ensemble });
  const report = await predict(model, "x,y\n-1,-1.5\n1,5\n");
  expect(report).toMatchObject({ text: "x,y,prediction\n-1,-1.5,-1.5\n1,5,4\n", scores: { mae: 0.5 } });
});

test("a long file goes out in pieces, each after the last was taken", async () => {
  const pieces = [];
  let isBusy = false;
  const write = async (text) => {
    expect(isBusy).toBe(false);
    isBusy = true;
    await new Promise(setImmediate);
    pieces.push(text);
    isBusy = false;
  };
  const { text, rows } = await predict(tree, `kg,cm,sky\n${"1,2,rain\n".repeat(40_000)}`, { write });
  expect([rows, pieces.join("") === text, pieces.length > 5]).toEqual([40_000, true, true]);
});

test("the output appears whole or not at all, and never in the place of the input", async () => {
  const csv = "\ufeffkg,cm,sky\n9,2,rain\n";
  const source = fileSource(csv);
  const folder = dirname(source.path);
  const to = (name, request = {}) => predict(tree, "", { input: { source }, out: join(folder, name), ...request });

  await to("out.tsv");
  expect(readFileSync(join(folder, "out.tsv"), "utf8")).toMatch(/^\ufeffkg\tcm\tsky\tprediction.*\n9\t2\train\tyes/);
  writeFileSync(join(folder, "out.tsv"), "kept");
  await expect(to("out.tsv", { write: () => Promise.reject(new Cancelled()) })).rejects.toThrow(Cancelled);
  expect(readFileSync(join(folder, "out.tsv"), "utf8")).toBe("kept");

  linkSync(source.path, join(folder, "link.csv"));
  const unsaved = { input: { source: { ...textSource(csv), id: pathToFileURL(source.path).href } } };
  for (const attempt of [() => to("t.csv"), () => to("link.csv"), () => to("t.csv", unsaved)]) {
    await expect(attempt()).rejects.toThrow(/would replace the file being read/);
  }
  await expect(to("nowhere/out.csv")).rejects.toThrow(/folder does not exist/);
  await expect(to(".")).rejects.toThrow(/not a file/);
  expect(readFileSync(source.path, "utf8")).toBe(csv);
  expect(readdirSync(folder).sort()).toEqual(["link.csv", "out.tsv", "t.csv"]);
});
