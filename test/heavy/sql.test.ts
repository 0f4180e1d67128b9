// The MySQL and Spark dialects against our own prediction.
import { test } from "vitest";
import { expectAgreement } from "../integration/export/runners";
import { derivedCases } from "../support/derived-cases";
import { awkwardRows, caseOf, seededRandom } from "../support/export-cases";
import { linksFor, randomModel } from "../support/random-models";
import { decimalCases, momentCases, storedAs } from "../support/stored-cases";
import { runMysql, runSpark } from "./runners";

/** Every kind of model, each way that it can answer. `refused` matches what the engine takes in no column's name. */
function modelCases(refused) {
  const random = seededRandom();
  const kinds = [
    ...[0, 3].flatMap((classCount) => [false, true].map((isShared) => ["tree", classCount, isShared])),
    ...["forest", "adaboost", "boosting"].flatMap((method) => [0, 2, 3].map((count) => [method, count, count === 3])),
    ["blend", 2, false],
    ["stack", 2, false],
    ...[0, 2].flatMap((count) => linksFor(count).map((link) => ["boosting", count, false, { link }])),
  ];
  const trials = [...kinds.map((kind) => [kind]), ...kinds.slice(0, 4).map((kind) => [kind, { details: true }])];
  return trials.map(([kind, choices]) => {
    for (;;) {
      const { model, rows } = randomModel(random, ...kind);
      if (model.columns.some(({ name }) => refused.test(name))) continue;
      const made = caseOf(JSON.stringify([kind, choices]), model, awkwardRows(model, rows, 30, random), choices);
      return { ...made, usesExp: kind[3] !== undefined };
    }
  });
}

test("MySQL", () => {
  const session = "SET time_zone = '-08:00';";
  const cases = [
    ...["FLOAT", "DOUBLE", "DECIMAL(10, 3)"].flatMap((type) => storedAs(decimalCases(), "number", type)),
    ...["TIMESTAMP(3)", "DATETIME", "TEXT"].flatMap((type) => storedAs(momentCases(), "date", type, session)),
    ...storedAs(momentCases(24), "date", "DATE", session),
    ...modelCases(/[\u{10000}-\u{10ffff}\r]/u),
  ];
  return expectAgreement("MySQL", cases, runMysql);
});

test("Spark", () => {
  const session = "SET TIME ZONE 'America/Los_Angeles'";
  const cases = [
    ...["FLOAT", "DOUBLE", "DECIMAL(10, 3)"].flatMap((type) => storedAs(decimalCases(), "number", type)),
    ...["TIMESTAMP", "TIMESTAMP_NTZ", "STRING"].flatMap((type) => storedAs(momentCases(), "date", type, session)),
    ...storedAs(momentCases(24), "date", "DATE", session),
    ...modelCases(/\$\{/),
  ];
  return expectAgreement("Spark", cases, runSpark);
});

test.each([
  ["MySQL", runMysql],
  ["Spark", runSpark],
])("%s computes derived columns", async (engine, run) => {
  await expectAgreement(engine, await derivedCases(20, { isAscii: true }), run);
});
