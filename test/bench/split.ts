// Writes the rows that `dtree train --holdout SHARE` learns from, and those that it scores on, for the peers to read:
// split.ts TABLE SHARE TRAINING.csv HELD_OUT.csv
import { readFileSync, writeFileSync } from "node:fs";
import { inlineExecutor } from "../../src/base/executor";
import { ModelCache } from "../../src/engine/model-cache";

const [path, share, ...outputs] = process.argv.slice(2);
const subject = { source: { id: path, name: path, path }, options: { holdout: Number(share) } };
new ModelCache().trainingSource(subject, inlineExecutor()).then(({ trainer, options }) => {
  const { training, heldOut } = trainer.foldSplitter.main(options);
  const [header, ...lines] = readFileSync(path, "utf8").split("\n");
  for (const [at, rows] of [training.rows, heldOut].entries()) {
    writeFileSync(outputs[at], `${[header, ...Array.from(rows, (row) => lines[row])].join("\n")}\n`);
  }
});
