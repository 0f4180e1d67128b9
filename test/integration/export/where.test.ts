// A node's condition, run in SQLite and pandas, picks exactly the rows that the tree sends there.
import { expect, test } from "vitest";
import { ensurePython } from "../../../scripts/programs.mjs";
import { NodeConditions } from "../../../src/export/where";
import { placesOf } from "../../../src/export/where/steps";
import { loadModel } from "../../../src/model/format/load";
import { depthFirst } from "../../../src/model/nodes";
import { traceRow } from "../../../src/model/route";
import { csvLine } from "../../../src/table/csv/write";
import { engine, sampleTable, subjectOf, textSource, train } from "../../support/engine";
import { awkwardRows, caseOf, seededRandom } from "../../support/export-cases";
import { COLUMNS, csvOf, randomExpression, randomRows } from "../../support/random-expressions";
import { chain, randomModel } from "../../support/random-models";
import { output } from "./runners";

// A table is `csv`, read as a user would, or `names` and `cells`. SQLite is given the same frame.
const PYTHON = `
import io, json, sqlite3, sys
import numpy as np
import pandas as pd

def picked(case):
    if "csv" in case:
        df = pd.read_csv(io.StringIO(case["csv"]))
    else:
        df = pd.DataFrame(case["cells"], columns=case["names"])
    database = sqlite3.connect(":memory:")
    # A build with ICU changes the case of more than ASCII, which plain SQLite does not.
    database.execute("PRAGMA case_sensitive_like = ON")
    for name in ("lower", "upper"):
        database.create_function(name, 1, lambda text, change=getattr(bytes, name): None if text is None else change(str(text).encode()).decode())
    df.to_sql("data", database, index_label="row_id")
    return {
        "sql": [[row for row, in database.execute(f"SELECT row_id FROM data WHERE {sql} ORDER BY 1")] for sql in case["sql"]],
        "pandas": [eval(code, {"df": df, "pd": pd, "np": np}).index.tolist() for code in case["pandas"]],
    }
print(json.dumps([picked(case) for case in json.load(sys.stdin.buffer)]))`;

function expectPicked(cases) {
  const input = JSON.stringify(cases.map(({ expected, ...given }) => given));
  JSON.parse(output(ensurePython(), ["-W", "ignore::RuntimeWarning", "-c", PYTHON], { input })).forEach(
    (picked, at) => {
      for (const form of ["sql", "pandas"]) {
        for (const [node, code] of cases[at][form].entries())
          expect(picked[form][node], code).toEqual(cases[at].expected[node]);
      }
    },
  );
}

function everyNode(model, rows) {
  const { cells, inputs } = caseOf("", model, rows);
  const { tree } = loadModel(model).predictor;
  const ids = depthFirst(model.nodes);
  const ways = rows.map((_, row) => traceRow(tree, inputs, row));
  const rowsWhere = (passes) => ways.flatMap((way, row) => (passes(way) ? row : []));
  const asked = model.nodes.flatMap(({ split }, id) => [
    [id, false, rowsWhere(({ steps, end }) => ids[end] === id || steps.some(({ node }) => ids[node] === id))],
    ...(split?.multiway && split.categories ? [[id, true, rowsWhere(({ end }) => ids[end] === id)]] : []),
  ]);
  const conditions = new NodeConditions(model);
  const some = asked.length > 500 ? asked.slice(-2) : asked;
  const unions = [0, 0.5, 0.9].map((share) => {
    const chosen = model.nodes.map((_, id) => (id * 0.618) % 1 < share && id < 100);
    return [placesOf(model.nodes, (id) => chosen[id]), rowsWhere(({ end }) => chosen[ids[end]])];
  });
  return {
    names: model.columns.map(({ name }) => name),
    cells,
    sql: [...some.map(([id, stops]) => conditions.sql(id, stops)), ...unions.map(([any]) => conditions.sqlOfAny(any))],
    pandas: [
      ...some.map(([id, stops]) => conditions.pandas(id, stops)),
      ...unions.map(([any]) => conditions.pandasOfAny(any)),
    ],
    expected: [...some, ...unions].map((each) => each.at(-1)),
  };
}

test("every node of random trees, and sets of their leaves, on rows with gaps, unseen levels and values on the thresholds", () => {
  const random = seededRandom();
  const cases = Array.from({ length: 16 }, (_, turn) => {
    const { model, rows } = randomModel(random, "tree", 2, turn % 2 === 1, turn >= 8 ? {} : undefined);
    return everyNode(model, awkwardRows(model, rows, 150, random));
  });
  const deep = chain(1100, (level) => level % 2);
  for (const { split } of deep.nodes)
    if (split) split.surrogates = [{ column: "a", threshold: 0, agreement: 1, adjusted: 1 }];
  const far = [2000, 5, null].map(
    (a) =>
      new Map([
        ["a", a],
        ["b", -2000],
      ]),
  );
  expectPicked([...cases, everyNode(deep, far)]);
});

