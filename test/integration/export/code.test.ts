// Exported code as its user meets it: what it accepts, what a compiler says of it, and where each node is in it.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython, ensureSqlite } from "../../../scripts/programs.mjs";
import { root } from "../../../scripts/run.mjs";
import { exportModel } from "../../../src/export/index";
import { parentsOf, savedTreesWithTop } from "../../../src/model/nodes";
import { engine, sampleTable, subjectOf } from "../../support/engine";
import { seededRandom } from "../../support/export-cases";
import { bush, chain, linksFor, modelOf, randomModel } from "../../support/random-models";
import { output, temporaryFolder } from "./runners";

/** Predicts `first`, `second` or `missing`, and `other` for a level with no branch. */
function stump(column, rule, missingMarkers) {
  const leaf = (at) => ({ rows: 1, impurity: 0, counts: [0, 1, 2, 3].map((label) => +(label === at)) });
  const ask = (split, children) => ({ ...leaf(3), split: { column: "v", gain: 0, ...split }, children });
  const nodes = rule.categories
    ? [
        ask({ categories: [...rule.categories, []], multiway: true, missingGoesTo: 2 }, [1, 2, 3]),
        leaf(0),
        leaf(1),
        leaf(2),
      ]
    : [ask({ threshold: null }, [1, 4]), ask(rule, [2, 3]), leaf(0), leaf(1), leaf(2)];
  const reading = missingMarkers && { columns: [{ name: "v", missingMarkers }] };
  return modelOf({
    classes: ["first", "second", "missing", "other"],
    columns: [{ name: "v", ...column }],
    reading,
    nodes,
  });
}

const NOON = Date.UTC(2021, 2, 4, 12);

/** For each kind of column: what it predicts, for values in Python, JavaScript and SQL. */
const kinds = [
  [
    stump({ type: "number" }, { threshold: 1 }, ["NA", "-999"]),
    ["first", '1, " 0.5", True, np.float32(1), np.True_', '1, " 0.5", true, 1n', "1, 0.5"],
    ["second", '"1e3", Decimal("1.5")', '"1e3"', "1000"],
    [
      "missing",
      'None, "", "NA", "True", "inf", -np.inf, np.nan, pd.NA, -999, "-999.0"',
      'null, "true", -Infinity, undefined, "", "NA", NaN, -999, "-999.0"',
      "NULL, -999",
    ],
    ["refused", '"1,5"', '"1,5"', ""],
  ],
  [
    // With no record of how the column was read, as in a tree from scikit-learn.
    stump({ type: "number" }, { threshold: 0.1 }),
    ["first", '"False", " false", False, np.float32(0.1)', '"False", false', ""],
    ["second", '"True", "TRUE", np.True_', '"True", "true"', ""],
  ],
  [
    stump({ type: "category" }, { categories: [["1"], ["é"]] }, ["NA"]),
    ["first", '1, 1.0, "1", np.int64(1), np.float32(1)', '1, "1"', "'1'"],
    ["second", '" é ", "e\\u0301"', '" é ", "e\\u0301"', "'é'"],
    ["missing", 'None, "", "NA", np.nan, pd.NA', 'null, "", "NA", NaN', "NULL, 'NA'"],
    ["other", '"É", "None"', '"É", "null"', "'É'"],
  ],
  [
    stump({ type: "category" }, { categories: [["FALSE"], ["TRUE"]] }),
    ["first", 'False, "false", np.False_', 'false, "False"', "FALSE, 'False'"],
    ["second", 'True, "TRUE"', 'true, "TRUE"', "TRUE, 'TRUE'"],
  ],
  [
    stump({ type: "date" }, { threshold: NOON + 0.5 }),
    [
      "first",
      `date(2021, 3, 4), pd.Timestamp("2021-03-04 12:00"), "2021-03-04T14:00+02:00", "2021-03", ${NOON}, np.int64(${NOON})`,
      `new Date(${NOON}), ${NOON}n, "2021-03-04 12:00", "2021-03-04T14:00+02:00", "2021-03", ${NOON}`,
      "'2021-03-04', '2021-03-04T12:00:00Z', '2021-03-04 12:00:00.000000'",
    ],
    [
      "second",
      '"2021-03-04 12:00:00.001", "2021-03-04T11:00-02:00"',
      '"2021-03-04 12:00:00.001"',
      "'2021-03-04T12:00:01'",
    ],
    ["missing", 'None, pd.NaT, "NA"', 'null, ""', "NULL"],
    ["refused", '"04/03/2021"', '"04/03/2021"', ""],
  ],
  [
    stump({ type: "date" }, { threshold: 10.5 * 3_600_000 }),
    ["first", '"10:30", time(9, 15)', '"10:30", "09:15:00"', "'10:30', '10:30:00'"],
    ["second", '"10:30:01"', '"10:30:01"', "'10:31'"],
  ],
];

