// Files that pandas, pyarrow and openpyxl write for a test, and ways to read them.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { ensurePython } from "../../../scripts/programs.mjs";
import { root } from "../../../scripts/run.mjs";
import { InputError } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { Random } from "../../../src/base/random";
import { readTable } from "../../../src/table/read";

export function readFile(path, reading = {}, executor = inlineExecutor()) {
  return readTable({ id: path, name: basename(path), path }, reading, executor);
}

/** Runs a script beside this file once, in a folder that lasts for the test file. */
export function useFiles(script) {
  let cwd = "";
  beforeAll(() => {
    cwd = mkdtempSync(join(tmpdir(), "dtree-formats-"));
    execFileSync(ensurePython(), [join(import.meta.dirname, script), root], { cwd });
  });
  afterAll(() => rmSync(cwd, { recursive: true, force: true }));
  return {
    path: (name) => join(cwd, name),
    read: (name, reading = {}, executor = undefined) => readFile(join(cwd, name), reading, executor),
    dtree: (line) =>
      spawnSync(process.execPath, [join(root, "dist/cli.js"), ...line.split(" ")], {
        cwd,
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      }),
  };
}

/** Reads damaged copies of a file, and counts the refusals. Any failure but a message that names the file is thrown. */
export async function damageRun(path, count, onRead = (_table) => {}) {
  const [whole, name] = [readFileSync(path), basename(path)];
  const random = new Random(Number(process.env.SEED ?? 1));
  let refusals = 0;
  for (let run = 0; run < count * Number(process.env.DAMAGE ?? 1); run++) {
    let bytes = Uint8Array.from(whole);
    // Both binary formats keep their structure at their ends.
    const near = [random.below(whole.length), random.below(100), whole.length - 1 - random.below(1500)][run % 3];
    const at = Math.max(0, near);
    if (run % 10 === 9) bytes = bytes.subarray(0, at);
    else if (run % 10 > 6) bytes.fill(run % 2 ? 0 : 255, at, at + 1 + random.below(20));
    else bytes[at] ^= 1 + random.below(255);
    try {
      onRead(await readTable({ id: name, name, bytes, version: "1", encoding: "utf8" }, {}, inlineExecutor()));
    } catch (error) {
      if (!(error instanceof InputError && error.message.includes(name))) throw error;
      refusals++;
    }
  }
  return refusals;
}
