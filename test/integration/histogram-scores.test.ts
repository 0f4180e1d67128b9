// Histogram boosting against LightGBM itself, both at their defaults and on the same rows.
import { execFileSync } from "node:child_process";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/programs.mjs";
import { Random } from "../../src/base/random";
import { predict, sampleTable, train } from "../support/engine";
import { makeTable, toCsv } from "../support/tables";

const LIGHTGBM = `
import io, json, sys, lightgbm, pandas
answers = []
for case in json.load(sys.stdin):
    table = pandas.read_csv(io.StringIO(case["csv"]))
    y, count = table.pop("y"), case["count"]
    for name in table.select_dtypes(exclude="number"):
        table[name] = table[name].astype("category")
    kind = lightgbm.LGBMRegressor if y.dtype.kind in "fi" else lightgbm.LGBMClassifier
    model = kind(n_jobs=1, verbose=-1, **case["settings"]).fit(table[:count], y[:count])
    answers.append(model.predict(table[count:]).tolist())
print(json.dumps(answers))`;

/** Each side's predictions for the rows after the first `count`. */
async function race(cases) {
  const input = JSON.stringify(
    cases.map(({ header, rows, count, settings = {} }) => ({ csv: toCsv(header, rows), count, settings })),
  );
  const answers = JSON.parse(execFileSync(ensurePython(), ["-c", LIGHTGBM], { input }));
  const results = [];
  for (const [at, { header, rows, count, options }] of cases.entries()) {
    const model = await train(toCsv(header, rows.slice(0, count)), { ...options, ensemble: "hist-boosting", folds: 0 });
    results.push({ ours: await predict(model, toCsv(header, rows.slice(count))), theirs: answers[at] });
  }
  return results;
}

/** Accuracy, or R². */
function scoreOf(said, truth) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  if (typeof truth[0] === "string") return mean(truth.map((label, at) => +(label === said[at])));
  const middle = mean(truth);
  return (
    1 - mean(truth.map((value, at) => (value - said[at]) ** 2)) / mean(truth.map((value) => (value - middle) ** 2))
  );
}

/** A curve, an interaction, a category of 60 uneven levels, and gaps that say something. */
function customers(toTarget) {
  const random = new Random(7);
  const uniform = () => random.below(10_000) / 10_000;
  const effects = Array.from({ length: 60 }, () => 2 * uniform() - 1);
  const rows = Array.from({ length: 10_000 }, () => {
    const [a, b, c, town] = [uniform(), uniform(), uniform(), Math.floor(60 * uniform() ** 2)];
    const isGap = uniform() < 0.2;
    const signal = Math.sin(6 * a) + 2 * b * c + effects[town] + isGap + 2 * (uniform() - uniform());
    return [a, b, isGap ? null : c, uniform(), `town${town}`, toTarget(signal)];
  });
  return { header: ["a", "b", "c", "noise", "town", "y"], rows, count: 5000 };
}

test("held-out scores are LightGBM's, for numbers and classes, with categories and gaps", async () => {
  const cases = [
    customers((signal) => signal),
    customers((signal) => (signal > 1 ? "yes" : "no")),
    customers((signal) => ["low", "middle", "high"][(signal > 0) + (signal > 1.3)]),
    ...[0, 2, 6].map((classes) => ({
      ...makeTable({ seed: 1, rows: 8000, classes, spread: 200, gaps: true }),
      count: 3000,
    })),
  ];
  for (const [at, { ours, theirs }] of (await race(cases)).entries()) {
    const truth = cases[at].rows.slice(cases[at].count).map((row) => row.at(-1));
    expect(Math.abs(scoreOf(ours, truth) - scoreOf(theirs, truth)), `case ${at}`).toBeLessThan(0.015);
  }
});

test("where each value has a bin, a number is predicted as LightGBM predicts it", async () => {
  const { data } = Papa.parse(sampleTable("diabetes"), { header: true, dynamicTyping: true, skipEmptyLines: true });
  const rows = data.map((row) => [row.age, row.bmi, row.bp, Object.values(row).at(-1)]);
  // The training rows again: for a value that a node never saw, the two put the threshold in different places.
  const table = { header: ["age", "bmi", "bp", "y"], rows: [...rows, ...rows], count: rows.length };
  const [{ ours, theirs }] = await race([{ ...table, settings: { min_data_in_bin: 1 } }]);
  expect(ours).toEqual(theirs.map((value) => expect.closeTo(value, 3)));
});
