// dtree segments, and the commands of docs/decisions.md on their sample.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensureSqlite } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";
import { sampleTable } from "../support/engine";
import { temporaryFolder } from "../support/folder";
import { output } from "./export/runners";

function folder(name) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, `${name}.csv`), sampleTable(name));
  const dtree = (line) =>
    spawnSync(process.execPath, [join(root, "dist/cli.js"), ...line.split(" ")], { cwd, encoding: "utf8" });
  return { cwd, dtree };
}

test("in the manual's walk-through, the condition, the segments and the predictions pick the same rows", () => {
  const { cwd, dtree } = folder("subscribers");
  const lines = readFileSync(join(root, "docs/decisions.md"), "utf8").match(/(?<=^dtree ).*/gm);
  const [trained, table, condition, predicted] = lines.map(dtree);
  expect(predicted.status).toBe(0);
  expect(trained.stdout).toMatch(/probability of churned is at least 25%.*\n.*of 3,000 rows.*saves [\d,]+ against/);
  expect(table.stdout).toMatch(/^\d+ segments, by their rate of churned/);

  const input = `CREATE TABLE data (subscriber, region, contract, months REAL, fee REAL, autopay, support_calls REAL, logins REAL, outcome);
.import --csv --skip 1 subscribers.csv data
UPDATE data SET logins = NULL WHERE logins = '';
SELECT json_group_array(rowid - 1) FROM data WHERE ${condition.stdout};`;
  const picked = JSON.parse(output(ensureSqlite(), ["-bail", ":memory:"], { cwd, input }));
  const { predictions } = JSON.parse(dtree("predict offer.tree.json subscribers.csv --json").stdout);
  expect(picked).toEqual([...predictions.keys()].filter((row) => predictions[row] === "churned"));

  const { segments } = JSON.parse(dtree("segments offer.tree.json subscribers.csv --positive churned --json").stdout);
  const rates = segments.map(({ rate }) => rate);
  expect(rates).toEqual(rates.toSorted((a, b) => b - a));
  const acted = segments.filter(({ prediction }) => prediction === "churned");
  expect(acted.reduce((total, { rows }) => total + rows, 0)).toBe(picked.length);
  expect(acted.some(({ rate }) => rate < 0.5)).toBe(true);
});

test("segments are saved as CSV but never over a table, and an unknown class is named", () => {
  const { cwd, dtree } = folder("iris");
  dtree("train iris.csv --prune none --max-depth 1 --out m.tree.json");
  expect(dtree("segments m.tree.json --positive setosa --out s.csv").status).toBe(0);
  expect(readFileSync(join(cwd, "s.csv"), "utf8").split(/\r?\n/)[1]).toMatch(/^1,petal_length <= 2.45,setosa,50,/);
  expect(dtree("segments m.tree.json --out iris.csv").status).not.toBe(0);
  expect(readFileSync(join(cwd, "iris.csv"), "utf8")).toBe(sampleTable("iris"));
  expect(dtree("segments m.tree.json --positive rose")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has no class "rose"'),
  });
});
