// Exported code against `predict`, for every algorithm and ensemble as it is really trained, saved and read back.
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { parseModel } from "../../../src/model/format/parse";
import { predict, sampleTable, train } from "../../support/engine";
import { awkwardRows, caseOf, cellsOf, seededRandom } from "../../support/export-cases";
import { oddTexts, shuffled } from "../../support/random-models";
import { expectAgreement, runners } from "./runners";

const random = seededRandom();
const pick = (list) => list[Math.floor(random() * list.length)];

/** Odd names and labels, with numbers, dates, a flag and gaps. Its last columns are a class and a number. */
function oddTable() {
  // The reader makes a name's line ends line feeds, and options must name it so.
  const names = shuffled(oddTexts, random)
    .map((name) => name.replace("\r", ""))
    .slice(0, 7);
  const [levels, classes] = [6, 3].map((count) => shuffled(oddTexts, random).slice(0, count));
  const rows = Array.from({ length: 120 }, () => {
    const [size, day, level] = [random() * 10 - 3, Math.floor(random() * 20), Math.floor(random() * 6)];
    const date = new Date(Date.UTC(2021, 0, day, pick([0, 0, 15]))).toISOString();
    const score = size + day / 3 + (level % 3) * 3 + random() * 3;
    const cells = [size.toFixed(3), date, levels[level], pick([4, 6, 8]), String(size + random() * 4 > 4)];
    return [...cells.map((cell) => (random() < 0.1 ? "" : cell)), classes[Math.abs(Math.floor(score / 4)) % 3], score];
  });
  return { csv: Papa.unparse([names, ...rows]), names };
}

const treeOptions = [
  {},
  { prune: "none" },
  { missing: "learned", classWeight: "balanced" },
  { surrogates: 0, criterion: "entropy" },
  { algorithm: "id3" },
  { algorithm: "c45" },
];
const methods = ["bagging", "forest", "adaboost", "boosting", "hist-boosting", "blend", "weighted-blend", "stack"];
const ensembleOptions = methods.map((ensemble) => ({ ensemble, trees: 3, maxDepth: 3 }));
const regressionOptions = [{}, { prune: "none" }, { criterion: "mae" }, { missing: "fractional", maxDepth: 4 }];

function trainings() {
  const [first, second] = [oddTable(), oddTable()];
  const about = ({ names }, at) => ({ target: names[at], ignore: [names[11 - at]], categorical: [names[3]] });
  const mixed = [{ ensemble: "bagging", algorithm: "c45", trees: 3 }];
  return [
    ["iris", sampleTable("iris"), {}, [...treeOptions, ...ensembleOptions]],
    ["penguins", sampleTable("penguins"), { target: "species" }, [...treeOptions, ...ensembleOptions]],
    ["penguins", sampleTable("penguins"), { target: "sex" }, ensembleOptions.slice(2, 6)],
    ["diabetes", sampleTable("diabetes"), {}, [...regressionOptions, ...ensembleOptions]],
    ["odd classes", first.csv, about(first, 5), [...treeOptions, ...ensembleOptions, ...mixed]],
    ["odd numbers", second.csv, about(second, 6), [...regressionOptions, ...ensembleOptions]],
  ].flatMap(([name, csv, shared, list]) => list.map((options) => ({ name, csv, options: { ...shared, ...options } })));
}

function rowsOf(csv, { columns }) {
  const [names, ...records] = Papa.parse(csv, { skipEmptyLines: true }).data;
  const read = (cell, kind) => (cell === "" ? null : ({ number: Number, date: Date.parse }[kind] ?? String)(cell));
  const places = columns.map(({ name }) => names.indexOf(name));
  return records.map(
    (record) =>
      new Map(columns.map((column, at) => [column.name, read(record[places[at]], column.from ?? column.type)])),
  );
}

const cases = [];
const shrunkCases = [];
beforeAll(async () => {
  for (const { name, csv, options } of trainings()) {
    const model = parseModel(JSON.stringify(await train(csv, { ...options, folds: 0 })), name);
    const rows = rowsOf(csv, model);
    const cells = cellsOf(model, [...rows, ...awkwardRows(model, rows, 100, random)]);
    // The numbers keep a row with no values from being an empty line.
    const table = [["row_id", ...model.columns.map((column) => column.name)], ...cells.map((row, at) => [at, ...row])];
    const expected = await predict(model, Papa.unparse(table, { quotes: true }));
    cases.push({ name: `${name} ${JSON.stringify(options)}`, model, cells, expected });
    const isShrunk = model.nodes.some((node) => node.probabilities || node.observed !== undefined);
    if (isShrunk) shrunkCases.push(caseOf(name, model, awkwardRows(model, rows, 30, random), { details: true }));
  }
}, 120_000);

describe("exported code agrees with predict on every row, also on thresholds, with gaps and with unseen levels", () => {
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, cases));
});

test.each(Object.keys(runners))("%s gives the probabilities and leaves of trees with shrunk estimates", (language) => {
  expect(new Set(shrunkCases.map(({ model }) => model.task))).toEqual(new Set(["classification", "regression"]));
  return expectAgreement(language, shrunkCases);
});
