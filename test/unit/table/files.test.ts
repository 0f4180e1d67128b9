// Encodings, limits, samples, cancelling and places in the text.
import { truncateSync } from "node:fs";
import { dirname } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { Cancelled, UsageError } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { readTable } from "../../../src/table/csv/read";
import { csvLine, rowsAsCsv } from "../../../src/table/csv/write";
import { checkTableSize, limits } from "../../../src/table/limits";
import { rowAtLine } from "../../../src/table/rows";
import { hashSource } from "../../../src/table/source";
import { cellsOf, fileSource, read, show, shuffledExecutor, textSource, valuesOf } from "../../support/reading";

const readFile = (source, reading = {}) => readTable(source, reading, inlineExecutor(), { blockBytes: 16 });
const numbered = (count) =>
  `n,y\n${Array.from({ length: count }, (_, row) => `${row},${row % 2 ? "a" : "b"}\n`).join("")}`;

test.each([
  ["windows1252", "Zürich"],
  ["shiftjis", "ソ表ポ"],
  ["gbk", "天气"],
])("%s is read when named, and refused with a remedy when not", async (encoding, label) => {
  const bytes = iconv.encode(`n,y\r\n1,a\r\n2,"${label}"\r\n`, encoding);
  expect(show(await readFile(fileSource(bytes, encoding)))).toBe(`n,y | 1,"a" | 2,"${label}"`);
  await expect(readFile(fileSource(bytes))).rejects.toMatchObject({
    message: expect.stringContaining("Reopen with Encoding"),
    details: { remedy: "reopen-with-encoding", line: 3 },
  });
});

test.each(["utf8", "utf16le", "utf16be"])("a byte-order mark says that a file is %s", async (encoding) => {
  const bytes = iconv.encode('n\ty\r\n1\ta\r\n2\t"上\u0a0d😀"\r\n', encoding, { addBOM: true });
  for (const named of [undefined, "windows1252", "utf16"])
    expect(show(await readFile(fileSource(bytes, named)))).toBe('n,y | 1,"a" | 2,"上\u0a0d😀"');
});

test("text that did not decode is found far down a file, and in an editor", async () => {
  const late = Buffer.from(`${numbered(20_000)}1,\u00e9\n`, "latin1");
  await expect(readTable(fileSource(late), {}, inlineExecutor())).rejects.toMatchObject({ details: { line: 20_002 } });
  await expect(read("n,y\n1,caf\ufffd\n")).rejects.toMatchObject({ details: { line: 2 } });
  await expect(readFile(fileSource("n\n1\n", "klingon"))).rejects.toThrow(UsageError);
});

test("a missing file and a folder are named as such", async () => {
  const source = fileSource("");
  await expect(readFile({ ...source, path: `${source.path}x` })).rejects.toThrow(/no such file/);
  await expect(readFile({ ...source, path: dirname(source.path) })).rejects.toThrow(/is a folder/);
});

test("a file and its editor's text have one hash", async () => {
  const saved = await hashSource(
    fileSource(iconv.encode("é,y\r\n1,a\r\n", "utf16le", { addBOM: true }), "utf16le"),
    inlineExecutor(),
  );
  expect(await hashSource(textSource("é,y\n1,a\n"), inlineExecutor())).toBe(saved);
  expect(await hashSource(textSource("é,y\n1,b\n"), inlineExecutor())).not.toBe(saved);
});

test("input past a limit is refused, with a sample offered where one would help", async () => {
  const source = fileSource("n,y\n");
  truncateSync(source.path, limits.fileBytes + 1);
  await expect(readFile(source)).rejects.toMatchObject({ details: { remedy: "sample" } });
  expect(() => checkTableSize("t.csv", limits.rows + 1, 2, Infinity)).toThrow(/more rows than the limit.*Use a sample/);
  expect(() => checkTableSize("t.csv", 1e7, 20, 2 ** 30)).toThrow(/memory at hand.*Use a sample/);
  const wide = Array.from({ length: limits.columns + 1 }, (_, field) => field);
  await expect(read(`c${wide.join(",c")}\n${wide}\n`)).rejects.toThrow(/100,001 columns/);
  await expect(read(`${numbered(99)}1,${"x".repeat(limits.rowBytes)}\n`)).rejects.toThrow(/Line 101 .* longer/);
});

test("a sample is seeded, even over the file, and the same on any number of threads", async () => {
  const csv = numbered(50_000);
  const draw = async (seed, executor) => {
    const table = await readTable(textSource(csv), { sample: { rows: 1000, seed } }, executor, { partBytes: 1 });
    expect(table.notices[0].message).toContain("1,000 of the file's 50,000 rows");
    expect(valuesOf(table.columns[0])).toEqual(Array.from(table.text.lines, (line) => line - 2));
    return valuesOf(table.columns[0]);
  };
  const rows = await draw(1, inlineExecutor());
  expect(await draw(1, shuffledExecutor(3))).toEqual(rows);
  expect(await draw(2, inlineExecutor())).not.toEqual(rows);
  expect(Math.abs(rows.filter((row) => row < 25_000).length - 500)).toBeLessThan(60);
  expect((await read(numbered(5), { sample: { rows: 9, seed: 1 } })).rowCount).toBe(5);
});

test("reading stops at whichever check finds it cancelled", async () => {
  const attempt = (allowed) => {
    let checks = 0;
    const checkCancelled = () => {
      if (checks++ === allowed) throw new Cancelled();
    };
    const executor = inlineExecutor({ checkCancelled, report() {} });
    return readTable(textSource(numbered(20_000)), {}, executor, { partBytes: 1 }).then(() => checks);
  };
  const total = await attempt(-1);
  expect(total).toBeGreaterThan(10);
  for (let allowed = 0; allowed < total; allowed += 3) await expect(attempt(allowed)).rejects.toThrow(Cancelled);
});

test("cells, flaws and rows are found again in the text", async () => {
  const source = textSource('Title\n\nnote,kg\n"a,\nb",1\nc,oops\nd,2\ne,3\nf\n');
  const table = await readFile(source);
  expect(await table.text.locate(1, 0)).toBeNull();
  expect(await table.text.locate(3, 6)).toMatchObject({ column: "kg", isHeader: true });
  expect(await table.text.locate(5, 0)).toMatchObject({
    column: "note",
    row: 0,
    range: { line: 4, endLine: 5 },
  });
  expect([3, 4, 5, 6].map((line) => rowAtLine(table.text, line))).toEqual([undefined, 0, 0, 1]);
  expect(await table.text.diagnostics()).toMatchObject([
    { range: { line: 6, character: 2, endCharacter: 6 }, message: '"oops" is not a number, and is read as missing.' },
    { range: { line: 9, character: 0, endCharacter: 1 } },
  ]);
  expect(await cellsOf(table, [1, 4])).toEqual([
    ["c", "oops"],
    ["f", ""],
  ]);
  expect(await rowsAsCsv(table, Int32Array.of(0, 2))).toBe('note,kg\n"a,\nb",1\nd,2\n');
});

test("written cells cannot run as formulas, and signed numbers stay numbers", () => {
  const risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1", "=1\n+2", "-1e5+A1", "-A$1", "-USD1"];
  for (const cell of risky) expect(csvLine([cell])).toMatch(/^"?'/);
  expect(csvLine(["-5", "-1.5e-7", "+3", "-$4", "-"])).toBe("-5,-1.5e-7,+3,-$4,-\n");
  expect(csvLine(["-1,5", "a;b"], ";")).toBe('"-1,5";"a;b"\n');
});
