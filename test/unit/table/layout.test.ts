// Files as programs and people write them: the table that each gives, and what the reader says it assumed.
import { describe, expect, test } from "vitest";
import { kindsOf, read, show } from "./support";

const CLEAN = 'kg,y | 1.5,"a" | 2.5,"b" | 3.5,"b"';
const ROWS = "1.5,a\n2.5,b\n3.5,b\n";

describe("gives the clean table", () => {
  test.each([
    ["semicolons and decimal commas", "kg;y\n1,5;a\n2,5;b\n3,5;b\n", ""],
    ["tabs", "kg\ty\n1.5\ta\n2.5\tb\n3.5\tb", ""],
    ["pipes", "kg|y\n1.5|a\n2.5|b\n3.5|b\n", ""],
    ["aligned by spaces", " kg   y\n1.5   a \n2.5 b\n3.5   b\n", ""],
    ["a byte-order mark and mixed line ends", '\ufeff"kg",y\r\n1.5,a\r2.5,b\n3.5,b\r\n\r\n', ""],
    ["a separator line", "sep=^\nkg^y\n1.5^a\n2.5^b\n3.5^b\n", ""],
    ["padding around quotes", 'kg , y\n1.5 , "a" \n2.5 ,  "b"\n 3.5, b \n', ""],
    ["a separator at the end of each line", "kg,y,\n1.5,a,\n2.5,b,\n3.5,b,\n", ""],
    ["a separator at the end of each row only", "kg,y\n1.5,a,\n2.5,b,\n3.5,b,\n", ""],
    ["empty rows", "\n\nkg,y\n,\n1.5,a\n\n2.5,b\n \n3.5,b\n,\n,\n", ""],
    ["doubled line ends", "kg,y\r\r\n1.5,a\r\r\n2.5,b\r\r\n3.5,b\r\r\n", ""],
    ["a title", `Readings,\n,\nkg,y\n${ROWS}`, "preamble"],
    ["comments with separators and a lone quote", `# by tool; v2, 5" disk\n# a;b;c\nkg,y\n${ROWS}`, "preamble"],
    ["thousands of comments", `${"## setting=1,other=2;3\n".repeat(5000)}kg,y\n${ROWS}`, "preamble"],
    ["export details", `Exported,2024-01-31\nRows,3\n\nkg,y\n${ROWS}`, "preamble"],
    ["a commented header", `# kg,y\n${ROWS}`, ""],
    ["a units row", `kg,y\n(kg),\n${ROWS}`, "units-row"],
    ["a totals row", `kg,y\n${ROWS}Total,7.5\n`, "totals-row"],
    ["notes below", `kg,y\n${ROWS}\nSource: our scales\n`, "footer"],
    ["a summary below", `kg,y\n${ROWS}\nCount,3\n`, "footer"],
    ["a comment between rows", "kg,y\n1.5,a\n# recalibrated, twice\n2.5,b\n3.5,b\n", "comment-rows"],
    ["files joined end to end", "kg,y\n1.5,a\n\ufeffkg,y\n2.5,b\n3.5,b\n", "repeated-header"],
    ["a code fence", `\`\`\`csv\nkg,y\n${ROWS}\`\`\`\n`, "footer"],
    ["sqlcmd", `kg,y\n--,-\n${ROWS}\n(3 rows affected)\n`, "units-row footer"],
    ["psql", " kg  | y\n-----+---\n 1.5 | a\n 2.5 | b\n 3.5 | b\n(3 rows)\n", "units-row footer"],
  ])("%s", async (_, csv, kinds) => {
    const table = await read(csv);
    expect([show(table), kindsOf(table)]).toEqual([CLEAN, kinds]);
  });
});

