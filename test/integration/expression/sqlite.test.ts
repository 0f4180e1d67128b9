// Filters and derived columns are held to the real SQLite, on random expressions.
import { expect, test } from "vitest";
import { ensureSqlite } from "../../../scripts/programs.mjs";
import { inlineExecutor } from "../../../src/base/executor";
import { deriveColumn } from "../../../src/expression/derive";
import { rowsWhere } from "../../../src/expression/filter";
import { readTable } from "../../../src/table/csv/read";
import { textSource } from "../../support/engine";
import { seededRandom } from "../../support/export-cases";
import {
  COLUMNS,
  csvOf,
  inexactExpression,
  insertsOf,
  randomExpression,
  randomRows,
} from "../../support/random-expressions";
import { output } from "../export/runners";

const executor = inlineExecutor();

async function setUp() {
  const random = seededRandom();
  const rows = randomRows(random, 60);
  const table = await readTable(textSource(csvOf(Object.keys(COLUMNS), rows)), {}, executor);
  const ask = (queries) =>
    output(ensureSqlite(), ["-bail", ":memory:"], { input: [insertsOf(rows), ...queries].join("\n") })
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { random, table, ask };
}

function cellsOf(table, expression) {
  const { type, values, codes, levels } = deriveColumn(table, `made = ${expression}`, executor).columns.at(-1);
  if (type === "category") return Array.from(codes, (code) => levels[code] ?? null);
  return Array.from(values, (value) => (Number.isNaN(value) ? null : value));
}

test("a filter keeps the rows that SQLite's WHERE does", async () => {
  const { random, table, ask } = await setUp();
  const conditions = Array.from({ length: 1500 }, (_, at) =>
    randomExpression(random, at % 10 ? "c" : "n", 1 + (at % 4)),
  );
  const expected = ask(conditions.map(({ sqlite }) => `SELECT json_group_array(rowid - 1) FROM data WHERE ${sqlite};`));
  conditions.forEach(({ ours }, at) => {
    if (expected[at].length === 0) expect(() => rowsWhere(table, ours, executor), ours).toThrow("No row passes");
    else expect([...rowsWhere(table, ours, executor)[0]], ours).toEqual(expected[at]);
  });
  expect(expected.filter(({ length }) => length > 0 && length < 60).length).toBeGreaterThan(750);
});

/** SQLite's value as a cell of ours. It prints numbers to fifteen digits. */
const AS_CELL = {
  n: (value) => value,
  c: (value) => `CASE ${value} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END`,
  t: (value) => `nullif(trim(${value}), '')`,
};

test.each([
  ["number", "n", (random, at) => randomExpression(random, "n", 1 + (at % 4))],
  ["logarithm or power", "n", inexactExpression],
  ["condition", "c", (random, at) => randomExpression(random, "c", 1 + (at % 4))],
  ["text", "t", (random, at) => randomExpression(random, "t", 1 + (at % 4))],
])("a derived %s has SQLite's value in every row, NULL included", async (_, type, make) => {
  const { random, table, ask } = await setUp();
  const formulas = Array.from({ length: 800 }, (_, at) => make(random, at));
  const expected = ask(
    formulas.map(({ sqlite }) => `SELECT json_group_array(${AS_CELL[type](`(${sqlite})`)}) FROM data;`),
  );
  formulas.forEach(({ ours }, at) => {
    const isClose = (cell, theirs) =>
      typeof cell === "number" && theirs !== null && Math.abs(cell - theirs) <= 1e-13 * Math.abs(cell);
    const cells = cellsOf(table, ours).map((cell, row) =>
      isClose(cell, expected[at][row]) ? expected[at][row] : cell,
    );
    expect(cells, ours).toEqual(expected[at]);
  });
  expect(expected.filter((cells) => cells.includes(null) && new Set(cells).size > 2).length).toBeGreaterThan(200);
});

test("whole numbers are divided as any others, where SQLite would drop the remainder", async () => {
  const { table, ask } = await setUp();
  expect(ask(["SELECT 7 / 2;"])).toEqual([3]);
  expect([cellsOf(table, "7 / 2")[0], cellsOf(table, "cast(7 / 2 as integer)")[0]]).toEqual([3.5, 3]);
});
