// Writes the rows that `dtree train --holdout SHARE` learns from, and those that it scores on, for the peers to read:
// split.ts TABLE SHARE TRAINING.csv HELD_OUT.csv
import { readFileSync, writeFileSync } from "node:fs";
import { soloCrew } from "../../src/base/crew";
import { Runs } from "../../src/engine/runs";
import { Dealer } from "../../src/learn/folds";

const [path, share, ...outputs] = process.argv.slice(2);
const subject = { source: { id: path, name: path, path }, options: { holdout: Number(share) } };
new Runs().basisOf(subject, soloCrew()).then(({ problem, options }) => {
  const { training, heldOut } = new Dealer(problem).main(options);
  const [header, ...lines] = readFileSync(path, "utf8").split("\n");
  for (const [at, rows] of [training.rows, heldOut].entries()) {
    writeFileSync(outputs[at], `${[header, ...Array.from(rows, (row) => lines[row])].join("\n")}\n`);
  }
});