/** The conditions that the panel copies, and those that hold anywhere, against the leaves that `predict` names. */
async function everyLeaf(csv, options) {
  const subject = subjectOf(csv, options);
  const modelFile = textSource(JSON.stringify(await train(csv, options)), "model.tree.json");
  const { text } = await engine.call("predict", {
    subject: { modelFile },
    input: { source: subject.source },
    asText: true,
  });
  const [header, ...lines] = text
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const leaves = lines.map((cells) => Number(cells[header.indexOf("leaf")]));
  const kept = await engine.call("listRows", {
    subject,
    filter: { rows: leaves.map((_, row) => row) },
    offset: 0,
    limit: 1e4,
  });
  const keptRows = kept.rows.map(({ line }) => line - 2);
  const { segments } = await engine.call("describeSegments", { subject, input: subject });
  const found = { csv, sql: [], pandas: [], expected: [] };
  for (const segment of segments) {
    const rows = keptRows.filter((row) => leaves[row] === segment.leaf);
    expect(segment.table.rows).toBe(rows.length);
    found.expected.push(rows, rows);
    for (const form of ["sql", "pandas"]) {
      found[form].push(segment[form], await engine.call("describeNode", { subject, node: segment.leaf, form }));
    }
  }
  const { positive } = await engine.call("segments", { subject });
  const acted = segments.filter(({ prediction }) => prediction === positive).map(({ leaf }) => leaf);
  found.expected.push(keptRows.filter((row) => acted.includes(leaves[row])));
  for (const form of ["sql", "pandas"]) found[form].push(await engine.call("describeActed", { subject, form }));
  expect(segments.length).toBeGreaterThan(2);
  return found;
}

test("every leaf of trained trees, on the file as pandas reads it", async () => {
  const random = seededRandom();
  const [header, ...lines] = sampleTable("penguins").trim().split("\n");
  const holed = lines.map((line) =>
    csvLine(line.split(",").map((cell, at) => (at > 0 && random() < 0.15 ? "" : cell))),
  );
  const csv = `${header}\n${holed.join("")}`;
  const derive = ["shape = bill_length_mm / bill_depth_mm", "big = shape > 2.5 and body_mass_g > 4000"];
  const learners = [
    { prune: "none", maxDepth: 4 },
    { prune: "none", maxDepth: 4, missing: "learned", holdout: 0.3 },
    { algorithm: "c45" },
    { prune: "none", maxDepth: 3, derive, features: ["shape", "big", "island"], cutoff: 0.1 },
    { prune: "none", maxDepth: 3, derive: [...derive, "place = upper(island) || sex"], features: ["place", "big"] },
    { prune: "none", maxDepth: 3, derive, where: "sex = 'male' or shape < 2.2" },
  ];
  const cases = [];
  for (const options of learners) cases.push(await everyLeaf(csv, { target: "species", ...options }));
  expectPicked(cases);
});

test("a condition names no gap where its table has none, and each column once", async () => {
  const subject = subjectOf(sampleTable("iris"), { prune: "none", features: ["petal_length"], maxDepth: 2 });
  const describe = (form) => engine.call("describeNode", { subject, node: 4, form });
  expect(await describe("sql")).toBe('"petal_length" > 4.75');
  expect(await describe("pandas")).toBe('df[(df["petal_length"] > 4.75)]');
});

test("random filters", async () => {
  const random = seededRandom();
  const names = [...Object.keys(COLUMNS), "goal"];
  const rows = randomRows(random, 60).map((row, at) => [...row, at % 2 ? "a" : "b"]);
  const found = { csv: csvOf(names, rows), sql: [], pandas: [], expected: [] };
  for (let turn = 0; turn < 150; turn++) {
    const where = `(${randomExpression(random, "c", 3).ours}) or goal = 'a'`;
    const subject = subjectOf(found.csv, { where, maxDepth: 0, folds: 0 });
    const page = await engine.call("listRows", { subject, filter: { node: 0 }, offset: 0, limit: 100 });
    found.expected.push(page.rows.map(({ line }) => line - 2));
    for (const form of ["sql", "pandas"])
      found[form].push(await engine.call("describeNode", { subject, node: 0, form }));
  }
  expectPicked([found]);
});
