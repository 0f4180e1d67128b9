// Seeded tables whose rows are not independent, and counts with an exposure.
import { inlineExecutor } from "../../src/base/executor";
import { Random } from "../../src/base/random";
import { resolveOptions, Trainer, trainingSetOptions } from "../../src/learn";
import { prepareTrainingSet } from "../../src/learn/data/training-set";
import { readTable } from "../../src/table/csv/read";
import { textSource } from "./engine";
import { toCsv } from "./tables";

function table(header, rows) {
  return { header, rows, csv: toCsv(header, rows) };
}

/** Several visits of each customer. `height` tells customers apart, and only `dose` says anything of a new one. */
export function visits({ seed = 1, customers = 80, name = "customer", quirk = 12 } = {}) {
  const random = new Random(seed);
  const rows = Array.from({ length: customers }, (_, customer) => {
    const [height, own] = [random.below(4000) / 8, random.below(quirk * 8 + 1) / 8];
    return Array.from({ length: 3 + random.below(7) }, () => {
      const dose = random.below(4000) / 512;
      return [`c${customer}`, height, dose, own + dose + random.below(512) / 512];
    });
  });
  return table([name, "height", "dose", "y"], rows.flat());
}

/** A row for each day. With a `step`, the level wanders, so neighbouring days give each other away. */
export function days({ seed = 1, count = 360, step = 4 } = {}) {
  const random = new Random(seed);
  let level = 0;
  const rows = Array.from({ length: count }, (_, day) => {
    level += (step * (random.below(65) - 32)) / 64;
    const heat = random.below(4000) / 512;
    return [
      new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10),
      heat,
      level + heat + random.below(512) / 256,
    ];
  });
  return table(["day", "heat", "y"], rows);
}

/** Coin flips, each written several times with different weights. */
export function copiedFlips({ seed = 1, count = 200, times = 3, values = 100_000 } = {}) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => {
    const row = [random.below(values), random.below(values), random.below(2) ? "heads" : "tails"];
    return Array.from({ length: times }, (_, copy) => [1 + copy, ...row]);
  });
  return table(["w", "a", "b", "y"], rows.flat());
}

/** Claims at a rate that is `young` times as high for the young, and twice as high in the city. */
export function claims({ seed = 1, count = 1500, rate = 0.1, young = 5 } = {}) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => {
    const [age, zone, years] = [18 + random.below(4000) / 64, random.below(4), (1 + random.below(64)) / 16];
    const expected = rate * (age < 30 ? young : 1) * (zone === 0 ? 2 : 1) * years;
    const events = Array.from({ length: 50 }, () => random.below(1e6) < 2e4 * expected).filter(Boolean).length;
    return [age, ["city", "coast", "hills", "plain"][zone], random.below(4000) / 4, years, events];
  });
  return table(["age", "zone", "power", "years", "claims"], rows);
}

export async function trainerOf(csv, asked) {
  const executor = inlineExecutor();
  const read = await readTable(textSource(csv), {}, executor);
  const trainingSet = await prepareTrainingSet(read, trainingSetOptions(asked), executor);
  return { trainer: new Trainer(trainingSet, executor), options: resolveOptions(asked, trainingSet)[0] };
}

/** The table rows of each fold that the options score on, each with the folds that it tunes on. */
export async function foldsOf(csv, asked) {
  const { trainer, options } = await trainerOf(csv, asked);
  const { foldSplitter } = trainer;
  const plain = ({ training, heldOut }) => ({ training: [...training.rows], heldOut: [...heldOut] });
  const main = foldSplitter.main(options);
  return (main.heldOut ? [main] : foldSplitter.scoringFolds(main.training, options)).map((fold) => ({
    ...plain(fold),
    tuning: foldSplitter.tuningFolds(fold.training, options).map(plain),
  }));
}
