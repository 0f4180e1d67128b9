// Files as particular programs write them, and the choices that overrule what is found in them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { kindsOf, read, show, valuesOf } from "../../support/reading";

const lines = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join("");

test.each([
  [
    "quotes that would pair up across rows",
    'n\tt\n1\t"well\n2\tplain\n3\t27"\n',
    'n,t | 1,"\\"well" | 2,"plain" | 3,"27\\""',
    "stray-quote",
  ],
  ["a quote left open among pipes", 'n|t\n1|"hi\n2|no\n', 'n,t | 1,"\\"hi" | 2,"no"', "stray-quote"],
  [
    "stray quotes among semicolons",
    'n;t\n1;"well\n8;27"\n9;x\n',
    'n,t | 1,"\\"well" | 8,"27\\"" | 9,"x"',
    "stray-quote",
  ],
  ["a real line break in a tab file", 'n\tt\n1\t"a\nb"\n2\tc\n', 'n,t | 1,"a\\nb" | 2,"c"', ""],
  ["a backslash before the last quote", 'n,t\n1,x\n2,"48\\""\n', 'n,t | 1,"x" | 2,"48\\""', ""],
  ["Weka's quotes", "'a b',n\n'it\\'s',1\n'p, q',2\nr,3\n", 'a b,n | "it\'s",1 | "p, q",2 | "r",3', "single-quotes"],
  ["apostrophes", "t,n\n'tis,1\nO'Day,2\nboys',4\n", 't,n | "\'tis",1 | "O\'Day",2 | "boys\'",4', ""],
  [
    "SurveyMonkey",
    "ID,Which?,,Why?\n,Red,Green,Open-Ended Response\n101,Red,,nice\n105,,Green,\n109,Red,Green,meh\n",
    'ID,Which? Red,Which? Green,Why? | 101,"Red",,"nice" | 105,,"Green", | 109,"Red","Green","meh"',
    "units-row",
  ],
  [
    "questions under codes",
    "Q1,Q2\nDo you cycle to work,Which city do you live in\nYes,Oslo\nNo,Rome\nNo,Oslo\n",
    'Q1,Q2 | "Yes","Oslo" | "No","Rome" | "No","Oslo"',
    "units-row",
  ],
  [
    "Orange, with lists of levels",
    "age\tlens\nyoung old\tsoft hard\n\tclass\nyoung\tsoft\nold\thard\nold\tsoft\n",
    'age,lens | "young","soft" | "old","hard" | "old","soft"',
    "units-row units-row",
  ],
  [
    "Orange, in letters",
    "way\ty\nd\td\n\tc\nup\tyes\ndown\tno\nup\tno\n",
    'way,y | "up","yes" | "down","no" | "up","no"',
    "units-row units-row",
  ],
  ["NumPy, below a comment", "# run 7 of 9\n# x y\n1 2\n3 7\n5 4\n", "x,y | 1,2 | 3,7 | 5,4", "preamble"],
  ["NumPy, with commas in the header alone", "# x, y\n1 2\n3 7\n5 4\n", "x,y | 1,2 | 3,7 | 5,4", ""],
  ["tabs that align", "x\ty\n1\t2\n3\t\t7\n5\t4\n6\t1\n", "x,y | 1,2 | 3,7 | 5,4 | 6,1", ""],
  ["tabs around an empty cell", "x\ty\tz\n1\t\t2\n3\t\t7\n", "x,y,z | 1,,2 | 3,,7", ""],
  ["commented names and units", "#  t   v\n# (s) (V)\n 1.5 2\n 3.5 4\n", "t,v | 1.5,2 | 3.5,4", "units-row"],
  [
    "pandas, with two levels of names",
    ",size,size,label\n,w,h,\nrow,,,\n0,1.5,2,a\n1,8.5,3,b\n",
    '(index),size w,size h,label | 0,1.5,2,"a" | 1,8.5,3,"b"',
    "units-row units-row",
  ],
  [
    "years that span columns",
    "Area,2020,,2021,\n,Men,Women,Men,Women\nN,1,2,3,5\nS,4,2,8,1\n",
    'Area,2020 Men,2020 Women,2021 Men,2021 Women | "N",1,2,3,5 | "S",4,2,8,1',
    "units-row",
  ],
  ["R's row.names", "row.names,w\n1,1.5\n5,2.5\n", "(index),w | 1,1.5 | 5,2.5", ""],
  ["names that end in colons", "Name:,Age:\nann,3\nbob,4\n", 'Name:,Age: | "ann",3 | "bob",4', ""],
  ["names that are units too", "% fat,kg\n1,2\n3,5\n6,7\n", "% fat,kg | 1,2 | 3,5 | 6,7", ""],
  [
    "words parted by spaces",
    "sky wind y\nsun low a\nrain low b\n",
    'sky,wind,y | "sun","low","a" | "rain","low","b"',
    "",
  ],
  [
    "sentences of one length",
    "review\nit was good\nit was bad\nit is fine\n",
    'review | "it was good" | "it was bad" | "it is fine"',
    "",
  ],
  [
    "labelled messages with no header",
    "ham\tsee you at six\nspam\tclaim your prize now\nham\tdid you feed it\n",
    'column_1,column_2 | "ham","see you at six" | "spam","claim your prize now" | "ham","did you feed it"',
    "no-header",
  ],
  [
    "one row of details above the table",
    "lat,lon,zone\n52.5,13.4,GMT\n\nday,temp\n2024-01-01,2.5\n2024-01-02,2.4\n2024-01-03,2.1\n",
    "day,temp | 2024-01-01,2.5 | 2024-01-02,2.4 | 2024-01-03,2.1",
    "preamble",
  ],
  [
    "an average that averages nothing",
    "grade,n\ngood,4\nbad,3\naverage,9\n",
    'grade,n | "good",4 | "bad",3 | "average",9',
    "",
  ],
  ["an average of the rows", "grade,n\ngood,4\nbad,3\naverage,3.5\n", 'grade,n | "good",4 | "bad",3', "totals-row"],
])("%s", async (_, csv, expected, kinds) => {
  const table = await read(csv);
  expect([show(table), kindsOf(table)]).toEqual([expected, kinds]);
  expect(show(await read(csv, table.reading))).toBe(expected);
});

