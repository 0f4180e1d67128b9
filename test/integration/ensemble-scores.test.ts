// Ensembles against scikit-learn's stored scores. They are many trees, so the built engine grows them.
import { afterAll, expect, test } from "vitest";
import { threadedEngine } from "../../src/engine/threads/client";
import scikitLearn from "../fixtures/scikit-learn.json";
import { sampleTable, subjectOf } from "../support/engine";

const engine = threadedEngine({ workerFile: `${process.cwd()}/dist/worker.js`, threads: 2 });
afterAll(() => engine.dispose());

const peers = Object.entries(scikitLearn.meanScoresOfFiveSeeds).flatMap(([name, scores]) =>
  Object.entries(scores).map(([ensemble, score]) => [ensemble, name, score]),
);

test.each(peers)("over five seeds, %s on %s is about as good as scikit-learn's", async (ensemble, name, theirs) => {
  let mean = 0;
  for (let seed = 0; seed < 5; seed++) {
    const { evaluation } = (
      await engine.call("outline", { subject: subjectOf(sampleTable(name), { ensemble, seed, folds: 5 }) })
    ).model;
    mean += (evaluation.accuracy ?? evaluation.r2) / 5;
  }
  expect(mean).toBeGreaterThan(theirs - 0.02);
});
