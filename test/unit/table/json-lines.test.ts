import { expect, test } from "vitest";
import { InputError } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { Random } from "../../../src/base/random";
import { readTable } from "../../../src/table/read";
import { cellsOf, kindsOf, show, shuffledExecutor } from "../../support/reading";

function read(content, reading = {}, executor = inlineExecutor()) {
  const source = { id: "t", name: "t.jsonl", bytes: Buffer.from(content), version: "1", encoding: "utf8" };
  return readTable(source, reading, executor);
}
const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

test.each([
  ["absent keys and nulls", '{"a":1,"c":"x"}\n{"a":null,"b":2,"c":"y"}\n{}', 'a,b,c | 1,,"x" | ,2,"y" | ,,'],
  ["a mark, CRLF and empty lines", '\ufeff{"a":1}\r\n\r\n  {"a": 2}\r\n', "a | 1 | 2"],
  ["UTF-16", Buffer.from('\ufeff{"a":"é"}\r\n{"a":"b"}', "utf16le"), 'a | "é" | "b"'],
  ["text and booleans", '{"a":"007","b":"12","c":true}', 'a,b,c | "007","12","True"'],
  ["ISO dates", '{"a":"2024-01-31T14:05:00+01:00"}\n{"a":""}', "a | 2024-01-31 13:05 | "],
  ["Python's constants", '{"a":NaN,"b":"NaN x"}\n{"a":-Infinity}\n{"a":1.234}', 'a,b | ,"NaN x" | , | 1.234,'],
  ["numbers among text", '{"a":1}\n{"a":"2"}\n{"a":"n/a"}', "a | 1 | 2 | "],
  ["text among numbers", '{"a":1}\n{"a":"x"}\n{"a":true}', 'a | "1" | "x" | "True"'],
  [
    "keys in their written order",
    '{"b":1,"2020":2,"__proto__":3}\n{"constructor":4}',
    "b,2020,__proto__,constructor | 1,2,3, | ,,,4",
  ],
])("%s", async (_, content, expected) => {
  expect(show(await read(content))).toBe(expected);
});

test("nested values are left out, and a long integer keeps its digits", async () => {
  const table = await read('{"id":1234567890123456789,"tags":["a"],"at":{"x":1}}\n{"id":2,"tags":null}');
  expect([table.columns.length, kindsOf(table)]).toEqual([1, "nested-columns rounded-numbers"]);
  expect(await cellsOf(table, [0, 1])).toEqual([["1234567890123456789"], ["2"]]);
});

test("cells and strays are found in the text", async () => {
  const table = await read(`\n${numbered(30, (at) => `{"a": [1, {"n": 2}], "n": ${at === 3 ? '"t,wo"' : at} }`)}`);
  const range = { line: 5, character: 26, endLine: 5, endCharacter: 32 };
  expect(await table.text.diagnostics()).toMatchObject([{ column: "n", range }]);
  expect(await table.text.locate(5, 28)).toEqual({ column: "n", row: 3, isHeader: false, range });
  expect(await table.text.locate(5, 22)).toMatchObject({ column: "n", isHeader: true });
  expect([await table.text.locate(5, 12), await table.text.locate(1, 0)]).toEqual([null, null]);
});

test.each([
  ['{"a":1}\n{"a":', "Line 2 of t.jsonl is not valid JSON"],
  ['{"a":1}\n\n[1]', "Line 3 of t.jsonl is not a JSON object"],
  ['[{"a":1},\n{"a":2}]', "lines=True"],
  [Buffer.from('{"a":1}\n{"a":"é"}', "latin1"), "line 2 of t.jsonl did not decode"],
  ["\n", "has no rows"],
  ['{"a":[1]}', "has no column of plain"],
  [`{"a":1}\n{"a":"${"x".repeat(2 ** 25 + 2 ** 21)}"}\n{}`, "Line 2 of t.jsonl is longer than the limit"],
])("refusal %#", async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("a late key and a late fault are found across parts", async () => {
  const long = numbered(60_000, (at) => `{"a":${at},"note":"${"x".repeat(30)}"}`);
  const table = await read(`${long}{"a":1,"late":2}`, {}, shuffledExecutor(3));
  expect(table.columns.map(({ name, missing }) => `${name} ${missing}`)).toEqual(["a 0", "late 60000", "note 1"]);
  await expect(read(`${long}oops`, {}, shuffledExecutor(3))).rejects.toMatchObject({ details: { line: 60_001 } });
});

test("damage gives a table, or a message with the line", async () => {
  const whole = Buffer.from(numbered(8, (at) => `{"a":${at}.5,"b":"x\\"${at}","c":[{"d":null}]}`));
  const random = new Random(1);
  let refusals = 0;
  for (let run = 0; run < 500; run++) {
    const bytes = Buffer.from(whole);
    bytes[random.below(bytes.length)] = random.below(256);
    await read(bytes).catch((error) => {
      expect(error instanceof InputError && error.details.line > 0).toBe(true);
      refusals++;
    });
  }
  expect(refusals).toBeGreaterThan(300);
});
