// SHAP values of 10,000 rows under LightGBM's models, beside LightGBM's own `pred_contrib`, each on two threads.
import { join } from "node:path";
import { ensurePython } from "../../../scripts/programs.mjs";
import { root } from "../../../scripts/run.mjs";
import { folder, here, measure, report, seconds, table } from "../measure.mjs";

const models = [
  ["regression", "100 trees of 31 leaves", {}],
  ["mixed", "100 trees of 31 leaves, with levels and gaps", {}],
  ["numeric", "300 trees of 31 leaves, 3 classes", {}],
  ["regression", "500 trees of depth 3", { n_estimators: 500, max_depth: 3 }],
  ["regression", "20 trees of 255 leaves", { n_estimators: 20, num_leaves: 255 }],
];

/** `program` is the bundle of contributions.ts. The two sides take turns, and the quickest run of each counts. */
export function explaining(program) {
  for (const [shape, title, settings] of models) {
    const [training, rows] = [table(shape, 20_000), table(shape, 10_000)];
    const model = join(folder, `explain-${shape}-${Object.entries(settings).flat().join("-")}.txt`);
    const turns = [1, 2].map(() => [
      measure(ensurePython(), [here("explain/peer.py"), training, rows, model, JSON.stringify(settings)]),
      measure(process.execPath, [program, model, rows, join(root, "dist/worker.js")]),
    ]);
    const [theirs, ours] = [0, 1].map((side) => turns.map((turn) => turn[side]).sort((a, b) => a.ms - b.ms)[0]);
    const isSame = Math.abs(ours.size / theirs.size - 1) < 1e-9;
    const result =
      `${seconds(ours.ms)}, LightGBM ${seconds(theirs.ms)}, ${(ours.ms / theirs.ms).toFixed(2)}× its time ` +
      `(${(ours.cpuMs / theirs.cpuMs).toFixed(2)}× its CPU time), ${isSame ? "the same" : "OTHER"} values`;
    report(`SHAP, 10,000 rows, ${title}`, result, "1.5×", isSame && ours.ms <= 1.5 * theirs.ms);
  }
}
