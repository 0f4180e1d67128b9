// Excel workbooks: their layout, their types, the choice of a sheet, and what is refused.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/run.mjs";
import { engine } from "../../support/engine";
import { kindsOf, show } from "../../support/reading";
import { damageRun, readFile, useFiles } from "./support";

const { dtree, path, read } = useFiles("workbook.py");

test("titles, margins, empty rows, totals, notes and other sheets leave the table as it is", async () => {
  const [report, clean] = [await read("report.xlsm"), await read("clean.xlsx")];
  expect(show(report)).toBe(show(clean));
  expect(report.reading).toMatchObject({ sheet: "Sales", headerLine: 4 });
  expect([report.text.lines[0], report.text.lines[4]]).toEqual([5, 10]);
  expect(kindsOf(report)).toContain("totals-row");
  expect(show(await read("report.xlsm", report.reading))).toBe(show(clean));
  expect((await read("report.xlsm", { lastLine: 8 })).rowCount).toBe(4);
  expect((await read("stray.xlsx")).columns).toHaveLength(4);
});

test.each(["1900.xlsx", "1904.xlsx"])("the dates of %s are those that a spreadsheet shows", async (name) => {
  const [, row] = show(await read(name)).split(" | ");
  expect(row).toBe("2024-01-31,2024-01-31 14:05:06,1970-01-01 09:30,1970-01-02 01:30,3");
});

test("text stays text unless a type is given, and no decimal mark changes a number", async () => {
  const table = await read("text.xlsx");
  expect(show(table)).toMatch(/^code,size,amount,y \| "001","1","1,5",1.234 /);
  expect(table.notices.map(({ kind, level }) => `${level} ${kind}`)).toEqual([
    "info stored-as-text",
    "warning stored-as-text",
    "warning stored-as-text",
  ]);
  const chosen = await read("text.xlsx", { decimal: ",", columns: [{ name: "amount", type: "number" }] });
  expect(show(chosen)).toMatch(/\| "001","1",1.5,1.234 /);
});

test("a formula gives its saved value, an error is missing, and one with no value gets a warning", async () => {
  const table = await read("computed.xlsx");
  expect(show(table)).toBe('value,label,flag | 5.1,"a & 😀","True" | ,"東京","False" | 0.001,"b\\nc\ufffd",');
  expect(table.notices).toMatchObject([{ message: '"#DIV/0!" is read as missing in "value".' }]);
  expect((await read("uncomputed.xlsx")).notices[0]).toMatchObject({ level: "warning", lines: [2, 3, 4, 5] });
  expect((await read("zeros.xlsx")).notices).toMatchObject([
    { level: "warning", lines: [2, 3, 4], message: expect.stringContaining("Every formula is read as 0") },
  ]);
});

test("cells that are merged down a column fill their rows, as in pandas' grouped tables, but not a header's", async () => {
  const grouped = await read("grouped.xlsx");
  expect([show(grouped), kindsOf(grouped)]).toEqual([show(await read("grouped.csv")), "merged-cells"]);
  dtree("train grouped.csv --prune none --out grouped.tree.json");
  const predicted = (name) => dtree(`predict grouped.tree.json ${name}`).stdout;
  expect(predicted("grouped.xlsx")).toContain(predicted("grouped.csv").split("\n")[2]);
  expect(show(await read("merged.xlsx"))).toMatch(/^Shop,Sales units,Sales week,Kind \| "s0",1,1,"low" \| "s0",4,/);
  await expect(read("long-merge.xlsx")).rejects.toThrow("over 500 MB of text");
});

test("a sheet must be named only if several hold tables, and a model keeps its own", async () => {
  expect(dtree("train several.xlsx")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Choose one of "2023", "R&D". See --sheet.'),
  });
  await expect(read("several.xlsx", { sheet: "2025" })).rejects.toThrow('has no sheet "2025"');
  expect((await read("several.xlsx", { sheet: "lists" })).reading.sheet).toBe("Lists");
  dtree("train several.xlsx --sheet 2023 --out m.tree.json");
  expect(JSON.parse(readFileSync(path("m.tree.json"), "utf8")).reading.sheet).toBe("2023");
  const predict = (rest) => JSON.parse(dtree(`predict m.tree.json ${rest} --json`).stdout);
  expect(predict("several.xlsx")).toMatchObject({ rows: 12, notices: [{ kind: "sheet" }] });
  expect(predict("several.xlsx --sheet R&D").rows).toBe(4);
  expect(predict("report.xlsm").rows).toBe(12);
});

test("a tree that is given another sheet of its own workbook is shown on that one", async () => {
  dtree("train several.xlsx --sheet 2023 --out own.tree.json");
  const [modelFile, source] = ["own.tree.json", "several.xlsx"].map((name) => ({ id: name, name, path: path(name) }));
  const on = (sheet) => engine.call("train", { subject: { modelFile, source, given: { source, reading: { sheet } } } });
  expect(await engine.call("listSheets", { source })).toEqual(["2023", "R&D"]);
  expect((await on("2023")).table.rows).toBe(12);
  expect((await on("R&D")).given.table.rows).toBe(4);
});

test("no result takes a workbook's place, or its ending", () => {
  dtree("train clean.xlsx --out clean.tree.json");
  expect(dtree("predict clean.tree.json clean.xlsx --out new.xlsx").stderr).toContain("written as CSV");
  expect(dtree("export clean.tree.json --to rules --out text.xlsx").stderr).toContain("would replace a table");
});

test("a workbook that unpacks too far is refused, by the size that it declares or by the real one", async () => {
  await expect(read("packed.xlsx")).rejects.toThrow("200 times its packed size");
  for (const [size, cause] of [
    [3 * 2 ** 30, "the limit is 2 GB"],
    [1000, "unpacks to more than it declares"],
  ]) {
    const bytes = readFileSync(path("packed.xlsx"));
    // The size stands 22 bytes before the part's name in the archive's directory.
    bytes.writeUInt32LE(size, bytes.lastIndexOf("xl/worksheets/sheet1.xml") - 22);
    writeFileSync(path("lying.xlsx"), bytes);
    await expect(read("lying.xlsx")).rejects.toThrow(cause);
  }
});

test("old, encrypted and misnamed files get a remedy", async () => {
  const stored = (name) => join(root, "test/fixtures/tables", name);
  await expect(readFile(stored("old.xls"))).rejects.toThrow("Save it as .xlsx or CSV");
  await expect(readFile(stored("encrypted.xlsx"))).rejects.toThrow("is encrypted. Remove its password");
  await expect(read("grouped.feather")).rejects.toThrow("Save it as Parquet or CSV");
  for (const [content, cause] of [
    [readFileSync(stored("old.xls")), "old .xls format"],
    ["x,y\n1,2\n", "is not an Excel workbook"],
  ]) {
    writeFileSync(path("bad.xlsx"), content);
    await expect(read("bad.xlsx")).rejects.toThrow(cause);
  }
});

test("a damaged workbook gives its own table or a clear message", async () => {
  const expected = show(await read("clean.xlsx"));
  const refusals = await damageRun(path("clean.xlsx"), 300, (table) => expect(show(table)).toBe(expected));
  expect(refusals).toBeGreaterThan(50);
});
