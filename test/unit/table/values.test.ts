import fc from "fast-check";
import { expect, test } from "vitest";
import { compareCodePoints } from "../../../src/base/text";
import { Kind } from "../../../src/table/values/kinds";
import { readNumber, readPlainNumber } from "../../../src/table/values/numbers";
import { kindsOf, read, show, valuesOf } from "../../support/reading";

/** Cells parted by `|`, read as the first column of a table. */
async function column(cells, { name = "x", delimiter = ",", ...reading } = {}) {
  const rows = cells.split("|").map((cell) => `"${cell.replaceAll('"', '""')}"${delimiter}a\n`);
  const table = await read(`${name}${delimiter}y\n${rows.join("")}`, { headerLine: 1, ...reading });
  const values = show({ ...table, columns: table.columns.slice(0, 1) }).split(" | ");
  return [values.slice(1).join("|"), kindsOf(table)];
}

test.each([
  ["1|-2.5|+3|.5|5.|1e3|-1.5E-3|-0", "1|-2.5|3|0.5|5|1000|-0.0015|0", ""],
  ["1,5|2,25|1.234,5|1,5e3", "1.5|2.25|1234.5|1500", ""],
  ["1,234.5|1,234|1 234|1'234|12,34,567", "1234.5|1234|1234|1234|1234567", ""],
  ["1.234|1,5", "1234|1.5", ""],
  ["1,234|2,345", "1234|2345", "ambiguous-decimal"],
  ["1.5|2,5", "1.5|2.5", "mixed-decimals"],
  ["$1,200.50| $(45.00)|-$3| $-   |($2)", "1200.5|-45|-3|0|-2", "unit"],
  ["12,50\u00a0€|−3,00 €|4,00-", "12.5|-3|-4", "unit"],
  ["12%|5.5 %", "12|5.5", "unit"],
  ["１２|３.５", "12|3.5", ""],
  ["1|NA|?|#N/A|-|null|#DIV/0!|2", "1|||||||2", "missing-markers"],
  ["1|inf|-inf|Infinity", "1|||", "stray-text"],
  ["1|2|3|0x1F", "1|2|3|", "stray-text"],
  ["1|2|3|1e999", "1|2|3|", "stray-text"],
  ["5 kg|6 kg|7 kg|8 lb", "5|6|7|", "stray-text unit"],
  ["1234567890123456789|2", "1234567890123456800|2", "rounded-numbers"],
  ['007|="012"|123', '"007"|"012"|"123"', "leading-zeros"],
  ["10-19|20-29|1/2", '"10-19"|"20-29"|"1/2"', ""],
  ["1.2.10|1.2.3|10.0.0.1", '"1.2.10"|"1.2.3"|"10.0.0.1"', ""],
  ["<0.5|1.5|2.5|<0.5|3.5", "0.4999|1.5|2.5|0.4999|3.5", "number-bound"],
  ["< 0,05|0,05|≥7,5|>100|<=1", "0.04999|0.05|7.5|100.1|1", "number-bound"],
  ["<=50K|>50K", '"<=50K"|">50K"', ""],
  ["<18|18-29|>60", '"<18"|"18-29"|">60"', ""],
  [
    "$900K|$1.1M|$2bn|-$3.5m|($1.2B)|$4 million|$12",
    "900000|1100000|2000000000|-3500000|-1200000000|4000000|12",
    "number-scale unit",
  ],
  ["1,2 Mio. €|450 Tsd. €|3k €", "1200000|450000|3000", "number-scale unit"],
  ["8.7M|201k|950", "8700000|201000|950", "number-scale"],
  ["1.2 million|3 billion|40 thousand", "1200000|3000000000|40000", "number-scale"],
  ["1,2 Mio.|3,5 Mrd.", "1200000|3500000000", "number-scale"],
  ["kr 12,50|kr -4,00|3,00 kr", "12.5|-4|3", "unit"],
  ["1.5.2023.|13.1.2023.", "2023-05-01|2023-01-13", ""],
  ["5m|6m", "5|6", "unit"],
  ["83.7 |84.3 p|77.0 ep|: |: c|12.5*|3[a]|[x]", "83.7|84.3|77|||12.5|3|", "number-flag missing-markers"],
  ["+ £100.00|- £3.00|£ 5|£-2|- 4", "100|-3|5|-2|-4", "unit"],
  ["1|#N/B|#WAARDE!|#¡DIV/0!|#ЗНАЧ!|#Н/Д|#BRAK|Err:502|2", "1||||||||2", "missing-markers"],
  ["a|#WERT!|#FFF|#1", '"a"||"#FFF"|"#1"', "missing-markers"],
  ["1.5.23|23.2.23|2.12.23", "2023-05-01|2023-02-23|2023-12-02", ""],
  ["1|1|2|2|2|3+|3+|3+", '"1"|"1"|"2"|"2"|"2"|"3+"|"3+"|"3+"', "mixed-types"],
  ["NA|EU|AP", '"NA"|"EU"|"AP"', "na-label"],
  ["NA|Europe|Asia", '"NA"|"Europe"|"Asia"', "na-label"],
  ["NA|YES|NO|?", '|"YES"|"NO"|', "missing-markers"],
  ["None|mild|unknown|-", '"None"|"mild"|"unknown"|"-"', ""],
  ["TRUE|true|true|False", '"true"|"true"|"true"|"False"', ""],
  ["New York| New  York|New\u00a0York|New York", '"New York"|"New York"|"New York"|"New York"', ""],
  ["caf\u00e9|cafe\u0301", '"caf\u00e9"|"caf\u00e9"', ""],
  ["Red|red", '"Red"|"red"', "similar-labels"],
  ["13/01/2024|01/02/2024", "2024-01-13|2024-02-01", ""],
  ["1/13/24|1/2/24", "2024-01-13|2024-01-02", ""],
  ["01/02/2024|03/04/2024", "2024-01-02|2024-03-04", "ambiguous-date"],
  ["01.02.2024|03.04.2024", "2024-02-01|2024-04-03", "ambiguous-date"],
  ["13/01/2024|14/01/2024|01/15/2024", "2024-01-13|2024-01-14|2024-01-15", "mixed-date-order"],
  ["99/12/31|01/02/03|98/01/02", "1999-12-31|2001-02-03|1998-01-02", ""],
  ["2024-02-29|2024-01-01|2024-01-02|2023-02-29", "2024-02-29|2024-01-01|2024-01-02|", "stray-text"],
  ["Jan-24|Dec 2023|2024-03", "2024-01-01|2023-12-01|2024-03-01", ""],
  ["9:30|25:30:10|1:23.5", "1970-01-01 09:30|1970-01-02 01:30:10|1970-01-01 00:01:23.500", "time-of-day"],
])("%s", async (cells, values, kinds) => {
  expect(await column(cells)).toEqual([values, kinds]);
});

