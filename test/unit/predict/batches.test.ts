// A long file is predicted in batches, on any thread and in any order.
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { predictFile } from "../../../src/predict/file";
import { csvCells, writtenLine } from "../../../src/table/csv/write";
import { train } from "../../support/engine";
import { fileSource, kindsOf, shuffledExecutor, textSource } from "../../support/reading";

const HEADER = "kg,cm,sky,y\n";
const rowOf = (row) => {
  const [kg, sky] = [(row * 7) % 23, ["rain", "sun", '"a, b"'][row % 3]];
  return `${row % 11 ? kg : ""},${kg * 2 + (row % 5)},${row % 997 === 996 ? "fog" : sky},${kg + (row % 3) * 4 + (row % 7) > 17}\n`;
};
const rowsOf = (from, to) => Array.from({ length: to - from }, (_, at) => rowOf(from + at)).join("");
const trained = (options) => train(HEADER + rowsOf(0, 300), { prune: "none", folds: 0, maxDepth: 4, ...options });

function predict(model, csv, executor = inlineExecutor(), request = {}) {
  return predictFile(model, { input: { source: textSource(csv) }, asText: true, ...request }, executor);
}

test.each([
  ["surrogates", {}],
  ["shared rows", { algorithm: "c45" }],
  ["a forest", { ensemble: "forest", trees: 3 }],
])("with %s, threads change nothing, and a late row gets what it would get alone", async (_, options) => {
  const model = await trained(options);
  const csv = HEADER + rowsOf(0, 15_000);
  const report = await predict(model, csv);
  expect(await predict(model, csv, shuffledExecutor(3))).toEqual(report);
  expect(report).toMatchObject({ rows: 15_000, scores: { rows: 15_000 } });
  expect(report.notices.find(({ kind }) => kind === "unseen-levels").message).toMatch(/15 rows.*lines 998, 1995,/);
  const lines = report.text.split("\n");
  for (let row = 14_976; row < 15_000; row++)
    expect((await predict(model, HEADER + rowOf(row))).text.split("\n")[1]).toBe(lines[row + 1]);
});

test("two predictions can take turns on the same threads", async () => {
  const models = [await trained({ maxDepth: 1 }), await trained({ maxDepth: 2 })];
  const [csv, executor] = [HEADER + rowsOf(0, 45_000), shuffledExecutor(2)];
  const together = await Promise.all(models.map((model) => predict(model, csv, executor, { asText: false })));
  for (const [at, model] of models.entries())
    expect(together[at]).toEqual(await predict(model, csv, inlineExecutor(), { asText: false }));
});

test("a last row that shows how to read the first is heeded, wherever the output goes", async () => {
  const model = await train("x;y\n1;no\n2;no\n900;yes\n2000;yes\n", { prune: "none", folds: 0 });
  const source = fileSource(`x;n\n1.234;0\n${"7;0\n".repeat(20_000)}1,5;0\n`);
  const out = join(dirname(source.path), "out.csv");
  const pieces = [];
  const run = (request) => predictFile(model, { input: { source }, ...request }, shuffledExecutor(2));
  const { text, rows, ...report } = await run({ asText: true, out });
  await run({ write: (piece) => pieces.push(piece) });
  expect([rows, text.split("\n")[1]]).toEqual([20_002, expect.stringMatching(/^1\.234;0;yes/)]);
  expect(kindsOf(report)).not.toContain("ambiguous-decimal");
  expect([readFileSync(out, "utf8") === text, pieces.join("") === text]).toEqual([true, true]);
  expect(readdirSync(dirname(out)).sort()).toEqual(["out.csv", "t.csv"]);
});

test("only a few batches run ahead of a slow writer", async () => {
  const threads = shuffledExecutor(2);
  let [started, written, lead] = [0, 0, 0];
  const run = async (job, input) => {
    const output = await threads.run(job, input);
    if (output?.texts) started++;
    return output;
  };
  const write = async () => {
    for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
    lead = Math.max(lead, started - written++);
  };
  await predict(await trained({ maxDepth: 1 }), `kg\n${"10.0000000\n".repeat(80_000)}`, { ...threads, run }, { write });
  expect(started).toBeGreaterThan(12);
  expect(lead).toBeLessThanOrEqual(6);
});

test("a file that is replaced between batches is refused", async () => {
  const csv = HEADER + rowsOf(0, 15_000);
  const source = fileSource(csv);
  const write = () => {
    writeFileSync(`${source.path}.new`, csv.replaceAll("sun", "fog"));
    renameSync(`${source.path}.new`, source.path);
  };
  const predicting = predictFile(await trained({}), { input: { source }, write }, inlineExecutor());
  await expect(predicting).rejects.toThrow(/changed while it was being read/);
});

test("a line is passed on whole only if writing its cells would give the same", () => {
  const scraps = fc.constantFrom(...',,;\t|" \u00a0\ufeff-+=@＝.ae', "1", "1", "25", "-3");
  let passed = 0;
  fc.assert(
    fc.property(fc.array(scraps, { maxLength: 6 }), fc.constantFrom(...",;\t|"), (parts, delimiter) => {
      const line = parts.join("");
      if (!writtenLine(delimiter).test(line)) return;
      passed++;
      expect(csvCells(line.split(delimiter), delimiter)).toBe(line);
    }),
    { numRuns: 3000 },
  );
  expect(passed).toBeGreaterThan(300);
});