test("says when another separator or header fits about as well", async () => {
  const closeCalls = async (csv, reading?) =>
    (await read(csv, reading)).notices.filter(({ kind }) => kind === "close-call");
  const twoWays = "a;b,c\nx;y,z\np;q,r\n";
  expect(await closeCalls(twoWays)).toMatchObject([{ level: "warning", settings: ["delimiter"] }]);
  expect(await closeCalls(twoWays, { delimiter: "," })).toEqual([]);
  const messages =
    "spam\tclaim your free prize now\nham\tsee you at six today\nham\tdid you feed the cat\nham\tI am running late again\n";
  expect(await closeCalls(messages)).toMatchObject([{ settings: ["headerLine"] }]);
  expect(await closeCalls(messages, { headerLine: 0 })).toEqual([]);
});

test("the quote, the header's rows and the last line can be set", async () => {
  const shown = async (csv, reading) => show(await read(csv, reading));
  expect(await shown("t,n\n'a',1\n'b',2\n", { quote: "double" })).toBe(`t,n | "'a'",1 | "'b'",2`);
  expect(await shown('t,n\n"a,1\nb,2\n', { quote: "none" })).toBe('t,n | "\\"a",1 | "b",2');
  await expect(read('t\tn\n"a\t1\nb\t2\n', { quote: "double" })).rejects.toThrow(/opens on line 2/);

  expect(await shown("a,b\nd,d\nx,y\nz,y\n", { headerRows: 1 })).toBe('a,b | "d","d" | "x","y" | "z","y"');
  expect(await shown("a,b\nx,y\n,\nz,y\nw,y\n", { headerRows: 3 })).toBe('a,b | "z","y" | "w","y"');
  expect(await shown("1,2\n3,5\n7,8\n", { headerLine: 2, headerRows: 0 })).toBe("column_1,column_2 | 3,5 | 7,8");

  const graded = "grade,n\ngood,4\nbad,3\naverage,3.5\n";
  expect(await shown(graded, { lastLine: 4 })).toBe('grade,n | "good",4 | "bad",3 | "average",3.5');
  expect(await shown(graded, { lastLine: 2 })).toBe('grade,n | "good",4');
  expect(await shown('n,y\n1,a\n2,b\n"open\n', { lastLine: 3 })).toBe('n,y | 1,"a" | 2,"b"');
  expect(await shown("n,y\n1,a\n2,b\n", { lastLine: 99 })).toBe('n,y | 1,"a" | 2,"b"');
  await expect(read(graded, { headerLine: 3, lastLine: 2 })).rejects.toThrow(/last line, 2, is above/);
  await expect(read(graded, { lastLine: 1 })).rejects.toThrow(/no rows/);
});

test("names that a model knows from the header's first row are kept", async () => {
  const table = await read("ID,Which?,\n,Red,Green\n101,Red,\n105,,Green\n", {
    headerLine: 1,
    columns: [{ name: "column_3" }],
  });
  expect(table.columns.map(({ name }) => name)).toEqual(["ID", "Which?", "column_3"]);
});

test("a stray quote far below the head swallows no rows, or is pointed out", async () => {
  const file = (separator, last) =>
    `n,t\n${lines(20_000, (row) => `${row},plain`)}1,"well\n2,plain\n3,${last}\n`.replaceAll(",", separator);
  for (const last of ['27"', "plain"]) {
    const { rowCount, notices } = await read(file("\t", last));
    expect([rowCount, notices]).toMatchObject([20_003, [{ kind: "stray-quote", lines: [20_002] }]]);
  }
  expect((await read(file(",", '27"'))).notices).toMatchObject([
    { kind: "hidden-rows", level: "warning", lines: [20_002] },
  ]);
});

