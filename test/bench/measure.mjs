// What the benchmark's sections share: seeded tables, timed programs, and lines that say whether a target is met.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, ensurePython } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";

export const folder = join(cacheFolder, "bench");
export const here = (name) => join(root, "test/bench", name);

/** Returns the output, the wall time, and the fields of every line of JSON that was printed. */
export function measure(program, parameters) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, parameters, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${program} ${parameters.join(" ")} failed:\n${stderr}`);
  const reports = `${stdout}\n${stderr}`.split("\n").filter((line) => line.startsWith('{"'));
  return Object.assign({ stdout, wallMs: performance.now() - started }, ...reports.map((line) => JSON.parse(line)));
}

export function table(shape, rows, { copies = 1 } = {}) {
  const path = join(folder, `${shape}-${rows}-${copies}.csv`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  measure(process.execPath, [here("make-data.mjs"), shape, `${rows}`, `${path}.part`, "1", `${copies}`]);
  renameSync(`${path}.part`, path);
  return path;
}

export function dtree(file, flags, project = root) {
  const cli = ["--require", here("peak-memory.cjs"), join(project, "dist/cli.js")];
  return measure(process.execPath, [...cli, "train", file, "--timings", "--threads", "2", ...flags]);
}

export function python(model, ...files) {
  return measure(ensurePython(), [here("peers/fit.py"), model, ...files]);
}

/** The run with the middle time, of three. */
export function typical(once) {
  return [once(), once(), once()].sort((a, b) => a.fitMs - b.fitMs)[1];
}

export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
export const megabytes = (size) => `${Math.round(size)} MB`;

export function report(name, result, target, isMet) {
  console.log(`${name}: ${result}${target ? ` (target ${target}: ${isMet ? "met" : "MISSED"})` : ""}`);
  if (target && !isMet) process.exitCode = 1;
}

export function race(name, ours, peer, theirs, times) {
  const result = `${seconds(ours)}, ${peer} ${seconds(theirs)}, ${(theirs / ours).toFixed(1)}× as fast`;
  report(name, result, times && `${times}×`, theirs / ours >= times);
}
