// Stored LightGBM and XGBoost files: as they are really kept, and damaged.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/base/errors";
import { Random } from "../../../src/base/random";
import { float32Below, shortFloat32 } from "../../../src/import/floats";
import { parseModel } from "../../../src/model/format/parse";
import { serializeModel } from "../../../src/model/format/serialize";
import { stored, wholeModelIn } from "../../support/boosters";
import { engine, sampleTable, textSource } from "../../support/engine";

const read = (content, name = "model") => wholeModelIn(textSource(content, name));
const [lightgbm, xgboost] = [String(stored("lightgbm.txt")), String(stored("xgboost.json"))];
const splitsOf = ({ ensemble }) => ensemble.trees.flatMap(({ nodes }) => nodes.flatMap(({ split }) => split ?? []));

test.each(["lightgbm.txt", "xgboost.json", "xgboost.ubj"])("%s predicts as its library did", async (name) => {
  const subject = { modelFile: textSource(stored(name), "no ending") };
  const input = { source: textSource(sampleTable("penguins")) };
  const { probabilities } = await engine.call("predict", { subject, input, collect: true });
  const expected = JSON.parse(String(stored("every-20th-row.json")))[name.split(".")[0]];
  expect(probabilities.filter((_, row) => row % 20 === 0)).toEqual(
    expected.map((shares) => shares.map((share) => expect.closeTo(share, 6))),
  );
});

test.each([
  ["1.5", "parallel trees, of which the file has no count", []],
  ["3.2", "levels whose names it garbled", [/"city".*Before 3\.4, XGBoost garbles names/]],
])("XGBoost %s predicts with %s", async (version, _, warnings) => {
  const file = stored(`xgboost-${version}.json`);
  const { table, predictions } = JSON.parse(String(stored(`xgboost-${version}-outputs.json`)));
  const request = { subject: { modelFile: textSource(file, "model") }, input: { source: textSource(table) } };
  const ours = await engine.call("predict", { ...request, collect: true });
  expect([...ours.predictions]).toEqual(predictions.map((value) => expect.closeTo(value, 5)));
  expect((await read(file)).warnings.map(({ message }) => message)).toEqual(
    warnings.map((pattern) => expect.stringMatching(pattern)),
  );
});

test("LightGBM's nodes have its counts, gain and cover, and its thresholds their short spelling", async () => {
  const model = await read(lightgbm);
  const first = (key) => Number(new RegExp(`^${key}=(\\S+)`, "m").exec(lightgbm)[1]);
  expect(model.ensemble.trees[0].nodes[0]).toMatchObject({
    rows: 344,
    cover: first("internal_weight"),
    split: { threshold: first("threshold"), lossReduction: first("split_gain") },
  });
  expect(model.origin).toEqual({ library: "LightGBM", objective: "multiclass" });
  expect(model.columns[0]).toEqual({ name: "island", type: "category", levels: ["Biscoe", "Dream", "Torgersen"] });
  const shown = splitsOf(model).flatMap(({ stated, threshold }) => stated?.threshold ?? threshold ?? []);
  expect(shown.filter((threshold) => String(threshold).length > 6)).toEqual([]);
});

test("XGBoost's nodes have its gain and cover but no rows, and its splits ask `<`", async () => {
  const [tree] = JSON.parse(xgboost).learner.gradient_booster.model.trees;
  const [root] = (await read(xgboost)).ensemble.trees[0].nodes;
  expect(root.rows).toBeUndefined();
  expect(root).toMatchObject({
    cover: tree.sum_hessian[0],
    split: { stated: { threshold: tree.split_conditions[0], strict: true }, lossReduction: tree.loss_changes[0] },
  });
});

test("a float32 has a short spelling that reads back, and nothing lies between it and the one below", () => {
  expect([0.1, 42.5, 1e-30, 123456.7, 3e20].map((value) => shortFloat32(Math.fround(value)))).toEqual([
    0.1, 42.5, 1e-30, 123456.7, 3e20,
  ]);
  const property = fc.property(fc.float({ noNaN: true, min: -(2 ** 127), max: 2 ** 127 }), (value) => {
    const below = float32Below(value);
    return (
      Math.fround(shortFloat32(value)) === value &&
      below < value &&
      [below, value].includes(Math.fround((below + value) / 2))
    );
  });
  fc.assert(property, { numRuns: 2000 });
});