test.each([
  "2024-01-31 13:05:00",
  "2024-01-31T13:05:00.000Z",
  "2024-01-31T14:05+01:00",
  "2024/1/31 1:05 PM",
  "20240131T130500Z",
  "31.01.2024 13:05",
  "1/31/24 8:05:00 am EST",
  "31 Jan 2024 13:05",
  "31. Januar 2024, 13:05",
  "January 31st, 2024 at 1:05 p.m.",
  "Wed, 31 Jan 2024 13:05:00 GMT",
  "Wed Jan 31 13:05:00 UTC 2024",
  "Wed Jan 31 2024 14:05:00 GMT+0100 (Central European Standard Time)",
  "31/Jan/2024:13:05:00 +0000",
  "31JAN2024:13:05:00",
  "31-JAN-24 01.05.00.000000 PM",
  "2024年1月31日 13:05",
])("%s is one moment", async (cell) => {
  expect(await column(cell)).toEqual(["2024-01-31 13:05", ""]);
});

test("a column's name tells padded counts and numbered dates", async () => {
  expect(await column("01|12", { name: "birth_month" })).toEqual(["1|12", ""]);
  expect(await column("45322|45322.5", { name: "orderDate" })).toEqual([
    "2024-01-31|2024-01-31 12:00",
    "numeric-dates",
  ]);
  expect(await column("20240131|19991231", { name: "date" })).toEqual(["2024-01-31|1999-12-31", "numeric-dates"]);
  expect(await column("1.2.10|1.3.11", { name: "app_version" })).toEqual(['"1.2.10"|"1.3.11"', "versions"]);
  expect(await column("45322|45323", { name: "candidate" })).toEqual(["45322|45323", ""]);
});

test("the separator and the other columns settle a doubt, and say so", async () => {
  expect(await column("1,234|2,345", { delimiter: ";" })).toEqual(["1.234|2.345", "ambiguous-decimal"]);
  const table = await read("a;b;c;d\n1,5;1.234;13/01/2024;01/02/2024\n");
  expect([show(table), kindsOf(table)]).toEqual([
    "a,b,c,d | 1.5,1234,2024-01-13,2024-02-01",
    "ambiguous-decimal ambiguous-date",
  ]);
});

