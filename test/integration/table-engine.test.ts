// The reader together with the learner, and on real threads.
import { dirname, join } from "node:path";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { loaders } from "../../scripts/loaders.mjs";
import { inlineExecutor } from "../../src/base/executor";
import { ThreadPool } from "../../src/engine/threads/pool";
import { sharedArray } from "../../src/platform/shared-memory";
import { predictFile } from "../../src/predict/file";
import { readTable } from "../../src/table/csv/read";
import { train } from "../support/engine";
import { fileSource, show, textSource } from "../support/reading";

const awkwardColumns = [
  ["1.234", "2,5", "17", "3.000,5", "NA"],
  ["1,234", "12,000", "7", ""],
  ["01/02/2024", "03/01/2024", "13/01/2024", "2024-01-20", "?"],
  ["NA", "EU", " EU", "AP", ""],
  ["TRUE", "true", "False", "N/A"],
  ["007", "7", "012", "null"],
  ["caf\u00e9", "cafe\u0301", "a  b", "a b", "None"],
  ["$5", "($2)", "$ -", "$1,200.50", "inf"],
];

test("a saved model reads its own table as training did", async () => {
  const rows = fc.array(fc.array(fc.nat(19), { minLength: 4, maxLength: 4 }), { minLength: 12, maxLength: 30 });
  const pools = fc.shuffledSubarray(awkwardColumns, { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(rows, pools, fc.constantFrom(",", ";"), async (rows, pools, delimiter) => {
      const lines = rows.map((picks) => [...pools, ["p", "q"]].map((pool, at) => `"${pool[picks[at] % pool.length]}"`));
      const csv = [["a", "b", "c", "y"], ...lines].map((cells) => cells.join(delimiter)).join("\n");
      // With a learned side for missing values, no row is routed otherwise in prediction than in training.
      const model = await train(csv, { prune: "none", folds: 0, missing: "learned", features: ["a", "b", "c"] });
      const { text, scores } = await predictFile(
        model,
        { input: { source: textSource(csv) }, asText: true },
        inlineExecutor(),
      );
      const { columns } = await readTable(textSource(text), {}, inlineExecutor());
      const leaves = columns.find(({ name }) => name === "leaf").values;
      const arrived = model.nodes.map((_, id) => leaves.filter((leaf) => leaf === id).length);
      expect(arrived).toEqual(model.nodes.map((node) => (node.split ? 0 : node.rows)));
      expect(scores.accuracy).toBe(model.training.accuracy);
    }),
    { numRuns: Number(process.env.RUNS ?? 60) },
  );
});

test("worker threads read and predict what one thread does", async () => {
  const rowOf = (_, row) =>
    row % 997 === 0 ? "\n1,2,3,4,5" : `${row / 8},id${row % 5000},"a\r\n${row % 3}",2024-01-1${row % 9}`;
  const source = fileSource(`n,id,note,day\n${Array.from({ length: 20_000 }, rowOf).join("\n")}\n`);
  const outfile = join(dirname(source.path), "worker.cjs");
  await build({
    entryPoints: ["src/engine/threads/worker.ts"],
    outfile,
    plugins: [loaders.esbuild],
    bundle: true,
    platform: "node",
    logLevel: "error",
  });
  const pool = new ThreadPool(outfile, 3, () => {});
  onTestFinished(() => pool.close());
  const executor = pool.executor(sharedArray(Int32Array, 1), () => {});
  const [alone, shared] = [
    await readTable(source, {}, inlineExecutor()),
    await readTable(source, {}, executor, { partBytes: 1 }),
  ];
  expect(alone.rowCount).toBe(20_000 - 21);
  expect([show(shared), shared.text.lines.join(), shared.notices]).toEqual([
    show(alone),
    alone.text.lines.join(),
    alone.notices,
  ]);

  const model = await train("n,day,y\n1,2024-01-11,a\n900,2024-01-12,b\n2000,2024-01-17,c\n", {
    prune: "none",
    folds: 0,
  });
  const predictOn = (threads) => predictFile(model, { input: { source }, asText: true }, threads);
  const report = await predictOn(executor);
  expect(report.rows).toBe(20_000);
  expect(report).toEqual(await predictOn(inlineExecutor()));
});