test("a second table is left out with a warning, however long both are", async () => {
  const csv = `page,views,rate\n${lines(9000, (row) => `/p${row},${row % 70},0.5`)},,\nday,views,\n${lines(500, (row) => `2024-01-02,${row},`)}`;
  expect(await read(csv)).toMatchObject({
    rowCount: 9000,
    notices: [{ kind: "footer", level: "warning", settings: ["lastLine"] }],
  });
  const sample = await read(csv, { sample: { rows: 100, seed: 1 } });
  expect([sample.rowCount, Math.max(...sample.text.lines) <= 9001]).toEqual([100, true]);
});

test("the first table is read, unless it is a summary above a much wider one", async () => {
  const first = `a,b,y\n${lines(5, (row) => `${row},${(row * 3) % 5},p`)}\n`;
  const second = (names) => `${names}\n${lines(12, (row) => names.map((_, at) => (row * 7 + at * at) % 11))}`;
  expect(await read(first + second([..."cdef"]))).toMatchObject({ rowCount: 5, notices: [{ kind: "footer" }] });
  expect(await read(first + second([..."cdefghij"]))).toMatchObject({
    rowCount: 12,
    notices: [{ kind: "preamble" }, { kind: "other-table", level: "warning", lines: [1] }],
  });
});

test.each([4, 8, 41])("a statement of %i entries that run on to a second line, below its details", async (count) => {
  const entries = lines(count, (row) => `2020-04-1${row % 9},${row % 2 ? "FEE" : "SHOP"},${row}.50,\n,ref ${row}x`);
  const { columns } = await read(`Account:,Main 01-2\nBalance,10.00\nLimit,5.00\n\nDate,Text,Out,In\n${entries}`);
  expect(columns.map(({ name }) => name)).toEqual(["Date", "Text", "Out", "In"]);
  expect(valuesOf(columns[2]).filter((value) => value !== null)).toHaveLength(count);
});

const columns = {
  weight: (row) => `${((row * 37) % 23) + 0.5}`,
  visits: (row) => `${(row * 7) % 11}`,
  colour: (row) => ["red", "green", "blue"][row % 3],
  member: (row) => (row % 4 ? "no" : "yes"),
  joined: (row) => `2024-03-${10 + (row % 19)}`,
  person: (row) => `Person ${row}, Esq.`,
};
const above = [
  [],
  [["Quarterly report"]],
  [["Acme"], ["March 2024"], []],
  [["Exported", "2024-01-31"], ["Rows", "3"], []],
  [["# by a tool"]],
];
const subheadings = [
  () => [],
  (names) => [names.map((_, at) => (at ? "Response" : ""))],
  (names) => [names.map((name) => `What is your ${name}?`)],
  (names) => [names.map(() => "d"), names.map((_, at) => (at ? "" : "class"))],
  (names) => [names.map((name) => `About ${name}`), names.map((name) => `{"ImportId":"${name}"}`)],
];
const below = [
  [],
  [[], ["Source: our office"]],
  [[], ["Day", "Views"], ...Array.from({ length: 25 }, (_, day) => [`1/${day + 1}/23`, `${day}`])],
];

test("a table is found whatever is above, within and below it", async () => {
  const files = fc.record({
    names: fc.shuffledSubarray(Object.keys(columns), { minLength: 3 }),
    rows: fc.integer({ min: 6, max: 60 }),
    top: fc.constantFrom(...above),
    subheading: fc.constantFrom(...subheadings),
    bottom: fc.constantFrom(...below),
    separator: fc.constantFrom(",", ";", "\t"),
    isPadded: fc.boolean(),
    gap: fc.option(fc.integer({ min: 2, max: 5 })),
  });
  await fc.assert(
    fc.asyncProperty(files, async ({ names, rows, top, subheading, bottom, separator, isPadded, gap }) => {
      const body = Array.from({ length: rows }, (_, row) => names.map((name) => columns[name](row)));
      const write = (records) =>
        lines(records.length, (at) => {
          const cells = isPadded ? names.map((_, field) => records[at][field] ?? "") : records[at];
          return cells.map((cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator);
        });
      const table = await read(
        write([...top, names, ...subheading(names), ...(gap ? body.toSpliced(gap, 0, []) : body), ...bottom]),
      );
      const clean = await read(write([names, ...body]));
      expect([table.rowCount, table.columns.map(({ name }) => name)]).toEqual([rows, names]);
      expect(table.columns.map(valuesOf)).toEqual(clean.columns.map(valuesOf));
    }),
    { numRuns: Number(process.env.RUNS ?? 150) },
  );
});