test("choices overrule guesses", async () => {
  const typed = (type) => ({ columns: [{ name: "x", type }] });
  expect(await column("1,234", { decimal: "," })).toEqual(["1.234", ""]);
  expect(await column("01/02/03", { dateOrder: "dmy" })).toEqual(["2003-02-01", ""]);
  expect(await column("01/02/03", { dateOrder: "ymd" })).toEqual(["2001-02-03", ""]);
  expect(await column("007|1", typed("number"))).toEqual(["7|1", ""]);
  expect(await column("1.0|1", typed("category"))).toEqual(['"1.0"|"1"', "similar-labels"]);
  expect(await column("1706659200", typed("date"))).toEqual(["2024-01-31", "numeric-dates"]);
  expect(await column("-999|-999.0|1", { missingMarkers: ["-999"] })).toEqual(["||1", "missing-markers"]);
  expect(await column("b|NA|gone", { missingMarkers: ["gone"] })).toEqual(['"b"||', "missing-markers"]);
  expect(await column("b|NA", { missingMarkers: [""] })).toEqual(['"b"|"NA"', ""]);
  expect(await column("b|NA", { columns: [{ name: "x", missingMarkers: [] }] })).toEqual(['"b"|"NA"', ""]);
});

test("the whole file decides, however its first rows look", async () => {
  const early = "1,,1.234,01/02/2024\n".repeat(5000);
  const late = 'w,7,"2,5",13/02/2024\n'.repeat(400);
  const table = await read(`a,b,c,d\n${early}${late}`, {}, { partBytes: 1 });
  const ends = table.columns.map(valuesOf).map((values) => [values[0], values.at(-1)]);
  expect(ends).toEqual([
    ["1", "w"],
    [null, 7],
    [1234, 2.5],
    [new Date("2024-02-01"), new Date("2024-02-13")],
  ]);
});

test("stray words are reported with their lines", async () => {
  const { notices } = await read(`kg,y\n${"1,a\n".repeat(20)}oops,a\n${"1,a\n".repeat(20)}n.b.,a\n`);
  expect(notices).toMatchObject([{ level: "warning", column: "kg", lines: [22, 43] }]);
  expect(notices[0].message).toContain('"oops", "n.b." on lines 22, 43');
});

test("bad cells stay listed when one more makes their column a category", async () => {
  const flawedLines = async (bad) => {
    const table = await read(
      `kg,y\n${Array.from({ length: 60 }, (_, row) => `${row < bad ? "oops" : row},a\n`).join("")}`,
    );
    return [table.columns[0].type, (await table.text.diagnostics()).map(({ range }) => range.line)];
  };
  expect(await flawedLines(3)).toEqual(["number", [2, 3, 4]]);
  expect(await flawedLines(4)).toEqual(["category", [2, 3, 4, 5]]);
});

test("codes among numbers are noted, and are no faults", async () => {
  const table = await read(
    `ticket,y\n${Array.from({ length: 90 }, (_, row) => `${row % 3 ? "" : "PC "}${1700 + row},a\n`).join("")}`,
  );
  expect([table.notices, await table.text.diagnostics()]).toMatchObject([[{ kind: "codes", level: "info" }], []]);
});

test("the quick way to read a number agrees with the general one", () => {
  const digits = fc.string({ unit: fc.constantFrom(..."0011223456789-.,e"), maxLength: 20 });
  const cells = fc.oneof(digits, fc.double().map(String), fc.stringMatching(/^-?\d{1,9}[.,]\d{1,9}$/));
  const values = new Float64Array(1);
  fc.assert(
    fc.property(cells, fc.boolean(), (cell, decimalComma) => {
      const kind = readPlainNumber(cell, decimalComma, values, 0);
      fc.pre(kind > Kind.Text);
      const general = readNumber(cell);
      expect([kind, values[0]]).toEqual([
        general.kind,
        (decimalComma ? general.otherValue : undefined) ?? general.value,
      ]);
    }),
    { numRuns: 5000 },
  );
});

test("labels are put in code point order", () => {
  const among = (...units) =>
    fc.uniqueArray(fc.string({ unit: fc.constantFrom(...units), maxLength: 7 }), { maxLength: 300, size: "max" });
  fc.assert(
    fc.property(fc.oneof(among("a", "b", "\u00ff"), among("a", "\u0161", "\uff41", "😀")), (labels) => {
      const inUtf8 = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
      expect(labels.toSorted(compareCodePoints)).toEqual(labels.toSorted(inUtf8));
    }),
  );
});