test.each([
  ["no header", ROWS, 'column_1,column_2 | 1.5,"a" | 2.5,"b" | 3.5,"b"', "no-header"],
  [
    "no header over labels",
    "p,x,s\ne,x,s\ne,b,s\np,b,y\n",
    'column_1,column_2,column_3 | "p","x","s" | "e","x","s" | "e","b","s" | "p","b","y"',
    "no-header",
  ],
  ["letters as names and labels", "a,b\na,a\nb,b\n", 'a,b | "a","a" | "b","b"', ""],
  [
    "a repeated header over labels",
    "sky,go\nsun,yes\nsky,go\nrain,no\n",
    'sky,go | "sun","yes" | "rain","no"',
    "repeated-header",
  ],
  ["a title with a comma", "Scales, final\nmass,y\n1,a\n2,b\n", 'mass,y | 1,"a" | 2,"b"', "preamble"],
  [
    "R's numeric row names",
    '"a" "b"\n"1.5" 100 247\n"2.5" 101 300\n',
    "(index),a,b | 1.5,100,247 | 2.5,101,300",
    "row-labels",
  ],
  ["one column with spaces", "net mass\n5 kg\n6 kg\n", "net mass | 5 | 6", "unit"],
  ["numbered names", "id,1,2\na,5.5,3.1\nb,2.5,1.1\n", 'id,1,2 | "a",5.5,3.1 | "b",2.5,1.1', ""],
  ["names that count things", "# rooms,# baths\n1,2\n", "# rooms,# baths | 1,2", ""],
  ["one column", "kg\n1,5\n2,5\n", "kg | 1.5 | 2.5", ""],
  ["duplicate, empty and padded names", " v ,v,,v_2\n1,2,3,4\n", "v,v_3,column_3,v_2 | 1,2,3,4", "duplicate-names"],
  ["names that objects have", "__proto__,constructor\n1,2\n", "__proto__,constructor | 1,2", ""],
  ["ragged rows", "a,b,c\n1,2\n1,2,3,4\n5,6,7\n8,9,0\n", "a,b,c | 1,2, | 5,6,7 | 8,9,0", "short-rows long-rows"],
  ["a stray word in the first row", "x,y\nabc,a\n1,b\n2,b\n3,a\n", 'x,y | ,"a" | 1,"b" | 2,"b" | 3,"a"', "stray-text"],
  [
    "quotes that break the rules",
    'n,t\n1,5" pipe\n2,"Big" Joe\n3,"say \\"hi\\" now"\n4,"a\r\nb"\n',
    'n,t | 1,"5\\" pipe" | 2,"\\"Big\\" Joe" | 3,"say \\"hi\\" now" | 4,"a\\nb"',
    "",
  ],
  ["pandas, saved twice", ",Unnamed: 0,x\n0,0,1.5\n1,1,2.5\n", "(index),(index),x | 0,0,1.5 | 1,1,2.5", ""],
  ["pandas without names", ",0,1,2\n0,1.5,2.5,3\n1,2.5,3.5,4\n", "(index),0,1,2 | 0,1.5,2.5,3 | 1,2.5,3.5,4", ""],
  [
    "R's write.csv",
    '"","mpg","am"\n"Mazda",21,TRUE\n"Fiat",NA,FALSE\n',
    '(index),mpg,am | "Mazda",21,"TRUE" | "Fiat",,"FALSE"',
    "missing-markers",
  ],
  [
    "R's write.table",
    '"mpg" "cyl"\n"Mazda RX4" 21 6\n"Fiat 128" 32.4 4\n',
    '(index),mpg,cyl | "Mazda RX4",21,6 | "Fiat 128",32.4,4',
    "row-labels",
  ],
  [
    "a German bank",
    '"Konto:";"DE12";\n\n"Von:";"01.01.2024";\n"Stand:";"1.234,56 EUR";\n\n"Tag";"Text";"Betrag";\n' +
      '"02.01.2024";"Miete";"-1.200,00";\n"05.01.24";"Markt";"-45,10";\n"25.01.2024";"Lohn";"3.100,00";\n',
    'Tag,Text,Betrag | 2024-01-02,"Miete",-1200 | 2024-01-05,"Markt",-45.1 | 2024-01-25,"Lohn",3100',
    "preamble",
  ],
  [
    "a bank with a summary on top",
    'Description,,Summary\nOpening,,"1,000.00"\nDebits,,"-904.50"\n\nDate,Text,Amount,Balance\n' +
      '01/02/2024,RENT,"-900.00","100.00"\n01/30/2024,TEA,"-2.50","97.50"\n01/31/2024,TEA,"-2.00","95.50"\n',
    'Date,Text,Amount,Balance | 2024-01-02,"RENT",-900,100 | 2024-01-30,"TEA",-2.5,97.5 | 2024-01-31,"TEA",-2,95.5',
    "preamble",
  ],
  [
    "a data logger",
    '"TOA5","Hill","CR1000","1234","Std.32","Table1"\n"TIMESTAMP","RECORD","Air"\n"TS","RN","Deg C"\n"","","Avg"\n' +
      '"2024-01-01 01:00:00",0,1.5\n"2024-01-01 02:00:00",1,"NAN"\n"2024-01-01 03:00:00",2,2.5\n',
    "TIMESTAMP,RECORD,Air | 2024-01-01 01:00,0,1.5 | 2024-01-01 02:00,1, | 2024-01-01 03:00,2,2.5",
    "preamble units-row units-row missing-markers",
  ],
  [
    "an oscilloscope",
    "Model,DS1054\nLength,1200\nInterval,1e-6\nTIME,CH1\n1e-3,0.2\n2e-3,0.4\n3e-3,0.8\n4e-3,0.9\n",
    "TIME,CH1 | 0.001,0.2 | 0.002,0.4 | 0.003,0.8 | 0.004,0.9",
    "preamble",
  ],
  [
    "years as names, below details",
    '"Source","Indicators",\n\n"Country","Code","1960","1961","1962",\n"Aruba","ABW","54","55","56",\n"Chad","TCD","30","31","",\n',
    'Country,Code,1960,1961,1962 | "Aruba","ABW",54,55,56 | "Chad","TCD",30,31,',
    "preamble",
  ],
  [
    "wavelengths as names",
    "id,400,410,420,430\na,0.1,0.2,0.3,0.2\nb,0.2,0.4,0.3,0.2\n",
    'id,400,410,420,430 | "a",0.1,0.2,0.3,0.2 | "b",0.2,0.4,0.3,0.2',
    "",
  ],
  [
    "a survey's questions under its names",
    "Start,Q1,Q2\nStart date,How old?,Agree?\n2024-01-01,34,Yes\n2024-01-02,44,No\n",
    'Start,Q1,Q2 | 2024-01-01,34,"Yes" | 2024-01-02,44,"No"',
    "units-row",
  ],
  [
    "group names over the names",
    ",Sepal,,Petal\nid,long,wide,tall\n1,5.1,3.5,1.4\n2,4.9,3,1.4\n",
    "id,long,wide,tall | 1,5.1,3.5,1.4 | 2,4.9,3,1.4",
    "preamble",
  ],
  ["subtotals", "r,kg\nN,1\nSubtotal,1\nS,4\nSubtotal,4\nGrand Total,5\n", 'r,kg | "N",1 | "S",4', "totals-row"],
  ["totals with no label", "kg,y\n1,a\n2,b\n4,b\n7,\n", 'kg,y | 1,"a" | 2,"b" | 4,"b" | 7,', "totals-row"],
  ["a label that totals also have", "k,n\nmean,1\nmax,2\nmean,3\n", 'k,n | "mean",1 | "max",2 | "mean",3', ""],
])("%s", async (_, csv, expected, kinds) => {
  const table = await read(csv);
  expect([show(table), kindsOf(table)]).toEqual([expected, kinds]);
});

