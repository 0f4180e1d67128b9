// Other libraries' models on rows that they never saw, against what pandas and those libraries make of the same rows.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ensureOldBoosters, ensurePython } from "../../../scripts/programs.mjs";
import { root } from "../../../scripts/run.mjs";
import { engine } from "../../support/engine";
import { output } from "../export/runners";

let folder: string;
let expected = {};
const file = (name) => ({ id: join(folder, name), name, path: join(folder, name) });
const given = (model, table) => ({ modelFile: file(model), given: { source: file(table) } });
const dtree = (...args) =>
  spawnSync(process.execPath, [join(root, "dist/cli.js"), ...args], { cwd: folder, encoding: "utf8" });
const near = (value) => (typeof value === "number" ? expect.closeTo(value, 6) : value?.map(near));
const nearScores = (scores) => Object.fromEntries(Object.entries(scores).map(([name, score]) => [name, near(score)]));

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "dtree-"));
  writeFileSync(join(folder, "save_tree.py"), dtree("scikit-learn").stdout);
  const args = [fileURLToPath(new URL("fit-given.py", import.meta.url)), join(root, "media/samples"), folder];
  expected = Object.assign(
    {},
    ...[ensurePython(), ensureOldBoosters()].map((python) => JSON.parse(output(python, args))),
  );
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function expectLeaves(subject, byMember) {
  for (const [member, leaves] of byMember.entries()) {
    const { model, given } = await engine.call("train", { subject, member });
    const found = given.tree.nodes
      .flatMap(({ rows, scored }, id) => (rows > 0 && !model.nodes[id].split ? [[rows, scored.impurity]] : []))
      .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    expect(found).toEqual(near(leaves));
  }
}

test("each node of a scikit-learn tree has the table's rows, impurity, gain and best split", async () => {
  const subject = given("scikit-learn.tree.json", "scikit-learn.csv");
  const { nodes, scores } = expected.scikitLearn;
  const view = await engine.call("train", { subject });
  expect(view.given.target).toBe("progression");
  expect(view.notices.map(({ kind }) => kind)).toEqual(["assumed-positions", "assumed-target"]);
  expect(view.given.tree.nodes.map(({ rows, scored, gain }) => [rows, scored?.impurity, gain])).toEqual(
    nodes.map(({ lines, impurity, gain }) => near([lines.length, impurity, gain])),
  );
  for (const [node, { lines, best }] of nodes.entries()) {
    const page = await engine.call("listRows", { subject, filter: { node }, offset: 0, limit: 500 });
    expect(page.rows.map(({ line }) => line)).toEqual(lines);
    if (lines.length > 0) expect((await engine.call("explainRow", { subject, line: lines[0] })).path).toContain(node);
    if (best) expect((await engine.call("rankColumns", { subject, node })).splits[0].gain).toEqual(near(best));
  }
  expect((await engine.call("scoreOnTable", { subject })).scores).toMatchObject(nearScores(scores));
});

test("a LightGBM model takes the table's names and labels, and has its leaves, scores and cuts there", async () => {
  const subject = given("lightgbm.txt", "lightgbm.csv");
  const { leaves, scores, cuts } = expected.lightGbm;
  const { model } = await engine.call("train", { subject });
  expect(model).toMatchObject({ target: "sex", classes: ["female", "male"] });
  expect(model.columns.map(({ name }) => name)).toContain("body mass g");
  await expectLeaves(subject, leaves);
  expect((await engine.call("scoreOnTable", { subject })).scores).toMatchObject(nearScores(scores));
  const { splits, distinct, strongest } = await engine.call("describeCuts", { subject, column: "body mass g" });
  const [{ split, gain }] = strongest;
  expect({ splits, distinct, threshold: split.threshold, gain }).toEqual(nearScores(cuts));
});

test("XGBoost 2's numbered levels are the table's, as pandas numbers them", async () => {
  const subject = given("xgboost.json", "xgboost.csv");
  await expectLeaves(subject, expected.xgboost.leaves);
  const request = { subject: { modelFile: subject.modelFile }, input: subject.given, collect: true };
  const { probabilities, notices } = await engine.call("predict", request);
  expect(probabilities).toEqual(near(expected.xgboost.shares));
  expect(notices.map(({ kind }) => kind)).not.toContain("category-codes");
  expect(notices.find(({ column }) => column === "island").message).toContain('0 is "Biscoe", 1 is "Dream"');
});

test("dtree inspects a model's nodes and cuts on a table", () => {
  const { leaves, cuts } = expected.lightGbm;
  const inspect = (...flags) => dtree("inspect", "lightgbm.txt", "lightgbm.csv", ...flags);
  const { nodes, columns } = JSON.parse(inspect("--tree", "3", "--json").stdout);
  const found = nodes.flatMap(({ rows, scored, split }) => (rows > 0 && !split ? [[rows, scored.impurity]] : []));
  expect(found.sort((a, b) => a[0] - b[0] || a[1] - b[1])).toEqual(near(leaves[2]));
  const { splits, strongest, best } = columns.find(({ column }) => column === "body mass g");
  expect([splits, strongest[0].gain]).toEqual(near([cuts.splits, cuts.gain]));
  expect(best.gain).toBeGreaterThanOrEqual(strongest[0].gain);

  const { stdout } = inspect();
  expect(stdout).toMatch(
    /^Tree 1 of \d+ on lightgbm\.csv, by sex\n\nnode +rows +\[female, male\] +gini +gain +condition\n/,
  );
  expect(stdout).toMatch(new RegExp(`^body mass g +${cuts.splits} +≤ [\\d.]+ +[\\d.]+ +≤ [\\d.]+ +[\\d.]+$`, "m"));
  expect(inspect("--tree", "999")).toMatchObject({ status: 1, stderr: expect.stringContaining("no tree 999") });
  expect(dtree("inspect", "lightgbm.txt", join(root, "media/samples/subscribers.csv")).stderr).toContain(
    "none of the model's",
  );
});

test("dtree predicts, checks and counts segments in the same words", () => {
  const { labels, scores, leaves } = expected.lightGbm;
  const json = (command, ...flags) =>
    JSON.parse(dtree(command, "lightgbm.txt", "lightgbm.csv", "--json", ...flags).stdout);
  expect(json("predict").predictions).toEqual(labels.map((label) => String(+(label === "male"))));
  expect(json("predict", "--target", "sex").predictions).toEqual(labels);
  expect(json("check").scores).toMatchObject(nearScores(scores));
  const { segments } = json("segments", "--tree", "3", "--positive", "male");
  const found = segments.flatMap(({ rows, rate }) => (rows > 0 ? [[rows, 2 * rate * (1 - rate)]] : []));
  expect(found.sort((a, b) => a[0] - b[0] || a[1] - b[1])).toEqual(near(leaves[2]));
  expect(dtree("segments", "lightgbm.txt", "lightgbm.csv").stderr).toContain("Choose one of them. See --tree.");
  expect(dtree("check", "lightgbm.txt", "lightgbm.csv", "--target", "island")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The model predicts from "island"'),
  });
});
