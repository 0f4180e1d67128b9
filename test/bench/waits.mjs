// The commands that people wait for, with no options.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import { ensurePython, ensureR } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";
import { dtree, folder, here, measure, megabytes, report, seconds, table } from "./measure.mjs";

const EVERYDAY_TABLES = [
  ["customers", 1000],
  ["customers", 4000],
  ["customers", 7000],
  ["mixed", 5000],
  ["mixed", 10_000],
  ["houses", 3000],
];

/** Whole commands, start-up included. The two sides take turns, and each one's quickest of three counts. */
export function defaultTree() {
  const times = EVERYDAY_TABLES.map(([shape, rows]) => {
    const file = table(shape, rows);
    const turns = [1, 2, 3].map(() => [dtree(file, []), measure(ensureR(), [here("peers/default.R"), file])]);
    const [ours, theirs] = [0, 1].map((side) => Math.min(...turns.map((turn) => turn[side].wallMs)));
    report(`default tree, ${rows} rows of ${shape}`, `${seconds(ours)}, Rscript with rpart ${seconds(theirs)}`);
    return [ours, theirs];
  });
  const [ours, theirs] = [0, 1].map((side) => sum(times, (pair) => pair[side]));
  const result = `${seconds(ours)}, Rscript with rpart ${seconds(theirs)}, ${(ours / theirs).toFixed(1)}× its time`;
  report("default tree, all of those", result, "2×", ours <= 2 * theirs);
}

export function comparison() {
  const file = table("customers", 7000);
  const runs = Array.from({ length: 2 }, () => [
    measure(process.execPath, [join(root, "dist/cli.js"), "compare", file, "--timings", "--threads", "2"]),
    measure(ensurePython(), [here("peers/folds.py"), file]),
  ]);
  const [ours, theirs] = [0, 1].map((side) => Math.min(...runs.map((turn) => turn[side].fitMs)));
  const times = `${seconds(ours)}, five folds of scikit-learn's forest ${seconds(theirs)}, ${(ours / theirs).toFixed(1)}× its time`;
  report("Compare, 7,000 rows of mostly categories", times, "6×", ours <= 6 * theirs);
}

/** The whole command, with a default tree and a CSV as its output, against the reading that training starts with. */
export function predicting() {
  const [model, out] = ["predicting.tree.json", "predictions.csv"].map((name) => join(folder, name));
  const predict = (file) => {
    rmSync(out, { force: true });
    const cli = ["--require", here("peak-memory.cjs"), join(root, "dist/cli.js")];
    return measure(process.execPath, [...cli, "predict", model, file, "--out", out, "--threads", "2"]);
  };
  for (const shape of ["numeric", "mixed"]) {
    const [file, name] = [table(shape, 1_000_000), `predicting 1,000,000 ${shape} rows`];
    dtree(table(shape, 20_000), ["--out", model]);
    const read = () => dtree(file, ["--max-depth", "0", "--prune", "none", "--folds", "0"]).readMs;
    const turns = [1, 2].map(() => ({ ...predict(file), readMs: read() }));
    const [ms, readMs, peakMb] = ["wallMs", "readMs", "peakMb"].map((field) =>
      Math.min(...turns.map((turn) => turn[field])),
    );
    report(
      name,
      `${seconds(ms)}, ${(ms / readMs).toFixed(1)}× the ${seconds(readMs)} of reading them`,
      "3×",
      ms <= 3 * readMs,
    );
    const quarter = predict(table(shape, 250_000)).peakMb;
    const memory = `${megabytes(peakMb)}, ${(peakMb / quarter).toFixed(2)}× the ${megabytes(quarter)} of 250,000 rows`;
    report(`${name}, peak memory`, memory, "1.25×", peakMb <= 1.25 * quarter);
  }
  rmSync(out);
}