const probes = {
  python: (code, values) => {
    const imports = "from datetime import date, time\nfrom decimal import Decimal\nimport numpy as np, pandas as pd";
    const probe = `for v in [${values}]:\n    try: print(predict({"v": v}))\n    except ValueError: print("refused")`;
    return `${imports}\n${code}\n${probe}\n`;
  },
  javascript: (code, values) =>
    `{${code.replace("export ", "")}\nfor (const v of [${values}]) try { console.log(predict({ v })) } catch { console.log("refused") }}`,
  sql: (code, values) => {
    const rows = values.split(", ").map((value) => `(${value})`);
    return `CREATE TABLE data (v); INSERT INTO data VALUES ${rows};\n${code}DROP TABLE data;`;
  },
};

test.each([
  ["python", 1, () => [ensurePython(), ["-"]]],
  ["javascript", 2, () => [process.execPath, ["-"]]],
  ["sql", 3, () => [ensureSqlite(), ["-bail", ":memory:"]]],
])("%s takes values as its users hold them", (format, at, command) => {
  const trials = kinds.flatMap(([model, ...rows]) => rows.filter((row) => row[at]).map((row) => ({ model, row })));
  const input = trials.map(({ model, row }) => probes[format](exportModel(model, { format }).text, row[at])).join("\n");
  const answers = output(...command(), { input }).match(/\w+$/gm);
  const values = trials.flatMap(({ row }) => row[at].split(/, (?![^(]*\))/).map((value) => [value, row[0]]));
  expect(values.map(([value], turn) => [value, answers[turn]])).toEqual(values);
});

test("exported TypeScript compiles under strict options, with nothing unused", () => {
  const cwd = temporaryFolder();
  const random = seededRandom();
  const models = ["tree", "forest", "adaboost", "boosting", "blend", "stack"].flatMap((method) =>
    [0, 2, 3].map((classCount) => randomModel(random, method, classCount, classCount === 3).model),
  );
  const foreign = [0, 3].flatMap((count) =>
    linksFor(count).map((link) => randomModel(random, "boosting", count, false, { link }).model),
  );
  const files = [...models, ...foreign, chain(0), ...kinds.map(([model]) => model)].map((model, at) => {
    writeFileSync(
      join(cwd, `${at}.ts`),
      exportModel(model, { format: "typescript", details: at % 2 > 0 || at < 2 }).text,
    );
    return `${at}.ts`;
  });
  const flags = ["--strict", "--noUnusedLocals", "--noUnusedParameters", "--noEmit", "--target", "es2020"];
  const tsc = [join(root, "node_modules/typescript/bin/tsc"), ...flags, "--listFiles", ...files];
  const { stdout } = spawnSync(process.execPath, tsc, { cwd, encoding: "utf8" });
  expect(stdout).toContain(files.at(-1));
  // Unlike a learner's trees, these may ask what an earlier split has settled, and the compiler notices.
  expect(stdout.split("\n").filter((line) => /error TS(?!2367)/.test(line))).toEqual([]);
});

const spanned = ["python", "typescript", "javascript", "sql"].flatMap((format) => [
  [format, false],
  [format, true],
]);

test.each([...spanned, ["rules", false]])("%s says where each node is (details: %s)", (format, details) => {
  const random = seededRandom();
  const odd = [0, 3, 0, 3].map((classCount, at) => randomModel(random, "tree", classCount, at > 1).model);
  for (const model of [...odd, chain(0), chain(30, () => 1), bush(9)]) {
    const { text, spans } = exportModel(model, { format, details });
    const lines = text.split(/\r\n?|\n/);
    const parents = parentsOf(model.nodes);
    expect(spans.map(({ node }) => node)).toEqual(model.nodes.map((_, id) => id));
    for (const { node, line, endLine } of spans) {
      const parent = spans[Math.max(0, parents[node])];
      expect(parent.line <= line && line <= endLine && endLine <= parent.endLine).toBe(true);
      const { children = [], value } = model.nodes[node];
      const below = children.map((child) => spans[child]).sort((a, b) => a.line - b.line);
      expect(below.every((span, at) => at === 0 || span.line > below[at - 1].endLine)).toBe(true);
      if (children.length > 0) continue;
      const own = lines.slice(line - 1, endLine).join("\n");
      expect(own).toMatch(/\d rows?\b/);
      if (value !== undefined && !details) expect(own).toContain(String(value));
    }
  }
});