test("the separator and the header line can be set", async () => {
  const csv = 'an "open quote\nkg:y\n1.5:a\n2.5:b\n3.5:b\n';
  expect(show(await read(csv, { delimiter: ":", headerLine: 2 }))).toBe(CLEAN);
  expect(show(await read("a\tb\nc\td\n", { delimiter: "tab", headerLine: 0 }))).toBe(
    'column_1,column_2 | "a","b" | "c","d"',
  );
  await expect(read(csv, { delimiter: '"' })).rejects.toThrow(/one character other than a quote/);
  await expect(read(`kg,y\n${ROWS}`, { headerLine: 9 })).rejects.toThrow(/Line 9 .* no column names/);
});

test.each([
  ["an empty file", "", /is empty/],
  ["only separators", " \n,,\n", /is empty/],
  ["only a header", "kg,y\n\n", /header but no rows/],
  ["an open quote", 'kg,y\n1.2,a\n1.4,"a\n1.8,b\n', /quote that opens on line 3/],
  ["an open quote before a quoted cell", 'kg,y\n1.2,"a\n1.4,"a"\n', /quote that opens on line 2/],
  ["unquoted decimal commas", "a,b\n1,5,2,5\n1,5,2,5\n", /more cells than its header.*line 2 has 4/],
  ["whole rows in quotes", '"kg,y"\n"1.5,a"\n"2.5,b"\n', /one quoted cell/],
  ["a workbook", "PK\u0003\u0004rest", /spreadsheet/],
  ["gzip", Buffer.from("1f8b0800", "hex"), /compressed/],
  ["JSON", '[{"a": 1, "b": 2}]', /is JSON/],
  ["a web page", "<!DOCTYPE html>\n<p>a, b</p>", /web page/],
])("refuses %s", async (_, csv, message) => {
  await expect(read(csv)).rejects.toThrow(message);
});
