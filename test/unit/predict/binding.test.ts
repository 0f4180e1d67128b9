// A model on tables that it was not trained on, and that did not come from text.
import { expect, test } from "vitest";
import { predictRows, scoreRows } from "../../../src/analysis/evaluate";
import { regionsOf } from "../../../src/analysis/regions";
import { explainRow, filterRows } from "../../../src/analysis/rows";
import { inlineExecutor } from "../../../src/base/executor";
import { loadModel } from "../../../src/model/format/load";
import { allRows } from "../../../src/model/predict";
import { Binding } from "../../../src/predict/binding";
import { train } from "../../support/engine";
import { cellsOf, read } from "../../support/reading";

const old = "size,shop,kind\n1,north,a\n2,north,a\n3,south,c\n8,north,b\n9,south,b\n7,south,b\n";

async function bound(csv) {
  const { text: _, ...table } = await read(csv);
  const model = loadModel(await train(old, { surrogates: 0 }));
  const data = new Binding(model, false).bind(table);
  const rows = allRows(table.rowCount).filter((row) => !Number.isNaN(data.targets[row]));
  return { model, table, data, rows, executor: inlineExecutor(), trainingRows: new Int32Array(), heldOutRows: rows };
}

test("columns are matched by name, and levels and classes by text", async () => {
  const model = await bound("kind,extra,shop,size\nc,0,south,3\nb,0,east,30\nb,0,north,1\nz,0,north,1\n");
  expect([...predictRows(model, Int32Array.of(0, 1, 2))]).toEqual([2, 1, 0]);
  expect(await scoreRows(model, model.rows)).toMatchObject({ rows: 3, accuracy: 2 / 3 });
  expect([...filterRows(model, 0, { node: 0, wrongOnly: true })]).toEqual([2]);
  expect(explainRow(model, 0, 1)).toMatchObject({ line: 2, prediction: "b", reasons: ["size 30 > 5"] });
  const { boxes } = regionsOf(model, { x: "size", y: "extra" });
  expect(boxes.map(({ x0, x1 }) => [x0 === 5, x1 === 5])).toEqual([
    [false, false],
    [false, true],
    [true, false],
  ]);
});

test("a table with no text spells its own cells", async () => {
  const { table } = await bound("size,day,kind\n1.50,2024-01-31,a\n,2024-02-01,\n");
  expect(await cellsOf(table, [0, 1])).toEqual([
    ["1.5", "2024-01-31", "a"],
    ["", "2024-02-01", ""],
  ]);
});