test.each(["python", "typescript", "sql", "rules"])("%s says where each tree of an ensemble is", (format) => {
  const random = seededRandom();
  for (const method of ["forest", "boosting", "stack"]) {
    const { model } = randomModel(random, method, 0, false);
    const trees = savedTreesWithTop(model);
    const { text, spans } = exportModel(model, { format });
    const lines = text.split(/\r\n?|\n/);
    const roots = spans.filter(({ node }) => node === 0).sort((a, b) => a.line - b.line);
    expect(roots.every((root, at) => at === 0 || root.line > roots[at - 1].endLine)).toBe(true);
    const leaves = spans.filter(({ member, node }) => !trees[member][node].children);
    expect(new Set(leaves.map(({ member }) => member)).size).toBeGreaterThan(1);
    for (const { member, node, line, endLine } of leaves) {
      expect(lines.slice(line - 1, endLine).join()).toContain(String(trees[member][node].value));
    }
  }
});

test("SQL reads the table that is named, and fails where SQLite would take an absent column for text", () => {
  const run = (columns) => {
    const { text } = exportModel(
      chain(1, () => 0),
      { format: "sql", table: 'main.my "order"' },
    );
    const input = `CREATE TABLE "my ""order""" (${columns}); INSERT INTO "my ""order""" VALUES (7, 0);\n${text}`;
    return output(ensureSqlite(), ["-bail", "-header", ":memory:"], { input });
  };
  expect(run("id, a")).toBe("id|a|prediction\n7|0|yes\n");
  expect(() => run("id, other")).toThrow("no such column: data.a");
});

test.each([
  ["mysql", "CONVERT(data.`v` USING utf8mb4) COLLATE utf8mb4_bin", String.raw`'it''s \\ \n ${"$"}{x}'`],
  ["spark", "data.`v`", String.raw`'it\'s \\ \n $\{x}'`],
])("%s has its own quoting", (dialect, column, level) => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark would substitute it.
  const model = stump({ type: "category" }, { categories: [["it's \\ \n ${x}"], ["b"]] });
  const { text } = exportModel(model, { format: "sql", dialect, table: "db.a`b" });
  expect(text).toContain("FROM `db`.`a``b` AS data");
  expect(text).toContain(column);
  expect(text).toContain(` IN (${level}, `);
});

test("SQL says that it compares levels exactly, where one has a space", () => {
  const exported = (level) =>
    exportModel(stump({ type: "category" }, { categories: [[level], ["b"]] }), { format: "sql" });
  expect(exported("New York")).toMatchObject({
    text: expect.stringContaining("spacing included"),
    notices: [{ kind: "exact-levels", message: expect.stringContaining('"New York"') }],
  });
  expect(exported("Paris").notices).toEqual([]);
});

test.each(["python", "javascript", "sql", "rules"])(
  "plain %s names no surrogate, and says what it does with a gap",
  async (format) => {
    const subject = subjectOf(sampleTable("iris"), { maxDepth: 2, prune: "none" });
    const textOf = async (plain) => (await engine.call("export", { subject, format, plain })).text;
    expect(await textOf(false)).toContain("sepal_length");
    expect(await textOf(true)).not.toContain("sepal_length");
    expect(await textOf(true)).toContain("takes the branch that most training rows took");
  },
);

test("a wrong choice, and a model past the limit, are refused with the remedy", () => {
  const model = chain(1, () => 0);
  expect(() => exportModel(model, { format: "rust" })).toThrow('no format "rust". Choose python, typescript');
  expect(() => exportModel(model, { format: "sql", dialect: "oracle" })).toThrow("Choose standard, mysql, spark.");
  expect(() => exportModel(model, { format: "sql", table: "" })).toThrow("Give NAME or SCHEMA.NAME");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark would substitute it.
  expect(() => exportModel(model, { format: "sql", dialect: "spark", table: "${x}" })).toThrow("Rename it without");
  const ensemble = { method: "forest", trees: new Array(400_000).fill({ nodes: model.nodes }) };
  expect(() => exportModel({ ...model, nodes: [], ensemble }, { format: "python" })).toThrow(
    "it has 1,200,000 nodes, and the limit is 1,000,000. Train it with fewer trees",
  );
});
