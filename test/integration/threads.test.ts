// The bundles that users run: dtree, and the engine on real worker threads.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loaders } from "../../scripts/loaders.mjs";
import { Cancelled } from "../../src/base/errors";
import { threadedEngine } from "../../src/engine/threads/client";
import type { TreeView } from "../../src/model/views";
import { sampleTable, subjectOf } from "../support/engine";
import { makeTable } from "../support/tables";

const folder = mkdtempSync(join(tmpdir(), "dtree-"));
const workerFile = join(folder, "worker.js");
const large = makeTable({ seed: 1, rows: 210_000, classes: 3, spread: 200, gaps: true }).csv;

beforeAll(async () => {
  const entryPoints = {
    cli: "src/cli/main.ts",
    worker: "src/engine/threads/worker.ts",
    coordinator: "src/engine/threads/coordinator.ts",
  };
  await build({
    entryPoints,
    plugins: [loaders.esbuild],
    outdir: folder,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
  });
  writeFileSync(join(folder, "iris.csv"), sampleTable("iris"));
  writeFileSync(join(folder, "penguins.csv"), sampleTable("penguins"));
  writeFileSync(join(folder, "large.csv"), large);
});
afterAll(() => rmSync(folder, { recursive: true }));

function dtree(line) {
  return spawnSync(process.execPath, ["cli.js", ...line.split(" ")], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

describe("dtree", () => {
  test("train prints the tree and its scores, and splits what the hover shows", () => {
    const { stdout, stderr } = dtree("train iris.csv --timings");
    expect(stdout).toContain(
      "├─ petal_length ≤ 2.45 → setosa  (100% setosa, 33% of rows; 50 rows [50, 0, 0], gini 0, pure)",
    );
    expect(stdout).toMatch(/training +5-fold cross-validation +baseline\naccuracy +97.3% +9\d.*% +33.3%/);
    expect(JSON.parse(stderr)).toMatchObject({ readMs: expect.any(Number), fitMs: expect.any(Number) });
    expect(dtree("splits iris.csv").stdout).toMatch(/3 +sepal_length ≤ 5.45 +0.228 +0.439 +52 \| 98/);
    expect(JSON.parse(dtree("splits iris.csv --json").stdout).splits[0]).toMatchObject({
      column: "petal_length",
      threshold: 2.45,
    });
  });

  test("a saved model predicts and exports", () => {
    const { stdout } = dtree("train iris.csv --json --out iris.tree.json");
    expect(readFileSync(join(folder, "iris.tree.json"), "utf8")).toBe(stdout);
    expect(JSON.parse(stdout).source.path).toBe("iris.csv");
    expect(JSON.parse(dtree("predict iris.tree.json iris.csv --json").stdout).predictions[149]).toBe("virginica");
    expect(dtree("predict iris.tree.json iris.csv").stdout.split("\n")[1]).toMatch(/^5.1,3.5,1.4,0.2,setosa,setosa,1,/);
    expect(dtree("export iris.tree.json --to python").stdout).toContain("def predict(row");
  });

  test.each([
    ["train absent.csv", 1, /absent.csv/],
    ["train iris.csv --target specis", 1, /"species"/],
    ["train iris.csv --out iris.csv", 1, /would replace/],
    ["predict iris.csv iris.csv", 1, /iris.csv/],
    ["train iris.csv --max-depth deep", 2, /number/],
    ["train iris.csv --criterion mse --task classification", 2, /regression/],
    ["train iris.csv --colour", 2, /unknown option/],
    ["export iris.tree.json", 2, /--to/],
  ])("%s exits with %i and says why", (line, status, message) => {
    const result = dtree(line);
    expect([result.status, result.stdout]).toEqual([status, ""]);
    expect(result.stderr).toMatch(message);
    expect(result.stderr).not.toMatch(/^\s+at /m);
  });

  test("a model that would exhaust the heap is refused before it is parsed", () => {
    const counts = `{"rows":1,"impurity":0,"counts":[${"0,".repeat(999)}1]}`;
    writeFileSync(join(folder, "heavy.tree.json"), `{"nodes":[${Array(8000).fill(counts)}]}`);
    const flags = ["--max-old-space-size=64", "cli.js", "predict", "heavy.tree.json", "iris.csv"];
    const { status, stderr } = spawnSync(process.execPath, flags, { cwd: folder, encoding: "utf8" });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/Opening heavy.tree.json needs about \d+ MB of memory/),
    ]);
  });

  test("a model that would exhaust the heap is refused before it is saved", () => {
    const rows = Array.from({ length: 1000 }, (_, at) => `${at / 8},c${at % 500}\n`);
    writeFileSync(join(folder, "classes.csv"), `x,y\n${rows.join("")}`);
    const line = "train classes.csv --task classification --ensemble bagging --trees 20 --folds 0 --json";
    const flags = ["--max-old-space-size=64", "cli.js", ...line.split(" ")];
    const { status, stderr } = spawnSync(process.execPath, flags, { cwd: folder, encoding: "utf8" });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/too large to save or export: it needs about \d+ MB/)]);
  });

  test("a label cannot control the terminal", () => {
    writeFileSync(join(folder, "odd.csv"), 'x,y\n1.5,"a\u001b[2Jb"\n2.5,c\n');
    expect(dtree("train odd.csv").stdout).toContain("a\\x1b[2Jb");
  });

  test.each([
    "large.csv --max-depth 7",
    "large.csv --target c",
    "large.csv --max-depth 5 --folds 0 --prune none",
    "large.csv --target c --min-leaf 500 --folds 0 --prune none",
    "large.csv --algorithm id3 --min-leaf 500 --folds 0",
    "large.csv --max-leaves 30 --missing learned --class-weight balanced --folds 0",
    "large.csv --target c --ensemble boosting --trees 3 --folds 0",
    "large.csv --target c --ensemble hist-boosting --trees 3 --folds 0",
    "large.csv --ensemble hist-boosting --trees 2 --max-leaves 200 --class-weight balanced --early-stopping --folds 0",
    "large.csv --ensemble forest --trees 5 --max-depth 5",
    "penguins.csv --target species --ensemble stack --trees 10 --folds 2",
  ])("any number of threads gives the same bytes: %s", (line) => {
    const [one, three] = [1, 3].map((threads) => dtree(`train ${line} --json --threads ${threads}`));
    expect([one.status, three.status]).toEqual([0, 0]);
    expect([three.stdout, three.stderr]).toEqual([one.stdout, one.stderr]);
  });
});