describe.each([
  ["LightGBM", lightgbm],
  ["XGBoost", JSON.stringify(JSON.parse(xgboost), null, 2)],
])("a file of %s reads the same", (_, text) => {
  test.each([
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with a byte-order mark", `\ufeff${text}`],
    ["in UTF-16, as PowerShell redirects it", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["between blank lines", `\n${text}\n\n`],
  ])("%s", async (_, content) => expect(await read(content)).toEqual(await read(text)));
});

describe("levels that LightGBM lists without their columns", () => {
  const withLists = (lists) => lightgbm.replace(/pandas_categorical:.*/, `pandas_categorical:${JSON.stringify(lists)}`);

  test("with none, the columns hold codes, and a warning says so", async () => {
    const { columns, warnings } = await read(withLists(null));
    expect(columns[0]).toMatchObject({ type: "category", from: "number", levels: ["0", "1", "2"] });
    expect(warnings).toContainEqual(expect.objectContaining({ kind: "category-codes", column: "island" }));
  });

  test("a list goes to the column whose codes it fits", async () => {
    const { columns } = await read(withLists([["female", "male"]]));
    expect([columns[0].levels, columns[5].levels]).toEqual([
      ["0", "1", "2"],
      ["female", "male"],
    ]);
  });

  test("a list that fits two columns alike goes to neither", async () => {
    const { columns, warnings } = await read(withLists([["a", "b", "c", "d"]]));
    expect(columns.flatMap(({ levels = [] }) => levels)).not.toContain("a");
    expect(warnings[0].message).toMatch(/which column \(of "island", "sex"\) has the levels "a", "b"/);
  });
});

test.each([
  [
    lightgbm.slice(0, 2000),
    /^model is a damaged LightGBM model: it is cut short at line \d+\. Copy or save it again\.$/,
  ],
  [lightgbm.slice(0, lightgbm.indexOf("[boosting")), /cut short/],
  [lightgbm.slice(0, -10), /pandas_categorical, is cut short/],
  [lightgbm.replace("leaf_value=", "leaf_value=x"), /leaf_value on line 21 has "x.*" in place of a number/],
  [lightgbm.replace(/Tree=1\n[\s\S]*?(?=Tree=2)/, ""), /tree_sizes on line 10 lists 12 trees, but there are 11/],
  [lightgbm.replace("Tree=1\n", "<<<<<<< HEAD\nTree=1\n"), /starts a merge conflict/],
  [lightgbm.replace("objective=multiclass", "objective=novel"), /with the objective "novel"/],
  [lightgbm.replace("version=v4", "version=v5"), /later than version 4/],
  [xgboost.slice(0, 2000), /damaged XGBoost model: it is cut short at line 1/],
  [
    xgboost.replace('"left_children":[1', '"left_children":[0'),
    /trees\[0\]\.left_children has 0, so the nodes form no tree/,
  ],
  [xgboost.replace("multi:softprob", "multi:novel"), /with the objective "multi:novel"/],
  [stored("xgboost.ubj").subarray(0, 2000), /cut short after 2,000 bytes/],
  [`{L\0\0\0\0\0\0\0\x07learner${"[".repeat(100_000)}`, /is not what UBJSON has there/],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", /git lfs pull/],
  ["numpy==2\n", /^model is not a saved tree or model\. Choose .*LightGBM/],
  ["", /^model is empty/],
])("refusal %#", (content, message) => expect(read(content)).rejects.toThrow(message));

test.each(["lightgbm.txt", "xgboost.json", "xgboost.ubj"])(
  "%s, damaged at random, is refused clearly or works",
  async (name) => {
    const random = new Random(Number(process.env.SEED ?? 1));
    const pick = (list) => list[random.below(list.length)];
    const text = stored(name).toString("latin1");
    const tokens = [...text.matchAll(name.endsWith("ubj") ? /[\s\S]/g : /-?\d[\d.eE+-]*|"[^"]*"|[a-z_]+/g)];
    const odd = [
      "",
      "-1",
      "0",
      "1",
      "7",
      "0.5",
      "1e999",
      "-inf",
      "nan",
      "NaN",
      "null",
      "4294967296",
      '"999999999"',
      "[]",
      "{}",
      '"c"',
    ];
    const damages = [
      (at) => text.slice(0, at),
      (at) => text.slice(0, at) + text.slice(at + 1 + random.below(200)),
      (at) => text.slice(0, at + random.below(200)) + text.slice(at),
      (at) => text.slice(0, at) + String.fromCharCode(random.below(256)) + text.slice(at + 1),
      ...Array(4).fill(() => {
        const { index, 0: token } = pick(tokens);
        const other = token.length === 1 && name.endsWith("ubj") ? pick(["\0", "\x01", "\x7f", "\xff"]) : pick(odd);
        return text.slice(0, index) + other + text.slice(index + token.length);
      }),
    ];
    const input = { source: textSource(sampleTable("penguins")) };
    const counts = { refused: 0, read: 0 };
    for (let run = 0; run < Number(process.env.RUNS ?? 400); run++) {
      const modelFile = textSource(Buffer.from(pick(damages)(random.below(text.length)), "latin1"), name);
      const model = await wholeModelIn(modelFile).catch((error) => error);
      if (model instanceof Error) {
        expect(model, `run ${run}: ${model.stack}`).toBeInstanceOf(InputError);
        expect(model.message, `run ${run}`).toMatch(new RegExp(`^${name} is [^\\n]{10,300}\\.$`));
        counts.refused++;
        continue;
      }
      // What is accepted must be a whole model: it can be saved, opened again and run.
      parseModel([...serializeModel(model)].join(""), `run ${run}`);
      if (counts.read++ % 10) continue;
      const { predictions } = await engine.call("predict", { subject: { modelFile }, input, collect: true });
      expect(predictions).toHaveLength(344);
    }
    expect(Math.min(counts.refused, counts.read)).toBeGreaterThan(10);
  },
);
