// dtree explain and dtree summarise, on LightGBM's own file.
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/run.mjs";
import { sum } from "../../src/base/numbers";
import { formatPercent } from "../../src/model/words";
import { sampleTable } from "../support/engine";
import { temporaryFolder } from "../support/folder";

const penguins = sampleTable("penguins");

function folder(table = penguins) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "penguins.csv"), table);
  copyFileSync(join(root, "test/fixtures/boosters/lightgbm.txt"), join(cwd, "model.txt"));
  const dtree = (command, ...flags) =>
    spawnSync(process.execPath, [join(root, "dist/cli.js"), command, "model.txt", "penguins.csv", ...flags], {
      cwd,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  return { dtree, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

test("every row's values are one JSON text, the same on any threads, and give the predictions", () => {
  // Enough rows for the work to be sent to threads, in several runs.
  const { dtree } = folder(penguins + penguins.replace(/.*\n/, "").repeat(49));
  const { stdout } = dtree("explain", "--json", "--threads", "3");
  expect(stdout === dtree("explain", "--json", "--threads", "1").stdout).toBe(true);
  const { outputs, base, contributions } = JSON.parse(stdout);
  const { probabilities } = JSON.parse(dtree("predict", "--json").stdout);
  expect(outputs).toEqual(["Adelie", "Chinstrap", "Gentoo"].map((name) => `raw score for ${name}`));
  expect(contributions).toHaveLength(50 * 344);
  const errors = contributions.map((row, at) => {
    const odds = row.map((values, output) => Math.exp(base[output] + sum(values)));
    return sum(odds.map((each, output) => Math.abs(each / sum(odds) - probabilities[at][output])));
  });
  expect(Math.max(...errors)).toBeLessThan(1e-12);
});

test("the table, a row and a column are each printed for reading", () => {
  const { dtree } = folder();
  expect(dtree("explain", "--class", "Adelie").stdout).toMatch(
    /raw score for Adelie .* over 344 rows\n\n.*\nbill_length_mm +[\d.]+ +█{24}\n/,
  );
  expect(dtree("explain", "--line", "2").stdout).toMatch(
    /^Line 2: predicts Adelie .*\nbase .*\nbill_length_mm = 39\.1 +\+.*\nthis row /s,
  );
  expect(dtree("explain", "--column", "island", "--class", "Gentoo").stdout).toMatch(
    /probability of Gentoo .*\nBiscoe +[\d.]+%/s,
  );
  expect(dtree("explain", "--line", "999")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/No row is on line 999/),
  });
  expect(dtree("explain", "--line", "2", "--column", "island").status).toBe(2);
});

test("a Parquet file has no lines, so its rows go by their numbers", () => {
  const table = join(root, "test/fixtures/tables/orders-polars-zstd.parquet");
  const cwd = temporaryFolder();
  const dtree = (...parameters) =>
    spawnSync(process.execPath, [join(root, "dist/cli.js"), ...parameters], { cwd, encoding: "utf8" });
  dtree("train", table, "--target", "price", "--out", "orders.tree.json");
  const explain = (row) => dtree("explain", "orders.tree.json", table, "--line", row);
  expect(explain("40").stdout).toMatch(/^Row 40: predicts /);
  expect(explain("41").stderr).toContain("No row has the number 41 in orders-polars-zstd.parquet.");
});

test("a summary is printed with its faithfulness and saved, but never over the model or the table", () => {
  const { dtree, read } = folder();
  const { stdout } = dtree("summarise", "--max-leaves", "3", "--out", "summary.tree.json");
  const { nodes, evaluation } = JSON.parse(read("summary.tree.json"));
  expect(nodes).toHaveLength(5);
  expect(stdout).toContain(`It gives the model's class for ${formatPercent(evaluation.accuracy)} of 86 rows`);
  for (const name of ["model.txt", "penguins.csv"]) {
    const before = read(name);
    expect([dtree("summarise", "--out", name).status, read(name)]).toEqual([1, before]);
  }
});