/** An engine in a folder of its own, whose threads run the real bundles unless given a script. */
function engineWith(name, scripts) {
  mkdirSync(join(folder, name));
  for (const role of ["coordinator", "worker"]) {
    writeFileSync(join(folder, name, `${role}.js`), scripts[role] ?? `require("../${role}.js");`);
  }
  return threadedEngine({ workerFile: join(folder, name, "worker.js"), threads: 2 });
}

describe("the engine on its own threads", () => {
  const iris = subjectOf(sampleTable("iris"));

  test("a cancelled call rejects, and one that shared its work still finishes", async () => {
    const engine = threadedEngine({ workerFile, threads: 2 });
    const subject = subjectOf(large, { maxDepth: 3 });
    const controller = new AbortController();
    let wanted: Promise<TreeView>;
    const onProgress = () => {
      wanted ??= engine.call("train", { subject });
      controller.abort();
    };
    const cancelled = engine.call("train", { subject }, { signal: controller.signal, onProgress });
    await expect(cancelled).rejects.toBeInstanceOf(Cancelled);
    expect((await wanted).model.nodes[0].rows).toBe(210_000);
    await engine.dispose();
  });

  test.each(["coordinator", "worker"])("after a crash of a %s thread, the next call works", async (role) => {
    // The first thread in this role dies on its first message.
    const script = `const fs = require("node:fs");
      if (!fs.existsSync(__filename + ".died")) {
        fs.writeFileSync(__filename + ".died", "");
        require("node:worker_threads").parentPort.on("message", () => process.exit(1));
      } else require("../${role}.js");`;
    const engine = engineWith(role, { [role]: script });
    const subject = { ...iris, options: { ensemble: "forest" } };
    await expect(engine.call("train", { subject })).rejects.toThrow(/stopped unexpectedly/);
    expect((await engine.call("train", { subject })).ensemble.members).toHaveLength(100);
    await engine.dispose();
  });

  test("warming up starts threads before any task, and the work then uses them", async () => {
    // Each of the pool's threads leaves a mark as it starts.
    const marks = join(folder, "warm", "marks");
    const script = `require("node:fs").appendFileSync(__dirname + "/marks", "x"); require("../worker.js");`;
    const engine = engineWith("warm", { worker: script });
    await engine.call("warmUp", { threads: 2 });
    await expect.poll(() => readFileSync(marks, "utf8"), { timeout: 20_000 }).toBe("xx");
    const subject = { ...iris, options: { ensemble: "forest" } };
    expect((await engine.call("train", { subject })).ensemble.members).toHaveLength(100);
    expect(readFileSync(marks, "utf8")).toBe("xx");
    await engine.dispose();
  });

  test("a guess is trained on only for one tree of a small table, and where it can be cancelled", async () => {
    const [one, two] = [1, 2].map((threads) => threadedEngine({ workerFile, threads }));
    const guess = (engine, subject) => engine.call("trainIfLight", { subject });
    expect(await guess(two, iris)).toBe(true);
    expect(await guess(two, { ...iris, options: { ensemble: "forest" } })).toBe(false);
    expect(await guess(two, subjectOf(large))).toBe(false);
    expect(await guess(one, iris)).toBe(false);
    await Promise.all([one.dispose(), two.dispose()]);
  });

  test("a file is read again once it changes", async () => {
    const engine = threadedEngine({ workerFile, threads: 1 });
    const path = join(folder, "changing.csv");
    for (const rows of [2, 3]) {
      writeFileSync(path, `x,y\n${"1.5,a\n".repeat(rows)}`);
      expect((await engine.call("describeTable", { source: { id: path, name: "changing.csv", path } })).rows).toBe(
        rows,
      );
    }
    await engine.dispose();
  });
});
