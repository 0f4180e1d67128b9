// One table as CSV, Parquet, workbook and JSON Lines gives one tree, and the same answers from every command.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { engine } from "../../support/engine";
import { cellsOf, kindsOf, shuffledExecutor, valuesOf } from "../../support/reading";
import { useFiles } from "./support";

const { dtree, path, read } = useFiles("same.py");
const others = ["short.parquet", "short.xlsx", "short.jsonl", "text-dates.parquet"];
const saved = (name) => JSON.parse(readFileSync(path(`${name}.tree.json`), "utf8"));
const sourceOf = (name) => ({ id: path(name), name, path: path(name) });
const plain = (table) => table.columns.map((column) => [column.name, column.type, column.missing, valuesOf(column)]);

beforeAll(() => {
  for (const name of ["short.csv", ...others]) expect(dtree(`train ${name} --out ${name}.tree.json`).status).toBe(0);
});

test.each(others)("%s gives the CSV file's columns and tree", async (name) => {
  expect(plain(await read(name))).toEqual(plain(await read("short.csv")));
  const [own, ofCsv] = [saved(name), saved("short.csv")];
  expect(new Set(ofCsv.nodes.flatMap(({ split }) => split?.column ?? [])).size).toBe(6);
  for (const field of ["nodes", "columns", "evaluation", "importances"]) expect(own[field]).toEqual(ofCsv[field]);
});

test.each(others)("%s ranks, predicts and checks as the CSV file does", async (name) => {
  const answers = async (table, model) => {
    const [subject, input] = [{ modelFile: sourceOf(`${model}.tree.json`) }, { source: sourceOf(table) }];
    const { text, scores } = await engine.call("predict", { subject, input, asText: true });
    const { status, leaves } = await engine.call("check", { subject, input });
    const ranking = await engine.call("rankColumns", { subject: { ...input, options: {} } });
    return { text, scores, status, leaves, ranking };
  };
  const expected = await answers("short.csv", "short.csv");
  // pandas writes 12.0 in a CSV file, and a time of day in JSON.
  const tidy = (all) => ({ ...all, text: all.text.replace(/^(\d+)\.0,/gm, "$1,").replaceAll("T00:00:00.000", "") });
  expect(tidy(await answers(name, "short.csv"))).toEqual(tidy(expected));
  expect(tidy(await answers("short.csv", name))).toEqual(tidy(expected));
});

test.each(others)("a tree saved from %s finds its table unchanged, with its rows and their paths", async (name) => {
  const subject = { modelFile: sourceOf(`${name}.tree.json`), source: sourceOf(name) };
  expect((await engine.call("train", { subject })).sourceState).toBe("same");
  const { rows } = await engine.call("listRows", { subject, filter: { node: 0 }, offset: 700, limit: 1 });
  const [expected] = await cellsOf(await read("short.csv"), [700]);
  expect(rows[0]).toMatchObject({ line: name.endsWith("xlsx") ? 702 : 701 });
  expect(rows[0].cells.slice(1, 5)).toEqual(expected.slice(1, 5));
  expect(await engine.call("explainRow", { subject, line: rows[0].line })).toMatchObject({ actual: expected[6] });
});

test.each(["long.parquet", "long.jsonl"])("%s is read and predicted alike on any number of threads", async (name) => {
  const [table, ofCsv] = [await read(name, {}, shuffledExecutor(3)), await read("long.csv")];
  expect(JSON.stringify(plain(table)) === JSON.stringify(plain(ofCsv))).toBe(true);
  const answers = (file, threads) =>
    dtree(`predict short.csv.tree.json ${file} --threads ${threads}`).stdout.match(
      /,(?:gold|basic),(?:gold|basic),.*/g,
    );
  const expected = answers("long.csv", 1);
  expect(expected).toHaveLength(160_000);
  expect(answers(name, 2).join() === expected.join()).toBe(true);

  const sample = await read(name, { sample: { rows: 50, seed: 1 } });
  const rows = Array.from(sample.text.lines, (line) => line - 1);
  expect([sample.rowCount, kindsOf(sample).split(" ")[0], rows[49] > 100_000]).toEqual([50, "sample", true]);
  expect(valuesOf(sample.columns[0])).toEqual(rows.map((row) => valuesOf(table.columns[0])[row]));
  expect(await cellsOf(sample, [49, 0, 7])).toEqual(await cellsOf(table, [rows[49], rows[0], rows[7]]));
});
