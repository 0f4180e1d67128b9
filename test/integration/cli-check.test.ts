// dtree check and dtree diff, with real files and a real Git.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/run.mjs";
import { sampleTable } from "../support/engine";
import { temporaryFolder } from "../support/folder";

const iris = sampleTable("iris");

function folder() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "iris.csv"), iris);
  writeFileSync(join(cwd, "swapped.csv"), iris.replace("sepal_width,petal_length", "petal_length,sepal_width"));
  const run = (program, ...args) => spawnSync(program, args, { cwd, encoding: "utf8" });
  const dtree = (line) => run(process.execPath, join(root, "dist/cli.js"), ...line.split(" "));
  const git = (line) =>
    expect(run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", ...line.split(" ")).status).toBe(0);
  dtree("train iris.csv --prune none --max-depth 1 --out m.tree.json");
  return { dtree, git };
}

test("check and predict tell of a shifted column, and of none in the model's own table", () => {
  const { dtree } = folder();
  expect(JSON.parse(dtree("check m.tree.json iris.csv --json").stdout)).toMatchObject({
    status: "holds",
    shifted: [],
    leaves: [{ leaf: 1, now: { rows: 50 } }, { leaf: 2 }],
  });
  expect(dtree("predict m.tree.json iris.csv").stderr).not.toMatch(/warning/);
  expect(dtree("check m.tree.json swapped.csv")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The model does worse here/),
  });
  expect(dtree("predict m.tree.json swapped.csv").stderr).toMatch(/warning: "petal_length" has shifted/);
});

test("diff compares a file with its last commit, or says why it cannot", () => {
  const { dtree, git } = folder();
  git("init");
  expect(dtree("diff m.tree.json")).toMatchObject({ status: 1, stderr: expect.stringMatching(/Commit it first/) });
  git("add m.tree.json");
  git("commit --no-gpg-sign -m stump");
  expect(dtree("diff m.tree.json").stdout).toBe("No split changed. Every row of iris.csv gets the same answer.\n");
  dtree("train iris.csv --prune none --max-depth 2 --out m.tree.json");
  expect(JSON.parse(dtree("diff m.tree.json --json").stdout)).toMatchObject({
    splits: [{ kind: "added" }],
    answers: { changed: 46 },
  });
  expect(dtree("diff m.tree.json m.tree.json --commit HEAD").status).toBe(2);
});
