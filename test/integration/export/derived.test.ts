// Exported code computes derived columns as `predict` does, and every other export says how they are made.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { root } from "../../../scripts/run.mjs";
import { exportFormats } from "../../../src/export/formats";
import { exportModel } from "../../../src/export/index";
import { derivedCases } from "../../support/derived-cases";
import { sampleTable, train } from "../../support/engine";
import { expectAgreement, runners, temporaryFolder } from "./runners";

describe("exported code agrees with predict on every row, for random expressions", () => {
  let cases = [];
  beforeAll(async () => {
    cases = await derivedCases(120);
    expect(cases.filter(({ expected }) => new Set(expected).size > 2).length).toBeGreaterThan(60);
  }, 120_000);

  // The test's PostgreSQL has no locale, and so treats letters as SQLite does.
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, cases));

  test("TypeScript passes the strict compiler", () => {
    const cwd = temporaryFolder();
    const files = cases.map(({ model }, at) => {
      writeFileSync(join(cwd, `${at}.ts`), exportModel(model, { format: "typescript" }).text);
      return `${at}.ts`;
    });
    const flags = ["--strict", "--noUnusedLocals", "--noEmit", "--target", "es2020", "--listFiles"];
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), ...flags, ...files];
    const { stdout } = spawnSync(process.execPath, tsc, { cwd, encoding: "utf8" });
    expect(stdout).toContain(files.at(-1));
    expect(stdout.split("\n").filter((line) => line.includes("error TS"))).toEqual([]);
  });
});

test.each(exportFormats)("%s names the filter and the formula", async (format) => {
  const options = { derive: ["ratio = petal_length / sepal_length"], where: "sepal_width between 2 and 4" };
  const { text } = exportModel(await train(sampleTable("iris"), options), { format });
  const words = text.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code));
  expect(words).toContain("sepal_width between 2 and 4");
  expect(words).toContain("petal_length / sepal_length");
});
