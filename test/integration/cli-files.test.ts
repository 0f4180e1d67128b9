// What dtree does to the files around it, and to the terminal.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, cpSync, openSync, readdirSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";
import { sampleTable } from "../support/engine";
import { temporaryFolder } from "../support/folder";

const cli = join(root, "dist/cli.js");
const iris = sampleTable("iris");
const longIris = iris + iris.slice(iris.indexOf("\n") + 1).repeat(2000);

/** A folder with these files, and `m.tree.json` trained on the first. */
function folderWith(files) {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const dtree = (line) => spawnSync(process.execPath, [cli, ...line.split(" ")], { cwd, encoding: "utf8" });
  const start = (line) => spawn(process.execPath, [cli, ...line.split(" ")], { cwd });
  expect(dtree(`train ${Object.keys(files)[0]} --folds 0 --out m.tree.json`).status).toBe(0);
  return { cwd, dtree, start, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

test("no command replaces a table", () => {
  const files = {
    "own.data": `Flowers\n\n${iris}`,
    "b.csv": "size\n1\n2\n",
    "c.txt": "a;b\n1;2\n3;4\n",
    "new.csv": iris,
  };
  const { dtree, read } = folderWith(files);
  for (const out of ["own.data", "b.csv", "c.txt"]) {
    for (const line of ["train own.data", "export m.tree.json --to rules", "predict m.tree.json new.csv"]) {
      const { status, stderr } = dtree(`${line} --out ${out}`);
      expect([status, stderr]).toEqual([1, expect.stringContaining("would replace")]);
      expect(read(out)).toBe(files[out]);
    }
  }
});

test("a command replaces what it wrote before", () => {
  const { dtree } = folderWith({ "iris.csv": iris });
  const exports = ["rules", "sql", "svg", "dot"].map(
    (format) => `export m.tree.json --to ${format} --out ${format}.txt`,
  );
  for (const line of ["train iris.csv --out model", "predict m.tree.json iris.csv --out scored.csv", ...exports]) {
    expect([dtree(line).status, dtree(line).status], line).toEqual([0, 0]);
  }
});

test("a table that is rewritten during predict is an error, and not a mixture", async () => {
  const { cwd, start } = folderWith({ "iris.csv": iris, "long.csv": longIris });
  const child = start("predict m.tree.json long.csv");
  // It cannot finish while its output is not read.
  await once(child.stdout, "readable");
  const file = openSync(join(cwd, "long.csv"), "r+");
  writeSync(file, longIris.replaceAll("1.", "7."));
  closeSync(file);
  child.stdout.resume();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, errors.join("")]).toEqual([1, expect.stringContaining("long.csv changed while it was being read")]);
});

// Windows has no signals that one program can send another, no pseudo-terminals in Python, and no `ulimit`.
const onUnix = test.skipIf(process.platform === "win32");

onUnix("Ctrl+C leaves nothing behind", async () => {
  const { cwd, start } = folderWith({ "iris.csv": iris, "long.csv": longIris });
  const before = readdirSync(cwd);
  const child = start("predict m.tree.json long.csv --out scored.csv");
  await expect.poll(() => readdirSync(cwd).length, { interval: 5 }).toBe(before.length + 1);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  expect(readdirSync(cwd)).toEqual(before);
});

onUnix("a label's escape codes reach a pipe, where they are data, but not a terminal", () => {
  const { cwd, dtree } = folderWith({ "odd.csv": 'x,y\n1.5,"a\u001b[2Jb"\n2.5,c\n' });
  for (const line of ["predict m.tree.json odd.csv", "export m.tree.json --to sql"]) {
    const inTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, cli, ...line.split(" ")];
    const { stdout } = spawnSync(ensurePython(), inTerminal, { cwd, encoding: "utf8" });
    expect(stdout).toContain("a\\x1b[2Jb");
    expect(stdout).not.toContain("\u001b[2J");
    expect(dtree(line).stdout).toContain("a\u001b[2Jb");
  }
});

test.skipIf(process.platform !== "linux").each([
  ["threads", "--ensemble forest --trees 10 --threads 4"],
  ["WebAssembly", "--target sepal_length --criterion mae"],
])("where `ulimit -v` leaves no room for %s, the model is the same", (_, flags) => {
  const { cwd, dtree } = folderWith({ "iris.csv": iris });
  const line = `train iris.csv ${flags} --json`;
  const limited = ["-c", 'ulimit -v 2000000 && exec "$@"', "sh", process.execPath, cli, ...line.split(" ")];
  const { status, stdout } = spawnSync("sh", limited, { cwd, encoding: "utf8" });
  expect([status, stdout]).toEqual([0, dtree(line).stdout]);
});

test("the bundle finds the table of an East Asian encoding", () => {
  const japanese = Buffer.from([...Buffer.from("x,y\n1,"), 0x93, 0xfa, ...Buffer.from("\n2,"), 0x96, 0x7b]);
  const { dtree } = folderWith({ "iris.csv": iris, "sjis.csv": japanese });
  expect(JSON.parse(dtree("train sjis.csv --encoding shiftjis --json").stdout).classes).toEqual(["日", "本"]);
});

test("dtree starts from the build's bytecode, and also where that is not for its V8", () => {
  const { cwd, dtree } = folderWith({ "iris.csv": iris });
  cpSync(join(root, "dist"), join(cwd, "dist"), { recursive: true });
  const code =
    'process.on("exit", () => console.log(script.cachedDataRejected)); var { script } = require("./dist/cli.js");';
  writeFileSync(join(cwd, "start.cjs"), code);
  const start = (...flags) =>
    spawnSync(process.execPath, [...flags, "start.cjs", "train", "iris.csv"], { cwd, encoding: "utf8" });
  const { stdout } = dtree("train iris.csv");
  expect(stdout).toContain("petal_length ≤ 2.45");
  // V8 takes bytecode only from its own version with its own flags.
  expect([start().stdout, start("--no-opt").stdout]).toEqual([`${stdout}false\n`, `${stdout}true\n`]);
});
